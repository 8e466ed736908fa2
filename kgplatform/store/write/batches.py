"""Sends nodes, vectors and edges to the server in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from kgplatform.core.graph import Graph
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Row, Runner
from kgplatform.store.write.diff import EdgeChanges, EdgeGroups, NodeChanges

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_NODES_A_BATCH = 5_000
_VECTORS_A_BATCH = 1_000
_EDGES_A_BATCH = 25_000


class CopyWriter:
    """Writes into one copy of a domain. `elements` maps that copy's ids to Neo4j's element ids."""

    def __init__(
        self, run: Runner, copy: str, elements: Mapping[str, str], advance: Callable[[int], None]
    ) -> None:
        self._run = run
        self._copy = copy
        self._elements = dict(elements)
        self._advance = advance

    def clone_nodes(self, elements: Iterable[str], *, keep_vectors: bool) -> None:
        self._send("clone_nodes", elements, keep_vectors=keep_vectors)

    def write_nodes(self, changes: NodeChanges, domain: str | None) -> None:
        self._send("create_nodes", changes.created, domain=domain)
        updates = (
            row | {"element": self._elements[row["properties"]["id"]]} for row in changes.updated
        )
        self._send("update_nodes", updates)

    def write_vectors(self, vectors: Mapping[str, "NDArray[np.float32]"]) -> None:
        rows = ([self._elements[node_id], vector.tolist()] for node_id, vector in vectors.items())
        self._send("set_vectors", rows, _VECTORS_A_BATCH)

    def delete(self, nodes: NodeChanges, edges: EdgeChanges) -> None:
        elements = self._elements | nodes.removed
        rows = (
            {"source": elements[source], "type": edge_type, "targets": [elements[t] for t in ids]}
            for (source, edge_type), ids in edges.removed.items()
        )
        self._send("delete_edges", rows)
        self._send("delete_nodes", nodes.removed.values())

    def create_edges(self, graph: Graph, groups: EdgeGroups) -> None:
        batch: list[Row] = []
        size = 0
        for row in self._edge_rows(graph, groups):
            batch.append(row)
            size += len(row["targets"])
            if size >= _EDGES_A_BATCH:
                self._run(statement("load/create_edges", rows=batch))
                self._advance(size)
                batch, size = [], 0
        if batch:
            self._run(statement("load/create_edges", rows=batch))

    def _edge_rows(self, graph: Graph, groups: EdgeGroups) -> Iterator[Row]:
        edges = graph.edges
        for (source, edge_type), group in groups.items():
            for rows in batched(group, _EDGES_A_BATCH):
                described = rows if edges.properties.columns else []
                yield {
                    "source": self._elements[source],
                    "type": edge_type,
                    "targets": [self._elements[edges.targets[row]] for row in rows],
                    "properties": list(map(edges.properties.of, described)),
                }

    def _send(
        self, name: str, rows: Iterable[Any], size: int = _NODES_A_BATCH, **more: Any
    ) -> None:
        for batch in batched(rows, size):
            created = self._run(statement(f"load/{name}", rows=batch, copy=self._copy, **more))
            self._elements.update((str(row["id"]), row["element"]) for row in created)
            self._advance(len(batch))


def batched(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
