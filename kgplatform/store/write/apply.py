"""The last step of a load: makes a diff's changes, in a way that suits their size.

A small diff is one transaction. A large one would not fit the server's heap, so a new copy of the
domain is built in batches without its name, and one transaction moves the name over.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kgplatform.core.progress import progress
from kgplatform.core.schema import Schema
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Row, Runner
from kgplatform.store.read.introspection import edge_counts, scan_schema, schema_of
from kgplatform.store.record import DomainRecord, new_copy
from kgplatform.store.write.batches import CopyWriter
from kgplatform.store.write.concurrency import write_each
from kgplatform.store.write.diff import Diff
from kgplatform.store.write.edge_diff import edge_groups
from kgplatform.store.write.indexes import create_vector_indexes
from kgplatform.store.write.losses import require_harmless
from kgplatform.store.write.provenance import marked


def create_together(database: Database, diffs: Sequence[Diff]) -> list[DomainRecord]:
    """Create small, new domains in one statement, since round trips cost more than their rows.

    Their records stay `changing` until the writers' lock is released.
    """
    records = [_record(d, new_copy(), schema_of(d.load.graph, d.load.scope)) for d in diffs]
    with progress(f"Storing {', '.join(record.name for record in records)}"[:60]):
        sizes = {each.copy: each.embedding_size for each in records if each.embedding_size}
        if sizes:
            with database.transaction() as run:
                for copy in sizes:
                    run(statement("load/mark_leftover", copy=copy))
            create_vector_indexes(database, sizes)
        domains = list(map(_whole_domain, diffs, records))
        database.write(statement("load/create_domains", domains=domains))
    return records


def change_in_place(catalog: Catalog, diff: Diff) -> DomainRecord:
    name = diff.load.scope.domain
    copy = diff.old.copy if diff.old else begin_copy(catalog.database)
    if diff.vectors and diff.vector_size:
        create_vector_indexes(catalog.database, {copy: diff.vector_size})
    with progress(f"Storing {name}", diff.writes) as advance, catalog.change(name) as run:
        writer = CopyWriter(partial(map, run), copy, diff.nodes.kept, advance)
        writer.release_ids(diff.nodes)
        require_harmless(run, diff)  # Again, now that nobody else can write to what is to go.
        writer.remove_and_update(diff.nodes, diff.edges)
        writer.create_nodes(diff.nodes.created, name)
        writer.write_vectors(diff.vectors, diff.nodes.unembedded)
        writer.create_edges(diff.load.graph, diff.edges.created, {})
        return _save_record(run, diff, copy)


def swap_in_new_copy(catalog: Catalog, diff: Diff) -> DomainRecord:
    database, name, old = catalog.database, diff.load.scope.domain, diff.old
    copy = begin_copy(database)
    successors = _stage(database, diff, copy)
    with progress(f"Publishing {name}"):
        if diff.vector_size:
            create_vector_indexes(database, {copy: diff.vector_size})
        with catalog.change(name) as run:
            if old:
                retire_graph(run, old)
                require_harmless(run, diff)  # Again, now that nobody else can write to it.
                run(statement("load/name_successors", rows=successors))
                _keep_added_nodes(run, diff, old, copy)
                _move_hand_edits(run, old)
            run(statement("load/publish", {"copy": quoted(copy)}, domain=name))
            record = _save_record(run, diff, copy)
        if old:  # A write that waited for the swap has now gone to a retired node.
            with catalog.change(name) as run:
                _move_hand_edits(run, old)
    return record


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
    edges = [[places[s], kind, places[t], marked(values)] for s, kind, t, values in graph.edges]
    return {
        "record": record.to_properties(),
        "nodes": diff.nodes.created,
        "edges": edges,
        "vectors": [[places[node_id], each.tolist()] for node_id, each in diff.vectors.items()],
    }


def _stage(database: Database, diff: Diff, copy: str) -> list[list[str]]:
    """Write the source's graph as a nameless copy. Returns pairs of old and new element ids."""
    graph, nodes = diff.load.graph, diff.nodes
    continued = {i: element for i, element in nodes.kept.items() if i in nodes.rows}
    total = len(graph.nodes) + len(graph.edges) + len(diff.vectors)
    with progress(f"Storing {diff.load.scope.domain}", total) as advance:
        writer = CopyWriter(partial(write_each, database), copy, {}, advance)
        writer.create_nodes(nodes.rows.values(), None)
        writer.copy_vectors({i: old for i, old in continued.items() if i not in nodes.unembedded})
        vectors = {i: vector for i, vector in diff.vectors.items() if i in nodes.rows}
        writer.write_vectors(vectors, nodes.unembedded)
        groups = edge_groups(graph) if diff.old else diff.edges.created
        writer.create_edges(graph, groups, diff.edges.origins)
    return writer.successors(continued)


def _keep_added_nodes(run: Runner, diff: Diff, old: DomainRecord, copy: str) -> None:
    added = {i: element for i, element in diff.nodes.kept.items() if i not in diff.nodes.rows}
    writer, elements = (
        CopyWriter(partial(map, run), copy, added, lambda _: None),
        set(added.values()),
    )
    writer.update_nodes(row for row in diff.nodes.updated if row["element"] in elements)
    writer.write_vectors(
        {i: v for i, v in diff.vectors.items() if i in added}, diff.nodes.unembedded
    )
    places = {"old": old.copy, "copy": copy, "domain": old.name}
    run(statement("load/keep_added_nodes", {"old": quoted(old.copy)}, **places))


def _move_hand_edits(run: Runner, old: DomainRecord) -> None:
    for part in ("properties", "edges", "edge_properties"):
        run(statement(f"load/move_added_{part}", {"old": quoted(old.copy)}))


def _save_record(run: Runner, diff: Diff, copy: str) -> DomainRecord:
    scope = diff.load.scope
    if diff.old and diff.edges.created:
        run(statement("load/merge_added_edges", domain=scope.domain))
    has_other_nodes = diff.old or scope.registered
    schema = scan_schema(run, scope) if has_other_nodes else schema_of(diff.load.graph, scope)
    record = _record(diff, copy, schema)
    run(statement("catalog/save", fields=record.to_properties()))
    if counts := edge_counts(run, record):  # Only now, since they count the record's own keys too.
        run(statement("catalog/update", key=record.key, fields={"edge_counts": counts}))
    run(statement("load/unmark_leftover", copy=copy))
    return record


def _record(diff: Diff, copy: str, schema: Schema) -> DomainRecord:
    load, old = diff.load, diff.old
    old_model, text = (old.embedding_model, old.text) if old else (None, None)
    vocabulary = old.vocabulary if old and load.vocabulary is None else load.vocabulary
    if text and text.entities == load.scope.domain and not (load.is_derived or text.imported):
        text = replace(text, entities=None)  # The user's graph takes its place.
    return replace(
        DomainRecord.of(load.graph, load.scope, copy, schema, load.sources),
        embedding_model=load.embedder.name if load.embedder else old_model,
        embedding_size=diff.vector_size,
        searchable=bool(diff.vector_size) and len(diff.vectors) == len(diff.nodes.unembedded),
        name_key=load.name_key,
        mapping=load.mapping,
        vocabulary=vocabulary if vocabulary and vocabulary.strip() else None,
        text=text and replace(text, settled=False),
    )
