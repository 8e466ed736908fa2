"""What a structural question asks, apart from its wording and from any query."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Shape: TypeAlias = Literal[
    "absent_node",
    "absent_property",
    "absent_type",
    "neighbours",
    "but_not",
    "both",
    "hops",
    "edges_between",
    "edges_except",
    "count_neighbours",
    "busiest",
    "count_edges",
    "count_all_edges",
]


@dataclass(frozen=True)
class Link:
    """A pattern of the schema, seen from its `near` end. With no type or far label, any will do."""

    near: str
    type: str | None
    direction: Literal["out", "in", "any"]
    far: str | None

    def reversed(self) -> "Link":
        if self.far is None:
            raise ValueError("A link to any label has no other end to be seen from.")
        if self.direction == "any":
            return Link(self.far, self.type, "any", self.near)
        return Link(self.far, self.type, "in" if self.direction == "out" else "out", self.near)


@dataclass(frozen=True)
class Threshold:
    key: str
    operator: Literal["<", ">"]
    value: int | float


@dataclass(frozen=True)
class Recipe:
    """`anchors` are node ids, each at the near end of its link; for hops, the links follow on.

    `word` is the absent name, property or type, or else the type that is left out.
    """

    shape: Shape
    links: tuple[Link, ...]
    anchors: tuple[str, ...] = ()
    word: str = ""
    threshold: Threshold | None = None

    @property
    def hop_depth(self) -> int:
        if self.shape.startswith("absent"):
            return 0
        return len(self.links) if self.shape == "hops" else 1
