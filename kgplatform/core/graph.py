"""A property graph held as columns: what every source returns, and what the store writes."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time
from typing import TypeAlias

Scalar: TypeAlias = str | int | float | bool | date | time
Value: TypeAlias = Scalar | list[Scalar]

DEFAULT_LABEL = "Node"
DEFAULT_TYPE = "RELATED_TO"
CONCEPT = "Concept"
DEPENDS_ON = "DEPENDS_ON"
COREQUISITE = "COREQUISITE"
COURSE_TYPES = frozenset({DEPENDS_ON, COREQUISITE})
# Properties of a course's edges: the place in a choice, and whether both go in the same term.
ALTERNATIVE, STRICT = "alternative", "strict"
CATEGORY = "category"
CATEGORY_NAME = "category_name"

_RESERVED_LABELS = {
    *("Kg", "KgDomain", "KgLeftover", "KgLock", "KgName"),
    *("KgProfile", "KgText", "KgWindow"),
}


def is_credits(key: str) -> bool:
    """Whether a concept's property is what it counts for in a term."""
    return bool(
        re.fullmatch(r"credits?[\W_]*(hours?|points?|units?)?|units|ects", key, re.IGNORECASE)
    )


def is_reserved_label(label: str) -> bool:
    """Whether the store uses this label for its own bookkeeping."""
    return label in _RESERVED_LABELS or label.startswith("Kg_")


def is_reserved_key(key: str) -> bool:
    """Whether the store uses this property, on nodes and edges alike, for its own bookkeeping."""
    return key.startswith("kg_")


def source_key(key: str, taken: Container[str]) -> str:
    """Where a source's property goes if the store uses its key: `id` becomes `source_id`."""
    spare = f"source_{key}"
    return source_key(spare, taken) if spare in taken else spare


@dataclass
class Properties:
    """One list per key. A list may end early: the rows past its end have no value."""

    columns: dict[str, list[Value | None]] = field(default_factory=dict)

    def put(self, row: int, values: Mapping[str, Value]) -> None:
        for key, value in values.items():
            column = self.columns.setdefault(key, [])
            column.extend([None] * (row + 1 - len(column)))
            column[row] = value

    def of(self, row: int) -> dict[str, Value]:
        return {
            key: value
            for key, column in self.columns.items()
            if row < len(column) and (value := column[row]) is not None
        }


@dataclass
class NodeColumns:
    ids: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    labels: list[tuple[str, ...]] = field(default_factory=list)
    properties: Properties = field(default_factory=Properties)

    def append(
        self, node_id: str, name: str, labels: tuple[str, ...], properties: Mapping[str, Value]
    ) -> None:
        self.properties.put(len(self), properties)
        self.ids.append(node_id)
        self.names.append(name)
        self.labels.append(labels)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[tuple[str, str, tuple[str, ...], dict[str, Value]]]:
        for row, node_id in enumerate(self.ids):
            yield node_id, self.names[row], self.labels[row], self.properties.of(row)


@dataclass
class EdgeColumns:
    """Ends are node ids. Equal strings are shared, so an edge costs three pointers."""

    sources: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    properties: Properties = field(default_factory=Properties)

    def append(
        self, source: str, edge_type: str, target: str, properties: Mapping[str, Value]
    ) -> None:
        if properties:
            self.properties.put(len(self), properties)
        self.sources.append(source)
        self.types.append(edge_type)
        self.targets.append(target)

    def extend(self, sources: list[str], types: list[str], targets: list[str]) -> None:
        self.sources += sources
        self.types += types
        self.targets += targets

    def has_repeats(self) -> bool:
        """Whether two edges are alike in their ends, their type and their properties."""
        return len({(*edge, fingerprint(properties)) for *edge, properties in self}) < len(self)

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[tuple[str, str, str, dict[str, Value]]]:
        for row, source in enumerate(self.sources):
            yield source, self.types[row], self.targets[row], self.properties.of(row)


@dataclass
class Graph:
    nodes: NodeColumns = field(default_factory=NodeColumns)
    edges: EdgeColumns = field(default_factory=EdgeColumns)

    @property
    def is_learning_graph(self) -> bool:
        return set(self.nodes.labels) == {(CONCEPT,)} and set(self.edges.types) <= COURSE_TYPES


def fingerprint(properties: Mapping[str, object]) -> str:
    """Equal for equal properties. Unlike `==`, it tells 1, 1.0 and True apart."""
    return repr(sorted(properties.items())) if properties else ""
