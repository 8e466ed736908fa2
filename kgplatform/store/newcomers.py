"""Stores new, small domains many to a statement, since round trips cost more than their rows."""

from collections.abc import Iterator, Mapping

from kgplatform.graph import Graph
from kgplatform.progress import progress
from kgplatform.store import writer
from kgplatform.store.catalog import Catalog
from kgplatform.store.database import Row
from kgplatform.store.record import DomainRecord, key_of, new_copy
from kgplatform.store.scope import Scope
from kgplatform.store.survey import foresee
from kgplatform.store.templates import statement
from kgplatform.store.writer import LoadResult

Offered = Mapping[str, tuple[Graph, list[str]]]


def store(catalog: Catalog, offered: Offered) -> dict[str, LoadResult]:
    """Of these graphs and their sources, by name, store those that qualify, without vectors.

    The caller holds the writers' lock, whose end clears the records' `changing`.
    """
    rows = catalog.database.read(statement("catalog/domains")) if offered else []
    taken = {row["record"]["key"] for row in rows}
    sizes = {name: len(graph.nodes) + len(graph.edges) for name, (graph, _) in offered.items()}
    sizes = {
        name: size
        for name, size in sizes.items()
        if size <= writer.MOST_CHANGES_IN_ONE_TRANSACTION and key_of(name) not in taken
    }
    for names in _batches(sizes):
        with progress(f"Storing {', '.join(names)}"[:60]):
            domains = [_row(name, *offered[name]) for name in names]
            catalog.database.write(statement("load/create_domains", domains=domains))
    graphs = {name: offered[name][0] for name in sizes}
    return {n: LoadResult(n, len(g.nodes), len(g.edges), sizes[n], 0) for n, g in graphs.items()}


def _batches(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    names: list[str] = []
    total = 0
    for name, size in sizes.items():
        if names and total + size > writer.MOST_CHANGES_IN_ONE_TRANSACTION:
            yield names
            names, total = [], 0
        names.append(name)
        total += size
    if names:
        yield names


def _row(name: str, graph: Graph, sources: list[str]) -> Row:
    scope = Scope(name)
    record = DomainRecord.of(graph, scope, new_copy(), foresee(graph, scope), sources)
    places = {node_id: place for place, node_id in enumerate(graph.nodes.ids)}
    return {
        "record": record.to_properties(),
        "nodes": [
            {"labels": labels, "properties": {"id": node_id, "name": node_name, **properties}}
            for node_id, node_name, labels, properties in graph.nodes
        ],
        "edges": [[places[s], kind, places[t], values] for s, kind, t, values in graph.edges],
    }
