"""Sets a run up: its questions, its models, an estimate of its cost, and its manifest."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kgplatform.bench import rephrase, selection
from kgplatform.bench.cases import QuestionSet, spread, with_words
from kgplatform.bench.contenders import Contender, contender
from kgplatform.bench.metrics.measures import dag_richness
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.runner import Models, finish
from kgplatform.bench.runs import Run
from kgplatform.bench.settings import QUESTIONS_FOR_A_MODEL, RunSettings
from kgplatform.core.errors import BudgetError, KgError, UsageError
from kgplatform.models.chat import Reply
from kgplatform.models.model import Budget, Model, no_model
from kgplatform.models.session import Session
from kgplatform.models.tokens import TOKENIZER
from kgplatform.retrievers.registry import AUTO, NONE
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain

log = logging.getLogger(__name__)

_TYPICAL_CALL = Reply("", input_tokens=1_500, output_tokens=150)
_PROSE_CALLS = {None: 0, "direct": 1, "refine": 3, "self": 2, "coach": 2}
_WITHOUT_A_MODEL = "kg bench --retriever ckg --retriever random"


class Benchmark:
    def __init__(
        self, catalog: Catalog, root: Path, model_named: Callable[[str], Model], budget: Budget
    ) -> None:
        self._catalog, self._root, self._model_named = catalog, root, model_named
        self._budget = budget

    def start(
        self,
        contenders: Sequence[Contender],
        domains: Sequence[str],
        default_domain: Callable[[], str],
        suite: str | None,
        settings: RunSettings,
    ) -> Run:
        selection.check(suite)
        contenders = list(contenders) or [contender(AUTO)]
        if suite in selection.AGAINST_NONE and settings.model:
            contenders += [contender(NONE)] * all(each.name != NONE for each in contenders)
        models = self._models(contenders, settings)

        questions = selection.select(self._catalog, domains, default_domain, suite, settings)
        calls = self._calls(contenders, settings)
        limit = settings.limit or (QUESTIONS_FOR_A_MODEL if calls or models.judge else None)
        if limit and limit < len(questions.cases):
            if not settings.limit:
                log.info("A model is called, so %d questions are asked; --limit sets that.", limit)
            questions.cases = spread(questions.cases, limit, settings.seed)
        self._estimate(len(questions.cases), calls, len(contenders), models, settings)
        if settings.generate:
            questions.cases = list(map(with_words, questions.cases))
        if settings.rephrase and models.answering:
            questions.cases = rephrase.rephrased(
                self._catalog, questions.cases, Session(models.answering, self._budget)
            )

        run = Run.create(
            self._root, self._manifest(questions, contenders, settings), questions.cases
        )
        finish(self._catalog, run, contenders, models)
        return run

    def resume(self, run: Run, given: Sequence[Contender]) -> Run:
        """`given` supplies any functions of the run, which a manifest cannot hold."""
        for name, described in run.manifest.get("domains", {}).items():
            if self._catalog.record(name).digest != described["sha256"]:
                raise KgError(f"{name} has changed since the run {run.id} began. Start a new run.")
        if not run.manifest["finished"] and run.manifest["suite"] != "recorded":
            by_name, specs = {each.name: each for each in given}, run.manifest["specs"]
            if lost := [name for name in specs if name not in by_name and not specs[name]]:
                raise UsageError(
                    f"To resume this run, pass its function '{lost[0]}' in `retrievers`."
                )
            contenders = [by_name.get(name) or contender(spec) for name, spec in specs.items()]
            models = self._models(contenders, RunSettings(**run.manifest["settings"]))
            finish(self._catalog, run, contenders, models)
        return run

    def _models(self, contenders: Sequence[Contender], settings: RunSettings) -> Models:
        """This comes first, so that a missing model is reported before a server is started."""
        needs = [f"The retriever {each.name}" for each in contenders if each.needs_model]
        needs += [f"--{name}" for name in ("generate", "rephrase") if getattr(settings, name)]
        if needs and not settings.model:
            raise no_model(needs[0], _WITHOUT_A_MODEL)
        is_used = needs or any(each.model_calls for each in contenders)
        names = (settings.model if is_used else None, settings.coach, settings.judge)
        answering, coach, judge = (self._model_named(n) if n else None for n in names)
        return Models(answering, coach, judge, self._budget)

    def _calls(self, contenders: Sequence[Contender], settings: RunSettings) -> int:
        """Typical calls to the answering model for one question."""
        each_one = (each.model_calls + _PROSE_CALLS[settings.generate] for each in contenders)
        return sum(each_one) + settings.rephrase if settings.model else 0

    def _estimate(
        self, questions: int, calls: int, contenders: int, models: Models, settings: RunSettings
    ) -> None:
        asked = questions * settings.repeats * (rephrase.WORDINGS if settings.rephrase else 1)
        work = [(models.answering, asked * calls), (models.judge, asked * contenders)]
        priced = [(model.price(_TYPICAL_CALL), count) for model, count in work if model]
        if not priced:
            return
        cost = sum((price or 0) * count for price, count in priced)
        is_known = all(price is not None for price, _ in priced)
        estimate = f"about ${cost:.2f}" if is_known else "at a price that is not known"
        log.info(
            "Estimate: %s model calls, %s.", f"{sum(count for _, count in priced):,}", estimate
        )
        if self._budget.limit is not None and cost > self._budget.limit:
            raise BudgetError(
                f"The estimate, ${cost:.2f}, is over --max-cost. Raise that, or lower --limit."
            )

    def _manifest(
        self, questions: QuestionSet, contenders: Sequence[Contender], settings: RunSettings
    ) -> dict[str, Any]:
        catalog = self._catalog
        asked = {case.domain for case in questions.cases} | {c.source for c in questions.copies}
        domains = [record.name for record in catalog.records() if record.name in asked]
        return {
            "suite": questions.suite,
            "retrievers": [each.name for each in contenders],
            "specs": {each.name: each.spec for each in contenders},
            "built_in": [each.name for each in contenders if each.built_in],
            "settings": asdict(settings),
            "skipped": questions.skipped,
            "copies": [asdict(copy) for copy in questions.copies],
            "domains": {name: catalog.read(name, _describe) for name in domains},
            "questions_sha256": hashlib.sha256(repr(questions.cases).encode()).hexdigest(),
            "tokenizer": TOKENIZER,
            "versions": {"server": catalog.database.server_version()},
            "finished": False,
        }


def _describe(domain: Domain) -> dict[str, Any]:
    record, degrees = domain.record, domain.derived(Oracle).in_degrees
    nodes, edges = record.schema.nodes, record.schema.edges
    return {
        "nodes": nodes,
        "edges": edges,
        "sha256": record.digest,
        "embedder": record.embedding_model,
        "richness": dag_richness(nodes, edges, sum(not degree for degree in degrees.values())),
    }
