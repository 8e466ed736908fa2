"""`KnowledgeBase`: everything that the command line can do.

Readers, exporters and the benchmark are imported where they are used, so that asking stays quick.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from kgplatform.answer.answer import Answer
from kgplatform.answer.asking import Asker, failure
from kgplatform.answer.prose import FOR_USERS
from kgplatform.bundled import DEFAULT_SAMPLE
from kgplatform.config import (
    DEFAULT_EMBEDDER,
    DEFAULT_RESULT_LIMIT,
    DEFAULT_ROW_LIMIT,
    Address,
    Settings,
)
from kgplatform.errors import DomainError, InputError, UsageError
from kgplatform.evidence import Cypher, Node
from kgplatform.models.model import Budget, Model, no_model
from kgplatform.plan import Plan
from kgplatform.retrieve.context import Options
from kgplatform.retrieve.linker import Linker
from kgplatform.retrieve.registry import AUTO, Retriever, retriever_named
from kgplatform.retrieve.search import search
from kgplatform.rows import Rows
from kgplatform.schema import Schema
from kgplatform.server.managed import ManagedServer, running_address
from kgplatform.store import console, registration, writer
from kgplatform.store.catalog import Catalog
from kgplatform.store.database import Database
from kgplatform.store.domain import Domain
from kgplatform.store.record import checked_name
from kgplatform.store.scope import Scope
from kgplatform.store.survey import survey
from kgplatform.store.writer import Embeds, LoadResult

if TYPE_CHECKING:
    from kgplatform.bench.comparison import Comparison
    from kgplatform.bench.contenders import OwnRetriever
    from kgplatform.bench.report import Report
    from kgplatform.ingest.quality import Validation

log = logging.getLogger(__name__)

PathLike: TypeAlias = str | Path


class KnowledgeBase:
    """The domains in one Neo4j database. It connects on first use, and threads may share it.

    With no arguments it follows KG_HOME and NEO4J_URI. `home` asks for the managed server in that
    folder, and `uri` for a server of your own. Where `domain` is left out, the only one is meant.
    `model` stands in for KG_MODEL, and `max_cost` limits the dollars that this object spends on it.
    """

    def __init__(
        self,
        home: PathLike | None = None,
        *,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        model: str | None = None,
        max_cost: float | None = None,
    ) -> None:
        settings = Settings.from_environment()
        if home is not None:
            settings = replace(settings, home=Path(home).expanduser().resolve(), own_server=None)
        login: dict[str, Any] = {"username": username, "password": password, "database": database}
        login = {name: value for name, value in login.items() if value is not None}
        # The environment's password is for the environment's server, and goes to no other.
        if own := (Address(uri, "neo4j", None) if uri else settings.own_server):
            settings = replace(settings, own_server=replace(own, **login))
        elif login:
            raise UsageError(f"{', '.join(login)} needs a server of your own: give uri too.")
        if model is not None:
            settings = replace(settings, model=replace(settings.model, name=model))
        self._model_named = cache(
            lambda name: Model(name, settings.model, settings.home / "replies")
        )
        self._budget = Budget(max_cost)
        self.server = server = ManagedServer(settings)
        self._settings = settings
        self._runs = settings.home / "runs"
        self._database = Database(
            lambda: settings.own_server or running_address(server), settings.query_seconds
        )
        self._catalog = Catalog(self._database)

    def close(self) -> None:
        """Close the connection. The managed server keeps running."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        readings = [(checked_name(source.name), source, source.read()) for source in found]
        if errors := [error for _, _, reading in readings for error in reading.errors]:
            raise InputError(errors)
        results = []
        for domain, source, reading in readings:
            model = self._embedder(domain, embedder) if embeddings else None
            files = [str(file.absolute()) for file in source.files]
            result = writer.store(self._catalog, Scope(domain), reading.graph, model, files)
            results.append(
                replace(result, warnings=quality.load_warnings(reading) + result.warnings)
            )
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
        scope = registration.scope_of(self._database, name, _several(labels), id_key, name_key)
        side_nodes = registration.side_nodes(self._database, scope)
        return writer.store(self._catalog, scope, side_nodes, model, [])

    def drop(self, domain: str) -> str:
        """Delete a domain, and return its name. Of a registered one, only our side nodes go."""
        return writer.drop(self._catalog, domain)

    def export(
        self, domain: str, out: PathLike, *, format: str | None = None, overwrite: bool = False
    ) -> list[Path]:
        """Write a domain as "csv", "json", "tables" or "graphml", to a folder that loads again."""
        from kgplatform.export.folder import export

        graph = self._catalog.read(domain, Domain.graph)
        return export(graph, Path(out), format, overwrite=overwrite)

    def domains(self) -> Rows:
        rows = (record.summary() for record in self._catalog.records())
        return Rows(rows, ["name", "nodes", "edges", "kind", "embedder"])

    def show(self, domain: str | None = None) -> dict[str, Any]:
        """A domain's size, sources and categories."""

        def overview(stored: Domain) -> dict[str, Any]:
            record = stored.record
            return record.summary() | {"sources": record.sources, "categories": stored.categories}

        return self._catalog.read(self._chosen(domain), overview)

    def schema(self, domain: str | None = None) -> Schema:
        """Labels, relationship patterns, properties and counts, as they are now."""
        name = self._chosen(domain)
        return self._catalog.read(name, lambda stored: survey(self._database.scan, stored.scope))

    def find(self, name: str, domain: str | None = None) -> list[Node]:
        """The nodes with this name, whatever its letter case, accents and punctuation."""
        return self._catalog.read(self._chosen(domain), lambda d: d.derived(Linker).find(name))

    def search(
        self, text: str, domain: str | None = None, *, k: int = 10, embedder: str | None = None
    ) -> Rows:
        """The k nearest nodes, an exact name first."""
        return self._catalog.read(self._chosen(domain), lambda d: search(d, text, k, embedder))

    def ask(
        self,
        question: str,
        domain: str | None = None,
        *,
        retriever: str = AUTO,
        limit: int = DEFAULT_RESULT_LIMIT,
        prose: str | None = None,
        natural_evidence: bool = False,
        relevance_filter: bool = True,
    ) -> Answer:
        """With `prose` as "direct" or "refine", the model writes the text from the evidence."""
        chosen = retriever_named(retriever)
        if prose not in (None, *FOR_USERS):
            raise UsageError(f"--prose takes one of: {', '.join(FOR_USERS)}.")
        name = self._settings.model.name
        if (chosen.needs_model or prose) and not name:
            what = f"The retriever {retriever}" if chosen.needs_model else "--prose"
            raise no_model(what, "kg ask QUESTION --retriever ckg")
        model = self._model_named(name) if name and (chosen.model_calls or prose) else None
        if model and self._budget.limit is not None:
            model.require_price()
        options = Options(limit, 0, natural_evidence, relevance_filter)
        asker = Asker(self._catalog, options, model, prose=prose, budget=self._budget)
        return asker.ask(question, self._chosen(domain), chosen)

    def ask_file(
        self, path: PathLike, domain: str | None = None, **options: Any
    ) -> Iterator[Answer]:
        """`ask` each question of a file, in order. `domain` serves where a line names none."""
        from kgplatform.ingest.questions import read_entries

        asked = [(e.question, e.text("domain") or domain) for e in read_entries(Path(path))]
        for question, name in asked:
            try:
                yield self.ask(question, name, **options)
            except DomainError as error:
                yield failure(options.get("retriever", AUTO), error)

    def run(
        self, plan: Plan, domain: str | None = None, *, limit: int = DEFAULT_RESULT_LIMIT
    ) -> Answer:
        """Answer from a plan that you built."""
        retriever = Retriever("plan", lambda _, context: context.run(plan))
        return Asker(self._catalog, Options(limit)).ask("", self._chosen(domain), retriever)

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        limit: int = DEFAULT_ROW_LIMIT,
    ) -> Rows:
        """Run one statement on the whole database. It must be read-only unless `write` is set."""
        cypher = Cypher(query, parameters or {})
        if write:
            return console.write(self._catalog, cypher, limit)
        return console.read(self._database, cypher, limit)

    def bench(
        self,
        domains: str | Sequence[str] = (),
        *,
        retrievers: "str | OwnRetriever | Sequence[PathLike | OwnRetriever]" = (),
        suite: str | None = None,
        questions: PathLike | None = None,
        resume: PathLike | None = None,
        **settings: Any,
    ) -> "Report":
        """Score retrievers on generated questions or on a file of them, and save the run.

        A retriever is a name, a function, "FILE.py:FUNCTION", or a file of predictions. `settings`
        are `limit`, `per_category`, `repeats`, `seed`, `costs`, `generate`, `coach`, `judge`,
        `rephrase`, `natural_evidence` and `relevance_filter`. `judge=True` means the usual model.
        """
        from kgplatform.bench import benchmark, contenders, report, runs
        from kgplatform.bench.settings import RunSettings

        chosen = contenders.contenders(_several(retrievers))
        bench = benchmark.Benchmark(self._catalog, self._runs, self._model_named, self._budget)
        if resume:
            return report.Report(bench.resume(runs.find_run(self._runs, resume), chosen))
        model = self._settings.model.name
        if settings.get("judge") is True:
            if model is None:
                raise no_model("--judge")
            settings["judge"] = model
        source = None if questions is None else str(questions)
        fixed = RunSettings(model=model, questions=source, **settings)
        run = bench.start(chosen, _several(domains), self._default_bench_domain, suite, fixed)
        return report.Report(run)

    def score(self, recorded: PathLike) -> "Report":
        """Score answers that another system recorded as prose. It needs no server."""
        from kgplatform.bench.recorded import import_recorded
        from kgplatform.bench.report import Report

        return Report(import_recorded(self._runs, Path(recorded)))

    def report(self, run: PathLike | None = None) -> "Report":
        """Score a saved run again: the latest, or one named by its id or folder."""
        from kgplatform.bench.report import Report
        from kgplatform.bench.runs import find_run

        return Report(find_run(self._runs, run))

    def runs(self) -> Rows:
        from kgplatform.bench.runs import saved_runs

        columns = ["suite", "retrievers", "questions", "finished"]
        rows = ({"run": r.id} | {c: r.manifest[c] for c in columns} for r in saved_runs(self._runs))
        return Rows(rows, ["run", *columns])

    def compare(self, first: str, second: str) -> "Comparison":
        """A paired comparison. Each side is "RUN", or "RUN:RETRIEVER" if the run has several."""
        from kgplatform.bench.comparison import compare

        return compare(self._runs, first, second)

    def _chosen(self, domain: str | None) -> str:
        if domain is not None:
            return domain
        names = [record.name for record in self._catalog.records()]
        if not names:
            raise DomainError("No domain is loaded. Try `kg load-domain PATH`, or `kg demo`.")
        if len(names) > 1:
            raise UsageError(f"Several domains are loaded. Choose one with -d: {', '.join(names)}.")
        return names[0]

    def _default_bench_domain(self) -> str:
        if not self._catalog.records():
            log.warning("No domain is loaded, so the sample %s is used.", DEFAULT_SAMPLE.name)
            self.load_domain(DEFAULT_SAMPLE)
        return self._chosen(None)

    def _embedder(self, domain: str, requested: str | None) -> Embeds:
        """The one asked for, or else the one that the domain already has."""
        from kgplatform.models.embedder import embedder_named

        record = self._catalog.find(domain)
        current = record.embedding_model if record else None
        return embedder_named(requested or self._settings.embedder or current or DEFAULT_EMBEDDER)


def _several(value: object) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
