"""The lock that lets in one writer at a time, and the sweeping of what writers leave behind."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kgplatform.core.errors import KgError
from kgplatform.core.progress import progress
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Runner
from kgplatform.store.record import new_version, word_index
from kgplatform.store.write.indexes import prepare_database

log = logging.getLogger(__name__)

_QUIET_WAIT_SECONDS = 3


@contextmanager
def writers_lock(database: Database) -> Iterator[None]:
    prepare_database(database)
    with database.transaction(commit=False) as run, holding_lock(database, run):
        yield


@contextmanager
def holding_lock(database: Database, run: Runner) -> Iterator[None]:
    """Take the lock in `run`'s transaction. Dead writers' copies are swept first, ours last."""
    notice = threading.Timer(_QUIET_WAIT_SECONDS, log.info, ["Waiting for another load to finish"])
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


def _sweep(database: Database) -> None:
    database.write(statement("load/clear_changing", version=new_version()))
    for row in database.read(statement("load/leftovers")):
        with progress("Clearing the old copy"):
            database.write(statement("load/drop_index", {"copy": quoted(word_index(row["copy"]))}))
            for step in ("drop_index", "sweep_edges", "sweep_nodes"):
                database.write(statement(f"load/{step}", {"copy": quoted(row["copy"])}))
        database.write(statement("load/unmark_leftover", copy=row["copy"]))
