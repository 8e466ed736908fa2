"""The parts of a plan that returns a table: joins, tests, columns, groups and order.

A table starts from a set of nodes, which is node 0. Each join adds the next node, and the edge that
leads to it. This is the number of films for each person who acted in more than two:

>>> from kgplatform.plan import All, Step
>>> films = Aggregate("count", Field(1))
>>> table = Table(
...     All("Person"),
...     joins=(Join(0, Step("ACTED_IN", label="Movie")),),
...     columns=(Field(0), films),
...     having=(Condition(films, ">", 2),),
... )
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from datetime import date, time
from typing import Literal, TypeAlias

from kgplatform.plan.tree import NodeSet, Step, Worded, label_of, require, require_one_of

Constant: TypeAlias = str | int | float | bool | date | time
Function: TypeAlias = Literal["count", "sum", "avg", "min", "max"]
Sign: TypeAlias = Literal["+", "-", "*", "/"]
DatePart: TypeAlias = Literal["date", "year", "month"]
Comparison: TypeAlias = Literal[
    "=", "<>", "<", "<=", ">", ">=", "IN", "HAS", "CONTAINS", "STARTS WITH", "ENDS WITH", "MISSING"
]


@dataclass(frozen=True)
class Join:
    """Follows `step` from the node numbered `parent`. `depth` is as for a `Walk`."""

    parent: int
    step: Step
    depth: int | None = 1

    def __post_init__(self) -> None:
        valid = self.depth is None or (isinstance(self.depth, int) and self.depth >= 1)
        require(valid, "A join's depth is 1 or more, or None for any.")


@dataclass(frozen=True)
class Field:
    """A property of a numbered node or, with no `key`, the node itself, shown by its name.

    With `on_edge` it is of the edge that leads to that node. `part` takes part of a date: its
    day, its year, or its month from 1 to 12.
    """

    node: int = 0
    key: str | None = None
    _: KW_ONLY
    on_edge: bool = False
    part: DatePart | None = None

    def __post_init__(self) -> None:
        if self.part:
            require_one_of(self.part, DatePart)
            require(self.key is not None, "A field with a part needs the key of a date.")


@dataclass(frozen=True)
class Arithmetic:
    """Two numbers combined. `name` is what to call the result, such as "revenue"."""

    left: "Field | Arithmetic | int | float"
    operator: Sign
    right: "Field | Arithmetic | int | float"
    name: str | None = None

    def __post_init__(self) -> None:
        require_one_of(self.operator, Sign)
        for side in (self.left, self.right):
            valid = isinstance(side, Field | Arithmetic | int | float)
            require(valid, "Arithmetic combines fields and numbers.")


@dataclass(frozen=True)
class Aggregate:
    """One value for a group. Each node or edge counts once, however many matches it is in.

    Missing values are left out. With `distinct`, equal values count once.
    """

    function: Function
    of: Field | Arithmetic
    distinct: bool = False

    def __post_init__(self) -> None:
        require_one_of(self.function, Function)
        require(
            isinstance(self.of, Field | Arithmetic), "An aggregate is of a field or arithmetic."
        )


Value: TypeAlias = Field | Arithmetic | Aggregate


@dataclass(frozen=True)
class Condition:
    """A comparison. A missing value fails every one but MISSING, which takes no `right`.

    IN takes a tuple, a table of one column, or a set of nodes if `left` is a node. HAS looks in a
    list. The three that match text ignore letter case. For the rest, a table gives its first cell.
    """

    left: Value
    operator: Comparison
    right: "Constant | tuple[Constant, ...] | Field | Table | NodeSet | None" = None

    def __post_init__(self) -> None:
        require_one_of(self.operator, Comparison)
        right, is_in = self.right, self.operator == "IN"
        require(
            (right is None) == (self.operator == "MISSING"),
            "MISSING takes no value to compare with, and every other comparison takes one.",
        )
        sides = right if isinstance(right, tuple) else (right,)
        require(
            isinstance(right, Field | Table | NodeSet | None)
            or all(isinstance(side, Constant) for side in sides),
            "A condition compares with constants, a field, a table or a set of nodes.",
        )
        if isinstance(right, Table):
            require(not is_in or len(right.columns) == 1, "IN takes a table of one column.")
        else:
            is_many = isinstance(right, tuple | NodeSet)
            require(is_in == is_many, "A tuple or a set of nodes goes with IN, and IN with them.")
        if isinstance(right, NodeSet):
            require(is_node(self.left), "Only a node, such as Field(0), is IN a set of nodes.")


@dataclass(frozen=True)
class AnyOf:
    """Passes if all the tests of at least one alternative do."""

    alternatives: "tuple[tuple[Test, ...], ...]"


@dataclass(frozen=True)
class Without:
    """Passes if these joins, numbered on from those around them, have no match that passes `where`.

    With no joins, it passes if `where` does not.
    """

    joins: tuple[Join, ...] = ()
    where: "tuple[Test, ...]" = ()


Test: TypeAlias = Condition | AnyOf | Without


@dataclass(frozen=True)
class Order:
    """Rows that lack the value come last, and are left out if the table has a limit."""

    by: Value
    descending: bool = False


@dataclass(frozen=True)
class Table(Worded):
    """A row for each combination of the nodes and edges that `columns` and `order` refer to.

    If there is an aggregate, there is a row for each group instead. Matches are in one group if
    they agree in the other columns and in `groups`. Rows that tie with the last within `limit` are
    kept. With `distinct`, equal rows are shown once.
    """

    source: NodeSet
    _: KW_ONLY
    joins: tuple[Join, ...] = ()
    where: tuple[Test, ...] = ()
    columns: tuple[Value, ...] = (Field(),)
    groups: tuple[Field, ...] = ()
    having: tuple[Condition, ...] = ()
    order: tuple[Order, ...] = ()
    limit: int | None = None
    distinct: bool = False

    def __post_init__(self) -> None:
        require(isinstance(self.source, NodeSet), "A table starts from a set of nodes.")
        require(bool(self.columns), "A table needs a column.")
        require(self.limit is None or self.limit >= 1, "A table's limit is 1 or more, or None.")
        _check_numbers((), self.joins, (*self.where, *self.values, *self.groups))

    @property
    def values(self) -> tuple[Value, ...]:
        """What is worked out for each row: its columns, its order and both sides of `having`."""
        sides = (side for test in self.having for side in (test.left, test.right))
        tested = (side for side in sides if isinstance(side, Value))
        return (*self.columns, *(order.by for order in self.order), *tested)

    @property
    def is_grouped(self) -> bool:
        return any(isinstance(value, Aggregate) for value in self.values)

    @property
    def keys(self) -> tuple[Field | Arithmetic, ...]:
        """What the matches of one group agree in."""
        plain = (column for column in self.columns if not isinstance(column, Aggregate))
        return tuple(dict.fromkeys((*plain, *self.groups)))

    @property
    def labels(self) -> tuple[str | None, ...]:
        """The label of each numbered node, if the table says it."""
        return label_of(self.source), *(join.step.label for join in self.joins)


def is_node(value: object) -> bool:
    return isinstance(value, Field) and value.key is None and not value.on_edge


def fields_in(*parts: object) -> Iterator[Field]:
    """The fields of values and tests, with the nodes that a `Without` joins from.

    A table inside a test numbers its own nodes, so its fields are left out.
    """
    for part in parts:
        match part:
            case Field():
                yield part
            case Arithmetic(left, _, right) | Condition(left, _, right):
                yield from fields_in(left, right)
            case Aggregate(_, of):
                yield from fields_in(of)
            case AnyOf(alternatives):
                yield from fields_in(*(test for tests in alternatives for test in tests))
            case Without(joins, where):
                yield from fields_in(*(Field(join.parent) for join in joins), *where)


def _check_numbers(
    around: tuple[Join, ...], added: tuple[Join, ...], parts: tuple[Value | Test, ...]
) -> None:
    joins = around + added
    for number, join in enumerate(added, len(around) + 1):
        require(0 <= join.parent < number, f"The parent of join {number} must be an earlier node.")
    for part in parts:
        match part:
            case Without(more, where):
                _check_numbers(joins, more, where)
            case AnyOf(alternatives):
                _check_numbers(joins, (), sum(alternatives, ()))
            case Condition(Aggregate()):
                require(False, "A test of an aggregate goes in `having`, not in `where`.")
            case _:
                for field in fields_in(part):
                    node = field.node
                    require(0 <= node <= len(joins), f"No join leads to node {node}.")
                    has_edge = node > 0 and joins[node - 1].depth == 1
                    require(has_edge or not field.on_edge, f"No one edge leads to node {node}.")
