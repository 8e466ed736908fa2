"""Nodes and edges with their places and colours: what the explorer, a file and a notebook draw."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kgplatform.core.graph import CONCEPT, COURSE_TYPES, DEPENDS_ON
from kgplatform.core.schema import Schema
from kgplatform.plan.evidence import Edge, Node
from kgplatform.view.colours import colour

MOST_NODES = 1_200
MOST_EDGES = 5_000

_ROOM_FOR_EDGE_TYPES = 2.0


@dataclass(frozen=True)
class PlacedNode:
    """`group` is the node's category or label, and decides its colour."""

    id: str
    name: str
    type: str
    group: str
    x: float
    y: float


@dataclass(frozen=True)
class Group:
    """`count` is the number of its nodes that are drawn, or in a schema, that have the label."""

    name: str
    colour: str
    count: int


@dataclass(frozen=True)
class Drawing:
    """If `layered`, concepts lie below their prerequisites. If `truncated`, some are left out.

    `alternatives` are those of a catalogue's edges that are only one way to meet a requirement.
    """

    shows: Literal["domain", "part", "schema"]
    layered: bool
    nodes: tuple[PlacedNode, ...]
    edges: tuple[Edge, ...]
    groups: tuple[Group, ...]
    truncated: bool = False
    alternatives: tuple[Edge, ...] = ()


def draw(
    nodes: Sequence[Node],
    edges: Iterable[Edge],
    groups: Mapping[str, str] | None = None,
    every_group: Iterable[str] = (),
) -> Drawing:
    """Lay out and colour nodes. `groups` is by node id; `every_group` fixes the colours' order."""
    from kgplatform.view import layers, layout

    kept = nodes[:MOST_NODES]
    rows = {node.id: row for row, node in enumerate(kept)}
    joining = [edge for edge in edges if edge.source in rows and edge.target in rows]
    names = [groups[node.id] if groups else node.type for node in kept]
    is_layered = {n.type for n in kept} == {CONCEPT} and {e.type for e in joining} <= COURSE_TYPES
    # A co-requisite may be taken at the same time, so it need not lie above.
    placing = (edge for edge in joining[:MOST_EDGES] if edge.type == DEPENDS_ON or not is_layered)
    links = [(rows[edge.source], rows[edge.target]) for edge in placing]
    points = (layers.layered if is_layered else layout.organic)(len(kept), links)
    counts = Counter(names)
    return Drawing(
        "part",
        is_layered,
        tuple(
            PlacedNode(node.id, node.name, node.type, group, round(x, 1), round(y, 1))
            for node, group, (x, y) in zip(kept, names, points.tolist(), strict=True)
        ),
        tuple(joining[:MOST_EDGES]),
        tuple(
            Group(name, colour(index), counts[name])
            for index, name in enumerate(dict.fromkeys([*every_group, *sorted(counts)]))
            if name in counts
        ),
        truncated=len(kept) < len(nodes) or len(joining) > MOST_EDGES,
    )


def draw_schema(schema: Schema) -> Drawing:
    """Draw a node for each label, and an edge for each pattern."""
    sizes = {label.name: label.count for label in schema.labels}
    drawing = draw(
        [Node(name, name, "Label") for name in sizes],
        (Edge(pattern.source, pattern.type, pattern.target) for pattern in schema.patterns),
        {name: name for name in sizes},
        sizes,
    )
    room = _ROOM_FOR_EDGE_TYPES
    return replace(
        drawing,
        shows="schema",
        nodes=tuple(replace(node, x=node.x * room, y=node.y * room) for node in drawing.nodes),
        groups=tuple(replace(group, count=sizes[group.name]) for group in drawing.groups),
    )
