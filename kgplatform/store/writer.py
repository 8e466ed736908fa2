"""Stores a graph as a domain, all or nothing, and drops domains.

A small difference is applied in one transaction. A large one would not fit the server's heap, so a
new copy is built in batches without the domain's name, and one transaction moves the name over.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from kgplatform.errors import DomainError
from kgplatform.graph import Graph
from kgplatform.progress import progress
from kgplatform.store import upkeep
from kgplatform.store.batches import CopyWriter
from kgplatform.store.catalog import Catalog
from kgplatform.store.database import Runner
from kgplatform.store.difference import edge_changes, edge_groups, node_changes
from kgplatform.store.record import DomainRecord, new_copy
from kgplatform.store.scope import Scope
from kgplatform.store.survey import foresee, survey
from kgplatform.store.syntax import quoted
from kgplatform.store.templates import statement
from kgplatform.store.text_writer import retire_text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

log = logging.getLogger(__name__)

MOST_CHANGES_IN_ONE_TRANSACTION = 50_000


class Embeds(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]": ...


@dataclass(frozen=True)
class LoadResult:
    """`changes` counts the nodes and edges added, altered or removed; `embedded`, the names."""

    name: str
    nodes: int
    edges: int
    changes: int
    embedded: int
    warnings: list[str] = field(default_factory=list)


def store(
    catalog: Catalog, scope: Scope, graph: Graph, embedder: Embeds | None, sources: list[str]
) -> LoadResult:
    """Make the domain match `graph`. For a registered scope, the graph is its side nodes."""
    with upkeep.writing(catalog.database):
        return _Load(catalog, scope, graph, embedder, sources).run()


def drop(catalog: Catalog, name: str) -> str:
    catalog.record(name)  # A mistyped name should not wait for the lock, or leave constraints.
    with upkeep.writing(catalog.database):
        record = catalog.record(name)
        companion = catalog.find(record.companion) if record.companion else None
        with catalog.change(name) as run:
            for each in filter(None, [record, companion]):
                _retire(run, each)
                run(statement("catalog/delete", key=each.key))
            if record.text:
                retire_text(run, record.name, record.text)
    return record.name


class _Load:
    def __init__(
        self,
        catalog: Catalog,
        scope: Scope,
        graph: Graph,
        embedder: Embeds | None,
        sources: list[str],
    ) -> None:
        self._catalog, self._database = catalog, catalog.database
        self._graph, self._embedder, self._sources = graph, embedder, sources
        self._old = old = catalog.find(scope.domain)
        if old and old.scope.registered != scope.registered:
            kind = "registered" if old.scope.registered else "loaded"
            raise DomainError(
                f"'{old.name}' is already a {kind} domain. "
                f"Choose another name, or run `kg drop {old.name}` first."
            )
        self._scope = replace(scope, domain=old.name) if old else scope
        self._new_model = bool(
            old and embedder and old.embedding_model not in (None, embedder.name)
        )
        with progress(f"Comparing {scope.domain}"):
            self._nodes = node_changes(self._database, graph, old, keep_vectors=not self._new_model)
            self._edges = edge_changes(self._database, graph, old)
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._vector_size = old.embedding_size if old else None

    def run(self) -> LoadResult:
        warnings = self._warnings()
        self._embed()
        changes = len(self._nodes) + len(self._edges)
        if self._new_model or changes + len(self._vectors) > MOST_CHANGES_IN_ONE_TRANSACTION:
            record = self._write_new_copy()
        else:
            record = self._write_in_place()
        sizes = record.schema.nodes, record.schema.edges, changes, len(self._vectors)
        return LoadResult(record.name, *sizes, warnings)

    def _warnings(self) -> list[str]:
        old, nodes, warnings = self._old, self._nodes, []
        if (
            old
            and old.sources not in ([], self._sources)
            and 2 * (nodes.renamed + len(nodes.removed)) > old.schema.nodes
        ):
            source = ", ".join(old.sources)
            log.warning("This replaces another graph called %s, from %s.", old.name, source)
        if nodes.taken_over:
            ids = ", ".join(nodes.taken_over[:10])
            warnings.append(
                f"The source now has the id of node(s) added by hand, and renames them: {ids}."
            )
        if elements := list(nodes.removed.values()):
            lost = self._database.scan(statement("load/count_added_edges", elements=elements))
            if count := lost[0]["edges"]:
                warnings.append(
                    f"{count} edge(s) added by hand went with nodes that left the source."
                )
        return warnings

    def _embed(self) -> None:
        names = self._nodes.unembedded
        if self._embedder and names:
            vectors = self._embedder.embed(list(names.values()))
            self._vectors = dict(zip(names, vectors, strict=True))
            if not self._new_model and self._vector_size not in (None, vectors.shape[1]):
                # The same name now stands for another model, so no stored vector is of use.
                self._new_model = True
                self._nodes = node_changes(
                    self._database, self._graph, self._old, keep_vectors=False
                )
                self._embed()
            self._vector_size = vectors.shape[1]

    def _write_in_place(self) -> DomainRecord:
        name = self._scope.domain
        copy = self._old.copy if self._old else self._begin_copy()
        if self._vectors and self._vector_size:
            upkeep.create_vector_index(self._database, copy, self._vector_size)
        total = len(self._nodes) + len(self._edges) + len(self._vectors)
        with progress(f"Storing {name}", total) as advance, self._catalog.change(name) as run:
            writer = CopyWriter(run, copy, self._nodes.kept, advance)
            writer.delete(self._nodes, self._edges)
            writer.write_nodes(self._nodes, name)
            writer.write_vectors(self._vectors)
            writer.create_edges(self._graph, self._edges.created)
            return self._save_record(run, copy)

    def _write_new_copy(self) -> DomainRecord:
        name, old, copy = self._scope.domain, self._old, self._begin_copy()
        total = len(self._graph.nodes) + len(self._graph.edges) + len(self._vectors)
        with progress(f"Storing {name}", total) as advance:
            writer = CopyWriter(self._database.write, copy, {}, advance)
            writer.clone_nodes(self._nodes.kept.values(), keep_vectors=not self._new_model)
            writer.write_nodes(self._nodes, None)
            writer.write_vectors(self._vectors)
            writer.create_edges(self._graph, edge_groups(self._graph))
        with progress(f"Publishing {name}"):
            if self._vector_size:
                upkeep.create_vector_index(self._database, copy, self._vector_size)
            with self._catalog.change(name) as run:
                if old:
                    _retire(run, old)
                run(statement("load/publish", {"copy": quoted(copy)}, domain=name))
                if old:
                    _carry_additions(run, old)
                return self._save_record(run, copy)

    def _begin_copy(self) -> str:
        copy = new_copy()
        self._database.write(statement("load/mark_leftover", copy=copy))
        return copy

    def _save_record(self, run: Runner, copy: str) -> DomainRecord:
        if self._old and self._edges.created:
            run(statement("load/merge_added_edges", domain=self._scope.domain))
        old = self._old
        is_all_new = not (old or self._scope.registered)
        schema = foresee(self._graph, self._scope) if is_all_new else survey(run, self._scope)
        old_model, text = (old.embedding_model, old.text) if old else (None, None)
        record = replace(
            DomainRecord.of(self._graph, self._scope, copy, schema, self._sources),
            embedding_model=self._embedder.name if self._embedder else old_model,
            embedding_size=self._vector_size,
            searchable=bool(self._vector_size)
            and len(self._vectors) == len(self._nodes.unembedded),
            text=text and replace(text, settled=False),
        )
        run(statement("catalog/save", fields=record.to_properties()))
        run(statement("load/unmark_leftover", copy=copy))
        return record


def _retire(run: Runner, record: DomainRecord) -> None:
    run(statement("load/retire", domain=record.name, copy=record.copy))
    run(statement("load/mark_leftover", copy=record.copy))


def _carry_additions(run: Runner, old: DomainRecord) -> None:
    slots = {"old": quoted(old.copy)}
    run(statement("load/carry_added_edges", slots, domain=old.name))
    keys = old.loaded.edge_keys
    run(statement("load/carry_added_properties", slots, domain=old.name, loaded_keys=keys))
