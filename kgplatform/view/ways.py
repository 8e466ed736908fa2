"""Completes an answer's evidence for a picture.

One way to each node proves an answer, so that is all that its query collects. A picture of it would
mislead: of two films that lead to one director, it would light only one.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from kgplatform.core.errors import QueryError
from kgplatform.plan import (
    Among,
    Anchor,
    Difference,
    Edges,
    Filter,
    Intersection,
    Plan,
    Step,
    Top,
    Union,
    Walk,
)
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import OPPOSITE, NodeSet
from kgplatform.store.read.domain import Domain
from kgplatform.view.drawing import MOST_EDGES


def may_lack_ways(evidence: Evidence) -> bool:
    match selection := evidence.plan and evidence.plan.select:
        case Walk(Anchor(), Step(label=label), depth) if depth == 1 or label is None:
            return False  # Every node on the way is an answer, and comes with its own edges.
    return bool(evidence.edges) and isinstance(selection, NodeSet | Top)


def with_every_way(domain: Domain, evidence: Evidence) -> Evidence:
    """Add every edge that leads to the answer. It is `truncated` if some had to be left out."""
    if not (evidence.plan and may_lack_ways(evidence)):
        return evidence
    # Where values are the answer, the nodes that have them are in `details`.
    ids = tuple(node.id for node in evidence.nodes) or tuple(evidence.details)
    try:
        parts = [evidence, *_ways(domain, evidence.plan.select, Among(ids))]
    except QueryError:  # The answer is sound, even if this passes the limit on time or memory.
        return replace(evidence, truncated=True)
    answering = set(evidence.nodes)
    nodes = dict.fromkeys(node for part in parts for node in part.supporting)
    return replace(
        evidence,
        edges=tuple(dict.fromkeys(edge for part in parts for edge in part.edges)),
        supporting=tuple(node for node in nodes if node not in answering),
        truncated=any(part.truncated for part in parts),
    )


def _ways(domain: Domain, selection: object, ends: NodeSet) -> Iterator[Evidence]:
    """The edges by which a selection reaches `ends`, which are some of its nodes."""
    match selection:
        case Walk(start, Step(direction="out" | "in") as step, 1):
            # Ids keep each query short, and Neo4j takes seconds to plan a long one.
            yield (found := domain.run(Plan(Edges(start, step, ends)), MOST_EDGES))
            ids = {edge.source if step.direction == "out" else edge.target for edge in found.edges}
            yield from _ways(domain, start, Among(tuple(ids)))
        case Walk(start, step, depth):
            forth = replace(step, label=None)
            back = replace(forth, direction=OPPOSITE[step.direction])
            # An edge is on a way if the edges before it and after it fit within the depth.
            splits = [(i, depth - 1 - i) for i in range(depth)] if depth else [(None, None)]
            for before, after in splits:
                edges = Edges(_within(start, forth, before), forth, _within(ends, back, after))
                yield domain.run(Plan(edges), MOST_EDGES)
            yield from _ways(domain, start, Intersection(start, Walk(ends, back, depth)))
        case Filter(nodes) | Difference(nodes) | Top(nodes):
            yield from _ways(domain, nodes, ends)
        case Intersection(first, second):
            yield from chain(_ways(domain, first, ends), _ways(domain, second, ends))
        case Union(first, second):
            for side in (first, second):
                yield from _ways(domain, side, Intersection(side, ends))


def _within(nodes: NodeSet, step: Step, depth: int | None) -> NodeSet:
    return nodes if depth == 0 else Union(nodes, Walk(nodes, step, depth))
