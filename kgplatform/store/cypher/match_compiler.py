"""Compiles a table's joins and tests. Node 2 is the variable n2, and the edge to it r2."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from textwrap import indent

from kgplatform import plan
from kgplatform.core.schema import Schema
from kgplatform.plan import Aggregate, AnyOf, Arithmetic, Condition, Field, Join, Table, Without
from kgplatform.plan.table import Test, Value, fields_in, is_node
from kgplatform.plan.tree import OPPOSITE, NodeSet
from kgplatform.store.cypher import dates
from kgplatform.store.cypher.compiler import Compiler, edge_pattern, subquery, where_clause
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.syntax import quoted

Joins = tuple[Join, ...]

_NUMBER_TESTS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class MatchCompiler(Compiler, ABC):
    """A set or a table that a test refers to is worked out once, by a subquery that is added to
    the list `before`, which must run ahead of the test.
    """

    def __init__(self, scope: Scope, schema: Schema) -> None:
        super().__init__(scope)
        self._schema = schema

    @abstractmethod
    def _table(self, table: Table) -> str:
        """Clauses that yield the table's rows in order, with its first column as c0."""

    def _matches(self, table: Table) -> str:
        joins, before = table.joins, list[str]()
        tests: list[Test] = [Condition(Field(0), "IN", table.source), *table.where]
        tests += [test for test in table.having if not isinstance(test.left, Aggregate)]
        tests += no_returns(joins, 1)
        branches = optional_branches(table)
        required = set(range(len(joins) + 1)).difference(*branches)

        root, clauses = 0, []
        if start := _start(tests, required):
            test, root, nodes = start
            tests.remove(test)
            clauses.append(subquery(self._select(nodes), f"n AS n{root}"))
        bound = {root}
        ready = self._take_ready(tests, joins, bound, before)
        clauses.append(_match(self._scope.node(f"n{root}", table.labels[root]), ready))
        clauses += self._joined(joins, required, bound, tests, before)
        for branch in branches:
            body = "\n".join(self._joined(joins, branch, bound, tests, before))
            names = [f"n{n}" + f", r{n}" * (joins[n - 1].depth == 1) for n in sorted(branch)]
            clauses.append(f"OPTIONAL {subquery(body, ', '.join(names), '*')}")
        return "\n".join([*before, *clauses])

    def _joined(
        self, joins: Joins, wanted: set[int], bound: set[int], tests: list[Test], before: list[str]
    ) -> list[str]:
        """Works outward from the `bound` nodes, which grow, and uses up `tests` on the way.

        Each join has a MATCH of its own, since within one no edge may be used twice.
        """
        clauses = []
        while wanted - bound:
            number, join = next(
                (number, join)
                for number, join in enumerate(joins, 1)
                if number in wanted and (number in bound) != (join.parent in bound)
            )
            step, here, there, way = join.step, join.parent, number, join.step.direction
            if number in bound:
                here, there, way = there, here, OPPOSITE[way]
            bound.add(there)
            node = self._scope.node(f"n{there}", joins[there - 1].step.label if there else None)
            if join.depth == 1:
                pattern = f"(n{here}){edge_pattern(step, way, f'r{number}')}{node}"
                own = [self._passes(f"r{number}", test) for test in step.where]
            else:  # Asking only for DISTINCT ends lets Neo4j visit each node once.
                edges = edge_pattern(step, way, length=f"*0..{join.depth or ''}")
                reach = _match(f"path = (n{here}){edges}(n{there})", [self._confined(step)])
                clauses.append(subquery(reach, f"DISTINCT n{there}", f"n{here}"))
                pattern, own = node, [f"n{there} <> n{here}"]
            clauses.append(_match(pattern, own + self._take_ready(tests, joins, bound, before)))
        return clauses

    def _take_ready(
        self, tests: list[Test], joins: Joins, bound: set[int], before: list[str]
    ) -> list[str]:
        ready = [test for test in tests if _needs(test, joins) <= bound]
        tests[:] = [test for test in tests if not _needs(test, joins) <= bound]
        return [self._test(test, joins, before) for test in ready]

    def _test(self, test: Test, joins: Joins, before: list[str]) -> str:
        def every(tests: Iterable[Test]) -> str:
            return " AND ".join(self._test(each, joins, before) for each in tests) or "true"

        match test:
            case AnyOf(alternatives):
                return f"({' OR '.join(map(every, alternatives)) or 'false'})"
            case Without((), where):
                return f"NOT coalesce({every(where)}, false)"
            case Without(more, where):
                both, bound = joins + more, set(range(len(joins) + 1))
                tests = [*where, *no_returns(both, len(bound))]
                added = set(range(len(bound), len(both) + 1))
                body = "\n".join([*self._joined(both, added, bound, tests, before), "RETURN 1"])
                return f"NOT EXISTS {{\n{indent(body, '  ')}\n}}"
        assert isinstance(test, Condition)
        right = self._value(test.right) if isinstance(test.right, Field) else ""
        return self._condition(test, self._value(test.left), right, before)

    def _condition(self, test: Condition, left: str, right: str, before: list[str]) -> str:
        """`left` is the Cypher for that side of the test, and `right` for the other if a field."""
        comparison, other = test.operator, test.right
        if other is None:
            return f"{left} IS NULL"
        if isinstance(other, NodeSet):
            return self._member(left, other, before)
        if isinstance(other, Table | Field):
            value = other.columns[0] if isinstance(other, Table) else other
            by_identity = is_node(test.left) and is_node(value) and comparison in ("=", "<>", "IN")
            right = right or "c0"
            if not by_identity:
                left, right = self._alike([(test.left, left), (value, right)])
            if isinstance(other, Table):
                cells = f"collect({right})" if comparison == "IN" else f"collect([{right}])[0][0]"
                right = self._ahead(self._table(other), cells, before)
        else:
            constants = other if isinstance(other, tuple) else (other,)
            left = self._shown(test.left, left)
            if constants and comparison != "HAS":
                left = dates.comparable(left, constants[0])
            values = list(map(dates.in_utc, constants))
            right = self._bind("value", values if comparison == "IN" else values[0])
        if comparison == "HAS":
            return f"{right} IN [] + {left}"
        if comparison in ("CONTAINS", "STARTS WITH", "ENDS WITH"):
            left, right = (f"toLower(toStringOrNull({side}))" for side in (left, right))
        return f"{left} {comparison} {right}"

    def _member(self, variable: str, nodes: NodeSet, before: list[str]) -> str:
        match nodes:
            case plan.Anchor() | plan.Among():
                return self._is(variable, nodes)
            case plan.All(label) if label:
                return f"{variable}:{quoted(label)}"
            case plan.All():
                return f"{self._scope.id(variable)} IS NOT NULL"
            case plan.Filter(kept, test):
                return f"{self._member(variable, kept, before)} AND {self._passes(variable, test)}"
        return f"{variable} IN {self._ahead(self._select(nodes), 'collect(n)', before)}"

    def _ahead(self, body: str, result: str, before: list[str]) -> str:
        name = f"found{len(before) + 1}"
        before.append(subquery(body, f"{result} AS {name}"))
        return name

    def _value(self, value: Value | int | float) -> str:
        match value:
            case Field(key=None):
                return variable_of(value)
            case Field(key=str(key), part=part):
                held = f"{variable_of(value)}.{quoted(key)}"
                if part:
                    return dates.day(held) if part == "date" else f"({dates.day(held)}).{part}"
                return held
            case Arithmetic(left, "/", right):
                return f"(toFloat({self._value(left)}) / nullIf({self._value(right)}, 0))"
            case Arithmetic(left, sign, right):
                return f"({self._value(left)} {sign} {self._value(right)})"
        return self._bind("value", value)

    def _shown(self, value: Value, cypher: str) -> str:
        """A node stands for its name, and an edge for its type."""
        if isinstance(value, Field) and value.key is None:
            return f"type({cypher})" if value.on_edge else self._scope.name(cypher)
        return cypher

    def _alike(self, values: Sequence[tuple[Value, str]]) -> list[str]:
        """The Cypher of some values, changed so that they compare and sort as a person expects."""
        kinds = [self._date_types(value) for value, _ in values]
        shown = [self._shown(*each) for each in values]
        together = set[str]().union(*kinds)
        if not all(kinds) or together in ({"DATE"}, {"LOCAL DATETIME"}):
            return shown
        return list(map(dates.day if {"DATE"} in kinds else dates.instant, shown))

    def _date_types(self, value: Value) -> set[str]:
        """The types of a value that is always a date, under any label; for any other, none."""
        match value:
            case Aggregate("min" | "max", of):
                return self._date_types(of)
            case Field(part="date"):
                return {"DATE"}
            case Field(key=str(key), on_edge=on_edge, part=None):
                owners = self._schema.patterns if on_edge else self._schema.labels
                held = (each.properties[key] for each in owners if key in each.properties)
                types = {name for names in held for name in names.split(" | ")}
                if types <= {"DATE", "LOCAL DATETIME", "ZONED DATETIME"}:
                    return types
        return set()


