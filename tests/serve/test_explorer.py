"""Drives the explorer, and the page that `kg viz` writes, in headless Chromium."""

import itertools
import json
import re
import struct

import pytest
from playwright.sync_api import expect

from kgplatform import Evidence
from kgplatform.retrievers.registry import RETRIEVERS, Retriever
from kgplatform.view import subgraphs
from tests.scripted import Say
from tests.serve.browsing import HOSTILE, IMAGE, SCRIPT, downloaded, enter, named, press, visit
from tests.serve.conftest import serving
from tests.support import HEADER, chain

pytestmark = pytest.mark.system

TOKEN = "correct-horse-battery-staple"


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
    expect(page.locator("#cypher > pre")).to_contain_text("DEPENDS_ON")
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


def test_a_model_answers_once_and_its_failure_is_shown(page, serve, model):
    model.says(400)
    visit(page, serve(), domain="course", q="Sing me a song")
    expect(page.locator("#ask-result")).to_contain_text("Press Ask to let anthropic:")
    press(page.locator("#ask-form"), "Ask")
    expect(page.locator("#answer.failed")).to_contain_text("no luck")

    model.says(Say("MATCH (n {name: 'Slope'}) RETURN n"))
    press(page.locator("#ask-form"), "Ask")
    expect(page.locator("#answer.answered")).to_contain_text("Slope")
    expect(page.locator("#cypher > pre")).to_contain_text("'Slope'")
    assert named(page, "answer") == {"Slope"}
    calls = len(model.requests)
    page.select_option("#domain", "decoy")
    expect(page.locator("#ask-result")).to_contain_text("For example")
    page.go_back()
    expect(page.locator("#answer.answered")).to_contain_text("Slope")
    assert len(model.requests) == calls


def test_the_token_is_asked_for_once_and_stays_out_of_the_address(page, serve):
    page.goto(f"{serve(token=TOKEN).base_url}#domain=course")
    enter(page, "#token", "wrong")
    expect(page.locator("#wrong-token")).to_be_visible()
    enter(page, "#token", TOKEN)
    expect(page.locator("#caption")).to_contain_text("14 concepts")
    enter(page, "#question", "What are the prerequisites for Limit?")
    expect(page.locator("#answer")).to_contain_text("Graphing")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("Graphing")
    expect(page.locator("#sign-in")).to_be_hidden()
    assert TOKEN not in page.url


def test_a_server_that_stops_loses_nothing_and_is_tried_again(page, home, course):
    with serving(home) as first:
        visit(page, first, domain="course", tab="study", goal="10")
    page.locator("#plan").get_by_label("I have mastered Limit").click()
    expect(page.locator("#study-result")).to_contain_text("Is `kg serve` still running?")
    page.fill("#search", "Slope")
    expect(page.locator("#search-options")).to_contain_text("does not answer")
    page.press("#search", "Escape")
    page.click("#ask-tab")
    enter(page, "#question", "What are the prerequisites for Limit?")
    expect(page.locator("#ask-result")).to_contain_text("does not answer")
    assert "Limit" in named(page)

    with serving(home, port=first.base_url.port):
        press(page, "Try again")
        expect(page.locator("#answer")).to_contain_text("Graphing")
        page.click("#study-tab")
        expect(page.locator("#plan button")).to_have_text(["Slope", "Derivative"])


def test_a_question_about_a_text_shows_its_passages(page, serve, kb, model, tmp_path):
    (tmp_path / "tides.md").write_text(f"# Tides\n\nThe moon causes the tides. `{IMAGE}`")
    kb.ingest([tmp_path / "tides.md"], "tides", embeddings=False)
    try:
        visit(page, serve(), domain="tides")
        model.says("The moon does [1], and the wind [7].")
        enter(page, "#question", "Why are there tides?")
        expect(page.locator("#answer")).to_contain_text("The moon does")
        expect(page.locator("#ask-result blockquote")).to_contain_text(IMAGE)
        expect(page.locator("#ask-result cite")).to_contain_text("tides.md")
        expect(page.locator(".citation").first).to_contain_text("The moon causes")
    finally:
        kb.drop("tides")


def test_a_dead_link_says_what_is_wrong(page, http):
    visit(page, http, domain="coarse")
    expect(page.locator("#problem")).to_contain_text("Did you mean course?")
    visit(page, http, domain="course", node="404")
    expect(page.locator("#problem")).to_contain_text("no node with the id '404'")
    expect(page.locator("#caption")).to_contain_text("14 concepts")
    visit(page, http, domain="course", view="focus", around=["2", "405"])
    expect(page.locator("#problem")).to_contain_text("no node with the id '405'")
    assert named(page) == {"Set Theory", "Domain and Range"}


