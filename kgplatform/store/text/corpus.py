"""Reads all of one version of a domain's text."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cached_property
from typing import Any

from kgplatform.core.text import Chunk, Community, reading_order
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain, id_order

COMMUNITY, PROFILE = "Community", "KgProfile"


class Corpus:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain

    @cached_property
    def documents(self) -> dict[str, Row]:
        """The stored documents by name, in reading order."""
        rows = sorted(self._rows("documents"), key=lambda row: reading_order(row["name"]))
        return {row["name"]: row for row in rows}

    @cached_property
    def chunks(self) -> list[Chunk]:
        """Every chunk, in reading order."""
        chunks = (to_chunk(row["chunk"]) for row in self._rows("chunks"))
        return sorted(chunks, key=lambda chunk: (reading_order(chunk.source), chunk.position))

    @cached_property
    def facts(self) -> dict[str, str]:
        """What a model found in each chunk that it has read, as JSON, by the chunk's id."""
        return {row["id"]: row["facts"] for row in self._rows("facts")}

    @cached_property
    def communities(self) -> dict[str, Community]:
        notes = sorted(self.notes(COMMUNITY), key=lambda note: note["id"])
        return {
            note["id"]: Community(**{each.name: note.get(each.name) for each in fields(Community)})
            for note in notes
        }

    @cached_property
    def entities(self) -> Domain | None:
        """The domain that holds the graph drawn from this text, if there is one."""
        record = self.domain.record
        if record.companion:
            companion = Catalog(self.domain.database).find(record.companion)
            return Domain(self.domain.database, companion) if companion else None
        return self.domain if record.text and record.text.entities else None

    def overview(self) -> dict[str, Any]:
        """The domain's size, sources and categories, with how much text it has."""
        record = self.domain.record
        return record.summary() | {
            "sources": record.sources,
            "categories": self.domain.categories,
            "documents": len(self.documents),
            "extracted": record.companion,
        }

    def embedded(self, chunks: Iterable[str]) -> set[str]:
        """Those of these chunks that have vectors now."""
        ids = list(chunks)
        return {row["id"] for row in self._rows("embedded", ids=ids)} if ids else set()

    def notes(self, label: str) -> list[Any]:
        return [row["note"] for row in self._rows("notes", label=label)]

    def _rows(self, name: str, **parameters: Any) -> list[Row]:
        query = statement(f"text/{name}", domain=self.domain.name, **parameters)
        return self.domain.database.scan(query) if self.domain.record.text else []


def to_chunk(stored: Mapping[str, Any]) -> Chunk:
    return Chunk(**{**stored, "mentions": tuple(sorted(stored["mentions"], key=id_order))})
