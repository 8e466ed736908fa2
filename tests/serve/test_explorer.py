"""Drives the explorer, and the page that `kg viz` writes, in headless Chromium."""

import itertools
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from kgplatform import Evidence
from kgplatform.retrievers.registry import RETRIEVERS, Retriever
from kgplatform.view import subgraphs
from tests.support import HEADER

pytestmark = pytest.mark.system

IMAGE = "<img src=x onerror=alert(1)>"
SCRIPT = "</script><script>alert(2)</script>"
HOSTILE = f"{HEADER}1,{IMAGE},,<b>A</b>\n2,{SCRIPT},1,B\n"
TOKEN = "correct-horse-battery-staple"


def visit(page, http, **state):
    page.goto(f"{http.base_url}#{urlencode(state, doseq=True)}")
    settle(page)


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def named(page, role=None):
    """The names that show on the graph, less the dimmed ones."""
    which = f"[data-role={role}]" if role else ":not([data-role=dim])"
    labels = page.locator(f"#labels .shown{which}")
    return {" ".join(text.split()) for text in labels.all_text_contents()}


def enter(page, selector, text):
    page.fill(selector, text)
    page.press(selector, "Enter")


def test_a_course_is_drawn_in_layers_and_its_legend_filters(page, http):
    visit(page, http, domain="decoy")
    page.select_option("#domain", "course")
    expect(page.locator("#legend button")).to_have_text(["Foundations5", "Limits4", "Derivatives5"])
    expect(page.locator("#caption")).to_contain_text("14 concepts, 18 edges")
    tops = [page.locator(f"#labels [data-id='{n}']").bounding_box()["y"] for n in (1, 5, 10, 11)]
    assert tops == sorted(set(tops))

    page.get_by_role("button", name="Derivatives").click()
    expect(page.locator("#caption")).to_contain_text("9 concepts")
    assert {"Limit", "Slope"} & named(page) == {"Limit"}
    page.get_by_role("button", name="Limits").click(modifiers=["Shift"])
    expect(page.locator("#caption")).to_contain_text("4 concepts")


def test_an_answer_is_lit_up_beside_its_cypher_and_has_a_link(page, http):
    visit(page, http, domain="course")
    enter(page, "#question", "What are the prerequisites for Limit?")
    expect(page.locator("#answer")).to_contain_text("Graphing")
    expect(page.locator("#ask-result pre")).to_contain_text("DEPENDS_ON")
    assert (named(page, "answer"), named(page, "context")) == ({"Function", "Graphing"}, {"Limit"})
    assert len(named(page)) == 3

    page.get_by_role("button", name="Focus").click()
    expect(page.locator("#caption")).to_contain_text("3 concepts, 2 edges")
    page.reload()
    expect(page.locator("#caption")).to_contain_text("3 concepts, 2 edges")
    page.go_back()
    expect(page.locator("#caption")).to_contain_text("14 concepts")


def test_an_answer_of_several_columns_is_a_table(page, http, monkeypatch):
    table = Evidence(columns=("name", "born"), rows=((IMAGE, 1950), ("Bo", None)))
    monkeypatch.setitem(RETRIEVERS, "auto", Retriever("auto", lambda *_: table))
    visit(page, http, domain="films", q="Who was born when?")
    expect(page.locator("#answer")).to_have_text("The result: 2 rows.")
    expect(page.locator("#ask-result td")).to_have_text([IMAGE, "1950", "Bo", "null"])


def test_ticking_what_is_mastered_shortens_the_plan(page, http):
    visit(page, http, domain="course", tab="study")
    expect(page.locator("#next")).to_contain_text("Function")
    enter(page, "#goal", "Derivative")
    steps = page.locator("#plan button")
    expect(steps).to_have_text(["Function", "Graphing", "Limit", "Slope", "Derivative"])
    page.locator("#plan").get_by_label("I have mastered Limit").click()
    expect(steps).to_have_text(["Slope", "Derivative"])
    expect(page.locator("#next")).to_contain_text("Slope")
    assert named(page, "next") == {"Slope"}
    assert named(page, "mastered") == {"Function", "Graphing", "Limit"}
    page.get_by_label("Remove Limit").click()
    expect(steps).to_have_count(5)


