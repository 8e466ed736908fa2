"""Adds text to a domain, and takes it out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.api.connection import Connection, PathLike, several
from kgplatform.errors import DomainError
from kgplatform.evidence import Passage
from kgplatform.graph import Graph
from kgplatform.rows import Rows
from kgplatform.store.corpus import Corpus
from kgplatform.store.domain import Domain
from kgplatform.store.record import checked_name
from kgplatform.store.text_writer import writing_text

if TYPE_CHECKING:
    from kgplatform.documents.ingestion import IngestResult

log = logging.getLogger(__name__)


def exported_graph(domain: Domain) -> Graph:
    """An export holds no text, which must not come as a surprise."""
    record, graph = domain.record, domain.graph()
    if record.text and not len(graph.nodes):
        raise DomainError(
            f"{record.name} has documents but no graph, and only a graph is exported. "
            "Make one with `kg ingest PATH --extract`."
        )
    if record.text:
        apart = f" Its extracted graph is the domain {record.companion}." * bool(record.companion)
        log.warning("An export holds the graph, and not the text of %s.%s", record.name, apart)
    return graph


class Documents(Connection):
    def ingest(
        self,
        paths: PathLike | Sequence[PathLike],
        domain: str | None = None,
        *,
        extract: bool = False,
        ontology: PathLike | None = None,
        chunks: str | None = None,
        chunk_tokens: int | None = None,
        overlap: int | None = None,
        reader: str | None = None,
        embeddings: bool = True,
        dry_run: bool = False,
    ) -> "IngestResult":
        """Add files and folders to a domain, which is made if it is new.

        With `extract` or an `ontology`, the model finds entities and relations. A setting that is
        left out stays as the domain's last ingest had it. `dry_run` only reads and estimates.
        """
        from kgplatform.documents.ingestion import Ingestion
        from kgplatform.documents.ontology import read_ontology

        model = self._model("--extract", "kg ingest PATH") if extract or ontology else None
        settings = {
            "ontology": read_ontology(Path(ontology)) if ontology else None,
            "chunks": chunks,
            "chunk_tokens": chunk_tokens,
            "overlap": overlap,
            "reader": reader,
        }
        name = checked_name(self._chosen(domain))
        files = [Path(path).expanduser() for path in several(paths)]
        ingestion = Ingestion(self._catalog, name, files, settings, model)
        if dry_run:
            return ingestion.preview()
        return ingestion.run(self._embedder(name, None) if embeddings else None)

    def documents(self, domain: str | None = None) -> Rows:
        """In reading order. One that came with an imported graph has no path."""
        columns = ["name", "chunks", "path"]
        stored = self._catalog.read(self._chosen(domain), lambda each: Corpus(each).documents)
        return Rows(
            ({column: row[column] for column in columns} for row in stored.values()), columns
        )

    def remove(
        self, documents: PathLike | Sequence[PathLike], domain: str | None = None
    ) -> list[str]:
        """Take documents out, by name or path, with the facts that only they state."""
        from kgplatform.documents.ingestion import remove

        with writing_text(self._catalog, self._chosen(domain)) as writer:
            return remove(writer, list(map(str, several(documents))))

    def passages(self, node_id: str, domain: str | None = None, *, k: int = 5) -> list[Passage]:
        """The text about one node: its definition first, then what is most about it."""
        from kgplatform.retrieve.text.passages import about_node

        return self._catalog.read(self._chosen(domain), lambda each: about_node(each, node_id, k))
