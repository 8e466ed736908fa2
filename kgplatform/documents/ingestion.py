"""Adds documents to a domain, doing only what has changed, and removes them."""

import difflib
import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from kgplatform.core.errors import DomainError, InputError
from kgplatform.core.graph import Graph
from kgplatform.core.progress import progress
from kgplatform.core.text import Chunk, Document, content_id
from kgplatform.documents import model_calls
from kgplatform.documents.chunking import chunks_of
from kgplatform.documents.derived import derive, update_derived
from kgplatform.documents.discovery import find_documents, gone_from
from kgplatform.documents.extraction import ChunkFacts, Extractor
from kgplatform.documents.indexing import begin_text, embedder_of, store_documents
from kgplatform.documents.model_calls import Estimate, IngestFailure
from kgplatform.documents.readers import read_document, read_sections
from kgplatform.documents.settings import TextSettings
from kgplatform.models.session import Meter, Session
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.text.writer import TextWriter, writing_text
from kgplatform.store.write.diff import Embeds, Load
from kgplatform.store.write.writer import writing

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class IngestResult:
    """`documents` and `chunks` count what the paths hold; the graph's counts are the domain's.

    `changed` documents were written, `embedded` chunks embedded and `extracted` ones read by the
    model. `removed` documents had left their folder.
    """

    domain: str
    documents: int
    chunks: int
    entities: int = 0
    relations: int = 0
    communities: int = 0
    changed: int = 0
    embedded: int = 0
    extracted: int = 0
    removed: list[str] = field(default_factory=list)
    failed: list[IngestFailure] = field(default_factory=list)
    estimate: Estimate | None = None
    usage: Meter = field(default_factory=Meter)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Ingestion:
    """One ingest, which reads the files at once and stores them in `run`. A model adds facts."""

    def __init__(
        self,
        catalog: Catalog,
        domain: str,
        paths: Sequence[Path],
        settings: Mapping[str, Any],
        model: Session | None,
    ) -> None:
        record = catalog.find(domain)
        text = record.text if record else None
        if model and text and text.imported:
            raise DomainError(f"{domain} has an imported graph. Extract into another domain.")
        self._catalog, self._model, self._name = catalog, model, record.name if record else domain
        self._settings = TextSettings.of(text.settings if text else {}, settings)
        self._old_settings = TextSettings.of(text.settings if text else {}, {})
        self._extractor = Extractor(self._settings.ontology)
        self._before = Corpus(Domain(catalog.database, record)) if record else None
        self._stored = self._before.documents if self._before else {}
        places = {name: row["path"] for name, row in self._stored.items()}
        self._removed = gone_from(paths, places, self._settings.exclude)
        self._changed: dict[str, Document] = {}
        self._sizes: dict[str, int] = {}
        self._failed: list[IngestFailure] = []
        self._read(find_documents(paths, places, self._is_copy_of, self._settings.exclude))
        self._unextracted = self._without_facts() if model else []
        self._estimate = (
            model_calls.estimate(self._unextracted, self._extractor, model) if model else None
        )

    def preview(self) -> IngestResult:
        return IngestResult(
            domain=self._name,
            documents=len(self._sizes),
            chunks=sum(self._sizes.values()),
            changed=len(self._changed),
            removed=[name for name in self._removed if name not in self._sizes],
            failed=self._failed,
            estimate=self._estimate,
        )

    def run(self, embedder: Embeds | None) -> IngestResult:
        if not self._sizes:
            return IngestResult(domain=self._name, documents=0, chunks=0, failed=self._failed)
        if self._model and self._estimate and self._unextracted:
            model_calls.require_affordable(self._estimate, self._model)
        fields: dict[str, Any] = {"embedded": self._store(embedder)}
        if model := self._model:
            fields |= self._extract(model)
        fields |= self._catalog.read(self._name, _graph_counts)
        return replace(self.preview(), **fields)

    def _read(self, files: Mapping[str, Path]) -> None:
        settings = self._settings
        reader, size, overlap = settings.reader, settings.chunk_tokens, settings.overlap
        with progress("Reading", len(files)) as advance:
            for name, path in files.items():
                try:
                    data = read_document(path)
                    digest = _digest(data, settings)
                    stored = self._stored.get(name, {})
                    if (stored.get("digest"), stored.get("path")) == (digest, str(path)):
                        self._sizes[name] = stored["chunks"]
                        continue
                    chunks = chunks_of(name, read_sections(path, reader, data), size, overlap)
                    self._changed[name] = Document(name, str(path), digest, tuple(chunks))
                    self._sizes[name] = len(chunks)
                except InputError as error:
                    self._failed.append(IngestFailure(name, str(error)))
                finally:
                    advance(1)

    def _is_copy_of(self, file: Path, name: str) -> bool:
        with suppress(InputError):
            digest = _digest(read_document(file), self._old_settings)
            return bool(digest == self._stored[name]["digest"])
        return False

    def _without_facts(self) -> list[Chunk]:
        stored, facts = (self._before.chunks, self._before.facts) if self._before else ([], {})
        chunks = [c for c in stored if c.source in self._sizes and c.source not in self._changed]
        chunks += [chunk for document in self._changed.values() for chunk in document.chunks]
        ontology = self._extractor.ontology
        done = {c for c, text in facts.items() if ChunkFacts.from_json(text).ontology == ontology}
        return [chunk for chunk in chunks if chunk.id not in done]

    def _store(self, embedder: Embeds | None) -> int:
        """The writers' lock is let go for the slow steps, so that no other command waits."""
        catalog, name = self._catalog, self._name
        if embedder:  # It may have to be downloaded first.
            embedder.embed([name])
        with writing(catalog) as graphs:
            if not catalog.find(name):
                graphs.store(Load(Scope(name), Graph()))
            writer = TextWriter(graphs, name)
            self._begin(writer, embedder)
            corpus = writer.current()
            documents = list({**_unembedded(corpus), **self._changed}.values())
        embedded = store_documents(corpus, documents, partial(writing_text, catalog, name))
        if removed := self.preview().removed:
            with writing_text(catalog, name) as writer:
                for each in removed:
                    writer.remove(each)
        if not self._model:
            derive(catalog, name)
            if len(self._changed) > 0 and catalog.read(name, lambda s: bool(Corpus(s).facts)):
                log.warning("The new text has no facts yet. To get them, add --extract.")
        return embedded

    def _begin(self, writer: TextWriter, embedder: Embeds | None) -> None:
        begin_text(writer, embedder)
        text, has_a_graph = writer.record, not writer.current().domain.record.is_from_text
        # An ontology says which types the graph may have, and rules know none of them.
        may_name = not (text.imported or self._settings.ontology)
        wanted = {
            "settings": json.loads(json.dumps(asdict(self._settings))),
            "names_things": may_name and (text.names_things or not has_a_graph),
        }
        if (text.entities or wanted["names_things"]) and replace(text, **wanted) != text:
            writer.update(settled=False)
        writer.update(**wanted)

    def _extract(self, model: Session) -> dict[str, Any]:
        catalog, name = self._catalog, self._name
        try:
            failed = model_calls.extract_facts(
                catalog, name, self._unextracted, self._extractor, model
            )
        finally:
            derive(catalog, name)
        return {
            "extracted": len(self._unextracted) - len(failed),
            "failed": self._failed + failed + model_calls.write_reports(catalog, name, model),
            "usage": model.meter,
        }


