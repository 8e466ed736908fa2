"""What a domain holds: labels, relationship patterns, properties, and how many of each."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Label:
    """`properties` maps a key to its Cypher type, such as INTEGER or LIST<STRING>."""

    name: str
    count: int
    properties: Mapping[str, str]


@dataclass(frozen=True)
class Pattern:
    """The edges of one type from one label to another."""

    source: str
    type: str
    target: str
    count: int
    properties: Mapping[str, str]


@dataclass(frozen=True)
class Schema:
    """A node with two labels counts once in `nodes`, and once under each label."""

    nodes: int
    edges: int
    labels: tuple[Label, ...]
    patterns: tuple[Pattern, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Schema":
        labels = tuple(Label(**label) for label in data["labels"])
        patterns = tuple(Pattern(**pattern) for pattern in data["patterns"])
        return cls(data["nodes"], data["edges"], labels, patterns)
