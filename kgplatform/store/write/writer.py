"""Stores graphs as domains, each all or nothing, and drops domains.

Every load has three steps: diff the graph against what is stored, embed the new names, and apply.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.record import DomainRecord, key_of
from kgplatform.store.write import apply
from kgplatform.store.write.diff import Diff, Load, diff_of, node_changes
from kgplatform.store.write.lock import writers_lock

log = logging.getLogger(__name__)

MOST_CHANGES_IN_ONE_TRANSACTION = 50_000


@dataclass(frozen=True)
class LoadResult:
    """`changes` counts the nodes and edges added, altered or removed; `embedded`, the names."""

    name: str
    nodes: int
    edges: int
    changes: int
    embedded: int
    warnings: list[str] = field(default_factory=list)


@contextmanager
def writing(catalog: Catalog) -> Iterator["Writer"]:
    """Wait for any other writer, and be the only one until the block ends. Blocks do not nest."""
    with writers_lock(catalog.database):
        yield Writer(catalog)


class Writer:
    """Changes domains. Get one from `writing`, which holds the lock for it."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def store(self, load: Load) -> LoadResult:
        """Make a domain match a graph."""
        ((_, result),) = self.store_each([load])
        return result

    def store_each(self, loads: Sequence[Load]) -> Iterator[tuple[Load, LoadResult]]:
        """Yield each load with its result once it is stored, which may be out of order."""
        database, together = self.catalog.database, list[Diff]()
        stored = self.catalog.find_all(load.scope.domain for load in loads)
        for load in loads:
            diff = diff_of(database, load, stored.get(key_of(load.scope.domain)))
            warnings = _warnings(database, diff)
            _embed(database, diff)
            room = MOST_CHANGES_IN_ONE_TRANSACTION - diff.changes - len(diff.vectors)
            if diff.new_model or room < 0:
                yield load, _result(diff, apply.swap_in_new_copy(self.catalog, diff), warnings)
            elif diff.old or diff.vectors or load.scope.registered:
                yield load, _result(diff, apply.change_in_place(self.catalog, diff), warnings)
            else:
                if sum(each.changes for each in together) > room:
                    yield from self._create(together)
                    together = []
                together.append(diff)
        yield from self._create(together)

    def drop(self, name: str) -> str:
        """Delete a domain with its text and its extracted graph, and return its name."""
        record = self.catalog.record(name)
        companion = self.catalog.find(record.companion) if record.companion else None
        with self.catalog.change(name) as run:
            for each in filter(None, [record, companion]):
                apply.retire_graph(run, each)
                run(statement("catalog/delete", key=each.key))
            apply.retire_text(run, record)
        return record.name

    def _create(self, diffs: Sequence[Diff]) -> Iterator[tuple[Load, LoadResult]]:
        records = apply.create_together(self.catalog.database, diffs) if diffs else []
        return ((d.load, _result(d, record, [])) for d, record in zip(diffs, records, strict=True))


def _embed(database: Database, diff: Diff) -> None:
    embedder, names = diff.load.embedder, diff.nodes.unembedded
    if embedder and names:
        vectors = embedder.embed(list(names.values()))
        diff.vectors = dict(zip(names, vectors, strict=True))
        if not diff.new_model and diff.vector_size not in (None, vectors.shape[1]):
            # The same name now stands for another model, so no stored vector is of use.
            diff.new_model = True
            diff.nodes = node_changes(database, diff.load.graph, diff.old, keep_vectors=False)
            _embed(database, diff)
        diff.vector_size = vectors.shape[1]


def _warnings(database: Database, diff: Diff) -> list[str]:
    old, nodes, warnings = diff.old, diff.nodes, []
    if (
        old
        and old.sources not in ([], diff.load.sources)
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
        lost = database.scan(statement("load/count_added_edges", elements=elements))
        if count := lost[0]["edges"]:
            warnings.append(f"{count} edge(s) added by hand went with nodes that left the source.")
    return warnings


def _result(diff: Diff, record: DomainRecord, warnings: list[str]) -> LoadResult:
    sizes = record.schema.nodes, record.schema.edges, diff.changes, len(diff.vectors)
    return LoadResult(record.name, *sizes, warnings)
