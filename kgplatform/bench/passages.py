"""Lets evidence from text be scored against gold that is made of nodes and edges."""

from dataclasses import replace

from kgplatform.bench.cases import Case
from kgplatform.language.linking.mentions import Mentions, name_key
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.store.read.domain import Domain


def as_nodes(evidence: Evidence, domain: Domain) -> Evidence:
    """Passages return the nodes that they mention. An entity counts as the node with its name."""
    if evidence.plan:
        return evidence

    def own(node: Node) -> Node:
        namesakes = [] if node.id in domain.nodes else domain.derived(Mentions).named(node.name)
        return domain.nodes[namesakes[0]] if namesakes else node

    nodes = {node.id: own(node) for node in (*evidence.nodes, *evidence.supporting)}
    edges = (Edge(nodes[e.source].id, e.type, nodes[e.target].id) for e in evidence.edges)
    return replace(
        evidence, nodes=tuple(dict.fromkeys(nodes.values())), supporting=(), edges=tuple(edges)
    )


def context_recall(case: Case, evidence: Evidence) -> float | None:
    """The share of the gold's nodes that the evidence names anywhere, its passages included."""
    if not case.gold.nodes:
        return None
    texts = [*evidence.names_by_id().values(), *(passage.text for passage in evidence.passages)]
    context = " | ".join(map(_words, texts))
    found = [_words(case.names.get(node, node)) in context for node in case.gold.nodes]
    return sum(found) / len(found)


def _words(text: str) -> str:
    return f" {' '.join(name_key(text))} "
