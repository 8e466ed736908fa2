"""Checks a table against a schema, since in Cypher a misspelt name just matches nothing."""

from collections.abc import Iterable, Mapping
from datetime import date, time

from kgplatform.core.errors import UsageError
from kgplatform.core.schema import Pattern, Schema
from kgplatform.plan.table import (
    Aggregate,
    AnyOf,
    Arithmetic,
    Condition,
    Field,
    Join,
    Table,
    Test,
    Value,
    Without,
)
from kgplatform.plan.tree import NodeSet, Step, label_of, require

# What can be compared with what: a Python type, the word for it, and part of a Cypher type's name.
_KINDS = (
    (bool, "yes or no", ("BOOLEAN",)),
    (int | float, "a number", ("INTEGER", "FLOAT")),
    (date, "a date", ("DATE",)),
    (time, "a time", (" TIME",)),
    (str, "text", ("STRING",)),
)
_TEXT_TESTS = ("CONTAINS", "STARTS WITH", "ENDS WITH")


def check_table(table: Table, schema: Schema) -> None:
    """Raises a UsageError if the table names what the domain lacks, or mixes kinds of value."""
    _Checker(schema, label_of(table.source), table.joins).table(table)


def check_cost(step: Step, cost: str, schema: Schema) -> None:
    _Checker(schema, None, (Join(0, step),)).need("a number", Field(1, cost, on_edge=True))


class _Checker:
    def __init__(self, schema: Schema, label: str | None, joins: tuple[Join, ...]) -> None:
        self._schema, self._joins = schema, joins
        self._labels = (label, *(join.step.label for join in joins))
        for each in filter(None, self._labels):
            _require_among(each, "label", (known.name for known in schema.labels))
        for name in (name for join in joins for name in join.step.type_names):
            _require_among(name, "relationship type", (known.type for known in schema.patterns))

    def table(self, table: Table) -> None:
        for value in (*table.values, *table.groups):
            self._kinds(value)
        self._tests((*table.where, *table.having))

    def need(self, kind: str, value: Value) -> None:
        kinds = self._kinds(value)
        of = value.of if isinstance(value, Aggregate) else value
        name = f"'{of.key}'" if isinstance(of, Field) and of.key else "The value"
        require(kind in kinds, f"{name} holds {' or '.join(sorted(kinds))}, not {kind}.")

    def _tests(self, tests: tuple[Test, ...]) -> None:
        for test in tests:
            match test:
                case AnyOf(alternatives):
                    self._tests(sum(alternatives, ()))
                case Without(joins, where):
                    _Checker(self._schema, self._labels[0], self._joins + joins)._tests(where)
                case Condition():
                    self._condition(test)

    def _condition(self, test: Condition) -> None:
        right = test.right
        self._kinds(test.left)
        if isinstance(right, Table):
            check_table(right, self._schema)
        elif isinstance(right, Value):
            self._kinds(right)
        elif not (right is None or isinstance(right, NodeSet) or test.operator in _TEXT_TESTS):
            for constant in right if isinstance(right, tuple) else (right,):
                kind = next(word for held, word, _ in _KINDS if isinstance(constant, held))
                self.need("a list" if test.operator == "HAS" else kind, test.left)

    def _kinds(self, value: Value) -> set[str]:
        match value:
            case Arithmetic(left, _, right):
                for side in (left, right):
                    if isinstance(side, Value):
                        self.need("a number", side)
            case Aggregate("min" | "max", of):
                return self._kinds(of)
            case Aggregate("count", of):
                self._kinds(of)
            case Aggregate(_, of):
                self.need("a number", of)
            case Field(node, key, on_edge=on_edge, part=part) if part:
                self.need("a date", Field(node, key, on_edge=on_edge))
                return {"a date" if part == "date" else "a number"}
            case Field():
                return self._held(value)
        return {"a number"}

    def _held(self, field: Field) -> set[str]:
        label = self._labels[field.node]
        owners: list[Mapping[str, str]]
        if field.key is None:
            return {"text"}
        if field.on_edge:
            owners = [each.properties for each in self._patterns(self._joins[field.node - 1].step)]
        else:
            owners = [each.properties for each in self._schema.labels if label in (None, each.name)]
        place = "these edges" if field.on_edge else label or "any node"
        _require_among(field.key, f"property of {place}", (k for each in owners for k in each))
        types = {t for owner in owners for t in owner.get(field.key, "").split(" | ") if t}
        return set(map(_kind, types))

    def _patterns(self, step: Step) -> list[Pattern]:
        types = step.type_names
        return [each for each in self._schema.patterns if not types or each.type in types]


def _kind(cypher_type: str) -> str:
    if "LIST" in cypher_type:
        return "a list"
    kinds = (word for _, word, names in _KINDS if any(name in cypher_type for name in names))
    return next(kinds, f"a {cypher_type.lower()}")


def _require_among(name: str, kind: str, known: Iterable[str]) -> None:
    if name not in (names := sorted(set(known))):
        raise UsageError(f"'{name}' is not a {kind}. There are: {', '.join(names) or 'none'}.")
