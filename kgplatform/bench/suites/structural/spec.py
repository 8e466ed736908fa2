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
class SchemaLink:
    """A kind of edge, seen from its `near` label. A `type` or `far` of None matches any."""

    near: str
    type: str | None
    direction: Literal["out", "in", "any"]
    far: str | None

    def reversed(self) -> "SchemaLink":
        if self.far is None or self.direction == "any":
            raise ValueError("Only a link with a direction and two labels can be reversed.")
        return SchemaLink(
            self.far, self.type, "in" if self.direction == "out" else "out", self.near
        )


@dataclass(frozen=True)
class Threshold:
    key: str
    operator: Literal["<", ">"]
    value: int | float


@dataclass(frozen=True)
class QuestionSpec:
    """`anchors` are the ids of the nodes that the question names, each at the near end of a link.

    For the shape "hops", each link starts where the one before it ends.
    `word` is the absent name, property or type, or else the type that is left out.
    """

    shape: Shape
    links: tuple[SchemaLink, ...]
    anchors: tuple[str, ...] = ()
    word: str = ""
    threshold: Threshold | None = None

    @property
    def hop_depth(self) -> int:
        if self.shape.startswith("absent"):
            return 0
        return len(self.links) if self.shape == "hops" else 1
