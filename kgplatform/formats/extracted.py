"""Assembles a graph that another tool extracted from text, with that text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgplatform.core.graph import DEFAULT_TYPE
from kgplatform.core.text import (
    CHUNKS,
    EXTRACTED,
    UNTYPED,
    Chunk,
    Community,
    Document,
    ImportedText,
    content_id,
)
from kgplatform.formats.builder import GraphBuilder, ParsedGraph


class ExtractedGraph:
    """Collects such a graph. Add the chunks, then the entities, then the relationships."""

    def __init__(self, builder: GraphBuilder) -> None:
        self._builder = builder
        builder.merges_repeats = True
        self.ids_by_name: dict[str, str] = {}
        self._chunk_ids: dict[str, str] = {}
        self._chunks: dict[str, list[Chunk]] = defaultdict(list)
        self._missing: set[str] = set()
        self._dangling: list[tuple[Path, int | None]] = []

    def add_chunk(self, key: str, source: str, text: str) -> None:
        if key not in self._chunk_ids and (text := text.strip("\ufeff \r\n")):
            self._chunk_ids[key] = chunk_id = content_id(source, key, text)
            position = len(self._chunks[source])
            self._chunks[source].append(
                Chunk(id=chunk_id, source=source, position=position, text=text)
            )

    def add_entity(
        self,
        place: tuple[Path, int | None],
        entity_id: str,
        name: str,
        entity_type: str,
        chunks: Iterable[str],
        properties: Mapping[str, Any],
    ) -> None:
        self.ids_by_name.setdefault(name, entity_id)
        values = self._with_chunks(chunks, properties)
        self._builder.add_node(*place, entity_id, name, [entity_type or UNTYPED], values)

    def add_relationship(
        self,
        place: tuple[Path, int | None],
        ends: Sequence[str],
        chunks: Sequence[str],
        properties: Mapping[str, Any],
    ) -> None:
        """Links two entities by name. An unknown name becomes an entity, so nothing is lost."""
        for name in filter(None, ends):
            if name not in self.ids_by_name:
                self._missing.add(name)
                self.add_entity(place, name, name, "", chunks, {})
        if self._missing.intersection(ends):
            self._dangling.append(place)
        source, target = (self.ids_by_name.get(name, "") for name in ends)
        values = self._with_chunks(chunks, properties)
        self._builder.add_edge(*place, source, DEFAULT_TYPE, target, values)

    def finish(self, path: Path, communities: Sequence[Community] = ()) -> ParsedGraph:
        if self._dangling:
            self._builder.warn(
                *self._dangling[0],
                f"{len(self._dangling):,} relationship(s) name an entity that is missing. They are "
                f"kept, with {len(self._missing):,} entities that have only a name.",
            )
        parsed = self._builder.finish(path)
        documents = [
            Document(name, None, content_id([chunk.id for chunk in chunks]), tuple(chunks))
            for name, chunks in self._chunks.items()
        ]
        parsed.text = ImportedText(documents, list(communities))
        return parsed

    def _with_chunks(self, chunks: Iterable[str], values: Mapping[str, Any]) -> dict[str, Any]:
        known = list(dict.fromkeys(self._chunk_ids[c] for c in chunks if c in self._chunk_ids))
        stated = {key: value for key, value in values.items() if value not in (None, "")}
        return stated | {EXTRACTED: True} | ({CHUNKS: known} if known else {})
