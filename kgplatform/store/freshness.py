"""Notices when any client has written to the database, and brings a domain's record up to date.

Neo4j's bookmark moves with every write, but does not say what was written. So after one, a domain
is opened anew: its schema is checked, and its names are read again when they are next needed.
"""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kgplatform.core.errors import KgError, QueryError
from kgplatform.core.privacy import private_folder
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.read.domain import Domain
from kgplatform.store.read.introspection import rescan
from kgplatform.store.record import DomainRecord

TRUSTED_SECONDS = 1.0
# While writes never stop, a large domain spends at most a fifth of its time on being checked.
_REST_AFTER_A_SCAN = 4


@dataclass
class Opened:
    """A domain as it was at `bookmark`. It is not checked again before `trusted_until`."""

    domain: Domain
    bookmark: str
    trusted_until: float

    def is_fresh(self) -> bool:
        now = time.monotonic()
        if now >= self.trusted_until:
            if self.domain.database.last_write() != self.bookmark:
                return False
            self.trusted_until = now + TRUSTED_SECONDS
        return True


def open_fresh(database: Database, record: DomainRecord, notes: Path | None) -> Opened:
    """`notes` is a folder that tells the next process when a record was last found right."""
    started, bookmark = time.monotonic(), database.last_write()
    note = notes and notes / hashlib.sha256(record.key.encode()).hexdigest()[:16]
    proof = f"{record.version} {bookmark}"
    with suppress(OSError):
        if note and note.read_text() == proof:
            return Opened(Domain(database, record), bookmark, started + TRUSTED_SECONDS)
    try:
        now, has_strays = rescan(database.scan, record)
    except QueryError:  # A node may be deleted from under the scan. Then the next read tries again.
        if database.last_write() == bookmark:
            raise
        return Opened(Domain(database, record), bookmark, started)
    is_busy = database.last_write() != bookmark
    rest = _REST_AFTER_A_SCAN * (time.monotonic() - started) if is_busy else 0
    if now != record or has_strays:
        _save(database, now)
    elif note:
        with suppress(OSError):
            private_folder(note.parent)
            note.write_text(proof)
    return Opened(Domain(database, now), bookmark, started + max(TRUSTED_SECONDS, rest))


def _save(database: Database, record: DomainRecord) -> None:
    """Spare other readers the scan. One who may not write goes on with what it found."""
    fields = {
        "schema": json.dumps(record.schema.to_dict()),
        "edge_counts": record.edge_counts,
        "learning_graph": record.learning_graph,
    }
    identity = {"key": record.key, "version": record.version}
    with suppress(KgError), database.transaction() as run:
        if run(statement("catalog/update_if_current", None, fields=fields, **identity)):
            run(statement("load/adopt", domain=record.name, copy=record.copy))
