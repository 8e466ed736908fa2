"""A learning graph in memory: its concepts, and what each needs."""

import operator
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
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
from kgplatform.core.ordering import Needs, Order, cycles_in, needs_of
from kgplatform.core.requirements import Requirement, choices_in, named_in, required_by, worded
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.linker import with_id
from kgplatform.plan.evidence import Edge, Node
from kgplatform.store.read.domain import Domain, id_order

Digraph: TypeAlias = "nx.DiGraph[str]"

_DESCRIBING = ("definition", "description", "summary")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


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
                stated = " ".join(str(v) for key, v in properties.items() if is_credits(key))
                if number := _NUMBER.search(stated):
                    credits[node_id] = float(number[0])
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
    def graph(self) -> Digraph:
        """An edge to each prerequisite, even one that is only an alternative."""
        return self._graph(lambda needs: named_in(needs.before))

    @cached_property
    def required(self) -> Digraph:
        """An edge to each prerequisite or co-requisite that no alternative can replace."""
        return self._graph(lambda needs: required_by(needs.whole))

    @cached_property
    def named(self) -> dict[str, list[str]]:
        """Each concept's prerequisites and co-requisites, alternatives included."""
        return {c: self.in_order(named_in(self.needs[c].whole)) for c in self.concepts}

    def closed_without(self, missed: Collection[str]) -> set[str]:
        """These concepts, and all that cannot be learned if they never are."""
        closed = reached(missed, self.required.predecessors)
        if not self._has_choices:
            return closed
        # Only what names one of them, directly or not, can be affected.
        doubtful = reached(missed, self._naming.predecessors) - closed
        unsure = doubtful | closed
        order = Order({c: self.needs[c].within(unsure) for c in doubtful}, self.cycle_of)
        return unsure - order.learnable()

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

    def _graph(self, targets: Callable[[Needs], list[str]]) -> Digraph:
        graph: Digraph = nx.DiGraph()
        graph.add_nodes_from(self.concepts)
        for concept in self.concepts:
            graph.add_edges_from((concept, o) for o in self.in_order(targets(self.needs[concept])))
        return graph

    @cached_property
    def _naming(self) -> Digraph:
        return self._graph(lambda needs: named_in(needs.whole))

    @cached_property
    def _has_choices(self) -> bool:
        return any(choices_in(needs.whole) for needs in self.needs.values())

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(folded(node.name) for node in self.concepts.values())


def walk(
    starts: Iterable[str], onward: Callable[[str], Iterable[str]]
) -> Iterator[tuple[str, str | None]]:
    """Go breadth first, and yield each concept with the one that led to it."""
    queue: deque[tuple[str, str | None]] = deque((start, None) for start in dict.fromkeys(starts))
    seen = {concept for concept, _ in queue}
    while queue:
        concept, _ = step = queue.popleft()
        yield step
        for other in onward(concept):
            if other not in seen:
                seen.add(other)
                queue.append((other, concept))


def reached(starts: Iterable[str], onward: Callable[[str], Iterable[str]]) -> set[str]:
    return {concept for concept, _ in walk(starts, onward)}


def way_back(
    concept: str, starts: Iterable[str], onward: Callable[[str], Iterable[str]]
) -> list[str]:
    """A shortest chain from `concept` back to one of the starts. It is empty if there is none."""
    came_from: dict[str, str | None] = {}
    for each, earlier in walk(starts, onward):
        came_from[each] = earlier
        if each == concept:
            path = [concept]
            while (earlier := came_from[path[-1]]) is not None:
                path.append(earlier)
            return path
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
