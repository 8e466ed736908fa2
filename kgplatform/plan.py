"""A plan says what to fetch from a graph of any schema, and prints as one English sentence.

>>> treats = Step("treats", "in", label="Compound")
>>> print(Plan(Walk(Anchor("D1", "asthma"), treats), "count"))
the number of Compound nodes with a treats edge to asthma
"""

from dataclasses import KW_ONLY, dataclass
from datetime import date
from typing import Literal, TypeAlias, get_args

from kgplatform.errors import UsageError

__all__ = [
    "All",
    "Anchor",
    "Compare",
    "Degree",
    "Difference",
    "Edges",
    "Filter",
    "Intersection",
    "Path",
    "Plan",
    "Relation",
    "Step",
    "Top",
    "Union",
    "Walk",
]

Direction: TypeAlias = Literal["out", "in", "any"]
Operator: TypeAlias = Literal["=", "<>", "<", "<=", ">", ">=", "CONTAINS", "STARTS WITH"]
Returns: TypeAlias = Literal["elements", "count", "exists", "details", "values"]

_OPERATOR_WORDS = {
    "=": "is",
    "<>": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "CONTAINS": "contains",
    "STARTS WITH": "starts with",
}


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise UsageError(message)


def _require_one_of(value: str, choices: object) -> None:
    allowed = get_args(choices)
    _require(value in allowed, f"'{value}' is not one of: {', '.join(allowed)}.")


@dataclass(frozen=True)
class Compare:
    """A test of one property. An element without the property fails it."""

    key: str
    operator: Operator
    value: str | int | float | bool | date

    def __post_init__(self) -> None:
        _require_one_of(self.operator, Operator)

    def __str__(self) -> str:
        return f"whose {self.key} {_OPERATOR_WORDS[self.operator]} {self.value}"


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
        _require_one_of(self.direction, Direction)

    @property
    def type_names(self) -> tuple[str, ...]:
        return (self.types,) if isinstance(self.types, str) else tuple(self.types)

    def _edges(self, word: str) -> str:
        tests = " and ".join(map(str, self.where))
        return " ".join(filter(None, [" or ".join(self.type_names), word, tests]))

    def _nodes(self) -> str:
        return f"{self.label} nodes" if self.label else "nodes"

    def _neighbours(self) -> str:
        way = {"out": "outgoing ", "in": "incoming ", "any": ""}[self.direction]
        return self.noun or f"{self._nodes()} along {way}{self._edges('edges')}"


@dataclass(frozen=True)
class Degree:
    """A test of how many distinct neighbours a node has along a step."""

    step: Step
    operator: Operator
    value: int

    def __post_init__(self) -> None:
        _require_one_of(self.operator, Operator)

    def __str__(self) -> str:
        if (self.operator, self.value) == ("=", 0):
            return f"with no {self.step._neighbours()}"
        words = _OPERATOR_WORDS[self.operator]
        return f"whose number of {self.step._neighbours()} {words} {self.value}"


@dataclass(frozen=True)
class Anchor:
    """One node, by id. The name is only for the sentence."""

    id: str
    name: str | None = None

    def __str__(self) -> str:
        return self.name or f"#{self.id}"


@dataclass(frozen=True)
class All:
    """Every node of the domain, or of one label."""

    label: str | None = None
    _: KW_ONLY
    noun: str | None = None

    def __str__(self) -> str:
        return f"the {self.noun or (f'{self.label} nodes' if self.label else 'nodes')}"


@dataclass(frozen=True)
class Walk:
    """The nodes within `depth` edges of `start`, or at any distance if `depth` is None.

    Beyond one edge, a node does not count as reached from itself.
    """

    start: "NodeSet"
    step: Step
    depth: int | None = 1

    def __post_init__(self) -> None:
        valid = self.depth is None or (isinstance(self.depth, int) and self.depth >= 1)
        _require(valid, "A walk's depth is 1 or more, or None for any.")

    def __str__(self) -> str:
        step = self.step
        within = f" within {self.depth} steps" if self.depth not in (1, None) else ""
        if step.noun:
            extent = {1: "direct ", None: "direct and indirect "}.get(self.depth, "")
            return f"the {extent}{step.noun} of {self.start}{within}"
        way = {"out": "from", "in": "to", "any": "to or from"}[step.direction]
        link = step._edges("edge") if self.depth == 1 else f"chain of {step._edges('edges')}"
        article = "an" if link[0].lower() in "aeiou" else "a"
        return f"the {step._nodes()} with {article} {link} {way} {self.start}{within}"


