"""Analyses a course for its author: bottlenecks, hubs, cycles, redundant edges and the like."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import networkx as nx

from kgplatform.core.ordering import digraph
from kgplatform.core.requirements import required_by
from kgplatform.course.course import Course, reachable_counts, way_back
from kgplatform.plan.evidence import Node
from kgplatform.teach.text_checks import EarlyUse, TextChecks

# A category with a larger share is oversized, unless there are so few that one has to be.
_LARGEST_SHARE = 0.3
_NO_CATEGORY = "(none)"


@dataclass(frozen=True)
class Bottleneck:
    """A concept that has `needs` prerequisites and `blocks` dependents, direct or not."""

    concept: Node
    needs: int
    blocks: int


@dataclass(frozen=True)
class Hub:
    concept: Node
    dependents: int


@dataclass(frozen=True)
class RedundantEdge:
    """`concept` already needs `prerequisite` by way of `through`."""

    concept: Node
    prerequisite: Node
    through: tuple[Node, ...]


@dataclass(frozen=True)
class CategorySize:
    name: str
    concepts: int
    share: float
    oversized: bool


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """`orphans` have no edge, `dead_ends` no dependent, and `islands` no link to the main part.

    The last four are None if the domain has no text. `TextChecks` says what they are.
    """

    concepts: int
    edges: int
    foundations: list[Node]
    bottlenecks: list[Bottleneck]
    hubs: list[Hub]
    orphans: list[Node]
    dead_ends: list[Node]
    islands: list[list[Node]]
    cycles: list[list[Node]]
    redundant_edges: list[RedundantEdge]
    categories: list[CategorySize]
    early_uses: list[EarlyUse] | None = None
    undefined: list[Node] | None = None
    untaught: list[Node] | None = None
    unmatched_terms: list[str] | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def analyze(course: Course, top: int, text: TextChecks | None) -> Analysis:
    def nodes(concepts: Iterable[str]) -> list[Node]:
        return [course.concepts[concept] for concept in course.in_order(concepts)]

    bases = {concept for concept in course.concepts if not course.prerequisites(concept)}
    ends = {concept for concept in course.concepts if not course.dependents(concept)}
    linked = digraph(course.named)
    parts = sorted(nx.weakly_connected_components(linked), key=len, reverse=True)
    needs, blocks = (reachable_counts(digraph(e)) for e in (course.required, course.required_for))
    between = [Bottleneck(node, needs[i], blocks[i]) for i, node in course.concepts.items()]
    between.sort(key=lambda each: -each.needs * each.blocks)
    hubs = [Hub(node, len(course.dependents(i))) for i, node in course.concepts.items()]
    hubs.sort(key=lambda hub: -hub.dependents)
    return Analysis(
        concepts=len(course.concepts),
        edges=linked.number_of_edges(),
        foundations=nodes(bases),
        bottlenecks=[each for each in between[:top] if each.needs and each.blocks],
        hubs=[hub for hub in hubs[:top] if hub.dependents > 1],
        orphans=nodes(c for c in bases & ends if set(nx.all_neighbors(linked, c)) <= {c}),
        dead_ends=nodes(ends - bases),
        islands=[nodes(part) for part in parts[1:] if len(part) > 1],
        cycles=list(map(nodes, course.cycles(course.concepts))),
        redundant_edges=list(_redundant_edges(course)),
        categories=_categories([course.categories.get(c, _NO_CATEGORY) for c in course.concepts]),
        **(text._asdict() if text else {}),
    )


def _redundant_edges(course: Course) -> Iterator[RedundantEdge]:
    """Find the edges that other edges imply. They can all be removed at once.

    That holds because an edge is only replaced by a path through a third group: two concepts of
    one cycle would each make the other's edge look redundant.
    """

    def firm(concept: str) -> list[str]:
        return course.in_order(required_by(course.needs[concept].before))

    for concept, node in course.concepts.items():
        cycle = course.cycle_of.get(concept, [concept])
        direct = list(dict.fromkeys(o for member in cycle for o in firm(member) if o not in cycle))
        for needed in filter(direct.__contains__, firm(concept) if len(direct) > 1 else ()):
            others = [
                other for other in direct if other not in course.cycle_of.get(needed, [needed])
            ]
            if path := [course.concepts[each] for each in way_back(needed, others, firm)]:
                yield RedundantEdge(node, path[0], tuple(reversed(path[1:])))


def _categories(of_each: Sequence[str]) -> list[CategorySize]:
    counts = Counter(of_each)
    can_be_even = len(counts) * _LARGEST_SHARE > 1
    shares = ((name, count, count / len(of_each)) for name, count in counts.most_common())
    return [
        CategorySize(name, count, round(share, 4), can_be_even and share > _LARGEST_SHARE)
        for name, count, share in shares
    ]