@pytest.mark.parametrize("scope", [[], "database"])
def test_the_console_shows_an_error_in_the_users_own_text(page, http, scope):
    visit(page, http, domain="films", tab="cypher", cypher="MATCH (m:Person) RETURN x", scope=scope)
    assert page.locator("#cypher-result").text_content().splitlines() == [
        "Variable `x` not defined (line 1, column 25 (offset: 24))",
        '"MATCH (m:Person) RETURN x"',
        f"{'^':>26}",
    ]


def test_a_large_integer_keeps_every_digit(page, http, load):
    big = "9007199254740993"
    files = {
        "nodes.csv": f"id,name,kind,serial\na,Ant,Bug,{big}\n",
        "edges.csv": "source,type,target\na,EATS,a\n",
    }
    query = f"RETURN {big} AS n, [-{big}] AS list"
    visit(page, http, domain=load(files).name, tab="cypher", cypher=query, node="a")
    expect(page.locator("td")).to_have_text([big, f"[-{big}]"])
    expect(page.locator("#details dd")).to_have_text(big)
    assert downloaded(page, "CSV")[1].decode() == f"n,list\r\n{big},[-{big}]\r\n"
    assert json.loads(downloaded(page, "JSON")[1]) == [{"n": int(big), "list": [-int(big)]}]


def test_a_labels_card_lists_the_name(page, http):
    visit(page, http, domain="films", view="schema", node="Person")
    expect(page.locator("#details dt")).to_have_text(["id", "name", "born"])


def test_a_search_frames_the_node_and_its_neighbours(page, http, kb, load, tmp_path):
    domain = load(chain(60)).name
    saved = kb.viz(domain).write(tmp_path / "chain.html").as_uri()
    for address in (f"{http.base_url}#domain={domain}", saved):
        page.goto(address)
        expect(page.locator("#caption")).to_contain_text("60 concepts")
        enter(page, "#search", "Step 30")
        expect(page.locator("#details h2")).to_contain_text("Step 30")
        assert named(page) == {"Step 29", "Step 30", "Step 31"}
        first, last = (page.locator(f"#labels [data-id='{n}']").bounding_box() for n in (29, 31))
        assert last["y"] - first["y"] > 200


def test_the_floating_card_covers_no_neighbour(page, kb, movies, tmp_path):
    page.goto(kb.viz(movies, around="Tom Hanks").write(tmp_path / "hanks.html").as_uri())
    enter(page, "#search", "Tom Hanks")
    expect(page.locator("#details")).to_be_visible()
    rights = page.locator("#labels .shown").evaluate_all(
        "spans => spans.map((span) => span.getBoundingClientRect().right)"
    )
    assert len(rights) == 13
    assert max(rights) < page.locator("#details").bounding_box()["x"]


def test_expanding_frames_the_neighbours_and_not_only_the_answer(page, http):
    visit(page, http, domain="course", q="What are the prerequisites for Slope?", node="4")
    press(page, "Neighbours")
    expect(page.locator("#caption")).to_contain_text("4 concepts")
    assert named(page) == {"Function", "Graphing", "Limit", "Slope"}


def test_on_a_phone_the_answer_and_the_graph_are_both_in_sight(page, http):
    page.set_viewport_size({"width": 390, "height": 664})
    visit(page, http, domain="course")
    enter(page, "#question", "What are all the prerequisites of Derivative?")
    for selector in ("#answer", "#canvas"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    assert named(page) == {"Function", "Graphing", "Limit", "Slope", "Derivative"}
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]


def test_the_card_is_one_key_away_and_escape_closes_it_from_anywhere(page, http):
    visit(page, http, domain="course", tab="study")
    card, suggestion = page.locator("#details"), page.locator("#next button").first
    page.keyboard.type("/slope\n")
    expect(card).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#canvas")).to_be_focused()
    page.keyboard.press("ArrowUp")
    expect(card).to_be_visible()
    page.keyboard.press("Tab")
    expect(card).to_be_focused()
    page.press("#goal", "Escape")
    expect(card).to_be_hidden()

    suggestion.press("Enter")
    expect(card).to_be_focused()
    page.keyboard.press("Escape")
    expect(suggestion).to_be_focused()
    page.press("#canvas", "Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#legend button").nth(1)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#ask-tab")).to_be_focused()


def test_the_picture_is_downloaded_as_it_shows(page, http):
    visit(page, http, domain="course")
    name, whole = downloaded(page, "PNG")
    width, height = struct.unpack(">II", whole[16:24])
    graph = page.locator("#canvas").bounding_box()
    assert (name, whole[1:4], width) == ("course-kgplatform.png", b"PNG", 2 * graph["width"])
    assert height > 2 * graph["height"]  # The legend is below it.
    page.locator("#labels").evaluate("(labels) => labels.replaceChildren()")
    assert len(downloaded(page, "PNG")[1]) < len(whole)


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
