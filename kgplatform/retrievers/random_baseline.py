"""The floor for every other retriever: nodes and edges picked at random."""

import random

from kgplatform.plan import Anchor, Edges, Plan, Step
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.retrievers.context import Context

_PICKS = 10


def retrieve(question: str, context: Context) -> Evidence:
    """Pick ten nodes and one edge out of each. The number picked is its guess at any count."""
    chance = random.Random(f"{context.options.seed} {question}")
    everything = list(context.stored.nodes.values())
    nodes = chance.sample(everything, min(_PICKS, len(everything)))
    edges: list[Edge] = []
    ends: dict[str, Node] = {}
    for node in nodes:
        if leaving := context.run(Plan(Edges(Anchor(node.id), Step()))).edges:
            edges.append(chance.choice(leaving))
            if (end := context.stored.nodes.get(edges[-1].target)) and end not in nodes:
                ends[end.id] = end
    return Evidence(
        nodes=tuple(nodes), edges=tuple(edges), supporting=tuple(ends.values()), value=len(nodes)
    )
