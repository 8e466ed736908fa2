"""The explorer's Ask tab, in headless Chromium."""

import json

import pytest
from playwright.sync_api import expect

from kgplatform import Evidence
from kgplatform.files.spreadsheet import csv_bytes
from kgplatform.retrievers.registry import RETRIEVERS, Retriever
from tests.serve.browsing import copied, downloaded, enter, named, press, visit
from tests.support import FILMS

pytestmark = pytest.mark.system


@pytest.fixture
def show_table(page, http, monkeypatch):
    def show(columns, *rows):
        table = Evidence(columns=columns, rows=rows)
        monkeypatch.setitem(RETRIEVERS, "auto", Retriever("auto", lambda *_: table))
        visit(page, http, domain="films", q="A table?")

    return show


def test_a_suggested_name_is_a_button(page, http, movies):
    visit(page, http, domain=movies, q="films with Tom")
    expect(page.locator("#answer")).to_have_text("'Tom' could name 4 things here. Did you mean:")
    press(page, "Tom Skerritt")
    expect(page.locator("#answer")).to_contain_text("Top Gun")
    expect(page.locator("#question")).to_have_value("films with Tom Skerritt")


def test_another_reading_is_a_button_and_has_a_link(page, http, movies):
    visit(page, http, domain=movies, q="who worked on The Matrix")
    press(page, "the people that acted in The Matrix")
    expect(page.locator("#answer")).to_contain_text("Keanu Reeves")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("Keanu Reeves")


@pytest.mark.parametrize(
    "question",
    ["What are the prerequisites for Review?", "what should I know before I start on review"],
)
def test_namesakes_are_told_apart_and_either_can_be_chosen(page, http, question):
    visit(page, http, domain="course", q=question)
    hints = ["Limits · depends on Continuity · #12", "Derivatives · depends on Chain Rule · #13"]
    for index, prerequisite in enumerate(["Continuity", "Chain Rule"]):
        expect(page.locator("#choices small")).to_have_text(hints)
        page.locator("#choices button").nth(index).click()
        expect(page.locator("#answer.answered")).to_contain_text(prerequisite)
        page.go_back()


@pytest.mark.parametrize(
    "first", ["which films did Tom Hanks act in", "how many films did Tom Hanks act in"]
)
def test_a_follow_up_is_about_the_last_answer_and_has_a_link(page, http, movies, first):
    visit(page, http, domain=movies, q=first)
    enter(page, "#question", "Sing me a song")
    expect(page.locator("#answer.unsupported")).to_be_visible()
    enter(page, "#question", "which of them were released after 2006")
    expect(page.locator("#answer")).to_contain_text("Charlie Wilson's War and Cloud Atlas")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("Charlie Wilson's War and Cloud Atlas")
    enter(page, "#question", "who directed Top Gun")
    expect(page.locator("#answer")).to_contain_text("Tony Scott")
    assert "among" not in page.url


def test_every_film_on_the_way_to_a_director_is_lit(page, http, kb, movies):
    films = set(kb.ask("which films did Tom Hanks act in", movies).items)
    visit(page, http, domain=movies, q="who directed the films Tom Hanks acted in", view="focus")
    assert (named(page, "context"), len(films)) == (films, 12)
    expect(page.locator("#caption")).to_have_text("23 nodes, 26 edges.")


def test_evidence_that_is_cut_says_so(page, http, movies, monkeypatch):
    monkeypatch.setattr("kgplatform.view.ways.MOST_EDGES", 3)
    visit(page, http, domain=movies, q="who directed the films Tom Hanks acted in")
    expect(page.locator("#caption")).to_contain_text("Only part of the result is lit")


def test_only_the_namesake_that_answers_is_lit_as_the_answer(page, http, load):
    files = {name: text.replace("Cy Vale", "Di Moss") for name, text in FILMS.items()}
    visit(page, http, domain=load(files).name, q="who does Di Moss (#di) follow")
    expect(page.locator("#labels [data-id=cy]")).to_have_attribute("data-role", "answer")
    expect(page.locator("#labels [data-id=di]")).to_have_attribute("data-role", "context")


def test_an_answer_and_both_its_queries_are_taken_away(page, http, kb):
    answer = kb.ask("What are all the prerequisites of Limit?", "course")
    visit(page, http, domain="course", q=answer.question)
    assert copied(page, "#ask-result") == answer.text
    assert downloaded(page, "CSV") == (
        "course-what-are-all-the-prerequisites-of-limit.csv",
        b"name\r\nFunction\r\nGraphing\r\n",
    )
    saved, expected = json.loads(downloaded(page, "JSON")[1]), answer.to_dict()
    assert saved | {"usage": 0} == json.loads(json.dumps(expected)) | {"usage": 0}
    assert copied(page, "#cypher") == answer.plain_cypher != ""
    assert downloaded(page, "Cypher")[1].decode() == f"{answer.plain_cypher}\n"
    page.get_by_text("The query that ran").click()
    assert copied(page, "#cypher details") == answer.explain()


def test_downloaded_and_copied_text_is_never_a_formula(page, show_table):
    texts = ["=1+1", " @x", "'-2", "a;+b", 'say "é",\nthen', "\tx", "\uff1d1", "it's"]
    rows = [("=name", "n"), *((text, -1) for text in texts), ("none", None)]
    show_table(*rows)
    assert downloaded(page, "CSV")[1] == csv_bytes(rows)
    assert copied(page, "#ask-result").splitlines()[:2] == ["'=name\tn", "'=1+1\t-1"]


def test_a_table_sorts_with_its_chart_and_its_download(page, show_table):
    show_table(("town", "sales"), ("Ely", 100), ("Ayr", None), ("Rye", 25), ("Bath", -25))
    towns = page.locator("td:first-child")
    for column, order in [
        ("town", ["Ayr", "Bath", "Ely", "Rye"]),
        ("sales", ["Bath", "Rye", "Ely", "Ayr"]),
        ("sales", ["Ely", "Rye", "Bath", "Ayr"]),
    ]:
        press(page, column)
        expect(towns).to_have_text(order)
    expect(page.locator(".chart [title]")).to_have_text(order)
    ely, rye, bath, _ = (bar.bounding_box() for bar in page.locator(".bar").all())
    assert ely["width"] == pytest.approx(4 * rye["width"], abs=1)
    assert bath["x"] + bath["width"] == pytest.approx(ely["x"], abs=1)
    assert downloaded(page, "CSV")[1].split()[1] == b"Ely,100"


@pytest.mark.parametrize(
    ("table", "measure"),
    [
        ([("year", "films"), (1999, 4), (2000, 3)], ["films"]),
        ([("films", "year"), (4, 1999), (3, 2000)], ["films"]),
        ([("name", "born"), ("Ada", 1950), ("Bo", 1970)], []),
        ([("name", "AlbumId"), ("Ada", 1), ("Bo", 2)], []),
        ([("name", "sales"), ("Ada", 1), ("Ada", 2)], []),
    ],
)
def test_only_groups_and_numbers_get_a_chart(page, show_table, table, measure):
    show_table(*table)
    expect(page.locator("tbody tr")).to_have_count(2)
    expect(page.locator(".chart figcaption")).to_have_text(measure)