def variable_of(field: Field) -> str:
    return f"{'r' if field.on_edge else 'n'}{field.node}"


def _match(pattern: str, tests: list[str]) -> str:
    return "\n".join(filter(None, [f"MATCH {pattern}", where_clause(tests)]))


def _needs(test: Test, joins: Joins) -> set[int]:
    """The nodes to bind before a test. An edge needs both its ends, and so may a `Without`."""
    fields = [field for field in fields_in(test) if field.node <= len(joins)]
    is_simple = isinstance(test, Condition)
    behind = (f.node for f in fields if f.node and (f.on_edge or not is_simple))
    return {field.node for field in fields} | {joins[node - 1].parent for node in behind}


def no_returns(joins: Joins, first: int) -> list[Condition]:
    """A join that goes back along the type that it came by does not return to the same node."""
    tests = []
    for number, join in enumerate(joins[first - 1 :], first):
        if join.parent:
            came = joins[join.parent - 1]
            types, earlier = set(join.step.type_names), set(came.step.type_names)
            goes_on = join.step.direction == came.step.direction != "any"
            if not goes_on and (types & earlier or not (types and earlier)):
                tests.append(Condition(Field(number), "<>", Field(came.parent)))
    return tests


def _start(tests: list[Test], required: set[int]) -> tuple[Test, int, NodeSet] | None:
    """The test whose set of nodes to start from: one that the index on ids finds, if any."""
    starts = [
        (test, test.left.node, test.right)
        for test in tests
        if isinstance(test, Condition) and isinstance(test.left, Field)
        if isinstance(test.right, NodeSet) and test.left.node in required
    ]
    return next((start for start in starts if _is_anchored(start[2])), None)


