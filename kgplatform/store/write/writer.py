"""Stores graphs as domains, each all or nothing, and drops domains.

Every load has three steps: diff the graph against what is stored, embed the new names, and apply.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Runner
from kgplatform.store.read.introspection import is_quick_to_scan
from kgplatform.store.record import DomainRecord, key_of
from kgplatform.store.write import apply, losses
from kgplatform.store.write.diff import Diff, Load, diff_of
from kgplatform.store.write.indexes import prepare_database
from kgplatform.store.write.lock import holding_lock, writers_lock

T = TypeVar("T")

MOST_CHANGES_IN_ONE_TRANSACTION = 50_000
_MOST_VECTORS_IN_ONE_STATEMENT = 3_000  # They take 40 MB of the server's heap.


@dataclass(frozen=True)
class LoadResult:
    """`changes` counts the nodes and edges added, altered or removed; `embedded`, the names.

    `mapping` says what each table became, if the graph was made of related tables.
    """

    name: str
    nodes: int
    edges: int
    changes: int
    embedded: int
    warnings: list[str] = field(default_factory=list)
    mapping: dict[str, Any] | None = None


@contextmanager
def writing(catalog: Catalog) -> Iterator["Writer"]:
    """Wait for any other writer, and be the only one until the block ends. Blocks do not nest."""
    with writers_lock(catalog.database):
        yield Writer(catalog)


def write_with_retries(catalog: Catalog, work: Callable[["Writer"], T]) -> T:
    """As `writing`, for work that is safe to repeat: a cluster's change of leader restarts it."""

    def attempt(run: Runner) -> T:
        prepare_database(catalog.database)
        with holding_lock(catalog.database, run):
            return work(Writer(catalog))

    return catalog.database.managed(attempt)


class Writer:
    """Changes domains. Get one from `writing`, which holds the lock for it."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def store(self, load: Load) -> LoadResult:
        """Make a domain match a graph."""
        ((_, result),) = self.store_each([load])
        return result

    def store_each(self, loads: Sequence[Load]) -> Iterator[tuple[Load, LoadResult]]:
        """Yield each load with its result once it is stored, which may be out of order.

        If any of them must be refused for what it would destroy, none is stored.
        """
        database, together = self.catalog.database, list[Diff]()
        stored = self.catalog.find_all(load.scope.domain for load in loads)
        diffs = [diff_of(database, load, stored.get(key_of(load.scope.domain))) for load in loads]
        for diff in diffs:
            losses.require_harmless(database.scan, diff)
        while diffs:  # Each is let go once it is stored, since its vectors take room.
            diff = diffs.pop(0)
            if not (diff.old or diff.load.scope.registered) and _fit_together([diff]):
                if not _fit_together([*together, diff]):
                    yield from self._create(together)
                    together = []
                together.append(diff)
                continue
            diff = _embedded(database, diff)
            warnings = losses.warnings(database.scan, diff)
            is_large = diff.new_model or diff.writes > MOST_CHANGES_IN_ONE_TRANSACTION
            store = apply.swap_in_new_copy if is_large else apply.change_in_place
            yield diff.load, _result(diff, store(self.catalog, diff), warnings)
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
        diffs = _embedded_together(diffs)
        records = apply.create_together(self.catalog.database, diffs) if diffs else []
        return ((d.load, _result(d, record, [])) for d, record in zip(diffs, records, strict=True))


def _fit_together(new: Sequence[Diff]) -> bool:
    """Whether these new domains, once embedded, are small enough to share a statement."""
    vectors = sum(len(diff.nodes.unembedded) for diff in new if diff.load.embedder)
    return (
        len({diff.load.embedder for diff in new}) == 1
        # The statement that they share records no counts of edges, which a large one needs.
        and all(is_quick_to_scan(len(diff.load.graph.edges)) for diff in new)
        and vectors <= _MOST_VECTORS_IN_ONE_STATEMENT
        and vectors + sum(diff.writes for diff in new) <= MOST_CHANGES_IN_ONE_TRANSACTION
    )


def _embedded_together(new: Sequence[Diff]) -> Sequence[Diff]:
    """Among more names, more are of one length or the same, and so they embed faster."""
    names = [name for diff in new for name in diff.nodes.unembedded.values()]
    if not (names and (embedder := new[0].load.embedder)):
        return new
    vectors = embedder.embed(names)
    rows, size = iter(vectors), vectors.shape[1]
    return [
        replace(diff, vectors={i: next(rows) for i in diff.nodes.unembedded}, vector_size=size)
        if diff.nodes.unembedded
        else diff
        for diff in new
    ]


def _embedded(database: Database, diff: Diff) -> Diff:
    embedder, names = diff.load.embedder, diff.nodes.unembedded
    if not (embedder and names):
        return diff
    vectors = embedder.embed(list(names.values()))
    if not diff.new_model and diff.vector_size not in (None, vectors.shape[1]):
        # The same name now stands for another model, so no stored vector is of use.
        return _embedded(database, diff_of(database, diff.load, diff.old, new_model=True))
    return replace(
        diff, vectors=dict(zip(names, vectors, strict=True)), vector_size=vectors.shape[1]
    )


def _result(diff: Diff, record: DomainRecord, warnings: list[str]) -> LoadResult:
    sizes = record.schema.nodes, record.schema.edges, diff.changes, len(diff.vectors)
    return LoadResult(record.name, *sizes, warnings)
