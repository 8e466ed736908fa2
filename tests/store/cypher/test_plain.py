"""The plain query gives the answer's rows, in domains that have a decoy beside them."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

import pytest
from neo4j import Query
from neo4j.graph import Node, Relationship

from kgplatform.plan import (
    Aggregate,
    All,
    Among,
    Anchor,
    Compare,
    Condition,
    Degree,
    Difference,
    Edges,
    Field,
    Filter,
    Intersection,
    Join,
    Order,
    Path,
    Plan,
    Relation,
    Step,
    Table,
    Top,
    Union,
    Walk,
)
from kgplatform.plan.evidence import Evidence
from kgplatform.store.cypher.plain import plain_cypher
from kgplatform.store.read.tabulation import cell
from kgplatform.store.values import plain
from tests.store.read.test_tables_against_sqlite import RandomTables, database, rounded  # noqa: F401
from tests.support import HEADER, official_driver

ADA, BO, CY, DI = map(Anchor, ["ada", "bo", "cy", "di"])
ACTED, CAST, ANY = Step("ACTED_IN"), Step("ACTED_IN", "in"), Step(direction="any")
NEEDS, PEOPLE, FILM = Step("DEPENDS_ON"), All("Person"), "Feature Film"
ROLES, FILMS, BORN = (
    Join(0, Step("ACTED_IN", label=FILM)),
    Aggregate("count", Field(1)),
    Field(0, "born"),
)
ELDEST = Table(PEOPLE, order=(Order(BORN),), limit=1)
BUSIEST = Table(PEOPLE, joins=(ROLES,), order=(Order(FILMS, True),), limit=1)
SELECTIONS = [
    Walk(ADA, ACTED),
    Walk(Walk(ADA, ACTED), CAST),
    Walk(Anchor("f1"), ANY, 2),
    Walk(DI, Step(where=(Compare("rating", "<", 50),)), None),
    Walk(Among(("bo", "cy", "nobody")), Step("DIRECTED")),
    Walk(Union(ADA, CY), Step("DIRECTED")),
    Intersection(Walk(ADA, ACTED), Walk(BO, ACTED)),
    Difference(Walk(ADA, ACTED), Walk(BO, ACTED)),
    Difference(PEOPLE, Filter(All(), Compare("born", ">", 1960))),
    Union(Walk(ADA, ACTED), Walk(BO, ACTED)),
    Filter(PEOPLE, Degree(ACTED, "=", 0)),
    Edges(Anchor("f2"), ANY, ADA),
    Edges(All(), Step("reviewed it", "in"), except_types=("FOLLOWS",)),
    Edges(Union(BO, CY), Step(), Walk(ADA, ACTED)),
    Path(ADA, CY, ANY),
    Path(ADA, CY, Step()),
    Path(ADA, ADA, Step()),
    Path(Anchor("f1"), Anchor("f3"), Step("reviewed it", "any"), "rating"),
    Relation(ADA, BO, ACTED),
    Top(PEOPLE, ACTED),
    Top(Walk(All(), CAST), "born", lowest=True),
]
TABLES = [
    BUSIEST,
    Table(PEOPLE, joins=(ROLES,), columns=(Field(0), FILMS), having=(Condition(FILMS, "<", 2),)),
    Table(PEOPLE, joins=(ROLES, Join(1, CAST)), having=(Condition(FILMS, "=", 0),)),
    Table(
        PEOPLE,
        joins=(ROLES,),
        having=(Condition(FILMS, ">=", Table(PEOPLE, columns=(Aggregate("count", BORN),))),),
    ),
    Table(PEOPLE, joins=(Join(0, Step("FOLLOWS"), None),), where=(Condition(Field(1), "IN", BO),)),
    Table(
        PEOPLE, where=(Condition(Field(0), "IN", BUSIEST), Condition(Field(0), "ENDS WITH", "ED"))
    ),
    Table(PEOPLE, where=(Condition(Field(0), "<>", ELDEST),), columns=(BORN, BORN)),
    Table(PEOPLE, joins=(ROLES,), order=(Order(Field(1, "released"), True),), distinct=True),
    Table(PEOPLE, joins=(ROLES,), columns=(Aggregate("sum", BORN),)),
    Table(DI, columns=(Aggregate("sum", BORN),)),
    Table(PEOPLE, limit=2),
]


@pytest.fixture(scope="module")
def check(kb):
    """Runs a plan and its plain query, holds their rows equal, and returns the query's records."""
    with official_driver(kb) as driver:

        def run(plan, domain, limit=1000):
            answer = kb.run(plan, domain, limit=limit)
            assert answer.status == "answered", answer.error
            records = driver.execute_query(Query(answer.plain_cypher, timeout=30)).records
            width = len(answer.columns)
            found = [rounded(map(shown, record[:width])) for record in records]
            expected = list(map(rounded, answer.rows))
            context = (plan, answer.plain_cypher)
            assert Counter(map(repr, found)) == Counter(map(repr, expected)), context
            if isinstance(plan.select, Path | Top):
                assert found == expected, context
            nodes = [value for record in records for value in record if isinstance(value, Node)]
            assert {node.get("domain", domain) for node in nodes} <= {domain}
            return records

        yield run


