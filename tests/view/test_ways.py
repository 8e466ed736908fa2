import pytest

from kgplatform.plan import All, Anchor, Compare, Difference, Filter, Plan, Step, Top, Union, Walk

NEEDS = Step("DEPENDS_ON")
FOUNDATION = Compare("category", "=", "FOUND")


@pytest.mark.parametrize(
    ("selection", "edges"),
    [
        (Walk(Walk(Anchor("10"), NEEDS), NEEDS), "10-5 10-9 5-1 5-4 9-4"),
        (Filter(Walk(Walk(Anchor("10"), NEEDS), NEEDS), Compare("id", "=", "1")), "10-5 5-1"),
        (Filter(Walk(Anchor("6"), NEEDS, None), FOUNDATION), "6-5 5-1 5-4 4-1"),
        (Filter(Walk(Anchor("7"), NEEDS, 3), Compare("id", "=", "1")), "7-6 7-10 6-5 10-5 5-1"),
        (Walk(Walk(Anchor("2"), Step(direction="any")), NEEDS), "3-2 3-1"),
        (Walk(Union(Walk(Anchor("6"), NEEDS), Anchor("9")), NEEDS), "6-5 5-1 5-4 9-4"),
        (Difference(Walk(Walk(Anchor("10"), NEEDS), NEEDS), Anchor("1")), "10-5 10-9 5-4 9-4"),
        (Top(Walk(Filter(All(), FOUNDATION), NEEDS), Step(direction="in")), "3-1 4-1 14-1"),
    ],
)
def test_a_picture_has_every_way_to_the_answer_and_no_other(kb, course, selection, edges):
    picture = kb.viz(course, answer=kb.run(Plan(selection), course))
    assert {f"{e.source}-{e.target}" for e in picture.drawing.edges} == set(edges.split())


def test_a_notebook_says_when_its_picture_may_lack_ways(kb, course):
    near = Walk(Anchor("10"), NEEDS)
    shown = [kb.run(Plan(each), course)._repr_html_() for each in (near, Walk(near, NEEDS))]
    assert ["only one way" in html for html in shown] == [False, True]
