from datetime import UTC, date, datetime

import pytest

from kgplatform import KgError
from kgplatform.plan import (
    Aggregate,
    All,
    Among,
    Anchor,
    Condition,
    Field,
    Join,
    Order,
    Plan,
    Step,
    Table,
    Walk,
)

PEOPLE, ACTED = All("Person"), Join(0, Step("ACTED_IN", label="Feature Film"))
FILMS, BORN = Aggregate("count", Field(1)), Field(0, "born")
ELDEST = Table(PEOPLE, order=(Order(BORN),), limit=1)


def rows(kb, domain, table):
    answer = kb.run(Plan(table), domain)
    assert answer.status == "answered", answer.error
    return list(answer.evidence.rows)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            Table(
                PEOPLE,
                joins=(ACTED,),
                where=(Condition(Field(1, "released"), ">", 2010),),
                columns=(Field(0), FILMS),
                having=(Condition(FILMS, "<", 2),),
            ),
            [("Ada Stone", 0), ("Bo Reed", 1), ("Cy Vale", 0), ("Di Moss", 0)],
        ),
        (
            Table(
                PEOPLE,
                joins=(ACTED, Join(0, Step("DIRECTED"))),
                having=(Condition(FILMS, "=", 0),),
            ),
            [("Cy Vale",)],
        ),
        (
            Table(
                PEOPLE,
                joins=(Join(0, Step("FOLLOWS"), None),),
                where=(Condition(Field(1), "IN", Anchor("bo")),),
            ),
            [("Cy Vale",), ("Di Moss",)],
        ),
        (
            Table(
                Walk(All(), Step("DIRECTED")),
                joins=(Join(0, Step("ACTED_IN", "in")),),
                where=(Condition(Field(1), "IN", ELDEST), Condition(Field(0), "ENDS WITH", "ROAD")),
            ),
            [("Salt Road",)],
        ),
        (
            Table(
                PEOPLE,
                joins=(ACTED,),
                order=(Order(Field(1, "released"), descending=True),),
                distinct=True,
            ),
            [("Bo Reed",), ("Ada Stone",)],
        ),
    ],
    ids=["zero passes", "other joins still match", "any depth", "in a table", "best of equal rows"],
)
def test_rows(kb, films, table, expected):
    assert rows(kb, films, table) == expected


def test_a_cut_table_has_its_total_and_whole_aggregates(kb, films):
    table = Table(PEOPLE, joins=(ACTED,), columns=(FILMS, Field(0)))
    cut = kb.run(Plan(table), films, limit=1).evidence
    assert (cut.columns, cut.rows) == (("number of feature films", "person"), ((2, "Ada Stone"),))
    assert ([node.id for node in cut.nodes], cut.truncated, cut.total) == (["ada"], True, 2)


def test_one_aggregate_is_the_value_unless_it_is_of_nothing(kb, films):
    for people, expected in [(("ada", "bo", "di"), 3920), (("di",), None)]:
        table = Table(Among(people), columns=(Aggregate("sum", BORN),))
        evidence = kb.run(Plan(table), films).evidence
        assert (evidence.value, bool(evidence.rows)) == (expected, bool(expected))


def test_dates_of_every_kind_and_lists_in_a_registered_graph(kb):
    kb.cypher(
        """CREATE (:Visit {code: 1, name: 'day', at: date('2020-03-01'), tags: ['a', 'b']}),
           (:Visit {code: 2, name: 'local', at: localdatetime('2020-03-01T10:00'), tags: ['b']}),
           (:Visit {code: 3, name: 'zoned', at: datetime('2020-03-01T12:00+05:00')}),
           (:Visit {code: 4, name: 'before', at: datetime('2019-12-31T23:00-05:00')}),
           (:Visit {code: 5, name: 'never'})""",
        write=True,
    )
    at, visits = Field(0, "at"), All("Visit")

    def names(*where, source=visits):
        table = Table(source, where=where, order=(Order(at),))
        return " ".join(name for (name,) in rows(kb, "visits", table))

    try:
        kb.register("visits", ["Visit"], id_key="code", embeddings=False)
        assert names() == "before day zoned local never"
        assert names(Condition(at, "=", date(2020, 3, 1))) == "day zoned local"
        assert names(Condition(at, ">", datetime(2020, 3, 1, 11))) == "zoned"
        assert names(Condition(at, "=", datetime(2020, 3, 1, 7, tzinfo=UTC))) == "zoned"
        assert names(Condition(Field(0, "at", part="year"), "=", 2019)) == "before"
        assert names(Condition(Field(0, "tags"), "HAS", "b"), source=Among(("2", "3"))) == "local"
        latest = Table(visits, columns=(Aggregate("max", at),))
        assert rows(kb, "visits", latest) == [("2020-03-01T10:00:00",)]
    finally:
        kb.cypher("MATCH (n:Visit) DELETE n", write=True)
        kb.drop("visits")


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"columns": (Field(0, "released"),)}, "not a property of Person. There are: born, id"),
        ({"joins": (Join(0, Step("ACTS")),)}, "'ACTS' is not a relationship type"),
        ({"where": (Condition(BORN, "=", "1950"),)}, "'born' holds a number, not text"),
        ({"columns": (Aggregate("avg", Field(0, "name")),)}, "'name' holds text, not a number"),
        ({"columns": (Field(1),)}, "No join leads to node 1"),
        ({"joins": (ACTED,), "where": (Condition(FILMS, ">", 1),)}, "goes in `having`"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(kb, films, parts, message):
    with pytest.raises(KgError, match=message):
        kb.run(Plan(Table(PEOPLE, **parts)), films)
