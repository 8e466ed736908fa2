"""Sends nodes, vectors and edges to the server in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any

from kgplatform.core.graph import Graph
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Row
from kgplatform.store.write.edge_diff import EdgeChanges, EdgeGroups
from kgplatform.store.write.node_diff import NodeChanges
from kgplatform.store.write.provenance import marked

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_NODES_A_BATCH = 5_000
_VECTORS_A_BATCH = 1_000
_EDGES_A_BATCH = 15_000


class CopyWriter:
    """Writes into one copy of a domain. `elements` maps that copy's ids to Neo4j's element ids.

    `run_each` yields the rows of each statement, and may run several at once.
    """

    def __init__(
        self,
        run_each: Callable[[Iterable[Cypher]], Iterable[list[Row]]],
        copy: str,
        elements: Mapping[str, str],
        advance: Callable[[int], None],
    ) -> None:
        self._run_each = run_each
        self._copy = copy
        self._elements = dict(elements)
        self._advance = advance

    def create_nodes(self, rows: Iterable[Row], domain: str | None) -> None:
        self._send("create_nodes", rows, domain=domain)

    def release_ids(self, changes: NodeChanges) -> None:
        """Lock the nodes that go or get another id, and free their ids for others."""
        renumbered = (row for row in changes.updated if "id" in row["properties"])
        self._send("release_ids", (row["element"] for row in (*changes.removed, *renumbered)))

    def update_nodes(self, rows: Iterable[Row]) -> None:
        self._send("update_nodes", rows)

    def write_vectors(
        self, vectors: Mapping[str, "NDArray[np.float32]"], names: Mapping[str, str]
    ) -> None:
        rows = ([self._elements[i], vector.tolist(), names[i]] for i, vector in vectors.items())
        self._send("set_vectors", rows, _VECTORS_A_BATCH)

    def copy_vectors(self, old_elements: Mapping[str, str]) -> None:
        self._send("copy_vectors", self.successors(old_elements))

    def successors(self, old_elements: Mapping[str, str]) -> list[list[str]]:
        """Pair the element ids that another copy has for some node ids with this copy's."""
        return [[old, self._elements[node_id]] for node_id, old in old_elements.items()]

    def remove_and_update(self, nodes: NodeChanges, edges: EdgeChanges) -> None:
        self._send("delete_edges", edges.removed_bare)
        self._send("update_edges", map(list, edges.updated.items()))
        self._send("delete_nodes", (node["element"] for node in nodes.removed))
        self.update_nodes(nodes.updated)

    def create_edges(self, graph: Graph, groups: EdgeGroups, origins: Mapping[int, str]) -> None:
        # Edges that are near in a file share nodes, so their batches would wait for each other.
        ordered, middle = list(groups.items()), len(groups) // 2
        first, second = (
            self._edge_batches(self._edge_rows(graph, half, origins))
            for half in (ordered[:middle], ordered[middle:])
        )
        batches = filter(None, chain.from_iterable(zip_longest(first, second)))
        list(self._run_each(statement("load/create_edges", rows=batch) for batch in batches))

    def _edge_batches(self, rows: Iterable[Row]) -> Iterator[list[Row]]:
        batch: list[Row] = []
        size = 0
        for row in rows:
            batch.append(row)
            size += len(row["targets"])
            if size >= _EDGES_A_BATCH:
                yield batch
                self._advance(size)
                batch, size = [], 0
        if batch:
            yield batch

    def _edge_rows(
        self,
        graph: Graph,
        groups: Iterable[tuple[tuple[str, str], list[int]]],
        origins: Mapping[int, str],
    ) -> Iterator[Row]:
        edges = graph.edges
        for (source, edge_type), group in groups:
            for rows in batched(group, _EDGES_A_BATCH):
                described = rows if edges.properties.columns or origins else []
                yield {
                    "source": self._elements[source],
                    "type": edge_type,
                    "targets": [self._elements[edges.targets[row]] for row in rows],
                    "properties": [
                        marked(edges.properties.of(row)) | {"kg_origin": origins.get(row)}
                        for row in described
                    ],
                }

    def _send(
        self, name: str, rows: Iterable[Any], size: int = _NODES_A_BATCH, **more: Any
    ) -> None:
        def statements() -> Iterator[Cypher]:
            for batch in batched(rows, size):
                yield statement(f"load/{name}", rows=batch, copy=self._copy, **more)
                self._advance(len(batch))

        for created in self._run_each(statements()):
            self._elements.update((str(row["id"]), row["element"]) for row in created)


def batched(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
