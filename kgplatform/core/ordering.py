"""Puts concepts in stages, given their prerequisites, alternatives and co-requisites."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from kgplatform.core.graph import ALTERNATIVE, COREQUISITE, DEPENDS_ON, STRICT
from kgplatform.core.requirements import (
    NOTHING,
    Requirement,
    all_of,
    from_places,
    is_met,
    named_in,
    replaced,
)

# A source, a type, a target and properties, as a `Graph` has them.
StoredEdge = tuple[str, str, str, Mapping[str, object]]


@dataclass(frozen=True)
class Needs:
    """What must come `before` a concept, and what may also come `beside` it, in the same stage.

    Those of the second kind that are `strict` may not come earlier.
    """

    before: Requirement = NOTHING
    beside: Requirement = NOTHING
    strict: frozenset[str] = frozenset()

    @cached_property
    def whole(self) -> Requirement:
        return all_of([self.before, self.beside])

    def replaced(self, by: Callable[[str], Requirement]) -> "Needs":
        beside = replaced(self.beside, by)
        return Needs(replaced(self.before, by), beside, self.strict & set(named_in(beside)))

    def within(self, concepts: Container[str]) -> "Needs":
        """What is left if every other concept counts as learned."""
        return self.replaced(lambda concept: concept if concept in concepts else NOTHING)


def needs_of(concepts: Iterable[str], edges: Iterable[StoredEdge]) -> dict[str, Needs]:
    placed, strict = defaultdict(list), defaultdict(set)
    for source, edge_type, target, properties in edges:
        placed[source, edge_type].append((target, properties.get(ALTERNATIVE)))
        if edge_type == COREQUISITE and properties.get(STRICT) is True:
            strict[source].add(target)
    return {
        concept: Needs(
            from_places(placed[concept, DEPENDS_ON]),
            from_places(placed[concept, COREQUISITE]),
            frozenset(strict[concept]),
        )
        for concept in concepts
    }


class Order:
    """Only the concepts in `needs` can be learned. Those of a cycle are learned together."""

    def __init__(self, needs: Mapping[str, Needs], cycle_of: Mapping[str, Collection[str]]) -> None:
        self._needs = needs
        self._cycle_of = {c: {m for m in cycle_of.get(c, ()) if m in needs} for c in needs}
        self._dependents, self._strict = defaultdict(list), defaultdict(set)
        for concept, own in needs.items():
            for other in named_in(own.before):
                self._dependents[other].append(concept)
            for other in own.strict & needs.keys():
                self._strict[concept].add(other)
                self._strict[other].add(concept)

    def stages(self, pick: Callable[[set[str]], set[str]] = set) -> Iterator[set[str]]:
        """Each stage has all that can be started then, unless `pick` leaves some for later."""
        done, waiting, affected = set[str](), set[str](), set(self._needs)
        while True:
            waiting |= {concept for concept in affected - done if self._may_start(concept, done)}
            # Where strictness cannot be kept, the co-requisite comes first.
            stage = self._settled(waiting, done, self._strict) or self._settled(waiting, done, {})
            if not stage:
                return
            yield (stage := pick(stage))
            done |= stage
            waiting -= stage
            affected = {each for concept in stage for each in self._dependents[concept]}

    def learnable(self) -> set[str]:
        return set().union(*self.stages())

    def bundle(self, concept: str, stage: Container[str]) -> set[str]:
        """The concept, and what of its stage cannot be left for a later one if it is taken."""
        found, queue = {concept}, [concept]
        for each in queue:
            beside = named_in(self._needs[each].beside)
            for other in (*beside, *self._cycle_of[each], *self._strict[each]):
                if other in stage and other not in found:
                    found.add(other)
                    queue.append(other)
        return found

    def _may_start(self, concept: str, done: set[str]) -> bool:
        cycle = self._cycle_of[concept]
        return is_met(self._needs[concept].before, lambda other: other in done or other in cycle)

    def _settled(
        self, waiting: set[str], done: set[str], strict: Mapping[str, set[str]]
    ) -> set[str]:
        """Drop those that must wait for a partner, until none does."""
        stage = set(waiting)

        def is_taken(concept: str) -> bool:
            return concept in stage or concept in done

        def fits(concept: str) -> bool:
            partners = (*self._cycle_of[concept], *strict.get(concept, ()))
            return is_met(self._needs[concept].beside, is_taken) and all(map(is_taken, partners))

        while late := {concept for concept in stage if not fits(concept)}:
            stage -= late
        return stage


def cycles_in(needs: Mapping[str, Needs]) -> Iterator[set[str]]:
    """The sets of concepts of which none can come first.

    A circle that an alternative leads out of is none, nor is one of co-requisites alone.
    """
    graph = _graph_of(needs)
    for members in nx.strongly_connected_components(graph):
        if len(members) == 1 and not graph.has_edge(*members, *members):
            continue
        stuck = members - Order({c: needs[c].within(members) for c in members}, {}).learnable()
        inner = {concept: needs[concept].within(stuck) for concept in stuck}
        if stuck and nx.is_strongly_connected(_graph_of(inner)):
            yield stuck
        else:
            yield from cycles_in(inner)


def digraph(targets: Mapping[str, Iterable[str]]) -> "nx.DiGraph[str]":
    return nx.DiGraph(dict(targets))


def _graph_of(needs: Mapping[str, Needs]) -> "nx.DiGraph[str]":
    return digraph({concept: named_in(own.whole) for concept, own in needs.items()})
