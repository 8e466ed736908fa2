"""Plans over "and" and "or" are feasible, in order, and the cheapest, with nothing to spare.

The checks try every subset of the courses, and share no code with what they check.
"""

import tempfile
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.core.errors import DomainError, UsageError
from kgplatform.course import choosing
from kgplatform.course.course import Course
from kgplatform.course.position import Position
from kgplatform.teach.study_plan import study_plan
from tests.support import read

CATALOGUE = """\
Course,Prerequisites,Corequisites,Strict Corequisites,Credits
ART 101,,,,4
ART 105,,,,2
HIS 110,,,,3
HIS 111,,,,3
ART 150,HIS 110 or HIS 111,,,3
ART 160,(ART 101 or ART 105) and (HIS 110 or HIS 111),,,5
ART 200,(ART 101 or ART 105) and (ART 150 or ART 160),,,4
ART 210,,HIS 110,,3
ART 211,,,ART 210,1
ART 300,ART 200; ART 211,,,4
"""
NAMES = "ABCDEFG"


def formulas(names):
    if not names:
        return st.none()
    joined = st.sampled_from(["and", "or"])
    nested = st.recursive(
        st.sampled_from(names),
        lambda parts: st.tuples(joined, st.lists(parts, min_size=2, max_size=3)),
        max_leaves=5,
    )
    return st.none() | nested


@st.composite
def catalogues(draw, *, is_acyclic):
    """For each course: its prerequisites, its co-requisites and its credits."""
    found = {}
    for place, name in enumerate(NAMES):
        others = NAMES[:place] if is_acyclic else NAMES.replace(name, "")
        beside = draw(formulas(others)) if draw(st.integers(0, 3)) == 0 else None
        found[name] = draw(formulas(others)), beside, draw(st.integers(1, 4))
    return found


def written(formula):
    if formula is None or isinstance(formula, str):
        return formula or ""
    return f"({f' {formula[0]} '.join(map(written, formula[1]))})"


def holds(formula, have):
    if formula is None or isinstance(formula, str):
        return formula is None or formula in have
    return (all if formula[0] == "and" else any)(holds(part, have) for part in formula[1])


def course_from(catalogue):
    rows = (f"{n},{written(b)},{written(c)},{k}\n" for n, (b, c, k) in catalogue.items())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "catalogue.csv")
        path.write_text("Course,Prerequisites,Corequisites,Credits\n" + "".join(rows))
        parsed = read(path)
    assert parsed.errors == []
    return Course.of(parsed.graph)


def passable(catalogue, courses, known):
    """What of these courses can be passed, term after term."""
    have = set(known)
    while True:
        term = {c for c in set(courses) - have if holds(catalogue[c][0], have)}
        while late := {c for c in term if not holds(catalogue[c][1], have | term)}:
            term -= late
        if not term:
            return have
        have |= term


def check(catalogue, goals, taken, limit):
    known = passable(catalogue, taken, ())
    plan = study_plan(Position(course_from(catalogue), known), goals, max_credits=limit)
    have = set(known)
    for stage in plan.stages:
        term = {step.id for step in stage}
        assert all(
            holds(catalogue[c][0], have) and holds(catalogue[c][1], have | term) for c in term
        )
        assert not term & have
        assert limit is None or sum(catalogue[c][2] for c in term) <= limit
        have |= term
    assert set(goals) <= have
    chosen = have - known
    assert not any(set(goals) <= passable(catalogue, chosen - {c}, known) for c in chosen)
    return known, chosen


def check_cheapest(catalogue, goals, taken, limit=None):
    known, chosen = check(catalogue, goals, taken, limit)
    subsets = (each for size in range(len(NAMES) + 1) for each in combinations(NAMES, size))
    enough = (each for each in subsets if set(goals) <= passable(catalogue, each, known))
    costs = [sum(catalogue[c][2] for c in each) for each in (chosen, *enough)]
    assert costs[0] == min(costs)


SOME = st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True)
TAKEN = st.sets(st.sampled_from(NAMES), max_size=4)


@given(catalogues(is_acyclic=True), SOME, TAKEN, st.none() | st.integers(4, 9))
def test_every_plan_is_feasible_in_order_and_cheapest(catalogue, goals, taken, limit):
    check_cheapest(catalogue, goals, taken, limit)


@given(catalogues(is_acyclic=False), SOME, TAKEN)
def test_a_circle_that_an_alternative_leads_out_of_is_no_cycle(catalogue, goals, taken):
    course = course_from(catalogue)
    is_sound = len(passable(catalogue, NAMES, ())) == len(NAMES)
    assert is_sound == (not course.cycle_of)
    if is_sound:
        check_cheapest(catalogue, goals, taken)
    else:
        assert set(goals) <= set(study_plan(Position(course), goals).items)


