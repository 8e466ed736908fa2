"""Asks every contender every question, saving each outcome as it comes."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from kgplatform.answer.asking import Asker, failure
from kgplatform.bench import copies, costs, judge
from kgplatform.bench.cases import Case, ThinnedCopy
from kgplatform.bench.contenders import Contender
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.outcomes import Outcome, TokenCounter, observe
from kgplatform.bench.runs import Run
from kgplatform.bench.settings import RunSettings
from kgplatform.core.errors import DomainError, KgError, ModelError
from kgplatform.core.progress import progress
from kgplatform.models.model import Budget, Model
from kgplatform.models.session import Session
from kgplatform.models.tokens import token_counter
from kgplatform.retrievers.context import Options
from kgplatform.store.catalog import Catalog

log = logging.getLogger(__name__)

# Far above any gold, so that a score never depends on where a result was cut.
_RESULT_LIMIT = 100_000

_Trial = tuple[Contender, Case, int]


@dataclass(frozen=True)
class Models:
    answering: Model | None
    coach: Model | None
    judge: Model | None
    budget: Budget


def finish(catalog: Catalog, run: Run, contenders: Sequence[Contender], models: Models) -> None:
    settings = RunSettings(**run.manifest["settings"])
    done = {(outcome.retriever, outcome.case, outcome.repeat) for outcome in run.outcomes()}
    # One retriever and one domain at a time, so that the model's prompt cache keeps being hit.
    trials = [
        (each, case, repeat)
        for each in contenders
        for repeat in range(settings.repeats)
        for case in run.cases
        if (each.name, case.id, repeat) not in done
    ]
    # A user's function may not expect threads.
    model = all(each.built_in for each in contenders) and (models.answering or models.judge)
    try:
        with copies.thinned(catalog, [ThinnedCopy(**copy) for copy in run.manifest["copies"]]):
            attempt = _Attempt(catalog, settings, models)
            run.append(_each(attempt, trials, model.concurrency if model else 1))
        if settings.costs:
            run.update_manifest(costs=costs.measure(catalog, list(run.manifest["domains"])))
    except (KeyboardInterrupt, KgError):
        log.warning("The run is saved so far. To go on: kg bench --resume %s", run.id)
        raise
    run.update_manifest(finished=True)


def _each(
    attempt: Callable[[_Trial], Outcome], trials: Sequence[_Trial], threads: int
) -> Iterator[Outcome]:
    pool = ThreadPoolExecutor(threads)
    try:
        with progress("Asking", len(trials)) as advance:
            for outcome in pool.map(attempt, trials) if threads > 1 else map(attempt, trials):
                yield outcome
                advance(1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Attempt:
    def __init__(self, catalog: Catalog, settings: RunSettings, models: Models) -> None:
        self._catalog, self._settings, self._models = catalog, settings, models
        self._count_tokens: TokenCounter | None = None
        try:
            self._count_tokens = token_counter()
        except ModelError:
            log.warning(
                "The tokenizer could not be downloaded, so context tokens are not measured."
            )

    def __call__(self, trial: _Trial) -> Outcome:
        contender, case, repeat = trial
        settings, models = self._settings, self._models
        seed, natural = settings.seed + repeat, settings.natural_evidence
        options = Options(_RESULT_LIMIT, seed, natural, settings.relevance_filter)
        asker = Asker(
            self._catalog, options, models.answering, models.coach, settings.generate, models.budget
        )
        try:
            answer = asker.ask(case.question, case.domain, contender.retriever_for(case))
            oracle = self._catalog.open(case.domain).derived(Oracle)
        except DomainError as error:
            answer, oracle = failure(contender.name, error), None
        scored = answer
        if settings.generate and answer.retrieved and not case.gold.is_decline:
            # If the writer fails or declines, that costs the prose its score, not the evidence.
            steps = answer.evidence.steps or answer.retrieved.steps
            scored = replace(
                answer, evidence=replace(answer.retrieved, prose=answer.evidence.prose, steps=steps)
            )
        outcome = observe(contender.name, case, repeat, scored, oracle, self._count_tokens, natural)
        if settings.generate:
            text = answer.text if answer.status == "answered" else ""
            outcome = replace(outcome, text=re.sub(r"\[[\d, ]+\]", "", text))
        if models.judge is None:
            return outcome
        try:
            session = Session(models.judge, models.budget, seed)
            return replace(outcome, grades=judge.grade(case, answer, session, natural=natural))
        except ModelError as error:
            return replace(outcome, judge_error=str(error))
