"""Temporary copies of domains: to ask questions with nodes removed, and to measure build cost."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kgplatform.bench.cases import ScratchDomain
from kgplatform.core.errors import KgError
from kgplatform.core.graph import Graph
from kgplatform.formats.export import export
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.write.diff import Load
from kgplatform.store.write.writer import writing

_BYTES_A_DIMENSION = 4


@contextmanager
def stored(catalog: Catalog, copies: Sequence[ScratchDomain]) -> Iterator[None]:
    """Keep these copies in the database for the length of the block."""
    with ExitStack() as stack:
        for copy in copies:
            _, store = stack.enter_context(_copying(catalog, copy))
            store()
        yield


def measure_costs(catalog: Catalog, domains: Sequence[str]) -> dict[str, float]:
    """The cost of storing the domains, summed, and of adding one node to each, averaged."""
    each = [_costs(catalog, ScratchDomain.of(domain, ())) for domain in domains]
    return {
        name: sum(costs[name] for costs in each) / (len(each) if "update" in name else 1)
        for name in each[0]
    }


def _costs(catalog: Catalog, copy: ScratchDomain) -> dict[str, float]:
    vector_bytes = (catalog.record(copy.source).embedding_size or 0) * _BYTES_A_DIMENSION
    costs: dict[str, float] = {}
    with _copying(catalog, copy) as (graph, store), tempfile.TemporaryDirectory() as folder:
        costs["build_seconds"], embedded = store()
        costs["build_embedded_texts"] = embedded
        # Neo4j does not report the room that one domain takes, so this is its size as files.
        export(graph, Path(folder), "tables", overwrite=True)
        table_bytes = sum(file.stat().st_size for file in Path(folder).iterdir())
        costs["build_bytes"] = table_bytes + embedded * vector_bytes

        graph.nodes.append(copy.name, "One More Node", graph.nodes.labels[0], {})
        if len(graph.edges):
            graph.edges.append(copy.name, graph.edges.types[0], graph.edges.targets[0], {})
        costs["update_seconds"], costs["update_embedded_texts"] = store()
    return costs


@contextmanager
def _copying(
    catalog: Catalog, copy: ScratchDomain
) -> Iterator[tuple[Graph, Callable[[], tuple[float, int]]]]:
    """Yield the copy's graph and a function that stores it, and drop the copy afterwards.

    The function returns the seconds that it took and the number of texts that it embedded.
    """
    from kgplatform.models.embedder import embedder_named

    record, whole = catalog.read(copy.source, lambda domain: (domain.record, domain.graph()))
    graph = _without(whole, set(copy.removed))
    embedder = embedder_named(record.embedding_model) if record.embedding_model else None
    if embedder:
        embedder.embed([copy.source])  # This loads the model, which must not be timed.

    def store() -> tuple[float, int]:
        started = time.perf_counter()
        with writing(catalog) as writer:
            result = writer.store(
                Load(Scope(copy.name), graph, embedder, vocabulary=record.vocabulary)
            )
        return time.perf_counter() - started, result.embedded

    try:
        yield graph, store
    finally:
        # It may never have been stored, or the server may have gone.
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
