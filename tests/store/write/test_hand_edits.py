"""Work done by hand follows its nodes through a reload, or the reload is refused."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest

from kgplatform import KgError, KnowledgeBase
from kgplatform.store.write import apply, batches, writer
from tests.support import HEADER, chain, official_driver, stored, write_files

both_ways = pytest.mark.usefixtures("either_way")

BIOLOGY = HEADER + "1,Cell,,A\n2,DNA,1,A\n3,Gene,2,A\n4,Virus,,A\n"
PEOPLE = "id,name,kind,email\n1,Ann,Person,ann@example.org\n2,Bob,Person,\n"
PAYMENTS = "source,type,target,amount\n1,PAID,2,10\n1,PAID,2,20\n"


def by_hand(kb, domain, change, **names):
    matches = "".join(f"MATCH ({v}:Kg {{domain: $d, name: '{n}'}}) " for v, n in names.items())
    kb.cypher(matches + change, {"d": domain}, write=True)


def notes(kb, domain):
    query = "MATCH (n:Kg {domain: $d}) WHERE n.note IS NOT NULL RETURN n.name, n.id, n.note"
    return sorted(tuple(row.values()) for row in kb.cypher(query, {"d": domain}))


def payments(kb, domain):
    query = "MATCH (:Kg {domain: $d})-[r:PAID]->() RETURN r.amount AS amount, r.why AS why"
    return sorted((row["amount"], row["why"] or "") for row in kb.cypher(query, {"d": domain}))


@both_ways
def test_edits_follow_their_concepts_through_renumbering(kb, load, tmp_path):
    name = load(BIOLOGY, embeddings=True).name
    add = """CREATE (v)-[:DEPENDS_ON]->(d),
        (:Kg:Concept {domain: $d, id: '5', name: 'Prion'})-[:DEPENDS_ON]->(v)"""
    by_hand(kb, name, f"SET d.note = 'helix', d:Hard {add}", v="Virus", d="DNA")
    renumbered = HEADER + "1,Atom,,A\n2,Cell,1,A\n3,DNA,2,A\n4,Gene,3,A\n5,Virus,,A\n"
    assert load(renumbered, embeddings=True).embedded == 2
    assert notes(kb, name) == [("DNA", "3", "helix")]
    assert kb.cypher("MATCH (n:Hard {domain: $d}) RETURN n.name AS n", {"d": name}) == [
        {"n": "DNA"}
    ]
    edges = [(source, target) for source, _, target, _ in stored(kb, name)[1]]
    assert edges == [("2", "1"), ("3", "2"), ("4", "3"), ("5", "3"), ("5-added", "5")]
    assert len(kb.diff(tmp_path / name, name)) == 0
    assert kb.search("deoxyribonucleic acid", name)[0]["name"] == "DNA"


def test_namesakes_keep_their_own_notes_when_ids_shift(kb, load):
    name = load(HEADER + "1,Cell,,A\n2,Review,1,A\n3,Review,1,A\n").name
    by_hand(kb, name, "SET r.note = 'was ' + r.id", r="Review")
    load(HEADER + "1,Atom,,A\n2,Cell,1,A\n3,Review,2,A\n4,Review,2,A\n")
    assert notes(kb, name) == [("Review", "3", "was 2"), ("Review", "4", "was 3")]


def test_a_note_stays_with_its_row_when_two_names_are_swapped(kb, load):
    rows = "id,name,email,city\n1,{},a@example.org,Oslo\n2,{},b@example.org,Lima\n"
    name = load({"nodes.csv": rows.format("Ann", "Bob"), "edges.csv": PAYMENTS}).name
    by_hand(kb, name, "SET a.note = 'in Oslo'", a="Ann")
    load({"nodes.csv": rows.format("Bob", "Ann")})
    assert notes(kb, name) == [("Bob", "1", "in Oslo")]


@both_ways
def test_a_filled_gap_and_a_parallel_edges_note_survive(kb, load):
    name = load({"nodes.csv": PEOPLE, "edges.csv": PAYMENTS}).name
    pay = "MATCH (:Kg {domain: $d})-[r {amount: 20}]->(b) SET r.why = 'rent', b.email = 'b@b.org'"
    by_hand(kb, name, pay)
    assert load({"nodes.csv": PEOPLE}).changes == 0
    more = load({"edges.csv": PAYMENTS.replace(",10\n", ",5\n1,PAID,2,10\n")})
    assert (more.changes, more.warnings) == (1, [])
    assert payments(kb, name) == [(5, ""), (10, ""), (20, "rent")]

    load(
        {
            "nodes.csv": PEOPLE.replace("ann@example.org", ""),
            "edges.csv": PAYMENTS.replace("20", "25"),
        }
    )
    assert payments(kb, name) == [(10, ""), (25, "rent")]
    emails = kb.cypher("MATCH (n:Kg {domain: $d}) RETURN n.email AS e ORDER BY n.id", {"d": name})
    assert [row["e"] for row in emails] == [None, "b@b.org"]


@both_ways
def test_the_source_wins_where_it_contradicts_and_says_what_it_replaced(kb, load):
    name = load({"nodes.csv": PEOPLE, "edges.csv": PAYMENTS}).name
    by_hand(kb, name, "SET a.email = 'mine', b.email = 'b@b.org'", a="Ann", b="Bob")
    (warning,) = load(
        {"nodes.csv": PEOPLE.replace("Person,\n", "Person,bob@example.org\n")}
    ).warnings
    assert "email = 'mine' on Ann" in warning
    assert "email = 'b@b.org' on Bob" in warning
    assert "mine" not in str(stored(kb, name))


@pytest.mark.parametrize(
    ("change", "what"),
    [
        ("SET s.note = 'x'", "note on Step 4"),
        ("SET s:Hard", ":Hard on Step 4"),
        ("SET s.category = 'B'", "edited values on Step 4"),
        ("CREATE (s)-[:SEE]->(s)", r"1 edge\(s\) on Step 4"),
        ("MATCH (s)-[r]->() SET r.why = 'x'", "why on Step 4 -DEPENDS_ON-> Step 3"),
    ],
)
def test_a_load_that_would_destroy_hand_work_is_refused(kb, load, change, what):
    name = load(chain(5)).name
    assert load(chain(4)).warnings == []
    by_hand(kb, name, change, s="Step 4")
    before = stored(kb, name)
    with pytest.raises(KgError, match=f"{what}.*--replace.*--name"):
        load(chain(3))
    assert stored(kb, name) == before
    assert load(chain(3), replace=True).nodes == 3


def test_another_graph_in_the_same_file_inherits_no_notes(kb, load):
    name = load(BIOLOGY).name
    by_hand(kb, name, "SET d.note = 'helix'", d="DNA")
    with pytest.raises(KgError, match="note on DNA"):
        load(chain(4))
    load(chain(4), replace=True)
    assert notes(kb, name) == []


def test_a_different_graph_from_another_place_is_refused_and_a_moved_one_is_not(kb, tmp_path):
    for folder, text in {
        "bio": BIOLOGY,
        "moved": BIOLOGY + "5,RNA,2,A\n",
        "math": chain(4),
    }.items():
        write_files(tmp_path / folder, {"concepts.csv": text, f"{folder}-extra.csv": chain(2)})
    kb.load_domain(tmp_path / "bio/concepts.csv", embeddings=False)
    kb.load_domain(tmp_path / "moved/concepts.csv", embeddings=False)
    others = tmp_path / "math/math-extra.csv", tmp_path / "math/concepts.csv"
    with pytest.raises(KgError, match=r"5 nodes.*moved.concepts\.csv.*--replace.*--name"):
        kb.load_domain(*others, embeddings=False)
    assert "math-extra" not in [row["name"] for row in kb.domains()]
    assert kb.load_domain(others[1], embeddings=False, replace=True)[0].nodes == 4
    kb.drop("concepts")


@both_ways
def test_a_note_written_after_the_comparison_still_stops_its_nodes_removal(kb, load, monkeypatch):
    name, embedded = load(chain(5)).name, writer._embedded

    def meanwhile(*arguments):
        with official_driver(kb) as driver:
            driver.execute_query("MATCH (n {domain: $d, id: '5'}) SET n.note = 'late'", d=name)
        return embedded(*arguments)

    monkeypatch.setattr(writer, "_embedded", meanwhile)
    with pytest.raises(KgError, match="note on Step 5"):
        load(chain(4))
    assert notes(kb, name) == [("Step 5", "5", "late")]


def test_writes_during_a_staged_reload_are_kept(kb, home, load, monkeypatch):
    """One by our console, which waits; one by another client early; one that the swap blocks."""
    name, pending = load(chain(5)).name, []
    note = "MATCH (n:Kg {domain: $d, id: $id}) SET n.note = 'kept' CREATE (n)-[:SEE]->(n)"
    create_edges, save_record = batches.CopyWriter.create_edges, apply._save_record

    def while_staging(*arguments):
        pending.append(pool.submit(console.cypher, note, {"d": name, "id": "1"}, write=True))
        driver.execute_query(note, d=name, id="2")
        create_edges(*arguments)

    def while_swapping(*arguments):
        pending.append(pool.submit(driver.execute_query, note, d=name, id="3"))
        blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
        for _ in range(600):
            if len(driver.execute_query(blocked).records) == 2:
                break
            time.sleep(0.05)
        assert not any(write.done() for write in pending)
        return save_record(*arguments)

    monkeypatch.setattr(writer, "MOST_CHANGES_IN_ONE_TRANSACTION", 0)
    monkeypatch.setattr(batches.CopyWriter, "create_edges", while_staging)
    monkeypatch.setattr(apply, "_save_record", while_swapping)
    with (
        official_driver(kb) as driver,
        KnowledgeBase(home) as console,
        ThreadPoolExecutor() as pool,
    ):
        load(chain(6))
        assert [write.exception() for write in pending] == [None, None]
    assert [node_id for _, node_id, _ in notes(kb, name)] == ["1", "2", "3"]
    assert [edge[0] for edge in stored(kb, name)[1] if edge[1] == "SEE"] == ["1", "2", "3"]


@both_ways
@pytest.mark.parametrize("statement", ["KgLock {name: 'writer'})\nSET", "CREATE (source)-[r:$(row"])
def test_a_load_survives_a_change_of_leader(kb, load, tmp_path, monkeypatch, statement):
    name, status, switched = load(chain(3)).name, kb.server.start(), threading.Event()

    def switching(run):
        def run_or_fail(self, query, *arguments):
            if statement in str(query) and not switched.is_set():
                switched.set()
                code = "Neo.ClientError.Cluster.NotALeader"
                raise neo4j.exceptions.Neo4jError._hydrate_neo4j(code=code, message="Not now.")
            return run(self, query, *arguments)

        return run_or_fail

    for kind in (neo4j.Session, neo4j.Transaction, neo4j.ManagedTransaction):
        monkeypatch.setattr(kind, "run", switching(kind.run))
    write_files(tmp_path / name, {"learning-graph.csv": chain(5)})
    with KnowledgeBase(uri=status.uri, password=status.password) as remote:
        (result,) = remote.load_domain(tmp_path / name, embeddings=False)
    assert switched.is_set()
    assert (result.nodes, result.edges, result.changes) == (5, 4, 4)


@pytest.mark.parametrize(
    ("place", "said"), [("_embedded", "was not stored"), ("_result", "Stored: ")]
)
def test_an_interrupt_says_whether_the_load_was_stored(kb, load, monkeypatch, place, said):
    name = load(chain(3)).name

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(writer, place, interrupt)
    with pytest.raises(KeyboardInterrupt) as caught:
        load(chain(4))
    assert said in caught.value.__notes__[0]
    assert kb.show(name)["nodes"] == (4 if place == "_result" else 3)
