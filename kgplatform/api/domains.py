"""Brings domains in, describes them and takes them out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.api.connection import Connection, PathLike, several
from kgplatform.api.documents import exported_graph
from kgplatform.errors import InputError
from kgplatform.graph import Graph
from kgplatform.rows import Rows
from kgplatform.schema import Schema
from kgplatform.store import newcomers, registration, upkeep, writer
from kgplatform.store.corpus import Corpus
from kgplatform.store.domain import Domain
from kgplatform.store.record import checked_name
from kgplatform.store.scope import Scope
from kgplatform.store.survey import survey
from kgplatform.store.text_writer import TextWriter
from kgplatform.store.writer import Embeds, LoadResult
from kgplatform.text import ImportedText

if TYPE_CHECKING:
    from kgplatform.ingest.quality import Validation


class Domains(Connection):
    def validate(self, path: PathLike) -> "Validation":
        """Check files without a server. For a folder of domains, the counts are totals."""
        from kgplatform.ingest import quality, sources

        try:
            found = sources.find_sources([Path(path)])
        except InputError as error:
            return quality.Validation(0, 0, errors=list(map(str, error.problems)))
        return quality.merged([quality.validate(source.read()) for source in found])

    def load_domain(
        self,
        *paths: PathLike,
        name: str | None = None,
        embeddings: bool = True,
        embedder: str | None = None,
    ) -> list[LoadResult]:
        """Load or reload graphs. If any file has an error, nothing is stored."""
        from kgplatform.ingest import quality, sources

        found = sources.find_sources(map(Path, paths), name)
        readings = [
            (checked_name(source.name), source.read(), [str(f.absolute()) for f in source.files])
            for source in found
        ]
        if errors := [error for _, reading, _ in readings for error in reading.errors]:
            raise InputError(errors)
        bare = {
            domain: (reading.graph, files)
            for domain, reading, files in readings
            if not (embeddings or reading.text)
        }
        results = []
        with upkeep.writing(self._database):
            created = newcomers.store(self._catalog, bare)
            for domain, reading, files in readings:
                model = self._embedder(domain, embedder) if embeddings else None
                result = created.get(domain) or self._store(
                    Scope(domain), reading.graph, model, files, reading.text
                )
                warnings = quality.load_warnings(reading) + result.warnings
                results.append(replace(result, warnings=warnings))
        return results

    def register(
        self,
        name: str,
        labels: str | Sequence[str],
        *,
        id_key: str | None = None,
        name_key: str | None = None,
        embeddings: bool = True,
        embedder: str | None = None,
    ) -> LoadResult:
        """Make a domain of nodes already in the database, without copying or changing them."""
        name = checked_name(name)
        model = self._embedder(name, embedder) if embeddings else None
        scope = registration.scope_of(self._database, name, several(labels), id_key, name_key)
        side_nodes = registration.side_nodes(self._database, scope)
        return self._store(scope, side_nodes, model, [])

    def drop(self, domain: str) -> str:
        """Delete a domain, and return its name. Of a registered one, only our side nodes go."""
        return writer.drop(self._catalog, domain)

    def export(
        self, domain: str, out: PathLike, *, format: str | None = None, overwrite: bool = False
    ) -> list[Path]:
        """Write a domain as "csv", "json", "tables" or "graphml", to a folder that loads again."""
        from kgplatform.export.folder import export

        graph = self._catalog.read(domain, exported_graph)
        return export(graph, Path(out), format, overwrite=overwrite)

    def domains(self) -> Rows:
        rows = (record.summary() for record in self._catalog.records())
        return Rows(rows, ["name", "nodes", "edges", "kind", "embedder"])

    def show(self, domain: str | None = None) -> dict[str, Any]:
        """A domain's size, sources and categories."""

        def overview(stored: Domain) -> dict[str, Any]:
            record = stored.record
            return record.summary() | {
                "sources": record.sources,
                "categories": stored.categories,
                "documents": len(Corpus(stored).documents),
                "extracted": record.companion,
            }

        return self._catalog.read(self._chosen(domain), overview)

    def schema(self, domain: str | None = None) -> Schema:
        """Labels, relationship patterns, properties and counts, as they are now."""
        name = self._chosen(domain)
        return self._catalog.read(name, lambda stored: survey(self._database.scan, stored.scope))

    def _store(
        self,
        scope: Scope,
        graph: Graph,
        embedder: Embeds | None,
        sources: list[str],
        imported: ImportedText | None = None,
    ) -> LoadResult:
        with upkeep.writing(self._database):
            result = writer.store(self._catalog, scope, graph, embedder, sources)
            if imported or self._catalog.record(result.name).text:
                from kgplatform.documents.reloading import after_load

                after_load(TextWriter(self._catalog, result.name), imported, embedder)
        return result
