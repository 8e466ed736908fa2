"""`KnowledgeBase`: everything that the command line can do.

A method imports its heavy modules where it uses them, so that asking a question starts quickly.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from kgplatform.answer.answer import Answer
from kgplatform.answer.asking import Asker, ask_each, asker_for
from kgplatform.answer.previous import GivenAnswer, Previous
from kgplatform.core.errors import KgError
from kgplatform.core.limits import require_short
from kgplatform.core.rows import Rows
from kgplatform.core.schema import Schema
from kgplatform.core.settings import DEFAULT_RESULT_LIMIT, DEFAULT_ROW_LIMIT, Settings
from kgplatform.files.vocabulary import VocabularyFile
from kgplatform.language.linking.linker import Linker
from kgplatform.language.linking.search import search
from kgplatform.models.pool import ModelPool
from kgplatform.plan import Plan
from kgplatform.plan.evidence import Cypher, Node, Passage
from kgplatform.retrievers.context import Options
from kgplatform.retrievers.registry import AUTO, Retriever, retriever_named
from kgplatform.retrievers.text.passages import about_node
from kgplatform.runtime.managed import ManagedServer, running_address
from kgplatform.store import console
from kgplatform.store.catalog import Catalog
from kgplatform.store.database import Database
from kgplatform.store.read.domain import Domain
from kgplatform.store.read.introspection import scan_schema
from kgplatform.store.record import checked_name
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.text.writer import writing_text
from kgplatform.store.write.writer import LoadResult, writing
from kgplatform.teach.marks import PASS_MARK

if TYPE_CHECKING:
    import networkx as nx

    from kgplatform.author.course.generation import Generation
    from kgplatform.author.trials.build import Build
    from kgplatform.bench.reports.comparison import Comparison
    from kgplatform.bench.reports.report import Report
    from kgplatform.bench.suites.questions.systems import OwnRetriever
    from kgplatform.documents.ingestion import IngestResult
    from kgplatform.formats.format import ReadOptions
    from kgplatform.formats.validation import Validation
    from kgplatform.loading import Loader
    from kgplatform.teach.analysis import Analysis
    from kgplatform.teach.changes import Changes
    from kgplatform.teach.class_report import ClassReport
    from kgplatform.teach.recommendation import Recommendation
    from kgplatform.teach.study_plan import StudyPlan
    from kgplatform.view.picture import Picture

PathLike: TypeAlias = str | Path


class KnowledgeBase:
    """The domains in one Neo4j database. It connects on first use, and threads may share it.

    With no arguments it follows the environment: KG_HOME, NEO4J_URI and KG_MODEL. A method's
    `domain` is a domain's name; where it is optional, leaving it out means the only one loaded.

    Args:
        home: Use the managed server in this folder, whatever NEO4J_URI says.
        uri: Use the server of your own at this Bolt address.
        username: The user on a server of your own.
        password: That user's password.
        database: The database on a server of your own, if not its default.
        model: The language model, as "local", "anthropic:MODEL" or "openai:MODEL".
        max_cost: The most dollars that this object may spend on language models.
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
        self._settings = settings = Settings.from_environment().overridden(
            home, uri, model, username=username, password=password, database=database
        )
        self._models = ModelPool(settings, max_cost)
        self.server = server = ManagedServer(settings)
        self._database = Database(
            lambda: settings.own_server or running_address(server),
            settings.query_seconds,
            server.abandon,
        )
        self._catalog = Catalog(self._database, settings.home / "checked")

    def close(self) -> None:
        """Close the connection. The managed server keeps running."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Domains

    def validate(
        self,
        path: PathLike,
        *,
        name_key: str | None = None,
        mapping: PathLike | None = None,
        save_mapping: PathLike | None = None,
        overwrite: bool = False,
    ) -> "Validation":
        """Check the graph at `path`, with no server. For a folder of graphs, counts are totals.

        `name_key`, `mapping`, `save_mapping` and `overwrite` are as for `load_domain`.
        """
        from kgplatform.formats.validation import validate_files

        options = _read_options(name_key, mapping)
        return validate_files(path, options, _optional_path(save_mapping), overwrite=overwrite)

    def load_domain(
        self,
        *paths: PathLike,
        name: str | None = None,
        embeddings: bool = True,
        embedder: str | None = None,
        replace: bool = False,
        name_key: str | None = None,
        mapping: PathLike | None = None,
        save_mapping: PathLike | None = None,
        overwrite: bool = False,
        vocabulary: PathLike | None = None,
    ) -> list[LoadResult]:
        """Load or reload graphs. If any file has an error, nothing is stored.

        Args:
            paths: Files of graphs, folders that hold one, or folders of such folders. Also SQLite
                files, SQLAlchemy URLs, and folders or workbooks of related tables.
            name: The domain's name, in place of the file's, the folder's or the database's.
            embeddings: Whether to embed the names. If not, `search` goes by words.
            embedder: A sentence-transformers model, in place of the one that the domain has.
            replace: Whether to go ahead with a load that would destroy work done by hand, or put
                a different graph in the place of a domain.
            name_key: The column or property that names the nodes. It is kept for reloads.
            mapping: A file that says what each table becomes. It is kept for reloads.
            save_mapping: A file to write the chosen mapping to, for you to edit.
            overwrite: Whether that may replace a file that is already there.
            vocabulary: A file of your own words and pinned questions. It is kept for reloads.
        """
        options, out = _read_options(name_key, mapping), _optional_path(save_mapping)
        loader = self._loader(embeddings, embedder, replace, vocabulary)
        return loader.load_files(paths, name, options, out, overwrite=overwrite)

    def register(
        self,
        name: str,
        labels: str | Sequence[str],
        *,
        id_key: str | None = None,
        name_key: str | None = None,
        embeddings: bool = True,
        embedder: str | None = None,
        vocabulary: PathLike | None = None,
    ) -> LoadResult:
        """Make a domain of nodes already in the database, without copying or changing them.

        Args:
            name: The new domain's name.
            labels: Nodes with any of these labels belong to it.
            id_key: The property that identifies a node. By default `id`, or else the element id.
            name_key: The property that names a node. By default `name`, `title` or `label`.
            embeddings: Whether to embed the names. If not, `search` goes by words.
            embedder: A sentence-transformers model, in place of the one that the domain has.
            vocabulary: A file of your own words and pinned questions. It is kept for reloads.
        """
        loader = self._loader(embeddings, embedder, vocabulary=vocabulary)
        return loader.register(name, _several(labels), id_key, name_key)

    def drop(self, domain: str) -> str:
        """Delete `domain`, and return its name. Of a registered one, only our side nodes go."""
        self._catalog.record(domain)  # A mistyped name should not wait for the lock.
        with writing(self._catalog) as writer:
            return writer.drop(domain)

    def export(
        self, domain: str, out: PathLike, *, format: str | None = None, overwrite: bool = False
    ) -> list[Path]:
        """Write the graph of `domain` to the folder `out`, which loads again as the same graph.

        Args:
            format: "csv" (the default for a learning graph), "json", "tables" or "graphml".
            overwrite: Whether to replace files that are already there.
        """
        from kgplatform.formats.export import export, exported_graph

        graph, record = self._catalog.read(domain, lambda d: (exported_graph(d), d.record))
        return export(graph, Path(out), format, overwrite=overwrite, vocabulary=record.vocabulary)

    def domains(self) -> Rows:
        """One row for each domain, with its name, size, kind and embedder."""
        rows = (record.summary() for record in self._catalog.records())
        return Rows(rows, ["name", "nodes", "edges", "kind", "embedder"])

    def show(self, domain: str | None = None) -> dict[str, Any]:
        """The size, sources and categories of `domain`."""
        return self._catalog.read(domain, lambda stored: Corpus(stored).overview())

    def schema(self, domain: str | None = None) -> Schema:
        """The labels, relationship patterns, properties and counts of `domain`, as they are now."""
        return self._catalog.read(domain, lambda d: scan_schema(self._database.scan, d.scope))

    # Questions

    def find(self, name: str, domain: str | None = None) -> list[Node]:
        """The nodes of `domain` called `name`, whatever the case, accents and punctuation."""
        return self._catalog.read(domain, lambda stored: stored.derived(Linker).find(name))

    def search(
        self, text: str, domain: str | None = None, *, k: int = 10, embedder: str | None = None
    ) -> Rows:
        """The `k` nodes of `domain` that are nearest to `text`, an exact name first.

        Args:
            embedder: Fail unless the domain was embedded with this model.
        """
        require_short(text)
        return self._catalog.read(domain, lambda stored: search(stored, text, k, embedder))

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
        previous: GivenAnswer | None = None,
    ) -> Answer:
        """Answer `question` from `domain`. The answer's `status` says whether it could.

        Args:
            retriever: How to find the evidence, such as "ckg", "hybrid" or "cot-agent".
            limit: The most nodes, edges or rows to return. Counts are not cut.
            prose: "direct" or "refine" has the model write the text from the evidence.
            natural_evidence: Whether a model sees edges as sentences, and not as triples.
            relevance_filter: Whether "kg-agent" has the model drop the nodes that are irrelevant.
            previous: The answer before, its `to_dict()` or its `ids`, for "which of them...".
        """
        require_short(question)
        chosen, synonyms = retriever_named(retriever), _vocabulary(self._settings.synonyms)
        options = Options(limit, 0, natural_evidence, relevance_filter, synonyms)
        asker = asker_for(self._catalog, self._models, chosen, prose, options)
        before = None if previous is None else Previous.of(previous)
        return asker.ask(question, self._catalog.chosen(domain), chosen, before)

    def ask_file(
        self, path: PathLike, domain: str | None = None, **options: Any
    ) -> Iterator[Answer]:
        """Ask each question in the file at `path`, in order, with the `options` of `ask`.

        A line that names no domain is asked of `domain`.
        """
        return ask_each(
            Path(path),
            lambda question, named: self.ask(question, named or domain, **options),
            options.get("retriever", AUTO),
        )

    def run(
        self, plan: Plan, domain: str | None = None, *, limit: int = DEFAULT_RESULT_LIMIT
    ) -> Answer:
        """Run a `plan` that you built on `domain`, and return at most `limit` of its results."""
        retriever = Retriever("plan", lambda _, context: context.run(plan))
        return Asker(self._catalog, Options(limit)).ask("", self._catalog.chosen(domain), retriever)

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        limit: int = DEFAULT_ROW_LIMIT,
    ) -> Rows:
        """Run one Cypher statement, `query`, with its `parameters`, on the whole database.

        Args:
            write: Whether it may change anything. If not, one that could is refused.
            limit: The most rows to return.
        """
        cypher = Cypher(query, parameters or {})
        if write:
            return console.write(self._catalog, cypher, limit)
        return console.read(self._database, cypher, limit)

    # Documents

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
        exclude: str | Sequence[str] | None = None,
        embeddings: bool = True,
        dry_run: bool = False,
    ) -> "IngestResult":
        """Add the files and folders at `paths` to `domain`, which is made if it is new.

        A setting that is left as None stays as the domain's last ingest had it.

        Args:
            extract: Whether the model finds entities and relations in the text.
            ontology: A file of the only types and relations to extract. It implies `extract`.
            chunks: "nodes" links chunks to their entities, and "side" keeps them apart.
            chunk_tokens: The most tokens in a chunk.
            overlap: How many tokens neighbouring chunks share.
            reader: "light" or "docling", for PDF and DOCX files.
            exclude: Patterns of files and folders to leave out, such as "quiz*.md".
            embeddings: Whether to embed the chunks.
            dry_run: Only read the files and estimate the cost.
        """
        from kgplatform.documents.ingestion import Ingestion
        from kgplatform.documents.ontology import read_ontology

        model = self._models.session("--extract", "kg ingest PATH") if extract or ontology else None
        given: dict[str, Any] = {"chunks": chunks, "chunk_tokens": chunk_tokens, "overlap": overlap}
        if exclude is not None:
            given["exclude"] = [str(pattern) for pattern in _several(exclude) if pattern]
        bounds = {"reader": reader, "ontology": read_ontology(Path(ontology)) if ontology else None}
        name = checked_name(self._catalog.chosen(domain))
        ingestion = Ingestion(self._catalog, name, _paths(paths), given | bounds, model)
        if dry_run:
            return ingestion.preview()
        return ingestion.run(self._loader(embeddings).embedder_for(self._catalog.find(name)))

    def documents(self, domain: str | None = None) -> Rows:
        """The documents of `domain`, in reading order. One that came with a graph has no path."""
        columns = ["name", "chunks", "path"]
        stored = self._catalog.read(domain, lambda each: Corpus(each).documents.values())
        return Rows(({column: row[column] for column in columns} for row in stored), columns)

    def remove(
        self, documents: PathLike | Sequence[PathLike], domain: str | None = None
    ) -> list[str]:
        """Take `documents`, by name or path, out of `domain`, with the facts only they state."""
        from kgplatform.documents.ingestion import remove

        with writing_text(self._catalog, self._catalog.chosen(domain)) as writer:
            return remove(writer, list(map(str, _several(documents))))

    def passages(self, node_id: str, domain: str | None = None, *, k: int = 5) -> list[Passage]:
        """Up to `k` passages of `domain` about the node `node_id`, its definition first."""
        return self._catalog.read(domain, lambda stored: about_node(stored, node_id, k))

    # Teaching

    def plan(
        self,
        goals: str | Iterable[str],
        domain: str | None = None,
        *,
        mastered: str | Iterable[str] = (),
        mastered_file: PathLike | None = None,
        pass_mark: float = PASS_MARK,
        student: str | None = None,
        max_credits: float | None = None,
    ) -> "StudyPlan":
        """What is still to be learned in `domain`, never a concept before its prerequisite.

        Args:
            goals: The concepts to reach, each by its name or as `#id`.
            mastered: The concepts that the student knows. Each implies its prerequisites.
            mastered_file: A list, checklist, table or JSON file of more such concepts.
            pass_mark: The lowest percentage in that file that counts as mastery.
            student: Whose marks to take, if the file has several students'.
            max_credits: Lay the plan out in terms of at most this many credits.
        """
        from kgplatform.teach import requests

        known = requests.mastered_from(_several(mastered), mastered_file, pass_mark, student)
        return requests.plan_for(self._catalog, domain, _several(goals), known, max_credits)

    def recommend(
        self,
        domain: str | None = None,
        *,
        mastered: str | Iterable[str] = (),
        mastered_file: PathLike | None = None,
        pass_mark: float = PASS_MARK,
        student: str | None = None,
        question: str | None = None,
        strategy: str = "hybrid",
        k: int = 5,
        tutor: bool = True,
    ) -> "Recommendation":
        """Up to `k` concepts of `domain` to study next, best first.

        Args:
            mastered: The concepts that the student knows, the latest last.
            mastered_file: A list, checklist, table or JSON file of more such concepts.
            pass_mark: The lowest percentage in that file that counts as mastery.
            student: Whose marks to take, if the file has several students'.
            question: What the student asked, if anything.
            strategy: "graph" and "hybrid" offer only what the student is ready for. "vector" and
                "rerank" go by meaning alone.
            tutor: Whether the model, if one is set, adds a tutoring reply.
        """
        from kgplatform.teach import requests

        known = requests.mastered_from(_several(mastered), mastered_file, pass_mark, student)
        model = self._models.session("A tutoring reply") if tutor and self._models.default else None
        return requests.recommendation_for(
            self._catalog, domain, known, question or "", strategy, k, model
        )

    def class_report(
        self, path: PathLike, domain: str | None = None, *, pass_mark: float = PASS_MARK
    ) -> "ClassReport":
        """From the grade book at `path`, each student's next concepts in `domain`, and the gaps.

        Nothing about the students is stored.

        Args:
            pass_mark: The lowest percentage that counts as mastery.
        """
        from kgplatform.teach.requests import report_on_class

        return report_on_class(self._catalog, domain, path, pass_mark)

    def analyze(self, domain: str | None = None, *, top: int = 10) -> "Analysis":
        """The weak points of the course `domain`, with its `top` bottlenecks and hubs."""
        from kgplatform.teach.requests import analysis_of

        return analysis_of(self._catalog, domain, top)

    def diff(
        self,
        path: PathLike,
        domain: str | None = None,
        *,
        name_key: str | None = None,
        mapping: PathLike | None = None,
    ) -> "Changes":
        """What loading `path` would change in `domain`, or else in the domain of its own name.

        `name_key` and `mapping` are as for `load_domain`.
        """
        from kgplatform.teach.requests import changes_from

        options = _read_options(name_key, mapping)
        return changes_from(self._catalog, domain, path, options, self._has_no_database())

    # New graphs

    def generate(
        self,
        course: PathLike,
        out: PathLike | None = None,
        *,
        concepts: int = 200,
        batch_size: int = 20,
        min_score: int = 0,
        dry_run: bool = False,
        overwrite: bool = False,
    ) -> "Generation":
        """Have the model draft a learning graph, with no server. Call it again to resume a run.

        Args:
            course: The file that describes the course.
            out: The folder to write. By default it is named after the course.
            concepts: How many concepts to ask for.
            batch_size: How many concepts' prerequisites to ask for in one call.
            min_score: Fail if the description scores less than this, out of 100.
            dry_run: Only score the description and estimate the cost.
            overwrite: Whether to replace files that are already there.
        """
        from kgplatform.author.course.generation import draft_course

        return draft_course(
            Path(course).expanduser(),
            Path(out).expanduser() if out else None,
            self._models,
            size=concepts,
            batch_size=batch_size,
            min_score=min_score,
            dry_run=dry_run,
            overwrite=overwrite,
        )

    def build_clinicaltrials(
        self,
        out: PathLike,
        *,
        saved: PathLike | Sequence[PathLike] = (),
        condition: str | None = None,
        intervention: str | None = None,
        term: str | None = None,
        status: str | Sequence[str] = (),
        limit: int | None = None,
        api_url: str | None = None,
        overwrite: bool = False,
    ) -> "Build":
        """Write a learning graph and a corpus from ClinicalTrials.gov, with no model or server.

        Args:
            out: The folder to write.
            saved: Saved replies of the API, or folders of them, in place of a search.
            condition: Search for this condition or disease.
            intervention: Search for this drug or other intervention.
            term: Search for these other terms.
            status: Keep only studies with such a status, like "completed" or "recruiting".
            limit: The most studies to fetch. By default it is 1,000.
            api_url: The address of a mirror of the API.
            overwrite: Whether to replace files that are already there.
        """
        from kgplatform.author.trials.build import build_from
        from kgplatform.author.trials.registry import Search

        statuses = [each for listed in _several(status) for each in listed.split(",")]
        query, folder = Search(condition, intervention, term, statuses), Path(out).expanduser()
        return build_from(
            _paths(saved), query, folder, limit=limit, api_url=api_url, overwrite=overwrite
        )

    # Benchmarks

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

        Args:
            domains: The domains to ask. With none loaded, a sample is loaded first.
            retrievers: Each is a name, a function, "FILE.py:FUNCTION", or a file of predictions.
            suite: Which questions to generate, such as "ckg", "structural" or "next-concept".
            questions: A file or a folder of questions, in place of generated ones.
            resume: The id or folder of a run to finish, or "latest".
            settings: `limit`, `per_category`, `repeats`, `seed`, `costs`, `generate`, `coach`,
                `judge`, `rephrase`, `natural_evidence` and `relevance_filter`, as the options of
                `kg bench`. `judge=True` means the model that is set.
        """
        from kgplatform.bench import runner
        from kgplatform.bench.reports.report import Report
        from kgplatform.bench.suites.base import Setup

        tools = self._catalog, self._models, self._loader(embeddings=True)
        setup = Setup(*tools, suite, _several(domains), _several(retrievers))
        if resume:
            return Report(runner.resume(self._runs_folder, setup, resume))
        return Report(runner.start(self._runs_folder, setup, questions=questions, **settings))

    def score(self, recorded: PathLike) -> "Report":
        """Score the file or folder `recorded`, of another system's answers. It needs no server."""
        from kgplatform.bench.reports.report import Report
        from kgplatform.bench.suites.questions.recorded import import_recorded

        return Report(import_recorded(self._runs_folder, Path(recorded)))

    def report(self, run: PathLike | None = None) -> "Report":
        """Score a saved run again: the one whose id or folder is `run`, or else the latest."""
        from kgplatform.bench.reports.report import Report
        from kgplatform.bench.runs import find_run

        return Report(find_run(self._runs_folder, run))

    def runs(self) -> Rows:
        """One row for each saved run."""
        from kgplatform.bench.runs import list_runs

        return list_runs(self._runs_folder)

    def compare(self, first: str, second: str) -> "Comparison":
        """Compare `first` with `second`, question by question. Each is "RUN" or "RUN:RETRIEVER"."""
        from kgplatform.bench.reports.comparison import compare

        return compare(self._runs_folder, first, second)

    # Pictures and other tools

    def viz(
        self,
        domain: str | None = None,
        *,
        answer: Answer | None = None,
        around: str | Sequence[str] = (),
        schema: bool = False,
    ) -> "Picture":
        """A picture of `domain`, or of its schema if it is too large to draw.

        Args:
            answer: Draw only the evidence of this answer.
            around: Draw only the nodes with these names, and their neighbours.
            schema: Draw only the schema.
        """
        from kgplatform.view.picture import picture_of

        proof = None if answer is None else (answer.text, answer.evidence)
        return self._catalog.read(domain, lambda d: picture_of(d, proof, _several(around), schema))

    def bloom(self, domain: str, out: PathLike, *, overwrite: bool = False) -> list[Path]:
        """Write a Bloom perspective and Neo4j Browser's files for `domain`, to the folder `out`.

        Args:
            overwrite: Whether to replace files that are already there.
        """
        from kgplatform.integrations import bloom_files

        files = self._catalog.read(domain, lambda stored: bloom_files.contents(stored, Path(out)))
        return bloom_files.write(files, overwrite=overwrite)

    def browser(self, domain: str | None = None) -> str:
        """Have the managed server serve Neo4j Browser, and return the address to open.

        It opens on a query of `domain`, or of the first. With none loaded, a sample is loaded.
        """
        from kgplatform.integrations import browser_page

        if self._settings.own_server:
            raise KgError(
                "This is for the managed server, and NEO4J_URI names another. Open that server's "
                "own Browser and drop the files of `kg bloom` on it, or unset NEO4J_URI."
            )
        if not self.server.browser_address():
            with self._server_offline("browser"):
                self.server.start_with_browser()
        if domain is None:
            self._loader(embeddings=True).load_sample_if_empty()
        return browser_page.prepare(self.server, self._catalog, domain)

    def to_networkx(self, domain: str | None = None) -> "nx.MultiDiGraph[str]":
        """`domain` as nodes by id, with `name`, `_labels` and properties; edges have `_type`."""
        from kgplatform.integrations.conversion import to_networkx

        return self._catalog.read(domain, lambda stored: to_networkx(stored.graph(), stored.name))

    def load_networkx(
        self,
        graph: "nx.Graph[Any]",
        name: str,
        *,
        label: str = "",
        edge_type: str = "",
        embeddings: bool = True,
        replace: bool = False,
    ) -> LoadResult:
        """Load a networkx `graph` as the domain `name`.

        Args:
            label: The label of a node that has no `_labels`.
            edge_type: The type of an edge that has no `_type`.
            embeddings: Whether to embed the names.
            replace: As for `load_domain`.
        """
        from kgplatform.integrations.conversion import from_networkx

        parsed = from_networkx(graph, label, edge_type)
        return self._loader(embeddings, None, replace).load_parsed(parsed, name)

    def to_py2neo(self, domain: str | None = None) -> Any:
        """`domain` as a py2neo `Subgraph` that is bound to no database."""
        from kgplatform.integrations.conversion import to_py2neo

        return to_py2neo(self._catalog.read(domain, Domain.graph))

    def load_py2neo(
        self, subgraph: Any, name: str, *, embeddings: bool = True, replace: bool = False
    ) -> LoadResult:
        """Load a py2neo `subgraph` as the domain `name`, with `embeddings` and `replace` as above.

        A node's id is its property `id`, or else its identity in its database, or else its name.
        """
        from kgplatform.integrations.conversion import from_py2neo

        return self._loader(embeddings, None, replace).load_parsed(from_py2neo(subgraph), name)

    def connect_neomodel(self) -> None:
        """Have neomodel use this connection, for `kgplatform.integrations.neomodel`'s classes."""
        from kgplatform.integrations import neomodel

        neomodel.connect(self._database)

    # The server

    def doctor(self) -> Rows:
        """Check the set-up. Each row's `status` is "ok", "warning" or "failed"."""
        from kgplatform.integrations.doctor import examine

        return examine(self._settings, self.server, self._catalog)

    def backup(self, file: PathLike, *, overwrite: bool = False) -> Path:
        """Write the managed server's whole database to `file`. The server pauses meanwhile.

        Args:
            overwrite: Whether to replace a file that is already there.
        """
        from kgplatform.runtime import backups

        with self._server_offline("dump"):
            backups.back_up(self.server, Path(file), overwrite=overwrite)
        return Path(file)

    def restore(self, file: PathLike) -> Rows:
        """Replace the managed server's whole database with the backup `file`; list its domains."""
        from kgplatform.runtime import backups

        # Another thread may hold our own connection, waiting for the server.
        fresh = Database(lambda: running_address(self.server), self._settings.query_seconds)
        with self._server_offline("load"), closing(fresh):
            backups.restore(self.server, Path(file), verify=Catalog(fresh).records)
        return self.domains()

    @contextmanager
    def _server_offline(self, tool: str) -> Iterator[None]:
        """Wait for loads to end before a block that stops the server, and reconnect after it."""
        if self._settings.own_server:
            raise KgError(
                "This is for the managed server, and NEO4J_URI names another. Use that server's "
                f"own `neo4j-admin database {tool}` or Aura's snapshots, or unset NEO4J_URI."
            )
        with suppress(KgError):  # A database that is too broken to answer can still be replaced.
            if self.server.status().running and self._catalog.records():
                with writing(self._catalog):
                    pass
        with closing(self):
            yield

    def _loader(
        self,
        embeddings: bool,
        embedder: str | None = None,
        replace: bool = False,
        vocabulary: PathLike | None = None,
    ) -> "Loader":
        from kgplatform.loading import Loader

        embedder = embedder or self._settings.embedder
        is_first, words = self._has_no_database(), _vocabulary(vocabulary)
        return Loader(self._catalog, embeddings, embedder, replace, is_first, words)

    def _has_no_database(self) -> bool:
        """Whether the managed server has yet to run for the first time."""
        server = self.server
        return not (
            self._settings.own_server or server.data.exists() or server.displaced_data.exists()
        )

    @property
    def _runs_folder(self) -> Path:
        return self._settings.home / "runs"


def _several(value: object) -> list[Any]:
    """One value or many, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _paths(value: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(each).expanduser() for each in _several(value)]


def _optional_path(value: PathLike | None) -> Path | None:
    return None if value is None else Path(value).expanduser()


def _vocabulary(path: PathLike | None) -> VocabularyFile | None:
    return None if path is None else VocabularyFile.read(Path(path).expanduser())


def _read_options(name_key: str | None, mapping: PathLike | None) -> "ReadOptions":
    from kgplatform.formats.format import ReadOptions

    return ReadOptions(name_key, _optional_path(mapping))
