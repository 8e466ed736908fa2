"""Writes a domain's text. A document, its vectors and its links are in one transaction."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from kgplatform.core.errors import DomainError
from kgplatform.core.text import Chunk, Document, content_id
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Row, Runner
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import TextRecord, key_of
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.write.apply import begin_copy, retire_text
from kgplatform.store.write.batches import batched
from kgplatform.store.write.indexes import create_vector_indexes
from kgplatform.store.write.writer import Writer, writing

# A chunk's id, and the vector of one part of it.
Window = tuple[str, list[float]]

_ROWS_A_BATCH = 1_000


class ChunkLink(NamedTuple):
    """From a chunk to a node. `type` is MENTIONS or DEFINES."""

    domain: str
    node: str
    type: str
    weight: float


@contextmanager
def writing_text(catalog: Catalog, name: str) -> Iterator["TextWriter"]:
    with writing(catalog) as graphs:
        yield TextWriter(graphs, name)


class TextWriter:
    """Changes one domain's text, under the lock that `graphs` holds."""

    def __init__(self, graphs: Writer, name: str) -> None:
        self.graphs, self.catalog, self._database = graphs, graphs.catalog, graphs.catalog.database
        self.name = self.catalog.record(name).name

    def current(self) -> Corpus:
        """The text as it is now. Nobody else can change it while this writer lives."""
        return Corpus(Domain(self._database, self.catalog.record(self.name)))

    @property
    def record(self) -> TextRecord:
        if text := self.catalog.record(self.name).text:
            return text
        raise DomainError(f"{self.name} has no text. Add some with `kg ingest`.")

    def begin(self) -> None:
        """Give the domain a text, if it has none."""
        if self.catalog.record(self.name).text:
            return
        text = TextRecord(copy=begin_copy(self._database))
        slots = {"copy": quoted(text.copy), "index": quoted(text.word_index)}
        self._database.write(statement("text/word_index", slots))
        self._database.write(statement("load/await_index", name=text.word_index))
        with self.catalog.change(self.name) as run:
            self._save(run, text)
            run(statement("load/unmark_leftover", copy=text.copy))

    def end(self) -> None:
        """Delete the domain's text."""
        record = self.catalog.record(self.name)
        with self.catalog.change(self.name) as run:
            retire_text(run, record)
            self._save(run, None)

    def update(self, **fields: Any) -> None:
        if (updated := replace(text := self.record, **fields)) != text:
            with self.catalog.change(self.name) as run:
                self._save(run, updated)

    def index_vectors(self, embedder: str, dimensions: int) -> None:
        create_vector_indexes(self._database, {self.record.copy: dimensions})
        self.update(embedder=embedder)

    def put(
        self,
        documents: Sequence[Document],
        windows: Sequence[Window],
        links: Mapping[str, Sequence[ChunkLink]],
    ) -> None:
        """`windows` are the new ones."""
        rows = [
            {
                "id": _id_of(each.name),
                "properties": {"name": each.name, "path": each.path, "digest": each.digest},
                "chunks": [_stored(chunk) for chunk in each.chunks],
            }
            for each in documents
        ]
        kept = [{"id": _id_of(d.name), "kept": [chunk.id for chunk in d.chunks]} for d in documents]
        with self._change() as (run, copy):
            self._send(run, "delete_chunks", kept)
            self._send(run, "put_documents", rows, copy=copy)
            self._send(run, "add_windows", windows, copy=copy)
            self._send(run, "link", _link_rows(links))

    def remove(self, document: str) -> None:
        with self._change() as (run, _):
            self._send(run, "delete_chunks", [{"id": _id_of(document), "kept": []}])
            run(statement("text/delete", domain=self.name, ids=[_id_of(document)]))

    def save_facts(self, chunk: str, facts: str) -> None:
        with self._change(outdates_derived=True) as (run, _):
            run(statement("text/save_facts", domain=self.name, id=chunk, facts=facts))

    def relink(self, links: Mapping[str, Sequence[ChunkLink]]) -> None:
        rows = self._database.scan(statement("text/links", domain=self.name))
        stored = {row["id"]: set(map(tuple, row["links"])) for row in rows}
        changed = {chunk: new for chunk, new in links.items() if stored.get(chunk) != set(new)}
        for batch in batched(_link_rows(changed), _ROWS_A_BATCH):
            with self.catalog.change(self.name) as run:
                self._send(run, "link", batch)

    def replace_notes(
        self,
        label: str,
        notes: Sequence[Row],
        embed: Callable[[Sequence[Row]], Sequence[list[float] | None]],
    ) -> None:
        """Make these the domain's communities, or its profiles. Only new ones are embedded."""
        text = self.record
        stored = {note["id"]: note["kg_digest"] for note in self.current().notes(label)}
        digested = (note | {"kg_digest": content_id(note, text.embedder)} for note in notes)
        changed = [note for note in digested if stored.pop(note["id"], None) != note["kg_digest"]]
        if not (changed or stored):
            return
        rows = [n | {"kg_vector": v} for n, v in zip(changed, embed(changed), strict=True)]
        with self.catalog.change(self.name) as run:
            run(statement("text/delete", domain=self.name, ids=list(stored)))
            self._send(run, "put_notes", rows, label=label, copy=text.copy)

    @contextmanager
    def _change(self, *, outdates_derived: bool = False) -> Iterator[tuple[Runner, str]]:
        text = self.record
        with self.catalog.change(self.name) as run:
            yield run, text.copy
            if outdates_derived or text.entities or text.names_things:
                self._save(run, replace(text, settled=False))

    def _save(self, run: Runner, text: TextRecord | None) -> None:
        fields = {"text": json.dumps(asdict(text)) if text else None}
        run(statement("catalog/update", key=key_of(self.name), fields=fields))

    def _send(self, run: Runner, name: str, rows: Sequence[Any], **more: Any) -> None:
        for batch in batched(rows, _ROWS_A_BATCH):
            run(statement(f"text/{name}", domain=self.name, rows=batch, **more))


def _id_of(document: str) -> str:
    return f"document-{content_id(document)}"


def _stored(chunk: Chunk) -> Row:
    return vars(chunk) | {"is_aside": chunk.is_aside or None, "mentions": None}


def _link_rows(links: Mapping[str, Sequence[ChunkLink]]) -> list[Row]:
    return [{"id": chunk, "links": list(map(list, each))} for chunk, each in links.items()]
