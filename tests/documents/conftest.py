import re

import pytest

from kgplatform.documents.readers import read_sections
from tests.support import write_files


@pytest.fixture
def read(tmp_path):
    return lambda name, content: read_sections(write_files(tmp_path, {name: content}) / name)


@pytest.fixture
def name(kb, request):
    """A domain's name for this test alone."""
    own = re.sub(r"\W+", "-", request.node.name)
    yield own
    if own in [row["name"] for row in kb.domains()]:
        kb.drop(own)


@pytest.fixture
def ingest(kg, name, tmp_path):
    """Writes files into one folder and ingests that folder, through the command line."""

    def run(files, *options, code=0):
        folder = write_files(tmp_path / "notes", files)
        return kg("ingest", folder, "-d", name, "--json", *options, code=code).json

    return run
