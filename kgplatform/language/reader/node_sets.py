"""Rewrites a table of nodes as a set of nodes, whose answer comes with the edges that prove it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from kgplatform.core.graph import CONCEPT, DEPENDS_ON
from kgplatform.language.learning_plans import CONCEPTS, DEPENDENTS, PREREQUISITES
from kgplatform.plan import tree
from kgplatform.plan.table import AnyOf, Condition, Field, Join, Table, Test, Without, fields_in
from kgplatform.plan.tree import OPPOSITE, All, Anchor, Filter, NodeSet, Step, Walk

_COMPARISONS: dict[str, Any] = {sign: sign for sign in ("=", "<>", "<", "<=", ">", ">=")}


class _TableOnlyError(Exception):
    pass


def node_set(table: Table) -> NodeSet | None:
    """The nodes that the table starts from and that match, if a set of nodes can say so."""
    if table.having or table.order or table.groups:
        return None
    try:
        return _Pattern(table.labels, table.joins).matching(0, table.where)
    except _TableOnlyError:
        return None


def _worded(step: Step, start: str | None) -> Step:
    """A course's steps have nouns of their own."""
    is_plain = step.types == DEPENDS_ON and step.label == start == CONCEPT and not step.where
    nouns = {"out": PREREQUISITES, "in": DEPENDENTS} if is_plain else {}
    return nouns.get(step.direction, step)


class _Pattern:
    def __init__(self, labels: Sequence[str | None], joins: Sequence[Join], first: int = 1) -> None:
        """Joins before the one numbered `first` belong to the pattern around this one."""
        self._labels, self._joins, self._first = labels, joins, first

    def matching(self, node: int, tests: Sequence[Test]) -> NodeSet:
        everything = CONCEPTS if self._labels[node] == CONCEPT else All(self._labels[node])
        own = [test for test in tests if self._subject(test) == node and not _is_on_edge(test)]
        sets = [each for test in own if (each := self._as_a_set(test, node)) is not None]
        bare = []
        for child in self._children(node):
            join, below = self._joins[child - 1], self.matching(child, tests)
            on_edge = [t for t in tests if _is_on_edge(t) and self._subject(t) == child]
            step = replace(join.step, where=tuple(map(_comparison, on_edge)))
            if isinstance(below, All) and join.depth == 1:
                bare.append(tree.Degree(_worded(step, self._labels[node]), ">", 0))
            else:
                back = replace(step, direction=OPPOSITE[step.direction], label=self._labels[node])
                sets.append(Walk(below, _worded(back, step.label), join.depth))
        nodes = reduce(tree.Intersection, sets) if sets else everything
        nodes = reduce(Filter, bare, nodes)
        for test in own:
            if isinstance(test, Without):
                nodes = self._without(nodes, node, test)
            elif self._as_a_set(test, node) is None:
                nodes = Filter(nodes, _comparison(test))
        for child in self._children(node):
            for returning in filter(self._turns_back, self._children(child)):
                if not isinstance(start := self.matching(returning, tests), Anchor):
                    raise _TableOnlyError
                nodes = tree.Difference(nodes, start)
        return nodes

    def _as_a_set(self, test: Test, node: int) -> NodeSet | None:
        if any(field.on_edge and field.node == node for field in fields_in(test)):
            raise _TableOnlyError
        if isinstance(test, AnyOf):
            alone = _Pattern(self._labels, self._joins, len(self._labels))
            return reduce(tree.Union, (alone.matching(node, each) for each in test.alternatives))
        return (
            test.right if isinstance(test, Condition) and isinstance(test.right, NodeSet) else None
        )

    def _without(self, nodes: NodeSet, node: int, test: Without) -> NodeSet:
        is_twice = not test.joins and len(test.where) == 1 and isinstance(test.where[0], Without)
        inner: Any = test.where[0] if is_twice else test
        labels = (*self._labels, *(join.step.label for join in inner.joins))
        pattern = _Pattern(labels, (*self._joins, *inner.joins), len(self._labels))
        if node and any(map(pattern._turns_back, pattern._children(node))):
            raise _TableOnlyError
        others = pattern.matching(node, inner.where)
        if is_twice:
            return others if isinstance(nodes, All) else tree.Intersection(nodes, others)
        match others:
            case Filter(All(), tree.Degree(step, ">", 0)):
                return Filter(nodes, tree.Degree(step, "=", 0))
        return tree.Difference(nodes, others)

    def _children(self, node: int) -> list[int]:
        numbered = enumerate(self._joins, 1)
        return [n for n, join in numbered if join.parent == node and n >= self._first]

    def _turns_back(self, node: int) -> bool:
        join = self._joins[node - 1]
        before = self._joins[join.parent - 1].step
        return (before.types, OPPOSITE[before.direction]) == (join.step.types, join.step.direction)

    def _subject(self, test: Test) -> int:
        """The one node of this pattern that a test is about."""
        nodes = {field.node for field in fields_in(test) if field.node < len(self._labels)}
        if len(nodes) != 1:
            raise _TableOnlyError
        return nodes.pop()


def _is_on_edge(test: Test) -> bool:
    return isinstance(test, Condition) and isinstance(test.left, Field) and test.left.on_edge


def _comparison(test: Test) -> tree.Compare:
    match test:
        case Condition(Field(key=str(key), part=None), operator, str() | int() | float() as value):
            if operator in _COMPARISONS:
                return tree.Compare(key, _COMPARISONS[operator], value)
    raise _TableOnlyError