def test_a_click_shows_details_and_a_double_click_neighbours(page, http):
    visit(page, http, domain="course")
    box = page.locator("#labels [data-id='2']").bounding_box()
    dot = box["x"] + box["width"] / 2, box["y"] + box["height"] + 6
    page.mouse.click(*dot)
    expect(page.locator("#details h2")).to_contain_text("Set Theory")
    expect(page.locator("#details .chip")).to_have_text(["Domain and Range"])
    page.mouse.dblclick(*dot)
    expect(page.locator("#caption")).to_contain_text("2 concepts")


def test_a_click_does_not_undo_a_view_that_is_still_loading(page, http):
    visit(page, http, domain="course", node="2")
    box = page.locator("#labels [data-id='2']").bounding_box()
    held = []
    page.route("**/subgraph", lambda route: held.append(route))
    with page.expect_request("**/subgraph"):
        page.get_by_role("button", name="Neighbours", exact=True).click()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] + 6)
    assert "view=focus" in page.url
    page.unroute("**/subgraph")
    expect(page.locator("#caption")).to_contain_text("2 concepts")


def test_a_nodes_passages_come_with_their_source(page, http, kb, load, tmp_path):
    domain = load(f"{HEADER}1,Limit,,A\n").name
    (tmp_path / "notes.md").write_text("# Calculus\n\nA limit is what a function nears.")
    kb.ingest([tmp_path / "notes.md"], domain, embeddings=False)
    visit(page, http, domain=domain, node="1")
    expect(page.locator("#details blockquote")).to_contain_text("what a function nears")
    expect(page.locator("#details cite")).to_contain_text("notes.md")


def test_the_keyboard_is_enough_in_a_narrow_window(page, http):
    page.set_viewport_size({"width": 375, "height": 700})
    visit(page, http, domain="course")
    page.keyboard.type("/chain r\n")
    expect(page.locator("#details h2")).to_contain_text("Chain Rule")
    page.focus("#canvas")
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text("4 concepts")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#details h2")).to_contain_text("Review")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.keyboard.press("Escape")
    expect(page.locator("#details")).to_be_hidden()


def test_the_console_shows_a_table_and_a_graph_and_refuses_a_write(page, http):
    visit(page, http, domain="films", tab="cypher")
    page.fill("#query", "MATCH (p)-[r:DIRECTED]->() RETURN p, r, p.born AS born ORDER BY born")
    page.press("#query", "Control+Enter")
    expect(page.locator("tbody tr").first).to_have_text("(Ada Stone)[:DIRECTED]1950")
    assert named(page) == {"Ada Stone", "Salt Road", "Cy Vale", "Last Tide"}
    page.fill("#query", "CREATE (:X)")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#cypher-result")).to_contain_text("not read-only")


def test_a_large_graph_opens_on_its_schema(page, serve, films, monkeypatch):
    monkeypatch.setattr(subgraphs, "MOST_EDGES", 5)
    visit(page, serve(), domain="films")
    assert named(page) == {"Person", "Feature Film"}
    expect(page.get_by_role("button", name="Whole")).to_be_disabled()
    enter(page, "#search", "North Wind")
    expect(page.locator("#caption")).to_contain_text("3 nodes")
    page.locator("#details").get_by_role("button", name="Ada Stone").click()
    expect(page.locator("#details h2")).to_contain_text("Ada Stone")
    page.get_by_role("button", name="Neighbours").click()
    expect(page.locator("#caption")).to_contain_text("4 nodes")
    page.get_by_role("button", name="Schema").click()
    expect(page.locator("#caption")).to_contain_text("2 labels, 4 patterns")
    page.press("#canvas", "ArrowUp")
    page.get_by_role("button", name="Show some").click()
    expect(page.locator("#caption")).to_contain_text("4 nodes")
    expect(page.locator("tbody tr")).to_have_count(4)


