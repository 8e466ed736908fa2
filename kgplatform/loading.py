"""Takes graphs from files, from other libraries or from the database itself into domains.

It checks every graph first, then takes the writers' lock once, stores each graph, and brings that
domain's text up to date with it.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kgplatform.core.bundled import DEFAULT_SAMPLE
from kgplatform.core.errors import InputError, KgError
from kgplatform.core.misfits import misfits
from kgplatform.core.schema import Schema
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.files.vocabulary import VocabularyFile
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.format import ReadOptions
from kgplatform.formats.inputs import find_inputs, save_mapping
from kgplatform.formats.relational.conversion import mapping_of
from kgplatform.formats.validation import load_warnings
from kgplatform.store.catalog import Catalog
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.read.introspection import scan_schema, schema_of
from kgplatform.store.record import DomainRecord, checked_name, digest_of, key_of
from kgplatform.store.text.writer import TextWriter
from kgplatform.store.vocabulary import require_fit
from kgplatform.store.write import registration
from kgplatform.store.write.diff import Embeds, Load
from kgplatform.store.write.writer import LoadResult, Writer, write_with_retries

if TYPE_CHECKING:
    from kgplatform.models.embedder import Embedder

log = logging.getLogger(__name__)


class _Graph(NamedTuple):
    """A domain, its graph, the places that it came from, and the key that named its nodes."""

    scope: Scope
    parsed: ParsedGraph
    places: Sequence[str] = ()
    name_key: str | None = None


@dataclass(frozen=True)
class Loader:
    """With `embeddings`, names are embedded by `embedder`, or else by the domain's own model.

    `replace` allows a load that would be refused for what it destroys. `is_first` says that no
    server has been set up, so none is started until the files are known to be sound.
    `vocabulary` is stored with each domain, in place of the one that it has.
    """

    catalog: Catalog
    embeddings: bool
    embedder: str | None
    replace: bool = False
    is_first: bool = False
    vocabulary: VocabularyFile | None = None

    def load_files(
        self,
        places: Iterable[str | Path],
        name: str | None,
        options: ReadOptions | None = None,
        mapping_out: Path | None = None,
        *,
        overwrite: bool = False,
    ) -> list[LoadResult]:
        """Reads each domain with `options`, and with those that its last load was given."""
        options = options or ReadOptions()
        inputs = find_inputs(places, name, mapped=bool(options.mapping))
        names = [checked_name(each.name) for each in inputs]
        old = {} if self.is_first else self.catalog.find_all(names)
        graphs = []
        for domain, each in zip(names, inputs, strict=True):
            kept = options.after(old.get(key_of(domain)))
            graphs.append(_Graph(Scope(domain), each.read(kept), each.places, kept.name_key))
        if mapping_out and not any(graph.parsed.errors for graph in graphs):
            save_mapping([graph.parsed for graph in graphs], mapping_out, overwrite=overwrite)
        return self._store(graphs, [g for g in graphs if key_of(g.scope.domain) not in old])

    def load_sample_if_empty(self) -> None:
        if not self.catalog.records():
            log.warning("No domain is loaded, so the sample %s is used.", DEFAULT_SAMPLE.name)
            self.load_files([DEFAULT_SAMPLE], None)

    def load_parsed(self, parsed: ParsedGraph, name: str) -> LoadResult:
        return self._store([_Graph(Scope(checked_name(name)), parsed)])[0]

    def register(
        self, name: str, labels: Sequence[str], id_key: str | None, name_key: str | None
    ) -> LoadResult:
        database = self.catalog.database
        scope = registration.scope_of(database, checked_name(name), labels, id_key, name_key)
        side_nodes = ParsedGraph(registration.side_nodes(database, scope))
        return self._store([_Graph(scope, side_nodes)])[0]

    def embedder_for(self, record: DomainRecord | None) -> "Embedder | None":
        if not self.embeddings:
            return None
        from kgplatform.models.embedder import embedder_named

        current = record.embedding_model if record else None
        return embedder_named(self.embedder or current or DEFAULT_EMBEDDER)

    def _embedder_of_new(self, new: Sequence[_Graph]) -> AbstractContextManager[Embeds | None]:
        """It starts on these graphs' names at once, since every one of them will be needed."""
        if not (embedder := self.embedder_for(None)):
            return nullcontext()
        from kgplatform.models.prefetching import prefetching

        return prefetching(
            embedder, (name for each in new for name in each.parsed.graph.nodes.names)
        )

    def _store(self, graphs: Sequence[_Graph], new: Sequence[_Graph] = ()) -> list[LoadResult]:
        """`new` has those of the graphs that are known to have no domain yet."""
        if errors := [error for graph in graphs for error in graph.parsed.errors]:
            raise InputError(errors)
        if self.vocabulary:
            for graph in graphs:
                require_fit(
                    self.vocabulary, self.catalog.database, graph.scope, self._schema(graph)
                )
        stored: dict[str, LoadResult] = {}
        try:
            with self._embedder_of_new(new) as embedder:
                write_with_retries(self.catalog, lambda w: self._write(w, graphs, embedder, stored))
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(self._what_was_stored(graphs))
            raise
        return [stored[key_of(graph.scope.domain)] for graph in graphs]

    def _write(
        self,
        writer: Writer,
        graphs: Sequence[_Graph],
        embedder_of_new: Embeds | None,
        stored: dict[str, LoadResult],
    ) -> None:
        """Adds to `stored` as it goes. A retry would find no changes, so a first result stands."""
        keys = [key_of(graph.scope.domain) for graph in graphs]
        by_key = {key: graph.parsed for key, graph in zip(keys, graphs, strict=True)}
        old = self.catalog.find_all(by_key)
        loads = [
            Load(
                scope,
                parsed.graph,
                self.embedder_for(old[key]) if key in old else embedder_of_new,
                list(places),
                self.replace,
                name_key or None,
                json.dumps(mapping) if (mapping := mapping_of(parsed)) else None,
                self.vocabulary.text if self.vocabulary else None,
            )
            for key, (scope, parsed, places, name_key) in zip(keys, graphs, strict=True)
        ]
        for load, result in writer.store_each(loads):
            parsed = by_key[key := key_of(result.name)]
            warnings = load_warnings(parsed) + result.warnings
            if self.vocabulary or (key in old and old[key].vocabulary):
                warnings += self._unused_words(result.name)
            stored.setdefault(key, replace(result, warnings=warnings, mapping=mapping_of(parsed)))
            if parsed.text or (key in old and old[key].text):
                from kgplatform.documents.reloading import after_load

                after_load(TextWriter(writer, result.name), parsed.text, load.embedder)

    def _schema(self, graph: _Graph) -> Schema:
        """What the domain may hold after the load: what was added by hand is in no file."""
        scope = graph.scope
        if scope.registered:
            return scan_schema(self.catalog.database.scan, scope)
        new = schema_of(graph.parsed.graph, scope)
        if self.is_first or not self.catalog.find(scope.domain):
            return new
        old = self.catalog.open(scope.domain).record.schema
        return replace(new, labels=new.labels + old.labels, patterns=new.patterns + old.patterns)

    def _unused_words(self, domain: str) -> list[str]:
        record = self.catalog.record(domain)
        file = VocabularyFile.stored(record.vocabulary)
        return [
            f"Line {each.line} of the vocabulary of {domain} is not used: {each.message}"
            for each in file.problems(lambda entry: misfits(entry, record.schema))
        ]

    def _what_was_stored(self, graphs: Sequence[_Graph]) -> str:
        """Asks the server, since an interrupt can fall between a commit and its reply."""
        digests = {scope.domain: digest_of(parsed.graph) for scope, parsed, *_ in graphs}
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