def _is_anchored(nodes: NodeSet) -> bool:
    match nodes:
        case plan.Walk(inner) | plan.Filter(inner) | plan.Difference(inner):
            return _is_anchored(inner)
        case plan.Intersection(first, second):
            return _is_anchored(first) or _is_anchored(second)
        case plan.Union(first, second):
            return _is_anchored(first) and _is_anchored(second)
    return not isinstance(nodes, plan.All)


def optional_branches(table: Table) -> list[set[int]]:
    """If a count of 0 passes `having`, the branches that are aggregated need not match.

    A branch is a node that hangs from those which make the groups, with all that hangs from it.
    """
    if not any(map(_passes_zero, table.having)):
        return []
    trunk = {0, *(field.node for field in fields_in(*table.keys))}
    for number in range(len(table.joins), 0, -1):
        if number in trunk:
            trunk.add(table.joins[number - 1].parent)
    branches: list[set[int]] = []
    for number, join in enumerate(table.joins, 1):
        if join.parent not in trunk:
            next(branch for branch in branches if join.parent in branch).add(number)
        elif number not in trunk:
            branches.append({number})
    aggregates = (value for value in table.values if isinstance(value, Aggregate))
    aggregated = {field.node for field in fields_in(*aggregates)}
    return [branch for branch in branches if branch & aggregated]


def _passes_zero(test: Condition) -> bool:
    if not (isinstance(test.left, Aggregate) and test.left.function == "count"):
        return False
    if isinstance(test.right, int | float) and test.operator in _NUMBER_TESTS:
        return bool(_NUMBER_TESTS[test.operator](0, test.right))
    return not isinstance(test.right, tuple) or 0 in test.right
