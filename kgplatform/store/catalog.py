"""Finds domains by name, and gives readers one whole version of a domain.

Neo4j is read-committed, so a reader could see half of a reload. A writer therefore moves the
version and sets `changing` before its transaction, and holds the record's lock during it. A reader
that starts while `changing` is set takes that lock too; any other retries if the version moved.
"""

import difflib
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from kgplatform.core.errors import DomainError, KgError, QueryError, UsageError
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import ConnectionLostError, Database, Runner
from kgplatform.store.freshness import Opened, open_fresh
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import DomainRecord, key_of, new_version

T = TypeVar("T")

_READ_ATTEMPTS = 20


class Catalog:
    """`notes` is a folder in which processes tell each other which records are up to date."""

    def __init__(self, database: Database, notes: Path | None = None) -> None:
        self.database, self._notes = database, notes
        self._open: dict[str, Opened] = {}
        self._opening: dict[str, threading.Lock] = {}

    def records(self) -> list[DomainRecord]:
        """Every domain but the `NAME/extracted` ones, which belong to the domain NAME."""
        rows = self.database.read(statement("catalog/domains"))
        records = [DomainRecord.from_properties(row["record"]) for row in rows]
        companions = {record.companion for record in records}
        return [record for record in records if record.name not in companions]

    def find(self, name: str) -> DomainRecord | None:
        rows = self.database.read(statement("catalog/domain", key=key_of(name)))
        return DomainRecord.from_properties(rows[0]["record"]) if rows else None

    def find_all(self, names: Iterable[str]) -> dict[str, DomainRecord]:
        """The records of those of these domains that exist, by key, in one round trip."""
        keys = set(map(key_of, names))
        stored = (row["record"] for row in self.database.read(statement("catalog/domains")))
        return {r["key"]: DomainRecord.from_properties(r) for r in stored if r["key"] in keys}

    def chosen(self, name: str | None) -> str:
        """The name that was given, or else that of the only domain."""
        if name is not None:
            return name
        names = [record.name for record in self.records()]
        if not names:
            raise DomainError("No domain is loaded. Try `kg load-domain PATH`, or `kg demo`.")
        if len(names) > 1:
            advice = f"Choose one with -d, or as `domain`: {', '.join(names)}."
            raise UsageError(f"Several domains are loaded. {advice}")
        return names[0]

    def record(self, name: str) -> DomainRecord:
        if record := self.find(name):
            return record
        names = [row["record"]["name"] for row in self.database.read(statement("catalog/domains"))]
        if near := difflib.get_close_matches(name, names):
            advice = f"Did you mean {' or '.join(near)}?"
        elif names:
            advice = f"Loaded: {', '.join(sorted(names))}."
        else:
            advice = "Load one with `kg load-domain PATH`, or try `kg demo`."
        raise DomainError(f"There is no domain '{name}'. {advice}")

    def open(self, name: str) -> Domain:
        """The domain as it was at most a second ago. Only `read` guards against a load."""
        key = key_of(name)
        with self._opening.setdefault(key, threading.Lock()):
            if not ((opened := self._open.get(key)) and opened.is_fresh()):
                opened = self._open[key] = open_fresh(self.database, self.record(name), self._notes)
            return opened.domain

    def read(self, name: str | None, work: Callable[[Domain], T]) -> T:
        """Run `work` on a domain, or on the only one, and again if it changed meanwhile."""
        name = self.chosen(name)
        for _ in range(_READ_ATTEMPTS):
            domain = self.open(name)
            try:
                with self._writers_excluded(domain.record):
                    result = work(domain)
                    current = self._is_current(domain.record)
            except ConnectionLostError:
                # This reconnects, or raises if the server is still out of reach.
                self._is_current(domain.record)
                current = False
            except QueryError:
                # A reload can delete a node, or an index, from under a running query.
                if current := self._is_current(domain.record):
                    raise
            if current:
                return result
            self._open.pop(key_of(name), None)
        raise DomainError(f"The domain '{name}' keeps changing. Try again when its loads are done.")

    @contextmanager
    def change(self, name: str) -> Iterator[Runner]:
        """A transaction that the domain's readers see whole or not at all.

        The caller holds the writers' lock. A record that it saves must still be `changing`.
        """
        key = key_of(name)
        self.database.write(_mark(key, changing=True))
        try:
            with self.database.transaction() as run:
                run(_mark(key, changing=True))
                yield run
        finally:
            with suppress(KgError):  # If the server has gone, the next writer clears the mark.
                self.database.write(_mark(key, changing=False))

    @contextmanager
    def _writers_excluded(self, record: DomainRecord) -> Iterator[None]:
        if not record.changing:
            yield
            return
        with self.database.transaction(commit=False) as run:
            run(statement("catalog/update", key=record.key, fields={"changing": True}))
            yield

    def _is_current(self, record: DomainRecord) -> bool:
        rows = self.database.read(statement("catalog/version", key=record.key))
        return rows == [{"version": record.version}]


def _mark(key: str, *, changing: bool) -> Cypher:
    fields = {"version": new_version(), "changing": changing}
    return statement("catalog/update", key=key, fields=fields)
