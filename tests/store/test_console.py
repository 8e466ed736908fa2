from datetime import date

import pytest

from kgplatform import KgError, KnowledgeBase
from kgplatform.store.read import confined
from tests.support import HEADER


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:X)",
        "INSERT (:X)",
        "PROFILE CREATE (:X)",
        "MATCH (n) CALL (n) { SET n.x = 1 } RETURN 1",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "RETURN COUNT { LOAD CSV FROM 'file:///absent.csv' AS row RETURN row } AS n",
        "CREATE INDEX FOR (n:X) ON n.x",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "SHOW USERS",
        "CREATE USER someone SET PASSWORD 'long enough'",
        "CALL db.clearQueryCaches()",
    ],
)
def test_only_reads_run_without_write(kb, query):
    with pytest.raises(KgError, match="not read-only"):
        kb.cypher(query)
    assert kb.cypher("MATCH (n:X) RETURN n") == []


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (c:Concept {name: 'Set Theory'}) RETURN c.name // CREATE",
        "RETURN {k: CASE WHEN true THEN 1 END}",
        "SHOW CONSTRAINTS",
        "CALL db.labels()",
        "PROFILE RETURN 1",
    ],
)
def test_reads_run(kb, course, query):
    assert kb.cypher(query)


def test_values_are_plain_and_bookkeeping_is_hidden(kb, course):
    query = """MATCH p = (n:Concept {domain: $d, id: '9'})-[r]->()
               RETURN n, r, p, date('2020-01-31') AS day"""
    (row,) = kb.cypher(query, {"d": course})
    assert row["n"].keys() == {"domain", "id", "name", "category", "category_name", "_labels"}
    assert (row["r"], len(row["p"]), row["day"]) == ({"_type": "DEPENDS_ON"}, 3, date(2020, 1, 31))


def test_rows_are_cut_at_the_limit_and_make_a_data_frame(kb):
    rows = kb.cypher("UNWIND range(1, 5000) AS n RETURN n", limit=3)
    assert (rows.truncated, rows.to_pandas()["n"].tolist()) == (True, [1, 2, 3])
    assert list(kb.cypher("UNWIND [] AS n RETURN n").to_pandas().columns) == ["n"]


def test_a_runaway_query_is_stopped_on_the_server(kb, home, load, monkeypatch):
    everyone = "|".join(map(str, range(1, 16)))
    name = load(HEADER + "".join(f"{i},C{i},{everyone},A\n" for i in range(1, 16))).name
    monkeypatch.setenv("KG_QUERY_TIMEOUT", "1")
    with KnowledgeBase(home) as hasty, pytest.raises(KgError, match="time limit"):
        hasty.cypher("MATCH p = (:Kg {domain: $d})-[*]->() RETURN count(p) AS runaway", {"d": name})
    running = kb.cypher("SHOW TRANSACTIONS YIELD currentQuery", write=True)
    assert not any("runaway" in row["currentQuery"] for row in running)


@pytest.mark.parametrize(
    ("query", "place", "line"),
    [
        ("MATCH (m:Person) RETURN x", "line 1, column 25 (offset: 24)", 0),
        ("// Who?\nMATCH (m {domain: $domain})\nRETURN x", "line 3, column 8 (offset: 43)", 2),
        ("MATCH (m:A|B) RETRN m", "line 1, column 15 (offset: 14)", 0),
    ],
)
def test_an_error_quotes_the_query_as_it_was_written(kb, films, query, place, line):
    given = {"domain": films}
    for run in (
        lambda: kb.cypher(query, given),
        lambda: kb.cypher(query, given, write=True),
        lambda: kb._catalog.read(films, lambda stored: confined.match(stored, query, {}, 1)),
    ):
        with pytest.raises(KgError) as raised:
            run()
        assert f'({place})\n"{query.splitlines()[line]}"\n' in str(raised.value)


def test_the_command_shows_a_profiled_query_whole(kg):
    said = kg("cypher", "PROFILE RETURN y", code=1).stderr
    assert '(line 1, column 16 (offset: 15))\n"PROFILE RETURN y"' in said


def test_columns_are_named_as_they_were_written(kb, films):
    columns = ["COUNT { (m)--(:Person:Kg) }", "$domain"]
    query = f"MATCH (m) RETURN {', '.join(columns)}"
    found = kb._catalog.read(films, lambda stored: confined.match(stored, query, {}, 1))
    assert list(found.rows.columns) == columns
