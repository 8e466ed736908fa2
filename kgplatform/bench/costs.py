"""Measures what it costs to build a domain and to add one node, on a scratch copy of it."""

import tempfile
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from kgplatform.core.graph import Graph
from kgplatform.formats.export import export
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.write.diff import Load
from kgplatform.store.write.writer import writing

COST_METRICS = (
    *("build_seconds", "build_embedded_texts", "build_bytes"),
    *("update_seconds", "update_embedded_texts"),
)
_BYTES_A_DIMENSION = 4


def measure(catalog: Catalog, domains: Sequence[str]) -> dict[str, float]:
    """The build figures are summed over the domains, and the update figures averaged."""
    each = [_measure_one(catalog, domain) for domain in domains]
    return {
        name: sum(costs[index] for costs in each) / (len(each) if "update" in name else 1)
        for index, name in enumerate(COST_METRICS)
    }


def _measure_one(catalog: Catalog, name: str) -> tuple[float, ...]:
    from kgplatform.models.embedder import embedder_named

    record, graph = catalog.read(name, lambda domain: (domain.record, domain.graph()))
    embedder = embedder_named(record.embedding_model) if record.embedding_model else None
    if embedder:
        embedder.embed([name])  # Loading the model is no part of either cost.
    scratch = Scope(f"kg-scratch-{uuid.uuid4().hex[:8]}")

    def timed_store() -> tuple[float, int]:
        started = time.perf_counter()
        with writing(catalog) as writer:
            result = writer.store(Load(scratch, graph, embedder))
        return time.perf_counter() - started, result.embedded

    try:
        seconds, embedded = timed_store()
        size = _table_bytes(graph) + embedded * (record.embedding_size or 0) * _BYTES_A_DIMENSION
        _add_one_node(graph, scratch.domain)
        return seconds, embedded, size, *timed_store()
    finally:
        if catalog.find(scratch.domain):
            with writing(catalog) as writer:
                writer.drop(scratch.domain)


def _table_bytes(graph: Graph) -> int:
    """Neo4j does not report the room that one domain takes, so this is the content's own size."""
    with tempfile.TemporaryDirectory() as folder:
        export(graph, Path(folder), "tables", overwrite=True)
        return sum(file.stat().st_size for file in Path(folder).iterdir())


def _add_one_node(graph: Graph, node_id: str) -> None:
    graph.nodes.append(node_id, "One More Node", graph.nodes.labels[0], {})
    if len(graph.edges):
        graph.edges.append(node_id, graph.edges.types[0], graph.edges.targets[0], {})