def shown(value):
    if isinstance(value, Node):
        return value["name"]
    return value.type if isinstance(value, Relationship) else cell(plain(value))


@pytest.mark.parametrize("selection", SELECTIONS, ids=str)
def test_nodes_edges_and_paths(check, films, selection):
    records = check(Plan(selection), films)
    assert all(isinstance(record[0], Node) for record in records), "Browser draws only nodes"


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_tables(check, films, table):
    check(Plan(table), films)


@pytest.mark.system
@pytest.mark.parametrize("selection", [*SELECTIONS, *TABLES], ids=str)
def test_all_that_a_plan_can_return(check, films, selection):
    check(Plan(selection), films, limit=1)
    check(Plan(selection, "count"), films)
    check(Plan(selection, "exists"), films)
    if not isinstance(selection, Table):
        check(Plan(selection, "details"), films)
    if not isinstance(selection, Table | Edges):
        check(Plan(selection, "values", "born"), films)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.system) for seed in range(1, 10))]
)
@pytest.mark.usefixtures("database")
def test_random_tables(check, seed):
    tables = RandomTables(seed)
    for _ in range(12):
        check(Plan(tables.table()), "random", limit=10_000)


def test_a_question_gets_a_short_query_that_draws_its_start_too(kb, course):
    answer = kb.ask("What are all the prerequisites of Chain Rule?", course)
    assert len(answer.plain_cypher.splitlines()) == 4
    assert answer.to_dict()["plain_cypher"] == answer.plain_cypher
    rows = [[node["name"] for node in row.values()] for row in kb.cypher(answer.plain_cypher)]
    assert rows == [[name, "Chain Rule"] for name in answer.items]


def test_no_plan_or_one_that_cypher_does_not_work_out_has_no_query(kb, course):
    assert kb.ask("zzzz qqqq", course).plain_cypher == ""

    @dataclass(frozen=True)
    class Novel:
        pass

    record = kb._catalog.open(course).record
    for selection in (Novel(), Walk(Novel(), NEEDS), Difference(All(), Novel())):
        assert plain_cypher(Evidence(plan=Plan(selection)), record.scope, record.schema) == ""


def test_names_and_values_stay_text(check, load):
    label, edge_type, key = "A`) DETACH DELETE n //", "x\\u0060]->() $id", "we'ird\n$domain`"
    name = '"}) RETURN 1 // \\ \\u0022 $domain $value\n\u2028  x'
    nodes = [{"id": name + i, "name": name + i, "type": label, key: name} for i in "ab"]
    edges = [{"source": name + "a", "relation": edge_type, "target": name + "b"}]
    domain = load({"graph.json": json.dumps({"nodes": nodes, "edges": edges})}).name
    walk = Walk(Anchor(name + "a", "null"), Step(edge_type, label=label), None)
    kept = Filter(walk, Compare(key, "=", name))
    table = Table(Union(kept, kept), where=(Condition(Field(0, key), "=", name),))
    for selection in (kept, table, replace(table, columns=(Field(0, key),), distinct=True)):
        assert len(check(Plan(selection), domain)) == 1


def test_exponentially_many_paths_are_not_listed(check, load):
    rungs = (
        f"{i},C{i},{f'{(i - 1) // 2 * 2 - 1}|{(i - 1) // 2 * 2}' if i > 2 else ''},A\n"
        for i in range(1, 121)
    )
    domain = load(HEADER + "".join(rungs)).name
    top, lower = Walk(Anchor("120"), NEEDS, None), Walk(Anchor("100"), NEEDS, None)
    for selection in (
        top,
        Intersection(top, lower),
        Difference(top, lower),
        Top(top, NEEDS),
        Walk(top, NEEDS),
    ):
        assert check(Plan(selection), domain)
    check(Plan(top, "count"), domain)
    check(Plan(Path(Anchor("120"), Anchor("1"), NEEDS), "count"), domain)


def test_dates_in_a_registered_graph(kb, check):
    kb.cypher(
        """CREATE (:Call {code: 1, name: 'day', at: date('2020-03-01'), due: date('2021-01-01')})
           -[:NEXT]->(:Call {code: 2, name: 'local', at: localdatetime('2020-03-01T10:00')})
           -[:NEXT]->(:Unregistered)
           -[:NEXT]->(:Call {code: 3, name: 'zoned', at: datetime('2020-03-01T12:00+05:00')})""",
        write=True,
    )
    at, due, calls = Field(0, "at"), Field(0, "due"), All("Call")
    try:
        kb.register("calls", ["Call"], id_key="code", embeddings=False)
        for selection in (
            Walk(Anchor("1"), Step("NEXT"), None),
            Filter(calls, Compare("due", ">", date(2020, 1, 1))),
            Table(calls, where=(Condition(at, "=", datetime(2020, 3, 1, 7, tzinfo=UTC)),)),
            Table(calls, where=(Condition(replace(due, part="year"), "=", 2021),)),
            Table(calls, columns=(Aggregate("max", at),)),
        ):
            assert len(check(Plan(selection), "calls")) == 1
    finally:
        kb.cypher("MATCH (n:Call|Unregistered) DETACH DELETE n", write=True)
        kb.drop("calls")
