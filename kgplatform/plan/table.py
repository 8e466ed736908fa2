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

from dataclasses import KW_ONLY, dataclass
from datetime import date, time
from typing import Literal, TypeAlias

from kgplatform.plan.tree import NodeSet, Step

Constant: TypeAlias = str | int | float | bool | date | time
Function: TypeAlias = Literal["count", "sum", "avg", "min", "max"]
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


@dataclass(frozen=True)
class Field:
    """A property of a numbered node or, with no `key`, the node itself, shown by its name.

    With `on_edge` it is of the edge that leads to that node. `part` takes part of a date.
    """

    node: int = 0
    key: str | None = None
    _: KW_ONLY
    on_edge: bool = False
    part: DatePart | None = None


@dataclass(frozen=True)
class Arithmetic:
    """Two numbers combined. `name` is what to call the result, such as "revenue"."""

    left: "Field | Arithmetic | int | float"
    operator: Literal["+", "-", "*", "/"]
    right: "Field | Arithmetic | int | float"
    name: str | None = None


@dataclass(frozen=True)
class Aggregate:
    """One value for a group. Each node or edge counts once, however many matches it is in.

    Missing values are left out. With `distinct`, equal values count once.
    """

    function: Function
    of: Field | Arithmetic
    distinct: bool = False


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
class Table:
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
