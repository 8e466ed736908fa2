import hashlib
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from kgplatform import KgError
from kgplatform.view import drawing, subgraphs
from kgplatform.view.notebook import answer_html
from kgplatform.view.page import STATIC
from tests.support import HEADER

IMAGE = "<img src=x onerror=alert(1)>"


def names(picture):
    return {node.name for node in picture.drawing.nodes}


def test_a_part_has_the_colours_of_the_whole(kb, course):
    whole, part = kb.viz(course), kb.viz(course, around="Approach to Infinity")
    assert repr(whole) == "<Picture of course. 14 nodes, 18 edges>"
    assert names(part) == {"Approach to Infinity", "Limit", "L'Hôpital's Rule"}
    colours = [{(g.name, g.colour) for g in each.drawing.groups} for each in (part, whole)]
    assert colours[0] < colours[1]


def test_an_answer_is_drawn_with_only_its_own_edges(kb, course):
    answer = kb.ask("What are the prerequisites for Limit?", course)
    assert kb.viz(course, answer=answer).drawing.edges == tuple(answer.edges)
    with pytest.raises(KgError, match="Draw one of"):
        kb.viz(course, answer=answer, schema=True)


def test_an_answer_with_no_nodes_is_an_empty_picture(kb, course):
    picture = kb.viz(course, answer=kb.ask("What are the prerequisites for Function?", course))
    assert names(picture) == set()
    assert ElementTree.fromstring(picture.to_svg()).tag.endswith("svg")


def test_a_hub_shows_some_of_each_relation_and_says_that_there_is_more(kb, films, monkeypatch):
    monkeypatch.setattr(subgraphs, "MOST_NEIGHBOURS", 2)
    picture = kb.viz(films, around="Di Moss")
    assert names(picture) == {"Di Moss", "Cy Vale", "Last Tide"}
    assert picture.caption.endswith("more were left out")


def test_too_many_nodes_are_cut_with_their_edges(kb, course, monkeypatch):
    monkeypatch.setattr(drawing, "MOST_NODES", 2)
    cut = kb.viz(course, around="Limit").drawing
    assert (len(cut.nodes), len(cut.edges), cut.truncated) == (2, 1, True)


def test_a_registered_graph_is_drawn(kb):
    kb.cypher(
        "CREATE (:Isle {title: 'Skye', km2: 1656})-[:NEAR]->(:Isle {title: 'Rum'})", write=True
    )
    kb.register("isles", "Isle", embeddings=False)
    try:
        whole, around = kb.viz("isles"), kb.viz("isles", around="Rum")
    finally:
        kb.drop("isles")
        kb.cypher("MATCH (n:Isle) DETACH DELETE n", write=True)
    assert names(whole) == names(around) == {"Skye", "Rum"}
    assert whole.properties[whole.drawing.edges[0].source]["km2"] == 1656


def test_a_notebook_gets_a_picture_a_table_and_cypher_with_names_as_text(kb, load):
    domain = load(f"{HEADER}1,{IMAGE},,A\n2,Q&A,1,B\n").name
    answer = kb.ask("What are the prerequisites for #2?", domain)
    shown = BeautifulSoup(answer_html(answer.text, answer.evidence), "html.parser")
    assert [cell.text for cell in shown.select("td")] == ["1", IMAGE, "Concept"]
    assert len(shown.select("svg circle")) == 2
    assert "DEPENDS_ON" in shown.pre.text
    whole = BeautifulSoup(kb.viz(domain)._repr_html_(), "html.parser")
    assert [title.text for title in whole.select("title")] == [f"{IMAGE} (A)", "Q&A (B)"]
    assert shown.select("img, script") == whole.select("img, script") == []


def test_viz_writes_svg_and_keeps_a_file_that_differs(kg, films, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert kg("viz", films, "--json").json == {"files": ["films.html"]}
    kg("viz", "-d", films)  # The same picture again is no conflict.
    kg("viz", films, "--schema", "--out", "films.svg")
    assert "FOLLOWS" in set(ElementTree.parse("films.svg").getroot().itertext())
    assert "--force" in kg("viz", films, "--out", "films.svg", code=1).stderr
    kg("viz", films, "--out", "films.svg", "--force")
    assert "Ada Stone" in (tmp_path / "films.svg").read_text(encoding="utf-8")
    assert ".html or .svg" in kg("viz", films, "--out", "films.png", code=2).stderr
    assert "nothing to draw" in kg("viz", films, "--ask", "What is Zzyzx?", code=1).stderr


def test_the_drawing_library_is_unchanged_and_has_its_licence():
    digest = hashlib.sha256((STATIC / "vendor/cytoscape.min.js").read_bytes()).hexdigest()
    assert digest in (STATIC / "vendor/README.md").read_text()
    assert "Permission is hereby granted" in (STATIC / "vendor/LICENSE").read_text(encoding="utf-8")