def test_markup_in_names_is_shown_as_text(page, http, load):
    domain = load(HOSTILE).name
    visit(page, http, domain=domain, q="What are the foundations?", node="1")
    assert named(page) == {IMAGE, SCRIPT}
    for selector in ("#answer", "#details h2"):
        expect(page.locator(selector)).to_contain_text(IMAGE)
    expect(page.locator("#legend")).to_contain_text("<b>A</b>")
    page.fill("#search", "img")
    expect(page.locator("#search-options")).to_contain_text(IMAGE)
    visit(page, http, domain=domain, tab="study", goal="2")
    expect(page.locator("#plan button")).to_have_text([IMAGE, SCRIPT])
    visit(page, http, domain=domain, tab="cypher", cypher="MATCH (n) RETURN n.name ORDER BY n.id")
    expect(page.locator("td")).to_have_text([IMAGE, SCRIPT])
    assert page.locator("main img, main b").count() == 0


def test_a_link_calls_no_model_until_ask_is_pressed(page, serve, model):
    model.says("MATCH (n {name: 'Slope'}) RETURN n")
    visit(page, serve(), domain="course", q="Sing me a song")
    expect(page.locator("#answer")).to_be_visible()
    assert model.requests == []
    page.press("#question", "Enter")
    expect(page.locator("#ask-result")).to_contain_text("tokens")
    assert model.requests


def test_the_page_asks_for_the_token(page, serve):
    page.goto(f"{serve(token=TOKEN).base_url}#domain=course")
    enter(page, "#token", "wrong")
    expect(page.locator("#wrong-token")).to_be_visible()
    enter(page, "#token", TOKEN)
    expect(page.locator("#caption")).to_contain_text("14 concepts")


def test_a_dead_link_says_what_is_wrong(page, http):
    visit(page, http, domain="coarse")
    expect(page.locator("#problem")).to_contain_text("Did you mean course?")
    visit(page, http, domain="course", node="404")
    expect(page.locator("#problem")).to_contain_text("no node with the id '404'")
    expect(page.locator("#caption")).to_contain_text("14 concepts")


def test_a_saved_page_works_from_disk(page, kg, load, tmp_path):
    domain, file = load(HOSTILE).name, tmp_path / "answer.html"
    kg("viz", domain, "--ask", "What depends on #1?", "--out", file)
    page.goto(file.as_uri())
    expect(page.locator("#answer")).to_contain_text(SCRIPT)
    assert (named(page, "answer"), named(page, "context")) == ({SCRIPT}, {IMAGE})
    enter(page, "#search", "onerror")
    expect(page.locator("#details")).to_contain_text(re.compile("<b>A</b>.*Needed for"))
    page.get_by_role("button", name="<b>A</b>").click()
    assert named(page) == {SCRIPT}


def test_names_are_readable_on_calculus_and_zooming_shows_the_rest(
    page, kb, load, shared, tmp_path
):
    domain = load((shared / "ckg/domains/calculus/learning-graph.csv").read_text("utf-8")).name
    page.goto(kb.viz(domain).write(tmp_path / "calculus.html").as_uri())
    labels = page.locator("#labels .shown")
    expect(labels.first).to_have_css("font-size", "11.5px")
    boxes = labels.evaluate_all("spans => spans.map((s) => s.getBoundingClientRect().toJSON())")
    assert len(boxes) >= 100
    assert {"Function", "Limit", "Derivative Rules", "Indefinite Integral"} <= named(page)
    assert not any(_overlap(a, b) for a, b in itertools.combinations(boxes, 2))

    hidden = set(page.locator("#labels span:not(.shown)").all_text_contents())
    for _ in range(3):
        page.get_by_label("Zoom in").click()
    expect(labels).not_to_have_count(len(boxes))
    assert hidden & set(labels.all_text_contents())


@pytest.mark.long
def test_hetionet_opens_on_its_schema(page, http, hetionet):
    visit(page, http, domain=hetionet)
    expect(page.locator("#caption")).to_contain_text("11 labels")
    enter(page, "#search", "Ibuprofen")
    expect(page.locator("#caption")).to_contain_text("More were left out")
    assert "Ibuprofen" in named(page, "chosen")


def _overlap(a, b):
    """By more than rounding."""
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 2 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 2
