import pytest

from kgplatform.plan import (
    Aggregate,
    All,
    Anchor,
    Condition,
    Degree,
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
    "the name and age of singers whose country is France, by age, highest first": Table(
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
}


@pytest.mark.parametrize("reading", READINGS)
def test_a_plan_reads_as_english(reading):
    assert str(Plan(READINGS[reading])) == reading