@dataclass(frozen=True)
class Filter:
    nodes: "NodeSet"
    test: Compare | Degree

    def __str__(self) -> str:
        # Without the comma, the test would seem to be about the last name in the sentence.
        return f"{self.nodes}{'' if isinstance(self.nodes, All) else ', only those'} {self.test}"


@dataclass(frozen=True)
class _Combination:
    first: "NodeSet"
    second: "NodeSet"


class Intersection(_Combination):
    def __str__(self) -> str:
        match self.first, self.second:
            case Walk(a, step, depth), Walk(b, other, same) if (step, depth) == (other, same):
                both = Anchor("", f"both {a} and {b}")
                if isinstance(a, Anchor) and isinstance(b, Anchor):
                    return str(Walk(both, step, depth))
        return f"{self.first} that are also among {self.second}"


class Union(_Combination):
    def __str__(self) -> str:
        return f"{self.first} and {self.second}"


class Difference(_Combination):
    def __str__(self) -> str:
        return f"{self.first}, except {self.second}"


NodeSet: TypeAlias = Anchor | All | Walk | Filter | Intersection | Union | Difference


@dataclass(frozen=True)
class Edges:
    """The edges along `step` from `start`: only those that end in `end`, if it is given."""

    start: NodeSet
    step: Step
    end: NodeSet | None = None
    _: KW_ONLY
    except_types: tuple[str, ...] = ()

    def __str__(self) -> str:
        end = self.end or All(self.step.label)
        ends = {
            "out": f"from {self.start} to {end}",
            "in": f"from {end} to {self.start}",
            "any": f"between {self.start} and {end}",
        }[self.step.direction]
        but = f", other than {' and '.join(self.except_types)}" if self.except_types else ""
        return f"the {self.step._edges('edges')} {ends}{but}"


@dataclass(frozen=True)
class Path:
    """A shortest path. Of several, the one that goes to the lowest id at each fork."""

    start: Anchor
    goal: Anchor
    step: Step

    def __post_init__(self) -> None:
        _require(self.step.label is None, "A path's step takes types and tests, but no label.")

    def __str__(self) -> str:
        return f"the shortest path from {self.start} to {self.goal}"


@dataclass(frozen=True)
class Relation:
    """Two nodes, the edges between them, and the neighbours that they share along `step`."""

    first: Anchor
    second: Anchor
    step: Step

    def __str__(self) -> str:
        shared = self.step._neighbours()
        return f"the edges between {self.first} and {self.second}, and the {shared} they share"


@dataclass(frozen=True)
class Top:
    """The `k` nodes with the most neighbours along a step, or the highest value of a property.

    Nodes that tie with the last of them are included.
    """

    nodes: NodeSet
    by: Step | str
    k: int = 1
    _: KW_ONLY
    lowest: bool = False

    def __post_init__(self) -> None:
        _require(self.k >= 1, "Top needs a k of 1 or more.")

    def __str__(self) -> str:
        measure = self.by if isinstance(self.by, str) else f"number of {self.by._neighbours()}"
        return f"the {'bottom' if self.lowest else 'top'} {self.k} of {self.nodes} by {measure}"


Selection: TypeAlias = NodeSet | Edges | Path | Relation | Top


@dataclass(frozen=True)
class Plan:
    """A selection, and what to say of it.

    `returns` asks for its nodes or edges ("elements"), how many there are ("count"; for a path,
    its edges), whether there are any ("exists"), them with their properties ("details"), or
    what the nodes have for the property `key` ("values").
    """

    select: Selection
    returns: Returns = "elements"
    key: str | None = None

    def __post_init__(self) -> None:
        _require_one_of(self.returns, Returns)
        is_values = self.returns == "values"
        _require(is_values == bool(self.key), "A plan takes a key if it returns 'values', only.")
        _require(not (is_values and isinstance(self.select, Edges)), "Only nodes have 'values'.")

    def __str__(self) -> str:
        match self.returns, self.select:
            case "count", Path():
                return f"the number of steps on {self.select}"
            case "count", _:
                return f"the number of {str(self.select).removeprefix('the ')}"
            case "exists", Path(start, goal, step) if step.noun:
                return f"whether {goal} is one of {Walk(start, step, None)}"
            case "exists", Path(start, goal, _):
                return f"whether there is a path from {start} to {goal}"
            case "exists", Intersection(Anchor() as node, others):
                return f"whether {node} is one of {others}"
            case "exists", _:
                return f"whether there are any of {self.select}"
            case "details", _:
                return f"the details of {self.select}"
            case "values", _:
                return f"the {self.key} of {self.select}"
        return str(self.select)
