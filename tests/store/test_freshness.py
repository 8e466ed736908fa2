"""After any client's write, a `KnowledgeBase` that is already open has the graph as it now is."""

import pytest

from kgplatform import KnowledgeBase
from kgplatform.store import freshness
from kgplatform.store.read import introspection
from tests.support import FILMS, HEADER, official_driver

WATER = HEADER + "1,Evaporation,,A\n2,Water Cycle,1,A\n3,Erosion,2,A\n4,Soil,3,A\n"


@pytest.fixture
def other_client(kb, monkeypatch):
    """It writes, and the second for which a domain is trusted is taken to be over."""
    monkeypatch.setattr(freshness, "TRUSTED_SECONDS", 0)
    with official_driver(kb) as driver:
        yield driver.execute_query


@pytest.fixture
def scans(monkeypatch):
    """The kinds of scan that have been made."""
    made = []
    for name in ("_node_shapes", "_edge_shapes"):
        scan = getattr(introspection, name)
        monkeypatch.setattr(introspection, name, lambda *a, n=name, s=scan: made.append(n) or s(*a))
    return made


def test_new_and_renamed_nodes_are_found(kb, load, other_client):
    name = load(FILMS).name
    assert kb.ask("Who follows Bo Reed?", name).items == ["Cy Vale"]
    other_client(
        """MATCH (bo:Kg {domain: $d, id: 'bo'}), (cy:Kg {domain: $d, id: 'cy'})
           CREATE (:Kg:Person {domain: $d, id: 'z', name: 'Zelda', height: 2})-[:MENTORS]->(bo)
           SET cy.name = 'Cyrus Dale'""",
        d=name,
    )
    assert kb.ask("Who does Zelda mentor?", name).items == ["Bo Reed"]
    assert kb.ask("What is the height of Zelda?", name).value == 2
    assert kb.ask("Who does Cyrus Dale follow?", name).items == ["Bo Reed"]
    assert kb.find("Cy Vale", name) == []
    assert [row["nodes"] for row in kb.domains() if row["name"] == name] == [8]


def test_types_names_and_vectors_follow_a_write_in_the_console(kb, load):
    name = load(WATER, embeddings=True).name
    assert kb.ask("What depends on the hydrologic cycle?", name).items == ["Erosion"]
    kb.cypher(
        """MATCH (cycle:Kg {domain: $d, id: '2'}), (soil:Kg {domain: $d, id: '4'})-[r]->(erosion)
           SET cycle.name = 'Tax Law' CREATE (soil)-[:RESISTS]->(erosion) DELETE r""",
        {"d": name},
        write=True,
    )
    assert kb.ask("What depends on the hydrologic cycle?", name).status == "not_found"
    assert kb.search("income taxation rules", name)[0]["name"] == "Tax Law"
    assert kb.ask("What does Soil resist?", name).items == ["Erosion"]
    assert kb.ask("What do I need before Erosion?", name).items == ["Evaporation", "Tax Law"]


@pytest.mark.parametrize("embeddings", [True, False])
@pytest.mark.parametrize("id_key", ["code", None])
def test_a_deleted_node_of_a_registered_graph_is_not_found_in_a_stranger(
    kb, other_client, embeddings, id_key
):
    create = "UNWIND $names AS name CREATE (:Pet {name: name, code: size(name)})"
    other_client(create, names=["Goldfish", "Cat"])
    try:
        kb.register("pets", "Pet", id_key=id_key, embeddings=embeddings)
        assert kb.search("Goldfish", "pets")[0]["score"] == 1
        other_client("MATCH (n:Pet {name: 'Goldfish'}) DELETE n")
        other_client(create, names=["Parakeet", "Labrador dog"])
        assert [row for row in kb.search("Goldfish", "pets") if row["score"] > 0.8] == []
        assert kb.search("a dog" if embeddings else "labrador", "pets")[0]["name"] == "Labrador dog"
    finally:
        other_client("MATCH (n:Pet) DELETE n")
        kb.drop("pets")


def test_a_large_graphs_edges_are_scanned_only_when_they_change_and_only_once(
    kb, home, load, other_client, scans, monkeypatch
):
    monkeypatch.setattr(introspection, "_EDGES_QUICK_TO_SCAN", 0)
    name = load(FILMS, embeddings=True).name
    other_client("MATCH (n:Kg {domain: $d, id: 'bo'}) SET n.born = 1971", d=name)
    for _ in range(3):
        assert kb.ask("When was Bo Reed born?", name).value == 1971
    with KnowledgeBase(home) as next_process:
        next_process.show(name)
    assert scans == ["_node_shapes"]

    swap = (
        "MATCH (a:Kg {domain: $d, id: 'cy'})-[r:FOLLOWS]->(b) CREATE (a)-[:ADMIRES]->(b) DELETE r"
    )
    other_client(swap, d=name)
    for _ in range(3):
        assert kb.ask("Who does Cy Vale admire?", name).items == ["Bo Reed"]
    with KnowledgeBase(home) as next_process:
        assert next_process.ask("Who does Cy Vale admire?", name).items == ["Bo Reed"]
    assert scans.count("_edge_shapes") == 1
