"""Every test here runs on both ways of writing: in one transaction, and as a staged copy."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import networkx as nx
import pytest

from kgplatform import InputError, KgError, KnowledgeBase
from kgplatform.store.write import batches
from tests.support import COURSE, FILMS, HEADER, chain, clean, official_driver, stored, write_files

pytestmark = pytest.mark.usefixtures("either_way")

CSV = COURSE["learning-graph.csv"]


def strays(kb):
    query = "MATCH (n:Kg|KgLeftover) WHERE n.domain IS NULL RETURN count(n) AS n"
    return kb.cypher(query)[0]["n"]


def test_the_official_driver_reads_what_was_stored(kb, load):
    result = load(COURSE)
    assert (result.nodes, result.edges) == (14, 18)
    query = """MATCH (c:Concept {domain: $domain, id: '5'})-[:DEPENDS_ON]->(p)
               RETURN c.name, c.category, c.category_name, p.name ORDER BY p.name"""
    with official_driver(kb) as driver:
        records = driver.execute_query(query, domain=result.name).records
    assert [record.values() for record in records] == [
        ["Limit", "LIMIT", "Limits", "Function"],
        ["Limit", "LIMIT", "Limits", "Graphing"],
    ]


def test_a_reload_changes_and_embeds_only_what_differs(kb, load, tmp_path):
    assert load(CSV, embeddings=True).embedded == 14
    again = load(CSV, embeddings=True)
    assert (again.changes, again.embedded) == (0, 0)

    edited = CSV.replace("Slope,4,DERIV", "Steepness,1,").replace("14,Input/Output,1,FOUND\n", "")
    result = load(edited, embeddings=True)
    assert (result.changes, result.embedded) == (5, 1)
    assert stored(kb, result.name) == clean(tmp_path / result.name)
    assert kb.search("how steep a hill is", result.name)[0]["name"] == "Steepness"
    assert kb.search("differentiation", result.name)[0]["name"] == "Derivative"
    assert strays(kb) == 0


def test_a_reload_follows_labels_types_and_edge_properties(kb, load, tmp_path):
    load(FILMS)
    result = load(
        {
            "nodes.csv": FILMS["nodes.csv"].replace("Vale,Person,1990", "Vale,Robot;Critic,1990.5"),
            "edges.csv": FILMS["edges.csv"].replace(",40", ",41") + "di,reviewed it,f3,91\n",
        }
    )
    assert stored(kb, result.name) == clean(tmp_path / result.name)
    load(FILMS)
    assert stored(kb, result.name) == clean(tmp_path / result.name)


def test_a_reload_keeps_what_was_added_by_hand_and_restores_what_was_deleted(kb, load):
    name = load(CSV).name
    kb.cypher(
        """MATCH (limit:Kg {domain: $d, id: '5'})-[r]->(:Kg {id: '1'})
           MATCH (slope:Kg {domain: $d, id: '9'})-[gone]->()
           CREATE (:Kg:Concept {domain: $d, id: 'x', name: 'Extra'})
                  -[:DEPENDS_ON {why: 'mine'}]->(limit)
           CREATE (:Pupil {of: $d})-[:KNOWS]->(slope)
           SET limit.hours = 3, limit:Hard, r.weight = 2
           DELETE gone""",
        {"d": name},
        write=True,
    )
    assert kb.show(name)["nodes"] == 15
    load(CSV.replace("5,Limit,", "5,Limits,"))
    rows = kb.cypher(
        """MATCH (:Kg {domain: $d, id: 'x'})-[mine]->(limit:Hard)-[r]->({id: '1'})
           MATCH (:Pupil {of: $d})-[:KNOWS]->({domain: $d})-[:DEPENDS_ON]->(restored)
           RETURN mine.why, limit.name, limit.hours, r.weight, restored.name""",
        {"d": name},
    )
    assert [list(row.values()) for row in rows] == [["mine", "Limits", 3, 2, "Graphing"]]

    result = load(HEADER + "1,Function,,FOUND\n", replace=True)
    assert result.nodes == 2
    assert "hours, :Hard, 1 edge(s) on Limits; 1 edge(s) on Slope" in result.warnings[0]
    kb.drop(name)
    assert kb.cypher("MATCH (p:Pupil {of: $d}) DELETE p RETURN 1", {"d": name}, write=True)


def test_one_broken_file_stops_the_whole_load(kb, tmp_path):
    write_files(tmp_path / "fine", {"learning-graph.csv": chain(2)})
    write_files(tmp_path / "wrong", {"learning-graph.csv": HEADER + "1,A,9,X\n"})
    with pytest.raises(InputError, match=r"learning-graph\.csv, line 2: unknown id '9'"):
        kb.load_domain(tmp_path)
    assert not {"fine", "wrong"} & {row["name"] for row in kb.domains()}


def test_an_interrupted_load_leaves_the_old_domain_and_the_next_cleans_up(kb, load, monkeypatch):
    name = load(CSV).name
    before = stored(kb, name)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(batches.CopyWriter, "create_edges", interrupt)
        with pytest.raises(KeyboardInterrupt):
            load(chain(30))
    assert stored(kb, name) == before
    assert kb.ask("What depends on Slope?", name).items == ["Derivative"]
    assert load(chain(30)).nodes == 30
    assert strays(kb) == 0


def test_readers_and_a_second_writer_see_only_whole_versions(kb, home, load, tmp_path):
    name = load(chain(300, "Old")).name
    versions = write_files(tmp_path, {"a.csv": chain(300, "Old"), "b.csv": chain(200, "New")})
    whole = [clean(versions / "a.csv"), clean(versions / "b.csv")]
    done = threading.Event()

    def write(file):
        with KnowledgeBase(home) as writing:
            for _ in range(3):
                writing.load_domain(versions / file, name=name, embeddings=False, replace=True)

    def read():
        seen = []
        while not done.is_set():
            seen.append(stored(kb, name) in whole)
        return seen

    with ThreadPoolExecutor(3) as pool:
        reading = pool.submit(read)
        try:
            list(pool.map(write, ["a.csv", "b.csv"]))
        finally:
            done.set()
    assert set(reading.result()) == {True}
    assert stored(kb, name) in whole


def test_drop_removes_the_domain_and_its_index_and_nothing_else(kb, load, course):
    indexes = kb.cypher("SHOW INDEXES YIELD name")
    before = stored(kb, course)
    name = load(CSV, embeddings=True).name
    assert len(kb.cypher("SHOW INDEXES YIELD name")) == len(indexes) + 1
    assert kb.drop(name.upper()) == name
    assert kb.cypher("MATCH (n {domain: $d}) RETURN n", {"d": name}) == []
    assert kb.cypher("SHOW INDEXES YIELD name") == indexes
    assert (strays(kb), stored(kb, course)) == (0, before)
    with pytest.raises(KgError, match="There is no domain"):
        kb.ask("What is Limit?", name)


def test_a_newer_format_is_refused(kb, load):
    name = load(chain(2)).name
    update = "MATCH (d:KgDomain {name: $name}) SET d.format_version = $format, d.version = 'moved'"
    with official_driver(kb) as driver:
        driver.execute_query(update, name=name, format=99)
        with pytest.raises(KgError, match=r"format 99.*Upgrade"):
            kb.ask("What is Step 1?", name)
        driver.execute_query(update, name=name, format=1)


def test_an_edge_added_by_hand_and_then_to_the_source_is_stored_once(kb, load):
    name = load(chain(3)).name
    add = """MATCH (a:Kg {domain: $d, id: '3'}), (b:Kg {domain: $d, id: '1'})
             CREATE (a)-[:DEPENDS_ON {why: 'mine'}]->(b),
                    (:Kg {domain: $d, id: '4', name: 'Mine'})"""
    kb.cypher(add, {"d": name}, write=True)
    result = load(chain(4).replace("Step 3,2", "Step 3,1|2"))
    assert (result.nodes, result.edges) == (5, 4)
    assert ("3", "DEPENDS_ON", "1", "[('why', 'mine')]") in stored(kb, name)[1]
    assert "Mine is now #4-added" in result.warnings[0]


def test_the_recorded_schema_is_the_one_that_a_scan_finds(kb):
    graph = nx.MultiDiGraph()
    moment = datetime(2020, 1, 2, 3, 4)
    graph.add_node("a", _labels=["X", "Y"], yes=True, n=1, day=moment.date(), none=[], some=[1.5])
    graph.add_node("b", _labels=["Y"], n="one", local=moment, zoned=moment.astimezone(UTC))
    graph.add_edge("a", "b", _type="R", roles=["x"], weight=0.5)
    graph.add_edge("b", "b", _type="R")
    name = kb.load_networkx(graph, "typed-values", embeddings=False).name
    try:
        assert [label.properties["n"] for label in kb.schema(name).labels] == [
            "INTEGER",
            "INTEGER | STRING",
        ]
        assert kb._catalog.record(name).schema == kb.schema(name)
    finally:
        kb.drop(name)
