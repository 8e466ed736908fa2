"""Scratch domains that lack some nodes, for as long as a run needs them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from kgplatform.bench.cases import ThinnedCopy
from kgplatform.errors import KgError
from kgplatform.graph import Graph
from kgplatform.store import writer
from kgplatform.store.catalog import Catalog
from kgplatform.store.scope import Scope


@contextmanager
def thinned(catalog: Catalog, copies: Sequence[ThinnedCopy]) -> Iterator[None]:
    from kgplatform.models.embedder import embedder_named

    try:
        for copy in copies:
            record, whole = catalog.read(copy.source, lambda each: (each.record, each.graph()))
            embedder = embedder_named(record.embedding_model) if record.embedding_model else None
            writer.store(
                catalog, Scope(copy.name), _without(whole, set(copy.removed)), embedder, []
            )
        yield
    finally:
        for copy in copies:
            with suppress(KgError):  # It was never made, or the server has gone.
                writer.drop(catalog, copy.name)


def _without(whole: Graph, removed: set[str]) -> Graph:
    graph = Graph()
    for node in whole.nodes:
        if node[0] not in removed:
            graph.nodes.append(*node)
    for source, edge_type, target, properties in whole.edges:
        if source not in removed and target not in removed:
            graph.edges.append(source, edge_type, target, properties)
    return graph
