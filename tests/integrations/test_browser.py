"""Drives Neo4j Browser in headless Chromium, on a server of its own."""

import json
from urllib.parse import urljoin

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from kgplatform import KnowledgeBase
from kgplatform.view.colours import colour
from tests.serve.conftest import browser  # noqa: F401
from tests.support import FILMS, start_kg, write_files

TYPED = "Q&A #1"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A new home after one `kg browser`, and the address that it printed."""
    home = tmp_path_factory.mktemp("a höme")
    with KnowledgeBase(home) as kb:
        output, notices = start_kg("browser", "--json", KG_HOME=home).communicate()
        try:
            assert output, notices
            yield kb, json.loads(output)["url"]
        finally:
            kb.server.stop()


@pytest.fixture
def sign_in(own, browser):  # noqa: F811
    """Opens an address and signs in. The test fails if a request leaves the machine."""
    sent = []

    def note(route):
        sent.append(route.request.url)
        route.abort()

    def visit(url):
        page.goto(url)
        page.get_by_test_id("password").fill(own[0].server.status().password)
        page.get_by_test_id("connect").click()
        page.get_by_text("node.Kg {").wait_for()
        return page

    expect.set_options(timeout=60_000)
    with browser.new_page(viewport={"width": 1100, "height": 620}) as page:
        page.set_default_timeout(60_000)
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), note)
        yield visit
    assert sent == []


def drawn(page, query=None):
    """Runs a query, or the one in the editor, and returns each node's colour by its caption."""
    frames = page.get_by_test_id("frame")
    count = frames.count()
    if query:
        page.locator("#monaco-main-editor").click()
        page.keyboard.insert_text(query)
    page.get_by_test_id("editor-Run").click()
    expect(frames).to_have_count(count + 1)
    nodes = frames.first.locator("g.node")
    nodes.first.wait_for()
    found = nodes.evaluate_all(
        "all => all.map(n => [n.textContent, n.querySelector('.b-outline').getAttribute('fill')])"
    )
    return {"".join(caption.split()): fill for caption, fill in found}


def drop(page, path):
    files = page.evaluate_handle(
        """([name, text]) => {
            const files = new DataTransfer();
            files.items.add(new File([text], name));
            return files;
        }""",
        [path.name, path.read_text(encoding="utf-8")],
    )
    frames = page.get_by_test_id("frame")
    count = frames.count()
    for event in ("dragover", "drop"):
        page.get_by_test_id("main").dispatch_event(event, {"dataTransfer": files})
    expect(frames).to_have_count(count + 1)  # Browser reads the file, and then shows the style.


@pytest.mark.system
def test_one_command_on_a_new_home_shows_the_sample_and_an_answer(own, sign_in):
    kb, url = own
    page = sign_in(url)
    assert drawn(page)["Variables"] == colour(0)
    answer = kb.ask("What are the prerequisites for Lists?", "python-programming")
    names = {name.replace(" ", "") for name in [*answer.items, "Lists"]}
    assert drawn(page, answer.plain_cypher).keys() == names
    edges = page.get_by_test_id("frame").first.locator("g.relationship")
    expect(edges.nth(len(answer.items) - 1)).to_be_attached()


@pytest.mark.system
def test_it_is_on_loopback_and_needs_the_password(own):
    kb, url = own
    status = kb.server.status()
    connections = psutil.Process(status.pid).net_connections()
    listening = [c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"] * 2
    assert status.password not in url
    query = {"url": urljoin(url, "/db/neo4j/query/v2"), "json": {"statement": "RETURN 1"}}
    assert httpx.post(**query, trust_env=False).status_code == 401
    assert httpx.post(**query, trust_env=False, auth=("neo4j", status.password)).is_success


@pytest.mark.system
def test_a_later_domain_has_its_colours_and_its_files_can_be_dropped(own, sign_in, tmp_path):
    kb, _ = own
    process = kb.server.status().pid
    kb.load_domain(write_files(tmp_path / "films", FILMS), name=TYPED, embeddings=False)
    page = sign_in(kb.browser(TYPED))
    assert kb.server.status().pid == process
    colours = drawn(page)
    assert (colours["SaltRoad"], colours["AdaStone"]) == (colour(0), colour(1))

    _, style, *scripts = kb.bloom(TYPED, tmp_path / "files")
    drop(page, style)
    for script in (*scripts[:3], scripts[-1]):
        colours = drawn(page, script.read_text(encoding="utf-8"))
    assert colours["AdaStone"] == colour(1) != colours["SaltRoad"]  # GraSS cannot spell a space.


@pytest.mark.system
def test_it_ends_with_the_server_and_comes_back_at_the_same_address(own):
    kb, _ = own
    url = kb.browser("python-programming")
    kb.server.stop()
    kb.server.start()
    with pytest.raises(httpx.ConnectError):
        httpx.get(url, trust_env=False)
    assert kb.browser("python-programming") == url
    assert "Neo4j Browser" in httpx.get(url, trust_env=False).text


def test_a_server_of_ones_own_is_left_alone(kg, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    assert "own Browser" in kg("browser", code=1).stderr
