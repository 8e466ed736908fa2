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
def stored_in_format_1(kb, course):
    frozen = json.loads((RELEASED / "store-1.json").read_bytes())
    for statement in frozen["indexes"]:
        kb._database.write(Cypher(statement))
    kb._database.write(Cypher(RESTORE, frozen))
    kb._database.write(Cypher("CALL db.awaitIndexes()"))
    yield frozen["domain"]
    kb.drop(frozen["domain"])


def test_a_domain_stored_in_format_1_opens_whole(kb, stored_in_format_1):
    domain, files = stored_in_format_1, ROOT / "benchmarks" / "tides"
    assert len(kb.diff(files / "learning-graph.csv", domain)) == 0
    assert kb.ask("What are the prerequisites for Tidal Range?", domain).items
    assert kb.search("how high the water rises", domain, k=1)[0]["name"] == "Tidal Range"
    for retriever in ("rag", "hybrid", "graphrag-local", "graphrag-global"):
        assert kb.ask("Why are there spring tides?", domain, retriever=retriever).passages
    assert kb.load_domain(files / "learning-graph.csv", name=domain)[0].changes == 0
    assert len(kb.documents(domain)) == 2


def test_a_run_saved_in_format_1_is_scored_again(kb):
    scores = kb.report(RELEASED / "run-1").retrievers
    assert scores["ckg"]["metrics"]["f1"] == 1 > scores["random"]["metrics"]["f1"]
