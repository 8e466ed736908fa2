"""Places nodes on a plane, the same way each time.

Positions are in pixels, at the scale where every node has a cell of its own for its name.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.float64]
Link: TypeAlias = tuple[int, int]

CELL = (116.0, 56.0)

_STRESS_STEPS_FOR_AN_AXIS = 50
_SPREADING_STEPS = 60
_FLATNESS = 0.6  # Heights are squeezed, so that x has more of each distance to explain.


def organic(count: int, links: Sequence[Link]) -> Points:
    """Place nodes by stress majorization, so that distances follow those in the graph.

    Unlike springs, this keeps the nodes about evenly apart, which leaves room for their names.
    """
    if count < 2:
        return np.zeros((count, 2))
    return _spread(least_stress(count, links) * (1.0, 1.5)) * CELL


def least_stress(count: int, links: Sequence[Link], heights: Points | None = None) -> Points:
    """Find points whose distances are close to those in the graph.

    With `heights`, each node's y is held in proportion to its height, and only x is found.
    """
    wanted = _graph_distances(count, links)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    laplacian = np.diag(weights.sum(axis=1)) - weights
    solve, pulls = np.linalg.inv(laplacian + 1 / count), weights * wanted
    points = _classical_scaling(wanted)
    if heights is not None:
        points = _upright(points, heights)
    free = 2 if heights is None else 1
    for _ in range(_STRESS_STEPS_FOR_AN_AXIS * free):
        ratios = pulls / _pairwise_distances(points)
        moved = solve @ (ratios.sum(axis=1)[:, None] * points - ratios @ points)
        points[:, :free] = moved[:, :free]
    return points


def _upright(points: Points, heights: Points) -> Points:
    """Take x from the direction that has least to do with the heights, and y from the heights."""
    along, aside = np.linalg.pinv(points - points.mean(axis=0)) @ heights
    angle = math.atan2(aside, along)
    y = heights * _FLATNESS * points.std() / (heights.std() or 1)
    return np.column_stack([points @ (math.sin(angle), -math.cos(angle)), y])


def _graph_distances(count: int, links: Sequence[Link]) -> Points:
    """Find all shortest paths. A hub's edges are longer, and components lie a little apart."""
    graph: nx.Graph[int] = nx.Graph(link for link in links if link[0] != link[1])
    found = np.full((count, count), np.inf, dtype=np.float32)
    np.fill_diagonal(found, 0)
    for a, b in graph.edges:
        found[a, b] = found[b, a] = 0.7 + 0.3 * math.sqrt(graph.degree[a] + graph.degree[b])
    for middle in (node for node, degree in graph.degree if degree > 1):
        np.minimum(found, found[:, middle, None] + found[middle], out=found)
    farthest = max(found[np.isfinite(found)].max() * 0.7, math.sqrt(count) / 2, 1.2)
    return np.where(np.isfinite(found), found, farthest).astype(np.float64)


def _classical_scaling(distances: Points) -> Points:
    """Find starting points by classical scaling, with noise so that no two coincide."""
    squares = distances**2
    centred = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares) / 2
    axes = noise = np.random.default_rng(0).normal(size=(len(distances), 2))
    for _ in range(30):
        axes = np.linalg.qr(centred @ axes).Q
    points: Points = axes * np.sqrt(np.linalg.norm(centred @ axes, axis=0)) + 0.1 * noise
    return points


def _spread(points: Points) -> Points:
    """Push apart the nodes that are within a cell of each other."""
    for _ in range(_SPREADING_STEPS):
        between = _pairwise_distances(points)
        np.fill_diagonal(between, np.inf)
        if between.min() > 1:
            break
        pushes = 0.4 * np.maximum(1.15 - between, 0) / between
        points = points + pushes.sum(axis=1)[:, None] * points - pushes @ points
    return points


def _pairwise_distances(points: Points) -> Points:
    squares = (points**2).sum(axis=1)
    between: Points = np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 1e-9))
    return between
