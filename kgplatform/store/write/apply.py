"""The last step of a load: makes a diff's changes, in a way that suits their size.

A small diff is one transaction. A large one would not fit the server's heap, so a new copy of the
domain is built in batches without its name, and one transaction moves the name over.
"""

from collections.abc import Sequence
from dataclasses import replace

from kgplatform.core.progress import progress
from kgplatform.core.schema import Schema
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Row, Runner
from kgplatform.store.read.introspection import scan_schema, schema_of
from kgplatform.store.record import DomainRecord, new_copy
from kgplatform.store.write.batches import CopyWriter
from kgplatform.store.write.diff import Diff, edge_groups
from kgplatform.store.write.indexes import create_vector_index


def create_together(database: Database, diffs: Sequence[Diff]) -> list[DomainRecord]:
    """Create small, new domains in one statement, since round trips cost more than their rows.

    Their records stay `changing` until the writers' lock is released.
    """
    records = [_record(d, new_copy(), schema_of(d.load.graph, d.load.scope)) for d in diffs]
    with progress(f"Storing {', '.join(record.name for record in records)}"[:60]):
        domains = list(map(_whole_domain, diffs, records))
        database.write(statement("load/create_domains", domains=domains))
    return records


def change_in_place(catalog: Catalog, diff: Diff) -> DomainRecord:
    name = diff.load.scope.domain
    copy = diff.old.copy if diff.old else begin_copy(catalog.database)
    if diff.vectors and diff.vector_size:
        create_vector_index(catalog.database, copy, diff.vector_size)
    total = diff.changes + len(diff.vectors)
    with progress(f"Storing {name}", total) as advance, catalog.change(name) as run:
        writer = CopyWriter(run, copy, diff.nodes.kept, advance)
        writer.delete(diff.nodes, diff.edges)
        writer.write_nodes(diff.nodes, name)
        writer.write_vectors(diff.vectors)
        writer.create_edges(diff.load.graph, diff.edges.created)
        return _save_record(run, diff, copy)


def swap_in_new_copy(catalog: Catalog, diff: Diff) -> DomainRecord:
    database, graph, name, old = catalog.database, diff.load.graph, diff.load.scope.domain, diff.old
    copy, total = begin_copy(database), len(graph.nodes) + len(graph.edges) + len(diff.vectors)
    with progress(f"Storing {name}", total) as advance:
        writer = CopyWriter(database.write, copy, {}, advance)
        writer.clone_nodes(diff.nodes.kept.values(), keep_vectors=not diff.new_model)
        writer.write_nodes(diff.nodes, None)
        writer.write_vectors(diff.vectors)
        writer.create_edges(graph, edge_groups(graph))
    with progress(f"Publishing {name}"):
        if diff.vector_size:
            create_vector_index(database, copy, diff.vector_size)
        with catalog.change(name) as run:
            if old:
                retire_graph(run, old)
            run(statement("load/publish", {"copy": quoted(copy)}, domain=name))
            if old:
                _carry_hand_edits(run, old)
            return _save_record(run, diff, copy)


def begin_copy(database: Database) -> str:
    """The label of a new copy. It is marked as a leftover, to be swept unless it gets a domain."""
    copy = new_copy()
    database.write(statement("load/mark_leftover", copy=copy))
    return copy


def retire_graph(run: Runner, record: DomainRecord) -> None:
    """Take a domain's name off its nodes, which leaves them to be swept."""
    run(statement("load/retire", domain=record.name, copy=record.copy))
    run(statement("load/mark_leftover", copy=record.copy))


def retire_text(run: Runner, record: DomainRecord) -> None:
    if record.text:
        run(statement("text/retire", domain=record.name))
        run(statement("load/mark_leftover", copy=record.text.copy))


def _whole_domain(diff: Diff, record: DomainRecord) -> Row:
    graph = diff.load.graph
    places = {node_id: place for place, node_id in enumerate(graph.nodes.ids)}
    edges = [[places[s], kind, places[t], values] for s, kind, t, values in graph.edges]
    return {"record": record.to_properties(), "nodes": diff.nodes.created, "edges": edges}


def _carry_hand_edits(run: Runner, old: DomainRecord) -> None:
    slots, keys = {"old": quoted(old.copy)}, old.loaded.edge_keys
    run(statement("load/carry_added_edges", slots, domain=old.name))
    run(statement("load/carry_added_properties", slots, domain=old.name, loaded_keys=keys))


def _save_record(run: Runner, diff: Diff, copy: str) -> DomainRecord:
    scope = diff.load.scope
    if diff.old and diff.edges.created:
        run(statement("load/merge_added_edges", domain=scope.domain))
    has_other_nodes = diff.old or scope.registered
    schema = scan_schema(run, scope) if has_other_nodes else schema_of(diff.load.graph, scope)
    record = _record(diff, copy, schema)
    run(statement("catalog/save", fields=record.to_properties()))
    run(statement("load/unmark_leftover", copy=copy))
    return record


def _record(diff: Diff, copy: str, schema: Schema) -> DomainRecord:
    load, old = diff.load, diff.old
    old_model, text = (old.embedding_model, old.text) if old else (None, None)
    return replace(
        DomainRecord.of(load.graph, load.scope, copy, schema, load.sources),
        embedding_model=load.embedder.name if load.embedder else old_model,
        embedding_size=diff.vector_size,
        searchable=bool(diff.vector_size) and len(diff.vectors) == len(diff.nodes.unembedded),
        text=text and replace(text, settled=False),
    )
