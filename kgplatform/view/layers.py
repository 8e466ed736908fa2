"""Places a course in rows, with each concept below its prerequisites and its edges short.

Strict layers, as Sugiyama's method has them, are very uneven in a course: one may hold a quarter of
the concepts, which are then too close to name, or too far from their neighbours. So here a concept
may take any free cell that is below its prerequisites.
"""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import networkx as nx
import numpy as np

from kgplatform.view.layout import CELL, Link, Points, least_stress

Cell: TypeAlias = tuple[int, int]

_CELLS_FOR_A_NODE = 1.6
_ROWS_FOR_A_COLUMN = 1.3
_NEVER_FOLDED = 6  # A layer of this many fits one row.
_MOST_PASSES = 8
_EDGES_IN_ALL_PASSES = 6_000  # A large course gets fewer passes, so that it opens sooner.
_REACH = 3  # How many cells away a node looks for a better place.
# Rows are shifted in turn by these shares of a cell, so that an edge misses the nodes between.
_SHIFTS = (0.0, 0.5, 0.15, 0.7, 0.35)


def layered(count: int, links: Sequence[Link]) -> Points:
    """Each node goes below all that it links to, except for those in a cycle with it.

    >>> layered(3, [(2, 1), (1, 0), (2, 0)])[:, 1].argsort().tolist()
    [0, 1, 2]
    """
    if count < 2:
        return np.zeros((count, 2))
    grid = _Grid(count, links)
    for _ in range(min(_MOST_PASSES, _EDGES_IN_ALL_PASSES // max(1, len(links)))):
        if not sum(map(grid.improve, range(count))):
            break
    columns, rows = np.array([grid.cells[node] for node in range(count)]).T
    rows = np.unique(rows, return_inverse=True)[1]
    points: Points = np.column_stack([columns + np.take(_SHIFTS, rows, mode="wrap"), rows]) * CELL
    return points


class _Grid:
    """The cell of each node, as a column and a row."""

    def __init__(self, count: int, links: Sequence[Link]) -> None:
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(range(count))
        graph.add_edges_from((target, source) for source, target in links if source != target)
        self._neighbours = [[*graph.pred[node], *graph.succ[node]] for node in graph]
        cycle_of = nx.condensation(graph).graph["mapping"]
        graph.remove_edges_from([(a, b) for a, b in graph.edges if cycle_of[a] == cycle_of[b]])
        self._above = [list(graph.pred[node]) for node in graph]
        self._below = [list(graph.succ[node]) for node in graph]
        layers = list(nx.topological_generations(graph))
        size = count * _CELLS_FOR_A_NODE
        rows = max(len(layers), math.sqrt(size * _ROWS_FOR_A_COLUMN))
        self._columns = max(math.ceil(size / rows), min(_NEVER_FOLDED, max(map(len, layers))))
        self.cells: dict[int, Cell] = {}
        self._fill(layers, links)
        self._nodes = {cell: node for node, cell in self.cells.items()}
        self._last_row = max(row for _, row in self._nodes)

    def improve(self, node: int) -> bool:
        """Move the node, or swap it with another, if that shortens their edges. Say if it moved."""
        here = self.cells[node]
        now = self._length(node, here)
        gains = (
            (now - self._length(node, cell) + self._gain_of_swap(cell, here), cell)
            for cell in self._cells_near_neighbours(node)
        )
        gain, there = max(gains, default=(0, here))
        if gain < 1e-6:
            return False
        del self._nodes[here]
        if (other := self._nodes.get(there)) is not None:
            self._nodes[here], self.cells[other] = other, here
        self._nodes[there], self.cells[node] = node, there
        return True

    def _fill(self, layers: list[list[int]], links: Sequence[Link]) -> None:
        """Give each node, from the top down, the free cell nearest to where stress would put it."""
        count = len(self._above)
        heights, top = np.zeros(count), 0.0
        for layer in layers:
            rows = max(1, len(layer) * _CELLS_FOR_A_NODE / self._columns)
            heights[layer], top = top + (rows - 1) / 2, top + rows
        order = least_stress(count, links, heights)[:, 0].argsort().argsort()
        wanted = (order + 0.5) / count * self._columns - 0.5
        taken = np.zeros((count + math.ceil(top), self._columns))
        ys, xs = np.indices(taken.shape)
        for node in (node for layer in layers for node in layer):
            first = self._first_row(node)
            distances = (xs - wanted[node]) ** 2 + 0.6 * (ys - heights[node]) ** 2 + taken
            row, column = divmod(int(distances[first:].argmin()), self._columns)
            taken[first + row, column], self.cells[node] = np.inf, (column, first + row)

    def _first_row(self, node: int) -> int:
        return max((self.cells[other][1] + 1 for other in self._above[node]), default=0)

    def _rows_open_to(self, node: int) -> range:
        end = min((self.cells[other][1] for other in self._below[node]), default=self._last_row + 1)
        return range(self._first_row(node), end)

    def _cells_near_neighbours(self, node: int) -> Iterator[Cell]:
        neighbours, (_, own_row) = self._neighbours[node], self.cells[node]
        if not neighbours:
            return
        middle = round(sum(self.cells[other][0] for other in neighbours) / len(neighbours))
        columns = range(max(0, middle - _REACH), min(self._columns, middle + _REACH + 1))
        for row in (row for row in self._rows_open_to(node) if abs(row - own_row) <= _REACH):
            yield from ((c, row) for c in columns if self._nodes.get((c, row)) not in neighbours)

    def _gain_of_swap(self, cell: Cell, instead: Cell) -> float:
        """How much shorter the edges of the cell's node get, if it has one, at `instead`."""
        if (node := self._nodes.get(cell)) is None:
            return 0
        if instead[1] not in self._rows_open_to(node):
            return -math.inf
        return self._length(node, cell) - self._length(node, instead)

    def _length(self, node: int, cell: Cell) -> float:
        """The cost of the node's edges from this cell. Long and level ones cost most."""
        (x, y), ends = cell, (self.cells[other] for other in self._neighbours[node])
        return sum(math.pow((x - a) ** 2 + 0.15 * (y - b) ** 2, 0.75) for a, b in ends)
