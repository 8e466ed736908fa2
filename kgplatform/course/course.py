"""A learning graph in memory: its concepts, and what each needs."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, reduce
from typing import TypeAlias

import networkx as nx

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import (
    CATEGORY,
    CATEGORY_NAME,
    CONCEPT,
    COREQUISITE,
    COURSE_TYPES,
    DEPENDS_ON,
    Graph,
    is_credits,
)
from kgplatform.core.ordering import Needs, Order, cycles_in, digraph, needs_of
from kgplatform.core.requirements import (
    NOTHING,
    Requirement,
    choices_in,
    is_met,
    named_in,
    required_by,
    worded,
)
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.linker import with_id
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.plan.evidence import Edge, Node
from kgplatform.store.read.domain import Domain, id_order

Digraph: TypeAlias = "nx.DiGraph[str]"

_DESCRIBING = ("definition", "description", "summary")
_CREDITS = re.compile(
    r"(\d*[.,]?\d+)( ?(-|\u2013|to|or) ?[\d.,]+)? ?((credit|hour|unit)s?|ects)?", re.IGNORECASE
)


class Course:
    """Methods take and return concept ids. A cycle's concepts are learned together."""

    def __init__(
        self,
        concepts: Iterable[Node],
        needs: Mapping[str, Needs],
        categories: Mapping[str, str] | None = None,
        descriptions: Mapping[str, str] | None = None,
        credits: Mapping[str, float] | None = None,
    ) -> None:
        self.concepts = {node.id: node for node in sorted(concepts, key=lambda n: id_order(n.id))}
        self.needs = needs
        self.categories = categories or {}
        self.descriptions = descriptions or {}
        self.credits = credits or {}
        self.position = {concept: index for index, concept in enumerate(self.concepts)}

    @classmethod
    def of(cls, graph: Graph) -> "Course":
        """Take the concepts of a graph and what they need, and leave out anything else."""
        concepts, categories, descriptions, credits = {}, {}, {}, {}
        for node_id, name, labels, properties in graph.nodes:
            if CONCEPT in labels:
                concepts[node_id] = Node(node_id, name, CONCEPT)
                if category := properties.get(CATEGORY_NAME) or properties.get(CATEGORY):
                    categories[node_id] = str(category)
                if texts := [v for key, v in properties.items() if key.casefold() in _DESCRIBING]:
                    descriptions[node_id] = str(texts[0])
                # Of a range such as "3-4", the least counts.
                stated = (str(value) for key, value in properties.items() if is_credits(key))
                if number := next(filter(None, map(_CREDITS.fullmatch, stated)), None):
                    credits[node_id] = float(number[1].replace(",", "."))
        edges = (e for e in graph.edges if e[1] in COURSE_TYPES and e[2] in concepts)
        # Sorted, so that nothing depends on the order in which the database returned them.
        needs = needs_of(concepts, sorted(edges, key=lambda edge: id_order(edge[2])))
        return cls(concepts.values(), needs, categories, descriptions, credits)

    def name(self, concept: str) -> str:
        return self.concepts[concept].name

    def label(self, concept: str) -> str:
        """Return the concept's name, with its id if another concept has that name too."""
        node = self.concepts[concept]
        return with_id(node) if self._namesakes[folded(node.name)] > 1 else node.name

    def worded(self, requirement: Requirement) -> str:
        return worded(requirement, self.label)

    def in_order(self, concepts: Iterable[str]) -> list[str]:
        """Sort concepts as the author numbered them."""
        return sorted(concepts, key=self.position.__getitem__)

    @cached_property
    def by_name(self) -> NameIndex[str]:
        return NameIndex((node.name, node.id) for node in self.concepts.values())

    @cached_property
    def graph(self) -> Digraph:
        """An edge to each prerequisite, even one that is only an alternative."""
        return digraph({c: self.in_order(named_in(self.needs[c].before)) for c in self.concepts})

    @cached_property
    def required(self) -> dict[str, list[str]]:
        """Each concept's prerequisites and co-requisites that no alternative can replace."""
        return {c: self.in_order(required_by(self.needs[c].whole)) for c in self.concepts}

    @cached_property
    def required_for(self) -> dict[str, list[str]]:
        return _inverted(self.required)

    @cached_property
    def with_choices(self) -> set[str]:
        return {concept for concept in self.concepts if choices_in(self.needs[concept].whole)}

    @cached_property
    def named(self) -> dict[str, list[str]]:
        """Each concept's prerequisites and co-requisites, alternatives included."""
        return {c: self.in_order(named_in(self.needs[c].whole)) for c in self.concepts}

    def closed_without(self, missed: Collection[str]) -> set[str]:
        """These concepts, and all that cannot be learned if they never are."""
        closed = reached(missed, self.required_for.__getitem__)
        if self.with_choices and self._has_circles:
            # Concepts may meet each other's choices in a circle, so build up from what is open.
            unsure = reached(missed, self._named_by.__getitem__)
            needs = {concept: self.needs[concept].within(unsure) for concept in unsure - closed}
            return unsure - Order(needs, self.cycle_of).learnable()
        while late := [
            concept
            for concept in self.with_choices - closed
            if not is_met(self.needs[concept].whole, lambda other: other not in closed)
        ]:
            closed.update(reached(late, self.required_for.__getitem__))
        return closed

    def prerequisites(self, concept: str) -> list[str]:
        return [other for other in self.graph.succ[concept] if other != concept]

    def dependents(self, concept: str) -> list[str]:
        return self.in_order(other for other in self.graph.pred[concept] if other != concept)

    def edges(self, pairs: Iterable[tuple[str, str]]) -> tuple[Edge, ...]:
        """The stored edges from the first of each pair to the second, where there are any."""
        return tuple(
            Edge(source, edge_type, target)
            for source, target in dict.fromkeys(pairs)
            for edge_type, is_there in (
                (DEPENDS_ON, self.graph.has_edge(source, target)),
                (COREQUISITE, target in named_in(self.needs[source].beside)),
            )
            if is_there
        )

    def alternatives(self, edges: Iterable[Edge]) -> tuple[Edge, ...]:
        """Those of these edges that are only one way to meet a requirement."""
        named = (edge for edge in edges if edge.target in self.named.get(edge.source, ()))
        return tuple(e for e in named if e.target not in self.required[e.source])

    def requirement(self, concept: str) -> str:
        """All that the concept needs, in words."""
        needs = self.needs[concept]
        parts = ((needs.before, ""), (needs.beside, " as a co-requisite"))
        return ", and ".join(self.worded(part) + kind for part, kind in parts if part != NOTHING)

    @cached_property
    def cycle_of(self) -> dict[str, list[str]]:
        """For each concept that is in a cycle, all the concepts of that cycle."""
        cycles = sorted(
            map(self.in_order, cycles_in(self.needs)), key=lambda c: self.position[c[0]]
        )
        return {concept: cycle for cycle in cycles for concept in cycle}

    def cycles(self, concepts: Iterable[str]) -> list[list[str]]:
        firsts = dict.fromkeys(self.cycle_of[c][0] for c in concepts if c in self.cycle_of)
        return [self.cycle_of[first] for first in firsts]

    @cached_property
    def reach(self) -> dict[str, int]:
        """How many concepts each one leads to, directly or not."""
        return reachable_counts(self.graph.reverse(copy=False))

    @cached_property
    def _named_by(self) -> dict[str, list[str]]:
        return _inverted(self.named)

    @cached_property
    def _has_circles(self) -> bool:
        return not nx.is_directed_acyclic_graph(digraph(self.named))

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(folded(node.name) for node in self.concepts.values())


