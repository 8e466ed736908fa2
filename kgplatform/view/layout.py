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

_BETWEEN_LAYERS = 0.9  # This and the next are in cells. A sparse layer gets less.
_WIDEST_GAP = 1.4
_FEWEST_COLUMNS = 8
_SWEEPS = 25
_PULL_OF_GROUP = 0.25
_STRESS_STEPS = 100
_SPREADING_STEPS = 60


def layered(groups: Sequence[str], links: Sequence[Link]) -> Points:
    """Each node goes below all that it links to, and near its neighbours and its group.

    The nodes of a cycle share a layer, and a wide layer is folded into several rows.

    >>> layered(["A", "A", "A"], [(2, 1), (1, 0), (2, 0)])[:, 1].argsort().tolist()
    [0, 1, 2]
    """
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(groups)))
    graph.add_edges_from((target, source) for source, target in links if source != target)
    condensed = nx.condensation(graph)
    layers = [
        np.array(sorted(node for part in parts for node in condensed.nodes[part]["members"]))
        for parts in nx.topological_generations(condensed)
    ]
    columns = max(_FEWEST_COLUMNS, round(math.sqrt(1.4 * len(groups))))
    x = _x_positions(graph, layers, np.unique(groups, return_inverse=True)[1], columns)
    y, top = np.zeros(len(groups)), 0.0
    for layer in layers:
        rows = math.ceil(len(layer) / columns)
        y[layer[np.argsort(x[layer])]] = top + np.arange(len(layer)) % rows
        top += rows + _BETWEEN_LAYERS * min(1, len(layer) / columns)
    return np.column_stack([x * CELL[0], y * CELL[1]])


def _x_positions(
    graph: "nx.DiGraph[int]", layers: list[NDArray[np.intp]], groups: NDArray[np.intp], columns: int
) -> Points:
    """Find each node's x by Sugiyama's barycentre sweeps, down and up in turn."""
    width = min(columns, max(map(len, layers), default=0))
    x = np.zeros(len(groups))
    for layer in layers:
        x[layer] = _spaced((np.arange(len(layer)) + 0.5) * width / len(layer), width)
    for sweep in range(_SWEEPS):
        centres = np.bincount(groups, x) / np.bincount(groups)
        for layer in reversed(layers) if sweep % 2 else layers:
            pulls = ([*graph.pred[n], *graph.succ[n]] or [n] for n in layer)
            wanted = np.array([x[nodes].mean() for nodes in pulls])
            x[layer] = _spaced(wanted + _PULL_OF_GROUP * (centres[groups[layer]] - wanted), width)
    return x


def _spaced(wanted: Points, width: int) -> Points:
    """Place a layer's nodes near their `wanted` x and in that order, apart and within `width`."""
    order = np.argsort(wanted, kind="stable")
    gap = min(_WIDEST_GAP, width / len(wanted))
    offsets = (np.arange(len(wanted)) + 0.5) * gap
    slack = wanted[order] - offsets
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    placed = np.empty_like(wanted)
    placed[order] = rising.clip(0, max(0, width - gap * len(wanted))) + offsets
    return placed


def organic(count: int, links: Sequence[Link]) -> Points:
    """Place nodes by stress majorization, so that distances follow those in the graph.

    Unlike springs, this keeps the nodes about evenly apart, which leaves room for their names.
    """
    if count < 2:
        return np.zeros((count, 2))
    wanted = _graph_distances(count, links)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    laplacian = np.diag(weights.sum(axis=1)) - weights
    solve, pulls = np.linalg.inv(laplacian + 1 / count), weights * wanted
    points = _classical_scaling(wanted)
    for _ in range(_STRESS_STEPS):
        ratios = pulls / _pairwise_distances(points)
        points = solve @ (ratios.sum(axis=1)[:, None] * points - ratios @ points)
    return _spread(points * (1.0, 1.5)) * CELL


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