@given(catalogues(is_acyclic=True), SOME, TAKEN)
def test_what_is_ready_and_what_is_blocked(catalogue, missed, taken):
    course, known = course_from(catalogue), passable(catalogue, taken, ())
    open_to = passable(catalogue, set(NAMES) - set(missed), ())
    assert course.closed_without(missed) == set(NAMES) - open_to
    now = [name for name in NAMES if holds(catalogue[name][0], known)]
    assert set(Position(course, known).ready) == passable(catalogue, now, known) - known


@given(catalogues(is_acyclic=True), SOME)
def test_a_search_that_is_cut_short_still_spares_nothing(catalogue, goals):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choosing, "_MOST_STEPS", 0)
        check(catalogue, goals, (), None)


@pytest.fixture
def catalogue(load):
    return load(CATALOGUE).name


def test_a_plan_takes_the_cheapest_alternative_and_says_which(kb, catalogue):
    plan = kb.plan("ART 200", catalogue)
    assert plan.items == ["ART 105", "HIS 110", "ART 150", "ART 200"]
    assert "ART 200 needs ART 101 or ART 105: the plan takes ART 105." in plan.notes
    assert kb.plan("ART 200", catalogue, mastered=["ART 101", "ART 160"]).items == ["ART 200"]


def test_mastering_a_course_implies_none_of_its_alternatives(kb, catalogue):
    for option in ("ART 101", "ART 105", "HIS 110"):
        assert kb.plan(option, catalogue, mastered="ART 160").items == [option]


def test_corequisites_share_a_stage(kb, catalogue):
    plan = kb.plan("ART 211", catalogue)
    assert [plan.items] == [[step.name for step in stage] for stage in plan.stages]
    assert plan.items == ["HIS 110", "ART 210", "ART 211"]
    assert "ART 211 (goal, 1 credit, with ART 210)" in str(plan)


def test_terms_keep_to_a_limit_of_credits(kg, kb, catalogue, course):
    found = kg("plan", "ART 300", "-d", catalogue, "--max-credits", 5, "--json").json
    assert found["stages"] == [
        ["ART 105", "HIS 110"],
        ["ART 150"],
        ["ART 210", "ART 211"],
        ["ART 200"],
        ["ART 300"],
    ]
    with pytest.raises(UsageError, match="One term must hold"):
        kb.plan("ART 211", catalogue, max_credits=3)
    with pytest.raises(DomainError, match="Add a column Credits"):
        kb.plan("Limit", course, max_credits=3)


def test_recommendations_respect_alternatives(kb, catalogue):
    found = kb.recommend(catalogue, mastered=["ART 101", "ART 150"], question="ART 200", k=9)
    assert found.items[0] == "ART 200"
    reasons = {each.name: each.reason for each in found.suggestions}
    assert "step toward" not in reasons["ART 105"]
    assert "Take HIS 110 with it." in reasons["ART 210"]


@pytest.mark.parametrize(
    ("question", "value", "said"),
    [
        ("Do I need ART 101 for ART 200?", False, "ART 101 or ART 105"),
        ("Is ART 101 a direct prerequisite of ART 200?", False, "ART 101 or ART 105"),
        ("Is HIS 110 a prerequisite of ART 210?", False, "as a co-requisite"),
        ("Is ART 200 a prerequisite of ART 300?", True, "ART 300 needs ART 200"),
        ("Does ART 300 require HIS 110?", True, "ART 210, which needs HIS 110"),
        ("What are the prerequisites of ART 150?", None, "HIS 110 or HIS 111"),
    ],
)
def test_an_alternative_is_no_requirement(kb, catalogue, question, value, said):
    answer = kb.ask(question, catalogue)
    assert (answer.status, answer.value) == ("answered", value)
    assert said in answer.text


def test_a_diff_shows_a_changed_choice_as_a_whole(kb, catalogue, tmp_path):
    path = tmp_path / "edited.csv"
    path.write_text(CATALOGUE.replace("HIS 110 or HIS 111", "HIS 111 or HIS 110"))
    assert not kb.diff(path, catalogue)
    path.write_text(CATALOGUE.replace(",HIS 110 or HIS 111", ",HIS 110 and HIS 111"))
    changes = kb.diff(path, catalogue)
    assert [change.fields for change in changes.changed] == [
        {"prerequisites": ("HIS 110 or HIS 111", "HIS 110 and HIS 111")}
    ]
    assert len(changes) == 1


def test_an_alternative_is_never_called_redundant(kb, load):
    name = load("Course,Prerequisites\nA,\nB,\nC,A or B\nD,A and C\n").name
    assert kb.analyze(name).redundant_edges == []
