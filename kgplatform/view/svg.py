"""A drawing as a still picture: light, and with no script, so that any notebook shows it."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from kgplatform.core.graph import COREQUISITE
from kgplatform.view.drawing import Drawing, PlacedNode
from kgplatform.view.layout import CELL
from kgplatform.view.markup import render

_MARGIN = 70
_RADIUS = 7
_MOST_NAMED_EDGES = 40
_BOW = 26
_LEGEND_LINE = 20
_NARROWEST = 360
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_svg(drawing: Drawing, title: str, lit: Collection[str] = ()) -> str:
    """Render the drawing, with the nodes whose ids are in `lit` highlighted."""
    xs, ys = [n.x for n in drawing.nodes] or [0], [n.y for n in drawing.nodes] or [0]
    width = max(_NARROWEST, round(max(xs) - min(xs)) + 2 * _MARGIN)
    left, top = round((min(xs) + max(xs) - width) / 2), round(min(ys)) - _MARGIN
    bottom = round(max(ys)) + _MARGIN
    legend = list(_legend(drawing, left, bottom, width)) if len(drawing.groups) > 1 else []
    text = render(
        "drawing.svg",
        title=title,
        box=(left, top, width, (legend[-1]["y"] + _LEGEND_LINE if legend else bottom) - top),
        edges=list(_edges(drawing)),
        nodes=[(node, _lines(node.name)) for node in drawing.nodes],
        colours={group.name: group.colour for group in drawing.groups},
        names_above=drawing.layered,  # There, arrows arrive from below.
        lit=lit,
        legend=legend,
        radius=_RADIUS,
    )
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def _lines(name: str) -> list[str]:
    return textwrap.wrap(name, 18, max_lines=3, placeholder="\N{HORIZONTAL ELLIPSIS}")


def _edges(drawing: Drawing) -> Iterator[dict[str, Any]]:
    nodes = {node.id: node for node in drawing.nodes}
    is_named = not drawing.layered and len(drawing.edges) <= _MOST_NAMED_EDGES
    totals = Counter(frozenset((edge.source, edge.target)) for edge in drawing.edges)
    seen: Counter[frozenset[str]] = Counter()
    for edge in drawing.edges:
        source, target = nodes[edge.source], nodes[edge.target]
        pair = frozenset((edge.source, edge.target))
        if source is target:
            path, x, y = _loop(source, seen[pair])
        else:
            side = 1 if edge.source < edge.target else -1
            bow = side * (seen[pair] - (totals[pair] - 1) / 2) * _BOW
            # A long upright edge would run through the nodes of the layers between.
            is_upright = drawing.layered and abs(source.x - target.x) < _BOW
            is_long = abs(source.y - target.y) > 2 * CELL[1]
            path, x, y = _arc(source, target, bow or _BOW * (is_upright and is_long))
        seen[pair] += 1
        slope = math.degrees(math.atan2(target.y - source.y, target.x - source.x))
        place = f"translate({x:.0f} {y:.0f}) rotate({(slope + 90) % 180 - 90:.0f})"
        name = edge.type if is_named or (drawing.layered and edge.type == COREQUISITE) else ""
        yield {"path": path, "place": place, "name": name}


def _arc(source: PlacedNode, target: PlacedNode, bow: float) -> tuple[str, float, float]:
    """Return an SVG path that curves `bow` pixels to one side, and the point at its middle."""
    dx, dy = target.x - source.x, target.y - source.y
    length = math.hypot(dx, dy) or 1
    across_x, across_y = -dy / length * bow, dx / length * bow
    x, y = source.x + dx / 2 + across_x, source.y + dy / 2 + across_y
    control = f"{x + across_x:.0f} {y + across_y:.0f}"
    return f"M{source.x:.0f} {source.y:.0f}Q{control} {target.x:.0f} {target.y:.0f}", x, y


def _loop(node: PlacedNode, earlier: int) -> tuple[str, float, float]:
    reach = 44 + 20 * earlier
    path = f"M{node.x:.0f} {node.y:.0f}c{-reach} {-reach} {reach} {-reach} 0 0"
    return path, node.x, node.y - 0.75 * reach


def _legend(drawing: Drawing, left: int, top: int, width: int) -> Iterator[dict[str, Any]]:
    x, y = 0, top
    for group in drawing.groups:
        text = f"{group.name} ({group.count:,})"
        needed = 30 + 7 * len(text)
        if x and x + needed > width - _LEGEND_LINE:
            x, y = 0, y + _LEGEND_LINE
        yield {"x": left + _LEGEND_LINE + x, "y": y, "text": text, "colour": group.colour}
        x += needed
