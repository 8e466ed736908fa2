"""The product as a user installs it: outside the checkout, with no extras."""

import subprocess
import sys
import venv

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.system


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_the_demo_runs_from_a_plain_install(tmp_path, source):
    if source == "wheel":
        # This builds the source distribution first and the wheel from it, so both are tried.
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    run(tmp_path / "env/bin/pip", "install", "--quiet", "--no-compile", package, cwd=tmp_path)
    output = run(tmp_path / "env/bin/kg", "demo", cwd=tmp_path)
    assert "_bundled/import/python-programming" in output
    assert "Closures and Variable Arguments" in output
    assert "T5_cross_concept" in output
    to_pandas = "from kgplatform import KnowledgeBase; KnowledgeBase().domains().to_pandas()"
    command = [tmp_path / "env/bin/python", "-c", to_pandas]
    assert b"'pandas' extra" in subprocess.run(command, cwd=tmp_path, capture_output=True).stderr
