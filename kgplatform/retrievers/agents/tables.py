"""Builds a table's plan from an agent's flat lists. The joins are found in the schema."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from typing import Any, cast

from kgplatform import plan
from kgplatform.plan.table import Comparison, DatePart, Function, Test, Value
from kgplatform.plan.tree import Direction
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace, required, typed
from kgplatform.retrievers.context import Context

_LONGEST_JOIN = 4
_MOST_WAYS = 200

# The label that a join leaves, and its step.
_Hop = tuple[str, plan.Step]


@dataclass(frozen=True)
class Term:
    """What a field such as `avg(Film.length)` stands for. `kind` is its value's Cypher type.

    `owner` is a label or, with `on_edge`, a relationship type. Several `keys` are multiplied, and
    none is the node or edge itself.
    """

    owner: str
    keys: tuple[str, ...] = ()
    kind: str = "STRING"
    on_edge: bool = False
    function: Function | None = None
    distinct: bool = False
    part: DatePart | None = None


def terms(context: Context) -> dict[str, Term]:
    """Every field that a table can have in this domain, by the way that an agent writes it."""
    found: dict[str, Term] = {}
    for pattern in context.schema.patterns:
        found.update(_terms_of(Term(pattern.type, on_edge=True), pattern.properties))
    for label in context.schema.labels:
        found[label.name] = found[f"{label.name}.name"] = Term(label.name)
        found.update(_terms_of(Term(label.name), label.properties))
    for measure in context.vocabulary.measures:
        found[measure.words[0]] = Term(measure.label, measure.factors, "FLOAT", function="sum")
    return found


def _terms_of(whole: Term, properties: Mapping[str, str]) -> Iterator[tuple[str, Term]]:
    yield f"count({whole.owner})", replace(whole, kind="INTEGER", function="count")
    for key, kind in properties.items():
        name, term = f"{whole.owner}.{key}", replace(whole, keys=(key,), kind=kind)
        yield name, term
        counted = replace(term, kind="INTEGER", function="count", distinct=True)
        yield f"count(distinct {name})", counted
        is_number = set(kind.split(" | ")) <= {"INTEGER", "FLOAT"}
        is_date = "DATE" in kind and "LIST" not in kind
        functions: list[Function] = ["min", "max"] if is_number or is_date else []
        functions += ["sum", "avg"] if is_number else []
        yield from ((f"{each}({name})", replace(term, function=each)) for each in functions)
        if is_date:
            yield f"year({name})", replace(term, kind="INTEGER", part="year")


def build(
    space: Workspace,
    of: str,
    columns: Sequence[str],
    where: Sequence[Mapping[str, str]],
    via: Sequence[str],
    order: Sequence[Mapping[str, str]],
    limit: int,
    distinct: bool,
) -> plan.Table:
    start, known = space.resolve(of), terms(space.context)
    if len(start.labels) != 1:
        raise BadCallError("A table starts from nodes of one label.")
    texts = [*columns, *(test["field"] for test in where), *(each["by"] for each in order)]
    used = {text: known[required(text, known, "field")] for text in texts}
    types = [name for text in via for name in space.types(text)]
    joins = _Joins(space.context, min(start.labels))
    joins.reach(
        {term.owner for term in used.values() if not term.on_edge},
        {*types, *(term.owner for term in used.values() if term.on_edge)},
    )
    values = {text: joins.value(term) for text, term in used.items()}
    equalities = [test["field"] for test in where if test["op"] == "="]
    if len(set(equalities)) < len(equalities):
        raise BadCallError("A field cannot equal two values. Get each set, and call combine.")
    tests = [_test(space, used[t["field"]], values[t["field"]], t["op"], t["value"]) for t in where]
    having = [t for t in tests if isinstance(t, plan.Condition) and type(t.left) is plan.Aggregate]
    return plan.Table(
        start.nodes,
        joins=tuple(joins.made),
        where=tuple(test for test in tests if test not in having),
        columns=tuple(values[text] for text in columns),
        having=tuple(having),
        order=tuple(plan.Order(values[each["by"]], each["first"] == "highest") for each in order),
        limit=limit if limit > 0 else None,
        distinct=distinct,
    )


def _test(space: Workspace, term: Term, left: Value, op: str, text: str) -> Test:
    if not (term.keys or term.function) and op in ("=", "<>"):
        among = plan.Condition(left, "IN", space.resolve(text).nodes)
        return among if op == "=" else plan.Without(where=(among,))
    right: Any = typed(text, term.kind)
    if isinstance(right, datetime) and ":" not in text:
        right = right.date()  # A day means all of it, and not its first moment.
    is_member = "LIST" in term.kind and op in ("=", "contains")
    return plan.Condition(left, "HAS" if is_member else cast(Comparison, op.upper()), right)


class _Joins:
    """A tree of joins in which each label occurs once, so that a field's label says where it is."""

    def __init__(self, context: Context, root: str) -> None:
        self.made: list[plan.Join] = []
        self._nodes, self._edges = {root: 0}, dict[str, int]()
        self._hops: list[_Hop] = []
        for each in context.schema.patterns:
            ways: dict[Direction, tuple[str, str]] = {
                "out": (each.source, each.target),
                "in": (each.target, each.source),
            }
            self._hops += [(a, plan.Step(each.type, way, label=b)) for way, (a, b) in ways.items()]

    def reach(self, labels: set[str], types: set[str]) -> None:
        """Join the types and then the labels, nearest first. It never guesses between ways."""
        while missing := types - self._edges.keys() or labels - self._nodes.keys():
            ways = self._shortest(missing, are_types=bool(types - self._edges.keys()))
            if not ways:
                advice = "A table has each label once. Call neighbors first."
                raise BadCallError(f"Nothing joins {min(missing)} to the rest. {advice}")
            scores = [
                (sum(step.types in types for _, step in way), way[-1][1].label in labels)
                for way in ways
            ]
            best = [way for way, score in zip(ways, scores, strict=True) if score == max(scores)]
            if len(best) > 1:
                choices = " or ".join(str([step.types for _, step in way]) for way in best[:6])
                raise BadCallError(f"There are several ways to join that. Set via to {choices}.")
            for near, step in best[0]:
                self.made.append(plan.Join(self._nodes[near], step))
                self._nodes[str(step.label)] = self._edges[str(step.types)] = len(self.made)

    def value(self, term: Term) -> Value:
        node = (self._edges if term.on_edge else self._nodes)[term.owner]
        fields: list[plan.Field | plan.Arithmetic] = [
            plan.Field(node, key, on_edge=term.on_edge, part=term.part)
            for key in term.keys or (None,)
        ]
        product = reduce(lambda left, right: plan.Arithmetic(left, "*", right), fields)
        return plan.Aggregate(term.function, product, term.distinct) if term.function else product

    def _shortest(self, goals: Collection[str], *, are_types: bool) -> list[list[_Hop]]:
        """The shortest ways from the tree to the nearest of these labels or types."""
        ways: list[list[_Hop]] = [[]]
        seen = set(self._nodes)
        for _ in range(_LONGEST_JOIN):
            ways = [
                [*way, (near, step)]
                for way in ways[:_MOST_WAYS]
                for near, step in self._hops
                if (near == way[-1][1].label if way else near in seen) and step.label not in seen
            ]
            ends = [str(way[-1][1].types if are_types else way[-1][1].label) for way in ways]
            if goal := min((end for end in ends if end in goals), default=None):
                return [way for way, end in zip(ways, ends, strict=True) if end == goal]
            seen |= {str(way[-1][1].label) for way in ways}
        return []
