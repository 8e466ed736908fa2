"""Scratch domains that lack some nodes, for as long as a run needs them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from kgplatform.bench.cases import ThinnedCopy
from kgplatform.core.errors import KgError
from kgplatform.core.graph import Graph
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.write.diff import Load
from kgplatform.store.write.writer import writing


@contextmanager
def thinned(catalog: Catalog, copies: Sequence[ThinnedCopy]) -> Iterator[None]:
    from kgplatform.models.embedder import embedder_named

    try:
        for copy in copies:
            record, whole = catalog.read(copy.source, lambda each: (each.record, each.graph()))
            embedder = embedder_named(record.embedding_model) if record.embedding_model else None
            with writing(catalog) as writer:
                writer.store(Load(Scope(copy.name), _without(whole, set(copy.removed)), embedder))
        yield
    finally:
        for copy in copies:
            # It may never have been made, or the server may have gone.
            with suppress(KgError), writing(catalog) as writer:
                writer.drop(copy.name)


def _without(whole: Graph, removed: set[str]) -> Graph:
    graph = Graph()
    for node in whole.nodes:
        if node[0] not in removed:
            graph.nodes.append(*node)
    for source, edge_type, target, properties in whole.edges:
        if source not in removed and target not in removed:
            graph.edges.append(source, edge_type, target, properties)
    return graph
