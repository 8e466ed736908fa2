import pytest

from tests.language.in_memory import InMemory
from tests.support import COURSE, FILMS


@pytest.fixture(scope="session")
def in_memory(tmp_path_factory):
    """The graphs of the fixtures `course` and `films` by name, with no server."""
    folder, graphs = tmp_path_factory.mktemp("memory"), {"course": COURSE, "films": FILMS}
    return {name: InMemory(folder / name, files, embeddings=True) for name, files in graphs.items()}
