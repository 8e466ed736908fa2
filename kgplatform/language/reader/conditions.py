"""Turns one test of a sketch into a table's conditions."""

from dataclasses import replace
from typing import Any

from kgplatform.language.reader.sketch import Test
from kgplatform.language.reader.values import UnreadError, Values
from kgplatform.plan import table
from kgplatform.plan.table import Aggregate, AnyOf, Condition, Field, Table, Value, Without

TEXT_TESTS: dict[str, Any] = {"contains": "CONTAINS", "starts": "STARTS WITH", "ends": "ENDS WITH"}


def conditions(left: Value, test: Test, values: Values) -> list[table.Test]:
    """All of them must pass. `left` is the test's term."""
    item, operator, spans = test.term.item, test.operator, test.spans
    kind = "number" if test.term.function in ("count", "sum", "avg") else item.kind
    is_a_name = kind == "text" and operator in ("=", "<>")
    if is_a_name and isinstance(left, Field) and (node := values.meant(spans[0], item.holder)):
        return _unless(operator == "<>", Condition(Field(left.node), "IN", node))
    match kind, operator:
        case _, "exists":
            return []
        case _, "them":
            return [Condition(left, "IN", values.previous(item))]
        case _, "missing" | "present":
            return _unless(operator == "present", Condition(left, "MISSING"))
        case _, "true" | "false":
            return [_one_of(left, values.flag(item, operator == "true"))]
        case "list", _:
            options = tuple(
                (Condition(left, "HAS", text),) for text in values.texts(spans[0], item)
            )
            return [AnyOf(options)] if len(options) > 1 else list(options[0])
        case _, "contains" | "starts" | "ends":
            return [Condition(left, TEXT_TESTS[operator], values.words(spans[0]))]
        case "label", _:
            return _unless(operator == "<>", Condition(left, "IN", values.nodes(spans[0], item)))
        case "text", "=":
            return [_one_of(left, values.texts(spans[0], item))]
        case "text", "<>":
            return [Condition(left, "<>", text) for text in values.texts(spans[0], item)]
        case "text", _:
            raise UnreadError(f"{item.name} is stored as text, which has no order to compare by")
        case "date", _:
            day = replace(left, part="date") if isinstance(left, Field) else left
            return _within(day, operator, [values.period(span, item) for span in spans])
        case "time", _:
            return _within(left, operator, [(values.time(span),) * 2 for span in spans])
    return _within(left, operator, [values.numbers(span) for span in spans])


def compared_with(left: Value, operator: Any, other: Table) -> list[table.Test]:
    """Compares with other nodes' values. "Older than a Smith" is read as older than them all."""
    (column,) = other.columns
    if isinstance(column, Aggregate):
        return [Condition(left, operator, other)]
    if operator in ("=", "<>"):
        return _unless(operator == "<>", Condition(left, "IN", other))
    if not other.limit:
        extreme = Aggregate("min" if "<" in operator else "max", column)
        other = replace(other, columns=(extreme,), order=())
    return [Condition(left, operator, other)]


def _unless(is_negated: bool, test: table.Test) -> list[table.Test]:
    return [Without((), (test,)) if is_negated else test]


def _one_of(left: Value, values: tuple[Any, ...]) -> Condition:
    return Condition(left, "IN", values) if len(values) > 1 else Condition(left, "=", values[0])


def _within(left: Value, operator: Any, ranges: list[tuple[Any, Any]]) -> list[table.Test]:
    """Compares with a range, such as a year's days. A single value is a range of one."""
    low, high = min(ranges)[0], max(ranges)[1]
    if operator == "<>" and low != high:
        return [AnyOf(((Condition(left, "<", low),), (Condition(left, ">", high),)))]
    if operator in ("=", "between"):
        ends = [Condition(left, ">=", low), Condition(left, "<=", high)]
        return [Condition(left, "=", low)] if low == high else [*ends]
    return [Condition(left, operator, high if operator in (">", "<=") else low)]
