"""The explorer's Study tab, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.serve.browsing import downloaded, enter, named, press, settle, visit

pytestmark = pytest.mark.system


def shows(page, goals, mastered):
    for selector, names in {"#goals": goals, "#mastered": mastered}.items():
        expect(page.locator(f"{selector} button")).to_have_text([f"{name}\xd7" for name in names])


def tick(page, name):
    page.locator("#plan").get_by_label(f"I have mastered {name}").click()
    expect(page.locator("#mastered")).to_contain_text(name)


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


def test_a_catalogue_shows_its_alternatives(page, http, load):
    name = load("Course,Prerequisites\nOils,\nInks,\nStudio,Oils or Inks\n").name
    visit(page, http, domain=name, tab="study", goal="Studio", node="Studio")
    expect(page.locator("#caption")).to_contain_text("Dotted ones are alternatives.")
    expect(page.locator("#details")).to_contain_text("Inks or Oils")
    expect(page.locator("#study-result")).to_contain_text("the plan takes Inks")
    visit(page, http, domain=name, tab="study", goal="Studio", mastered="Oils")
    expect(page.locator("#plan button")).to_have_text(["Studio"])


def test_progress_outlasts_back_another_domain_and_the_tab(page, http):
    visit(page, http, domain="course")
    page.click("#study-tab")
    enter(page, "#goal", "Derivative")
    work = ["Derivative"], ["Function", "Graphing", "Limit"]
    for name in work[1]:
        tick(page, name)
    page.go_back()
    expect(page.locator("#question")).to_be_visible()
    assert "mastered" not in page.url
    page.click("#study-tab")
    shows(page, *work)

    for domain, expected in {"decoy": ([], []), "course": work}.items():
        page.select_option("#domain", domain)
        page.click("#study-tab")
        shows(page, *expected)
    assert page.url.endswith("goal=10&mastered=1&mastered=4&mastered=5")
    page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    visit(page, http, domain="course", tab="study")
    shows(page, *work)


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        ("Return to mine", (["Slope"], ["Function"])),
        ("Replace mine with this", (["Limit"], ["Graphing"])),
    ],
)
def test_a_link_replaces_saved_progress_only_when_told_to(page, http, choice, kept):
    visit(page, http, domain="course", tab="study", goal="9")
    tick(page, "Function")
    visit(page, http, domain="course", tab="study", goal="5")
    shows(page, ["Limit"], [])
    tick(page, "Graphing")
    press(page, choice)
    expect(page.locator("#study-notices")).to_be_hidden()
    page.evaluate("sessionStorage.clear()")
    page.reload()
    shows(page, *kept)


@pytest.mark.parametrize("most_edges", [5000, 5])
def test_a_link_works_without_the_concepts_that_are_gone(page, serve, monkeypatch, most_edges):
    monkeypatch.setattr("kgplatform.view.subgraphs.MOST_EDGES", most_edges)
    visit(page, serve(), domain="course", tab="study", goal=["98", "9"], mastered=["1", "99"])
    expect(page.locator("#plan button")).to_have_text(["Graphing", "Slope"])
    expect(page.locator("#study-notices")).to_contain_text("'98' or '99'")
    press(page, "Dismiss")
    expect(page.locator("#study-notices")).to_be_hidden()
    assert page.url.endswith("goal=9&mastered=1")


def test_a_double_click_masters_one_concept(page, http):
    visit(page, http, domain="course", tab="study", goal="10", mastered="2")
    page.locator("#next input").click()
    expect(page.locator("#next")).to_contain_text("Graphing")
    # Its second click lands on the suggestion that has taken the first one's place.
    page.locator("#next input").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)
    shows(page, ["Derivative"], ["Set Theory", "Function"])


@pytest.mark.parametrize(
    ("box", "typed", "remark"),
    [
        ("#goal", "taylor series", "Nothing has that name"),
        ("#known", "zzzzqq", "Nothing has that name"),
        ("#search", "rivat", "Nothing has that name"),
        ("#goal", "review", "Which one?"),
    ],
)
def test_enter_never_takes_what_is_merely_near(page, http, box, typed, remark):
    visit(page, http, domain="course", tab="study")
    enter(page, box, typed)
    expect(page.locator(f"{box}-options")).to_contain_text(remark)
    page.press(box, "Enter")
    expect(page.locator(box)).to_have_value(typed)
    assert page.url.endswith("#domain=course&tab=study")
    page.press(box, "ArrowDown")
    page.press(box, "Enter")
    expect(page.locator("#goals button, #mastered button, #details h2")).to_have_count(1)


def test_namesakes_are_told_apart_and_a_name_needs_no_punctuation(page, http):
    visit(page, http, domain="course", tab="study")
    page.fill("#goal", "review")
    expect(page.locator("#goal-options .hint")).to_have_text(
        ["Limits · depends on Continuity · #12", "Derivatives · depends on Chain Rule · #13"]
    )
    enter(page, "#goal", "lhopitals rule")
    shows(page, ["L'Hôpital's Rule"], [])


def test_what_was_offered_in_one_domain_is_not_taken_in_another(page, http):
    visit(page, http, domain="course", tab="study")
    page.fill("#search", "Slope")
    expect(page.locator("#search-options")).to_contain_text("Slope")
    page.select_option("#domain", "films")
    expect(page.locator("#caption")).to_contain_text("7 nodes")
    page.press("#search", "Enter")
    settle(page)
    assert page.url.endswith("#domain=films")


def test_a_course_with_alternatives_and_corequisites_is_planned_by_the_server(page, http, load):
    rows = "1,Algebra,,\n2,Geometry,,\n3,Physics,1 or 2,4\n4,Calculus,,\n"
    domain = load(f"ConceptID,ConceptLabel,Dependencies,Corequisites\n{rows}").name
    visit(page, http, domain=domain, tab="study", goal="3", mastered="2", node="3")
    expect(page.locator("#caption")).to_contain_text("Dashed ones lead to co-requisites")
    expect(page.locator("#plan button")).to_have_text(["Calculus", "Physics"])
    expect(page.locator("#details")).to_contain_text("Co-requisites")


def test_the_plan_is_downloaded(page, http):
    visit(page, http, domain="course", tab="study", goal="4")
    name, content = downloaded(page, "CSV")
    assert name == "course-study-plan.csv"
    assert content.decode().splitlines()[::2] == ["stage,id,name,reason", "2,4,Graphing,A goal."]
