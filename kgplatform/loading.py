"""Takes graphs from files, from other libraries or from the database itself into domains.

It checks every graph first, then takes the writers' lock once, stores each graph, and brings that
domain's text up to date with it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgplatform.core.errors import InputError, KgError
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.sources import find_sources
from kgplatform.formats.validation import load_warnings
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.record import DomainRecord, checked_name, digest_of, key_of
from kgplatform.store.text.writer import TextWriter
from kgplatform.store.write import registration
from kgplatform.store.write.diff import Embeds, Load
from kgplatform.store.write.writer import LoadResult, Writer, write_with_retries

# A domain, its graph, and the files that the graph came from.
_Graph = tuple[Scope, ParsedGraph, list[str]]


@dataclass(frozen=True)
class Loader:
    """With `embeddings`, names are embedded by `embedder`, or else by the domain's own model.

    `replace` allows a load that would be refused for what it destroys.
    """

    catalog: Catalog
    embeddings: bool
    embedder: str | None
    replace: bool = False

    def load_files(self, paths: Iterable[Path], name: str | None) -> list[LoadResult]:
        found = [
            (Scope(checked_name(each.name)), each.read(), [str(f.absolute()) for f in each.files])
            for each in find_sources(paths, name)
        ]
        return self._store(found)

    def load_parsed(self, parsed: ParsedGraph, name: str) -> LoadResult:
        return self._store([(Scope(checked_name(name)), parsed, [])])[0]

    def register(
        self, name: str, labels: Sequence[str], id_key: str | None, name_key: str | None
    ) -> LoadResult:
        database = self.catalog.database
        scope = registration.scope_of(database, checked_name(name), labels, id_key, name_key)
        return self._store([(scope, ParsedGraph(registration.side_nodes(database, scope)), [])])[0]

    def embedder_for(self, record: DomainRecord | None) -> Embeds | None:
        if not self.embeddings:
            return None
        from kgplatform.models.embedder import embedder_named

        current = record.embedding_model if record else None
        return embedder_named(self.embedder or current or DEFAULT_EMBEDDER)

    def _store(self, graphs: Sequence[_Graph]) -> list[LoadResult]:
        if errors := [error for _, parsed, _ in graphs for error in parsed.errors]:
            raise InputError(errors)
        stored: dict[str, LoadResult] = {}
        try:
            write_with_retries(self.catalog, lambda writer: self._write(writer, graphs, stored))
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(self._what_was_stored(graphs))
            raise
        return [stored[key_of(scope.domain)] for scope, _, _ in graphs]

    def _write(
        self, writer: Writer, graphs: Sequence[_Graph], stored: dict[str, LoadResult]
    ) -> None:
        """Adds to `stored` as it goes. A retry would find no changes, so a first result stands."""
        by_key = {key_of(scope.domain): parsed for scope, parsed, _ in graphs}
        old = self.catalog.find_all(by_key)
        loads = [
            Load(
                scope,
                parsed.graph,
                self.embedder_for(old.get(key_of(scope.domain))),
                files,
                self.replace,
            )
            for scope, parsed, files in graphs
        ]
        for load, result in writer.store_each(loads):
            parsed = by_key[key := key_of(result.name)]
            stored.setdefault(
                key, replace(result, warnings=load_warnings(parsed) + result.warnings)
            )
            if parsed.text or (key in old and old[key].text):
                from kgplatform.documents.reloading import after_load

                after_load(TextWriter(writer, result.name), parsed.text, load.embedder)

    def _what_was_stored(self, graphs: Sequence[_Graph]) -> str:
        """Asks the server, since an interrupt can fall between a commit and its reply."""
        digests = {scope.domain: digest_of(parsed.graph) for scope, parsed, _ in graphs}
        try:
            records = self.catalog.find_all(digests)
        except KgError:
            return "Each domain is whole, as it was or as it was loaded: `kg diff` tells which."
        found = {key: record.digest for key, record in records.items()}
        done = [name for name, digest in digests.items() if found.get(key_of(name)) == digest]
        if not done:
            return "The load was not stored: nothing has changed."
        rest = " The others were not stored, and are as they were." * (len(done) < len(digests))
        return f"Stored: {', '.join(done)}.{rest}"
