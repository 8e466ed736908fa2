"""A learning graph in memory: what needs what, and what a student may learn next."""

import operator
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce

import networkx as nx

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, CONCEPT, DEPENDS_ON, Graph
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.linker import with_id
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain, id_order

_DESCRIBING = ("definition", "description", "summary")


class Course:
    """Methods take and return concept ids. A cycle's concepts are a group, learned together."""

    def __init__(
        self,
        concepts: Iterable[Node],
        dependencies: Iterable[tuple[str, str]],
        categories: Mapping[str, str] | None = None,
        descriptions: Mapping[str, str] | None = None,
    ) -> None:
        self.concepts = {node.id: node for node in sorted(concepts, key=lambda n: id_order(n.id))}
        self.categories = categories or {}
        self.descriptions = descriptions or {}
        self.position = {concept: index for index, concept in enumerate(self.concepts)}
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_nodes_from(self.concepts)
        # Sorted, so that nothing depends on the order in which the database returned them.
        self.graph.add_edges_from(sorted(dependencies, key=lambda pair: id_order(pair[1])))

    @classmethod
    def of(cls, graph: Graph) -> "Course":
        """Take the concepts of a graph and their dependencies, and leave out anything else."""
        concepts, categories, descriptions = {}, {}, {}
        for node_id, name, labels, properties in graph.nodes:
            if CONCEPT in labels:
                concepts[node_id] = Node(node_id, name, CONCEPT)
                if category := properties.get(CATEGORY_NAME) or properties.get(CATEGORY):
                    categories[node_id] = str(category)
                if texts := [v for key, v in properties.items() if key.casefold() in _DESCRIBING]:
                    descriptions[node_id] = str(texts[0])
        dependencies = (
            (source, target)
            for source, edge_type, target, _ in graph.edges
            if edge_type == DEPENDS_ON and source in concepts and target in concepts
        )
        return cls(concepts.values(), dependencies, categories, descriptions)

    def name(self, concept: str) -> str:
        return self.concepts[concept].name

    def label(self, concept: str) -> str:
        """Return the concept's name, with its id if another concept has that name too."""
        node = self.concepts[concept]
        return with_id(node) if self._namesakes[folded(node.name)] > 1 else node.name

    def in_order(self, concepts: Iterable[str]) -> list[str]:
        """Sort concepts as the author numbered them."""
        return sorted(concepts, key=self.position.__getitem__)

    def prerequisites(self, concept: str) -> list[str]:
        return [other for other in self.graph.succ[concept] if other != concept]

    def dependents(self, concept: str) -> list[str]:
        return self.in_order(other for other in self.graph.pred[concept] if other != concept)

    def with_prerequisites(self, concepts: Iterable[str]) -> set[str]:
        """Add every direct and indirect prerequisite to these concepts."""
        return {concept for concept, _ in self.descend(concepts)}

    def descend(
        self, starts: Iterable[str], skip: Collection[str] = ()
    ) -> Iterator[tuple[str, str | None]]:
        """Walk prerequisites breadth first. Yield each concept with the one that led to it."""
        queue: deque[tuple[str, str | None]] = deque(
            (start, None) for start in dict.fromkeys(starts) if start not in skip
        )
        seen = {concept for concept, _ in queue}
        while queue:
            concept, _ = step = queue.popleft()
            yield step
            for needed in self.graph.succ[concept]:
                if needed not in seen and needed not in skip:
                    seen.add(needed)
                    queue.append((needed, concept))

    def path_up(self, concept: str, goals: Iterable[str], skip: Collection[str] = ()) -> list[str]:
        """Find a shortest chain of dependents from `concept` to a goal. It is empty if none is."""
        needed_by: dict[str, str | None] = {}
        for reached, dependent in self.descend(goals, skip):
            needed_by[reached] = dependent
            if reached == concept:
                path = [concept]
                while (later := needed_by[path[-1]]) is not None:
                    path.append(later)
                return path
        return []

    def group(self, concept: str) -> list[str]:
        """List the concept and those that share a cycle with it."""
        return self._group_of[concept]

    @cached_property
    def groups(self) -> list[list[str]]:
        """Every group, after the groups that it needs."""
        condensed = nx.condensation(self.graph)
        order = reversed(list(nx.topological_sort(condensed)))
        return [self.in_order(condensed.nodes[group]["members"]) for group in order]

    def is_cycle(self, group: Sequence[str]) -> bool:
        return len(group) > 1 or self.graph.has_edge(group[0], group[0])

    def missing(self, concept: str, known: Collection[str]) -> list[str]:
        """List the direct prerequisites, of the concept or its cycle, that are not known."""
        group = self.group(concept)
        needed = (other for member in group for other in self.graph.succ[member])
        return [other for other in dict.fromkeys(needed) if not (other in known or other in group)]

    def ready(self, known: Collection[str]) -> list[str]:
        """List the frontier: the unknown concepts whose prerequisites are all known."""
        return [c for c in self.concepts if c not in known and not self.missing(c, known)]

    @cached_property
    def reach(self) -> dict[str, int]:
        """How many concepts need each one, directly or not."""
        return self._reachable(reversed(self.groups), self.graph.predecessors)

    @cached_property
    def depth(self) -> dict[str, int]:
        """How many concepts each one needs, directly or not."""
        return self._reachable(self.groups, self.graph.successors)

    def _reachable(
        self, groups: Iterable[list[str]], neighbours: Callable[[str], Iterable[str]]
    ) -> dict[str, int]:
        """Count what each concept reaches in one pass, holding each set as an integer's bits."""
        bits = {concept: 1 << index for concept, index in self.position.items()}
        for group in groups:
            around = (bits[other] for member in group for other in (member, *neighbours(member)))
            bits.update(dict.fromkeys(group, reduce(operator.or_, around)))
        return {concept: reached.bit_count() - 1 for concept, reached in bits.items()}

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(folded(node.name) for node in self.concepts.values())

    @cached_property
    def _group_of(self) -> dict[str, list[str]]:
        return {concept: group for group in self.groups for concept in group}


def course_of(domain: Domain) -> Course:
    """Build the domain's course. Call it as `domain.derived(course_of)`, which caches it."""
    schema = domain.record.schema
    if not any(label.name == CONCEPT for label in schema.labels):
        raise DomainError(
            f"'{domain.name}' is not a learning graph: it has no {CONCEPT} nodes that "
            f"{DEPENDS_ON} joins. `kg domains` shows the kind of each domain."
        )
    return Course.of(domain.graph())
