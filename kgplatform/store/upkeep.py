"""What every writer needs: the constraints and indexes, the lock, and clearing up."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from kgplatform.errors import KgError, QueryError
from kgplatform.progress import progress
from kgplatform.store.database import Database
from kgplatform.store.record import new_version, word_index
from kgplatform.store.syntax import quoted
from kgplatform.store.templates import statement

log = logging.getLogger(__name__)

_CONSTRAINTS = (
    {"name": "kg_node_identity", "label": "Kg", "keys": "(n.domain, n.id)"},
    {"name": "kg_text_identity", "label": "KgText", "keys": "(n.domain, n.id)"},
    {"name": "kg_domain_key", "label": "KgDomain", "keys": "n.key"},
    {"name": "kg_lock_name", "label": "KgLock", "keys": "n.name"},
)
_NAME_INDEX = "kg_names"
_SETUP_ATTEMPTS = 5
_QUIET_WAIT_SECONDS = 3

_locked: ContextVar[Database | None] = ContextVar("locked", default=None)


@contextmanager
def writing(database: Database) -> Iterator[None]:
    """Be the only writer, in a block that may lie within another such block."""
    if _locked.get() is database:
        yield
        return
    with _lock(database):
        token = _locked.set(database)
        try:
            yield
        finally:
            _locked.reset(token)


@contextmanager
def _lock(database: Database) -> Iterator[None]:
    """Copies left by writers that died are swept first, and ours last."""
    _set_up(database)
    notice = threading.Timer(_QUIET_WAIT_SECONDS, log.info, ["Waiting for another load to finish"])
    with database.transaction(commit=False) as run:
        notice.start()
        try:
            run(statement("load/lock"))
        finally:
            notice.cancel()
        _sweep(database)
        try:
            yield
        except KgError:
            with suppress(KgError):
                _sweep(database)
            raise
        _sweep(database)
        database.write(statement("load/await_names"))


def create_vector_index(database: Database, copy: str, dimensions: int) -> None:
    database.write(statement("load/vector_index", {"copy": quoted(copy)}, dimensions=dimensions))
    database.write(statement("load/await_index", name=copy))


def _set_up(database: Database) -> None:
    names = [_NAME_INDEX, *(constraint["name"] for constraint in _CONSTRAINTS)]
    for attempts_left in reversed(range(_SETUP_ATTEMPTS)):
        try:
            if len(database.read(statement("load/indexes", names=names))) < len(names):
                for constraint in _CONSTRAINTS:
                    database.write(statement("load/unique", constraint))
                database.write(statement("load/name_index"))
                database.write(statement("load/await_index", name=_NAME_INDEX))
            database.write(statement("load/create_lock"))
            return
        except QueryError:
            # Two first loads at once race to make the same constraints.
            if not attempts_left:
                raise


def _sweep(database: Database) -> None:
    database.write(statement("load/settle", version=new_version()))
    for row in database.read(statement("load/leftovers")):
        with progress("Clearing the old copy"):
            database.write(statement("load/drop_index", {"copy": quoted(word_index(row["copy"]))}))
            for step in ("drop_index", "sweep_edges", "sweep_nodes"):
                database.write(statement(f"load/{step}", {"copy": quoted(row["copy"])}))
        database.write(statement("load/unmark_leftover", copy=row["copy"]))
