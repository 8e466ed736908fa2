"""What was released keeps working. Add to the files in released/; never change what is there."""

import json

import pytest

from kgplatform.plan.evidence import Cypher
from tests import interface
from tests.support import ROOT

RELEASED = ROOT / "tests" / "released"
RESTORE = """
UNWIND $nodes AS node
CREATE (n:$(node.labels)) SET n = node.properties
WITH collect(n) AS created
UNWIND $edges AS edge
WITH edge, created[edge.source] AS source, created[edge.target] AS target
CREATE (source)-[r:$(edge.type)]->(target) SET r = edge.properties
"""


def test_nothing_has_left_the_public_interface():
    released = (RELEASED / "interface.txt").read_text().splitlines()
    assert len(released) > 500
    assert sorted(set(released) - set(interface.facts())) == []


@pytest.fixture
def restore(kb, course):
    """Puts a frozen domain into the database, as its release stored it."""
    domains = []

    def restored(file):
        frozen = json.loads((RELEASED / file).read_bytes())
        for statement in frozen["indexes"]:
            kb._database.write(Cypher(statement))
        kb._database.write(Cypher(RESTORE, frozen))
        kb._database.write(Cypher("CALL db.awaitIndexes()"))
        domains.append(frozen["domain"])
        return frozen["domain"]

    yield restored
    for domain in domains:
        kb.drop(domain)


def test_a_domain_stored_in_format_1_opens_whole(kb, restore):
    domain, files = restore("store-1.json"), ROOT / "benchmarks" / "tides"
    assert len(kb.diff(files / "learning-graph.csv", domain)) == 0
    assert kb.ask("What are the prerequisites for Tidal Range?", domain).items
    assert kb.search("how high the water rises", domain, k=1)[0]["name"] == "Tidal Range"
    for retriever in ("rag", "hybrid", "graphrag-local", "graphrag-global"):
        assert kb.ask("Why are there spring tides?", domain, retriever=retriever).passages
    assert kb.load_domain(files / "learning-graph.csv", name=domain)[0].changes == 0
    assert len(kb.documents(domain)) == 2


@pytest.mark.parametrize("file", ["store-1.json", "store-2.json"])
def test_a_released_domain_keeps_edits_and_vectors_on_reload(kb, restore, file, tmp_path):
    domain, source = restore(file), ROOT / "benchmarks" / "tides" / "learning-graph.csv"
    note = "MATCH (n:Kg {domain: $d, name: 'Tidal Range'}) "
    kb.cypher(note + "SET n.note = 'mine'", {"d": domain}, write=True)
    header, *rows = source.read_text().splitlines()
    without_categories = [f"{row.rpartition(',')[0]}," for row in rows]
    (tmp_path / "edited.csv").write_text("\n".join([header, *without_categories]))
    (result,) = kb.load_domain(tmp_path / "edited.csv", name=domain)
    assert (result.changes, result.embedded, result.warnings) == (len(rows), 0, [])
    found = kb.cypher(note + "RETURN n.note AS note, n.category AS category", {"d": domain})
    assert found == [{"note": "mine", "category": None}]
    assert kb.search("how high the water rises", domain, k=1)[0]["name"] == "Tidal Range"


def test_a_run_saved_in_format_1_is_scored_again(kb):
    scores = kb.report(RELEASED / "run-1").retrievers
    assert scores["ckg"]["metrics"]["f1"] == 1 > scores["random"]["metrics"]["f1"]