def _inverted(targets: Mapping[str, list[str]]) -> dict[str, list[str]]:
    sources: dict[str, list[str]] = {concept: [] for concept in targets}
    for concept, own in targets.items():
        for other in own:
            sources[other].append(concept)
    return sources


def reached(starts: Iterable[str], onward: Callable[[str], Iterable[str]]) -> set[str]:
    found = frontier = set(starts)
    while frontier := set[str]().union(*map(onward, frontier)) - found:
        found |= frontier
    return found


def way_back(
    concept: str, starts: Iterable[str], onward: Callable[[str], Iterable[str]]
) -> list[str]:
    """A shortest chain from `concept` back to one of the starts. It is empty if there is none."""
    came_from: dict[str, str | None] = dict.fromkeys(starts)
    queue = list(came_from)
    for each in queue:
        if each == concept:
            path = [concept]
            while (earlier := came_from[path[-1]]) is not None:
                path.append(earlier)
            return path
        fresh = [other for other in onward(each) if other not in came_from]
        came_from |= dict.fromkeys(fresh, each)
        queue += fresh
    return []


def reachable_counts(graph: Digraph) -> dict[str, int]:
    """Count what each concept reaches in one pass, holding each set as an integer's bits."""
    bits = {concept: 1 << index for index, concept in enumerate(graph)}
    groups = nx.condensation(graph)
    for group in reversed(list(nx.topological_sort(groups))):
        members = groups.nodes[group]["members"]
        around = (bits[other] for member in members for other in (member, *graph.succ[member]))
        bits.update(dict.fromkeys(members, reduce(operator.or_, around)))
    return {concept: each.bit_count() - 1 for concept, each in bits.items()}


def course_of(domain: Domain) -> Course:
    """Build the domain's course. Call it as `domain.derived(course_of)`, which caches it."""
    schema = domain.record.schema
    if not any(label.name == CONCEPT for label in schema.labels):
        raise DomainError(
            f"'{domain.name}' is not a learning graph: it has no {CONCEPT} nodes that "
            f"{DEPENDS_ON} joins. `kg domains` shows the kind of each domain."
        )
    return Course.of(domain.graph())
