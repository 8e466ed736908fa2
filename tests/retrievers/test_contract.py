"""What every retriever owes its callers. `none` is left out: it retrieves nothing."""

import pytest

from kgplatform.retrievers.registry import OF_TEXT, RETRIEVERS
from tests.scripted import call, query, submit
from tests.support import stored

SCRIPTS = {
    "text2cypher": ["MATCH (n)-[r]->({name: 'Limit'}) RETURN n, r"],
    "semantic-agent": [
        call("neighbors", of="Limit", relation="DEPENDS_ON", direction="in"),
        submit("h1"),
    ],
    "cot-agent": [query("Concept", where=["Concept, DEPENDS_ON, Limit"])],
    "kg-agent": [
        {"needs": ["Limit"]},
        {"next": 1},
        {"next": 0},
        {"scores": [5, 5, 5]},
        "Path.",
        "So [1].",
    ],
}


@pytest.mark.parametrize("retriever", sorted(RETRIEVERS.keys() - {"none", *OF_TEXT}))
def test_evidence_is_real_from_this_domain_and_repeatable(kb, model, ask, course, retriever):
    nodes, edges = stored(kb, course)
    model.says(*SCRIPTS.get(retriever, [500]) * 2)
    answer, again = (ask("What depends on Limit?", course, retriever) for _ in range(2))
    assert answer.edges
    assert {(n.id, n.name) for n in answer.nodes} <= {node[:2] for node in nodes}
    assert {(e.source, e.type, e.target) for e in answer.edges} <= {edge[:3] for edge in edges}
    assert {end for e in answer.edges for end in (e.source, e.target)} <= {
        n.id for n in answer.nodes
    }
    assert answer.evidence == again.evidence
    assert bool(answer.usage.input_tokens) == (retriever in SCRIPTS)
    assert stored(kb, course) == (nodes, edges)
