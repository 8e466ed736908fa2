"""The next-concept suite: which strategy tells a student the right thing to study next?"""

import logging
from collections.abc import Collection, Sequence
from functools import partial

from kgplatform.bench.metrics.base import WHOLE, CaseResult, Metric, Sample
from kgplatform.bench.metrics.statistics import mean, p95
from kgplatform.bench.runs import Run
from kgplatform.bench.suites.base import Job, Setup, Suite, Task
from kgplatform.bench.suites.next_concept.cold import COLD_STARTS, cold_seconds
from kgplatform.bench.suites.next_concept.scoring import THINNING, TraceScorer
from kgplatform.bench.suites.next_concept.selection import select
from kgplatform.core.errors import DomainError, MissingExtraError, UsageError
from kgplatform.course.course import course_of
from kgplatform.models.model import no_model
from kgplatform.store.read.domain import Domain
from kgplatform.teach.matching import DomainMatcher
from kgplatform.teach.recommendation import recommend
from kgplatform.teach.strategies import STRATEGIES, Student

log = logging.getLogger(__name__)

_FROM_FILES = (
    "If these traces were made from a textbook, they are synthetic: a student has mastered the "
    "start of its concept lists. For one who is behind, the edges set the label, which flatters "
    "graph and hybrid."
)
_FROM_NAMES = (
    "These traces are synthetic. A student has mastered the lowest ids and asks for a concept by "
    "name, which flatters every strategy; the edges set the label, which flatters graph and "
    "hybrid. For a real test, give a textbook or your own traces with --questions."
)


def _p95_of(score: str, sample: Sample[CaseResult]) -> float | None:
    return p95(result.scores.get(score) for result in sample)


def _cost_per_1000_sessions(sample: Sample[CaseResult]) -> float | None:
    costs = [result.scores.get("cost_usd") for result in sample]
    return None if None in costs else 1000 * (mean(costs) or 0.0)


_METRICS = {
    "accuracy": Metric(main=True),
    "order_violations": Metric(main=True),
    "held_out_accuracy": Metric(main=True),
    "held_out_order_violations": Metric(main=True),
    "thinned_accuracy": Metric(),
    "thinned_order_violations": Metric(),
    "chance_accuracy": Metric(),
    "grounding": Metric(main=True),
    "reply_failed": Metric(),
    "judge_failed": Metric(),
    "tokens": Metric(format=WHOLE),
    "cold_p95_seconds": Metric(partial(_p95_of, "cold_seconds"), main=True),
    "warm_p95_seconds": Metric(partial(_p95_of, "warm_seconds"), main=True),
    "cost_per_1000_sessions": Metric(_cost_per_1000_sessions, main=True, format="${:.2f}"),
}


class NextConceptSuite(Suite):
    metrics = _METRICS
    headlines = ("accuracy",)

    def prepare(self, setup: Setup) -> Job:
        settings, chosen = setup.settings, setup.chosen_from(STRATEGIES)
        if settings.rephrase or settings.repeats > 1 or settings.generate not in (None, "direct"):
            raise UsageError("next-concept has no use for --rephrase, --repeats or a prose method.")
        if (settings.generate or settings.judge) and settings.model is None:
            raise no_model("A tutoring reply", "kg bench --suite next-concept")
        names = setup.domains or ([] if settings.questions else [setup.default_domain()])
        traces = select(setup.catalog, names, settings)
        domains = {name: setup.catalog.open(name) for name in {trace.domain for trace in traces}}
        strategies = _runnable(chosen, domains.values())
        cold = cold_seconds(setup, strategies, traces) if settings.costs else {}
        scorer = TraceScorer(setup, domains, cold)
        # The strategies take turns, so that a busy spell on the machine slows them alike.
        tasks = [Task(s, t.id, partial(scorer.score, s, t)) for t in traces for s in strategies]
        return Job(tasks, {"retrievers": chosen}, "Recommending")

    def notes(self, run: Run, summaries: object) -> list[str]:
        settings = run.settings
        spending = "No model was called, so nothing was spent. For grounding, add --generate."
        if settings.generate or settings.judge:
            judged = f", and {settings.judge} finds it supported; a failed judge is a miss"
            spending = (
                f"Grounding: the reply of {settings.model} cites facts, all of them retrieved"
                f"{judged if settings.judge else ''}. "
                "The cost is the tutor's, in dollars; the latencies leave it out."
            )
        return [
            _FROM_FILES if settings.questions else _FROM_NAMES,
            "Held out: the strategy does not see the edges that the label rests on. Thinned (see "
            f"--all-metrics): it does not see a random {THINNING:.0%} of the edges.",
            f"Cold is the slowest of up to {COLD_STARTS} new processes, each on a restarted server."
            if settings.costs
            else "To measure cold latency, on a throwaway server, add --costs.",
            spending,
        ]


def _runnable(strategies: Sequence[str], domains: Collection[Domain]) -> list[str]:
    """The strategies that can run here. Trying each also warms it up before anything is timed."""
    found = []
    for strategy in strategies:
        try:
            for domain in domains:
                course = domain.derived(course_of)
                student = Student(course, [], course.name(next(iter(course.concepts))))
                recommend(student, DomainMatcher(domain), strategy, 1)
            found.append(strategy)
        except (DomainError, MissingExtraError) as error:
            if len(strategies) < len(STRATEGIES):
                raise
            log.warning("%s is left out. %s", strategy, error)
    return found
