"""One real Neo4j serves each worker's run. No test sees the developer's own server or keys."""

import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from kgplatform import KnowledgeBase
from kgplatform.cli import main
from kgplatform.runtime import launch
from tests.scripted import KEY, ScriptedModel
from tests.support import COURSE, DECOY, FILMS, ROOT, write_files

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

_KEPT_SETTINGS = ("KG_CACHE", "KG_MAVEN_MIRROR")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """With KG_TEST_HOME, the server there is emptied, and left running to be warm next time."""
    kept = os.environ.get("KG_TEST_HOME")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if re.match(r"(ANTHROPIC|OPENAI|NEO4J|KG)_", name) and name not in _KEPT_SETTINGS:
                patch.delenv(name)
        # In a short run, Java's optimising compiler and its G1 collector cost more than they save.
        flags = [flag.replace("G1GC", "SerialGC") for flag in launch._JVM_FLAGS]
        patch.setattr(launch, "_JVM_FLAGS", (*flags, launch._SHORT_LIVED, "-Xms512m"))
        worker = os.environ.get("PYTEST_XDIST_WORKER", "")
        folder = Path(kept, worker) if kept else tmp_path_factory.mktemp("home")
        patch.setenv("KG_HOME", str(folder))
        with KnowledgeBase(folder) as leftovers:
            for domain in leftovers.domains() if leftovers.server.status().running else []:
                leftovers.drop(domain["name"])
        yield folder
        if not kept:
            KnowledgeBase(folder).server.stop()


@pytest.fixture(scope="session")
def kb(home):
    with KnowledgeBase(home) as knowledge_base:
        yield knowledge_base


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the public test data is not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def course(kb, tmp_path_factory):
    """A small course, beside a decoy with the same ids and names and other edges."""
    folder = tmp_path_factory.mktemp("courses")
    write_files(folder / "course", COURSE)
    write_files(folder / "decoy", DECOY)
    kb.load_domain(folder)
    return "course"


@pytest.fixture(scope="session")
def films(kb, tmp_path_factory):
    """A small typed graph, beside an identical twin that would double any count it leaked into."""
    folder = write_files(tmp_path_factory.mktemp("typed") / "films", FILMS)
    kb.load_domain(folder)
    kb.load_domain(folder, name="films-twin", embeddings=False)
    return "films"


@pytest.fixture(scope="session")
def movies(kb, shared):
    return kb.load_domain(shared / "movies")[0].name


@pytest.fixture(scope="session")
def hetionet(kb, shared):
    return kb.load_domain(shared / "hetionet", embeddings=False)[0].name


@pytest.fixture
def load(kb, tmp_path, request):
    """Loads CSV text, or a dict of files, as a domain of this test's own."""
    name = re.sub(r"\W+", "-", request.node.name)

    def load_files(content, **options):
        files = {"learning-graph.csv": content} if isinstance(content, str) else content
        return kb.load_domain(
            write_files(tmp_path / name, files), **{"embeddings": False, **options}
        )[0]

    yield load_files
    if name in [row["name"] for row in kb.domains()]:
        kb.drop(name)


@pytest.fixture
def kg():
    """Runs the command line in this process. With --json, the result has `.json`."""

    def run(*arguments, code=0, stdin=None):
        words = [str(each) if isinstance(each, Path | int) else each for each in arguments]
        result = CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        if "--json" in words and result.stdout:
            result.lines = [json.loads(line) for line in result.stdout.splitlines()]
            result.json = result.lines[0]
        return result

    return run


@pytest.fixture
def model(request, monkeypatch):
    """A scripted model behind the real SDK; Anthropic's, unless the test names a provider."""
    with ScriptedModel() as server:
        server.provider = getattr(request, "param", "anthropic")
        url = f"http://127.0.0.1:{server.server_port}"
        variables = {
            "KG_MODEL": {"anthropic": "anthropic:claude-sonnet-4-6", "openai": "openai:own"}[
                server.provider
            ],
            "KG_MODEL_CACHE": "off",
            "KG_MODEL_CONCURRENCY": "1",
            "ANTHROPIC_BASE_URL": url,
            "OPENAI_BASE_URL": f"{url}/v1",
            "ANTHROPIC_API_KEY": KEY,
            "OPENAI_API_KEY": KEY,
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


@pytest.fixture
def ask(model, home):
    """Asks with the scripted model, under the settings that hold at the time."""

    def run(question, domain, retriever="auto", **options):
        with KnowledgeBase(home) as with_model:
            return with_model.ask(question, domain, retriever=retriever, **options)

    return run


@pytest.fixture(scope="session")
def web(kb):
    return kb.load_domain(ROOT / "import" / "web-security")[0].name
