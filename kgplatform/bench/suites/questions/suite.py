"""A suite that asks retrievers questions, and scores their answers against gold."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from typing import Any

from kgplatform.bench.cases import QuestionSet, ScratchDomain, grouped, spread, with_words
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.metrics import METRICS, score
from kgplatform.bench.metrics.aggregates import used_a_model
from kgplatform.bench.metrics.formulas import dag_richness
from kgplatform.bench.metrics.per_answer import ScoredAnswer
from kgplatform.bench.outcomes import Outcome
from kgplatform.bench.runs import Run
from kgplatform.bench.settings import QUESTIONS_FOR_A_MODEL
from kgplatform.bench.suites.base import Job, Setup, Suite, Task
from kgplatform.bench.suites.questions import recorded, rephrase, scratch, spending
from kgplatform.bench.suites.questions.asking import TokenCounter, ask
from kgplatform.bench.suites.questions.selection import Generate, Transform, select
from kgplatform.bench.suites.questions.systems import System, systems_for
from kgplatform.core.errors import ModelError
from kgplatform.models.tokens import TOKENIZER, token_counter
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain

log = logging.getLogger(__name__)


@dataclass
class QuestionSuite(Suite):
    """It saves answers and not scores, so a metric that is added later applies to old runs too.

    `generate` writes the cases for one domain, unless the user gives a file of them. `transform`
    then changes the cases, wherever they came from. `with_baseline` also runs the model alone.
    """

    generate: Generate | None = None
    transform: Transform | None = None
    with_baseline: bool = False

    metrics = METRICS
    headlines = ("f1", "token_f1")
    columns = (
        *("retriever", "case", "repeat", "domain", "category", "style", "hop_depth", "question"),
        *("status", *(name for name, metric in METRICS.items() if metric.score)),
        *("seconds", "grade", "judge_error", "note"),
    )

    def prepare(self, setup: Setup) -> Job:
        settings = setup.settings
        systems = systems_for(setup, self.with_baseline)
        # This comes first, so that a missing model is reported before a server is started.
        model, judge = spending.checked_models(setup, systems)
        if setup.resumed:
            cases, manifest = setup.resumed.cases, setup.resumed.manifest
        else:
            name, questions = select(setup, self.generate, self.transform)
            _limit_and_reword(questions, setup, systems)
            cases, manifest = questions.cases, _manifest(setup.catalog, name, questions, systems)
        count_tokens = _token_counter()
        # One retriever and one domain at a time, so that the model's prompt cache keeps being hit.
        tasks = [
            Task(each.name, case.id, partial(ask, setup, model, count_tokens, each, case, n), n)
            for each in systems
            for n in range(settings.repeats)
            for case in cases
        ]
        # A user's function may not expect threads.
        waited_on = all(each.built_in for each in systems) and (model or judge)
        threads = waited_on.concurrency if waited_on else 1
        return Job(tasks, manifest, "Asking", cases, threads, partial(_around, setup.catalog))

    def results(self, run: Run) -> list[ScoredAnswer]:
        """One retriever after another. A case that was deleted from the run's file is left out."""
        cases, outcomes = {case.id: case for case in run.cases}, run.records(Outcome.from_dict)
        in_order = chain.from_iterable(grouped(outcomes, lambda each: each.retriever).values())
        return [score(cases[each.case], each) for each in in_order if each.case in cases]

    def describe(self, results: Sequence[ScoredAnswer]) -> dict[str, Any]:
        return {"token_basis": "model tokens" if used_a_model(results) else "context tokens"}

    def notes(self, run: Run, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        manifest, settings = run.manifest, run.settings
        bases = {each["token_basis"] for each in summaries.values()}
        notes = [recorded.NOT_LIKE_FOR_LIKE] if manifest["suite"] == recorded.SUITE else []
        if "context tokens" in bases:
            notes.append(
                "Where no model ran, tokens are context tokens: the question and the evidence, "
                f"counted with {manifest.get('tokenizer', 'no tokenizer')}."
            )
        if "model tokens" in bases and settings.model:
            notes.append(f"The model: {settings.model}.")
        if settings.generate:
            notes.append("Token F1 scores the generated prose; the other scores, the evidence.")
        for name, each in summaries.items():
            if each["judge_failed"]:
                notes.append(f"The judge failed on {each['judge_failed']} of {name}'s cases.")
        for domain, skipped in manifest.get("skipped", {}).items():
            notes += [f"Skipped {kind} on {domain}: {why}." for kind, why in skipped.items()]
        return notes


def _limit_and_reword(questions: QuestionSet, setup: Setup, systems: Sequence[System]) -> None:
    settings = setup.settings
    calls_a_model = spending.calls_per_question(systems, settings) or settings.judge
    limit = settings.limit or (QUESTIONS_FOR_A_MODEL if calls_a_model else None)
    if limit and limit < len(questions.cases):
        if not settings.limit:
            log.info("A model is called, so %d questions are asked; --limit sets that.", limit)
        questions.cases = spread(questions.cases, limit, settings.seed)
    spending.check_estimate(setup, systems, len(questions.cases))
    if settings.generate:
        questions.cases = list(map(with_words, questions.cases))
    if settings.rephrase and settings.model:
        session = setup.session(settings.model)
        questions.cases = rephrase.rephrased(setup.catalog, questions.cases, session)


@contextmanager
def _around(catalog: Catalog, run: Run) -> Iterator[None]:
    """Keep the run's scratch domains while it asks, and measure the costs when it has asked."""
    with scratch.stored(catalog, [ScratchDomain(**each) for each in run.manifest["copies"]]):
        yield
    if run.settings.costs:
        run.update_manifest(costs=scratch.measure_costs(catalog, list(run.manifest["domains"])))


def _token_counter() -> TokenCounter | None:
    try:
        return token_counter()
    except ModelError:
        log.warning("The tokenizer could not be downloaded, so context tokens are not measured.")
        return None


def _manifest(
    catalog: Catalog, suite: str, questions: QuestionSet, systems: Sequence[System]
) -> dict[str, Any]:
    asked = {case.domain for case in questions.cases} | {c.source for c in questions.copies}
    domains = [record.name for record in catalog.records() if record.name in asked]
    return {
        "suite": suite,
        "retrievers": [each.name for each in systems],
        "specs": {each.name: each.spec for each in systems},
        "built_in": [each.name for each in systems if each.built_in],
        "skipped": questions.skipped,
        "copies": [asdict(copy) for copy in questions.copies],
        "domains": {name: catalog.read(name, _describe) for name in domains},
        "questions_sha256": hashlib.sha256(repr(questions.cases).encode()).hexdigest(),
        "tokenizer": TOKENIZER,
        "versions": {"server": catalog.database.server_version()},
    }


def _describe(domain: Domain) -> dict[str, Any]:
    record, degrees = domain.record, domain.derived(GoldQueries).in_degrees
    nodes, edges = record.schema.nodes, record.schema.edges
    return {
        "nodes": nodes,
        "edges": edges,
        "sha256": record.digest,
        "embedder": record.embedding_model,
        "richness": dag_richness(nodes, edges, sum(not degree for degree in degrees.values())),
    }
