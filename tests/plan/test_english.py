import pytest

from kgplatform.plan import (
    Aggregate,
    All,
    Anchor,
    Condition,
    Degree,
    Edges,
    Field,
    Filter,
    Join,
    Order,
    Plan,
    Step,
    Table,
    Top,
    Walk,
    Without,
)

ANN, AGE, COUNT = Anchor("1", "Ann Lee"), Field(0, "Age"), Aggregate("count", Field(1))
ACTED, GENRE = Join(0, Step("ACTED_IN", label="Movie")), Step("HAS_GENRE", label="Genre")
READINGS = {
    "the total of Ann Lee's invoices": Table(
        All("Invoice"),
        joins=(Join(0, Step("HAS_CUSTOMER", label="Customer")),),
        where=(Condition(Field(1), "IN", ANN),),
        columns=(Aggregate("sum", Field(0, "Total")),),
    ),
    "the name and age of singers whose country is France, sorted by age, highest first": Table(
        All("Singer"),
        where=(Condition(Field(0, "Country"), "=", "France"),),
        columns=(Field(0), AGE),
        order=(Order(AGE, descending=True),),
    ),
    "the average age of singers, for each country": Table(
        All("Singer"), columns=(Field(0, "Country"), Aggregate("avg", AGE))
    ),
    "the people that acted in more than 2 movies": Table(
        All("Person"), joins=(ACTED,), having=(Condition(COUNT, ">", 2),)
    ),
    "the people that acted in no movies whose year is below 2000": Table(
        All("Person"), where=(Without((ACTED,), (Condition(Field(1, "year"), "<", 2000),)),)
    ),
    "the genres, each with the number of tracks": Table(
        All("Track"), joins=(Join(0, GENRE),), columns=(Field(1), Aggregate("count", Field(0)))
    ),
    "the tracks with at least 1 genre": Filter(All("Track"), Degree(GENRE, ">", 0)),
    "the 3 people that acted in the most movies": Top(All("Person"), ACTED.step, 3),
    "the people that Ann Lee reports to": Walk(ANN, Step("REPORTS_TO", label="Person")),
    "the direct prerequisites of Ann Lee": Walk(ANN, Step("DEPENDS_ON", noun="prerequisites")),
    "the edges in the graph": Edges(All(), Step()),
    "the KNOWS edges to Ann Lee": Edges(ANN, Step("KNOWS", "in")),
    "the 5 people with the most movies": Table(
        All("Person"),
        joins=(Join(0, Step("HAS_PERSON", "in", label="Movie")),),
        order=(Order(COUNT, descending=True),),
        limit=5,
    ),
    "the different countries of singers, only those with the lowest average age": Table(
        All("Singer"),
        columns=(Field(0, "Country"),),
        order=(Order(Aggregate("avg", AGE)),),
        limit=1,
    ),
    "the orders whose due date is in March and whose note is recorded": Table(
        All("Order"),
        where=(
            Condition(Field(0, "due_date", part="month"), "=", 3),
            Without((), (Condition(Field(0, "note"), "MISSING"),)),
        ),
    ),
    "the people that acted in movies, each with the roles on the ACTED_IN link": Table(
        All("Person"), joins=(ACTED,), columns=(Field(0), Field(1, "roles", on_edge=True))
    ),
    "the side effects caused by the nodes that treat Ann Lee": Walk(
        Walk(ANN, Step("TREATS_CtD", "in")), Step("CAUSES_CcSE", label="SideEffect")
    ),
}


@pytest.mark.parametrize("reading", READINGS)
def test_a_plan_reads_as_english(reading):
    assert str(Plan(READINGS[reading])) == reading


@pytest.mark.parametrize(
    ("name", "direction", "clause"),
    [
        ("KNOWS", "any", "that know Ann Lee"),
        ("KNOWS_SN", "any", "linked by KNOWS_SN to Ann Lee"),
        ("KNOWS_SN", "out", "with a KNOWS_SN link from Ann Lee"),
        ("REPORTS_TO", "any", "linked by REPORTS_TO to Ann Lee"),
        ("INVESTIGATED_BY", "out", "that investigated Ann Lee"),
        ("INVESTIGATED_BY", "in", "that are investigated by Ann Lee"),
        ("MARRIED_TO", "out", "that Ann Lee is married to"),
        ("FRIEND_OF", "in", "that are friends of Ann Lee"),
        ("CONSISTS_OF", "in", "that consist of Ann Lee"),
        ("LIKES_PERSON", "out", "that Ann Lee likes"),
        ("interacts", "in", "that interact with Ann Lee"),
        ("TAUGHT", "in", "that taught Ann Lee"),
    ],
)
def test_a_type_is_a_verb_where_it_can_be_and_is_named_where_not(name, direction, clause):
    assert str(Walk(ANN, Step(name, direction, label="Person"))) == f"the people {clause}"
