"""The nodes of a plan's tree. Each checks its own arguments, and `english.py` words it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, fields, is_dataclass
from datetime import date, time
from functools import singledispatch
from typing import Literal, TypeAlias, get_args

from kgplatform.core.errors import UsageError

Direction: TypeAlias = Literal["out", "in", "any"]
Operator: TypeAlias = Literal["=", "<>", "<", "<=", ">", ">=", "CONTAINS", "STARTS WITH"]
Returns: TypeAlias = Literal["elements", "count", "exists", "details", "values"]

OPPOSITE: dict[Direction, Direction] = {"out": "in", "in": "out", "any": "any"}


@singledispatch
def describe(node: object) -> str:
    """A plan, or any part of one, in English. `english.py` registers a function for each kind."""
    raise NotImplementedError(type(node).__name__)


class Worded:
    def __str__(self) -> str:
        return describe(self)


def require(condition: bool, message: str) -> None:
    if not condition:
        raise UsageError(message)


def require_one_of(value: str, choices: object) -> None:
    allowed = get_args(choices)
    require(value in allowed, f"'{value}' is not one of: {', '.join(allowed)}.")


@dataclass(frozen=True)
class Compare(Worded):
    """A test of one property. An element without the property fails it."""

    key: str
    operator: Operator
    value: str | int | float | bool | date | time

    def __post_init__(self) -> None:
        require_one_of(self.operator, Operator)


@dataclass(frozen=True)
class Step:
    """Which edges to follow. With no `types`, any will do.

    `label` restricts the nodes arrived at, and `where` the edges taken. `noun` is what to call
    those nodes in the plan's sentence, such as "prerequisites".
    """

    types: str | tuple[str, ...] = ()
    direction: Direction = "out"
    _: KW_ONLY
    label: str | None = None
    where: tuple[Compare, ...] = ()
    noun: str | None = None

    def __post_init__(self) -> None:
        require_one_of(self.direction, Direction)

    @property
    def type_names(self) -> tuple[str, ...]:
        return (self.types,) if isinstance(self.types, str) else tuple(self.types)


@dataclass(frozen=True)
class Degree(Worded):
    """A test of how many distinct neighbours a node has along a step."""

    step: Step
    operator: Operator
    value: int

    def __post_init__(self) -> None:
        require_one_of(self.operator, Operator)


@dataclass(frozen=True)
class Anchor(Worded):
    """One node, by id. The name is only for the sentence."""

    id: str
    name: str | None = None


@dataclass(frozen=True)
class Among(Worded):
    """Several nodes, by id, such as those of an earlier answer. The name is for the sentence."""

    ids: tuple[str, ...]
    name: str | None = None


@dataclass(frozen=True)
class All(Worded):
    """Every node of the domain, or of one label."""

    label: str | None = None
    _: KW_ONLY
    noun: str | None = None


@dataclass(frozen=True)
class Walk(Worded):
    """The nodes within `depth` edges of `start`, or at any distance if `depth` is None.

    Beyond one edge, a node does not count as reached from itself.
    """

    start: "NodeSet"
    step: Step
    depth: int | None = 1

    def __post_init__(self) -> None:
        valid = self.depth is None or (isinstance(self.depth, int) and self.depth >= 1)
        require(valid, "A walk's depth is 1 or more, or None for any.")


@dataclass(frozen=True)
class Filter(Worded):
    """The nodes that pass a test."""

    nodes: "NodeSet"
    test: Compare | Degree


@dataclass(frozen=True)
class _Combination(Worded):
    first: "NodeSet"
    second: "NodeSet"


class Intersection(_Combination):
    """The nodes that are in both sets."""


class Union(_Combination):
    """The nodes that are in either set."""


class Difference(_Combination):
    """The nodes of `first` that are not in `second`."""


NodeSet: TypeAlias = Anchor | Among | All | Walk | Filter | Intersection | Union | Difference


def parts_of(whole: object) -> Iterator[object]:
    """A plan or a part of one, and everything in it."""
    yield whole
    if is_dataclass(whole):
        whole = tuple(getattr(whole, each.name) for each in fields(whole))
    for part in whole if isinstance(whole, tuple) else ():
        yield from parts_of(part)


def label_of(nodes: NodeSet) -> str | None:
    """The label that every node of a set has, if the plan says so."""
    match nodes:
        case All(label) | Walk(step=Step(label=label)):
            return label
        case Filter(kept) | Difference(kept):
            return label_of(kept)
        case Intersection(first, second):
            return label_of(first) or label_of(second)
        case Union(first, second) if label_of(first) == label_of(second):
            return label_of(first)
    return None


@dataclass(frozen=True)
class Edges(Worded):
    """The edges along `step` from `start`: only those that end in `end`, if it is given."""

    start: NodeSet
    step: Step
    end: NodeSet | None = None
    _: KW_ONLY
    except_types: tuple[str, ...] = ()


@dataclass(frozen=True)
class Path(Worded):
    """A shortest path. Of several, the one that goes to the lowest id at each fork.

    With `cost`, it is the path whose edges have the lowest sum of that property. Edges that
    lack it are not taken.
    """

    start: Anchor
    goal: Anchor
    step: Step
    cost: str | None = None

    def __post_init__(self) -> None:
        require(self.step.label is None, "A path's step takes types and tests, but no label.")


@dataclass(frozen=True)
class Relation(Worded):
    """Two nodes, the edges between them, and the neighbours that they share along `step`."""

    first: Anchor
    second: Anchor
    step: Step


@dataclass(frozen=True)
class Top(Worded):
    """The `k` nodes with the most neighbours along a step, or the highest value of a property.

    Nodes that tie with the last of them are included.
    """

    nodes: NodeSet
    by: Step | str
    k: int = 1
    _: KW_ONLY
    lowest: bool = False

    def __post_init__(self) -> None:
        require(self.k >= 1, "Top needs a k of 1 or more.")


Selection: TypeAlias = NodeSet | Edges | Path | Relation | Top