def remove(writer: TextWriter, references: Sequence[str]) -> list[str]:
    """Remove documents, each given by its name, its path or its folder. Return their names."""
    stored, names = writer.current().documents, list[str]()
    for reference in references:
        path = Path(reference).expanduser().resolve()
        by_name = [name for name in stored if Path(name).is_relative_to(reference)]
        by_path = [n for n, row in stored.items() if Path(row["path"] or "").is_relative_to(path)]
        found = by_name if by_name and Path(reference).name else by_path
        # As a path, an empty string would mean everything in the current folder.
        if not (found and reference):
            near = difflib.get_close_matches(reference, stored, 1)
            advice = f"Did you mean {near[0]}?" if near else "`kg documents` lists them."
            raise DomainError(f"{writer.name} has no document '{reference}'. {advice}")
        names += found
    for name in (names := list(dict.fromkeys(names))):
        writer.remove(name)
    update_derived(writer)
    return names


def _unembedded(corpus: Corpus) -> dict[str, Document]:
    """Find the documents that were stored without vectors, if the text has an embedder now."""
    has_vectors = embedder_of(corpus.domain.record.text) is not None
    rows = [row for row in corpus.documents.values() if row["unembedded"] and has_vectors]
    return {
        name: Document(name, path, digest, tuple(c for c in corpus.chunks if c.source == name))
        for name, path, digest in ((row["name"], row["path"], row["digest"]) for row in rows)
    }


def _digest(data: bytes, settings: TextSettings) -> str:
    """A hash of a file and of the settings that decide its chunks."""
    chunking = settings.reader, settings.chunk_tokens, settings.overlap
    return content_id(hashlib.sha256(data).hexdigest(), chunking)


def _graph_counts(domain: Domain) -> dict[str, int]:
    corpus = Corpus(domain)
    if corpus.entities is None:
        return {}
    schema = corpus.entities.record.schema
    return {
        "entities": schema.nodes,
        "relations": schema.edges,
        "communities": len(corpus.communities),
    }
