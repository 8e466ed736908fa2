"""The notebooks run from top to bottom in a real kernel, and show what their text says."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT

pytestmark = pytest.mark.system

SHOWN = {
    "1-explore-a-domain": ["<svg", "<table", "Compound Meter", "not_found", "Tempo", " → "],
    "2-compare-retrievers": ["<svg", "<th>nearest</th>", "T3_path"],
    "3-documents-to-a-graph": ["<svg", "harmony.md", "the leading tone rises", "Set KG_MODEL"],
}


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_it_runs_and_shows_its_results(kb, path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "Clear the outputs first."
    NotebookClient(notebook, startup_timeout=300).execute(cwd=str(path.parent))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(o.get("text") or "".join(o["data"].values()) for o in outputs)
    assert [each for each in SHOWN[path.stem] if each not in shown] == []
