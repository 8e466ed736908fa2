"""Runs each strategy on each trace: with every edge, and again with edges held out."""

import logging
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from kgplatform.bench.settings import RunSettings
from kgplatform.bench.studies import Setup, Trial
from kgplatform.bench.suites.next_concept.cold import COLD_STARTS, cold_seconds
from kgplatform.bench.suites.next_concept.grounding import grounding
from kgplatform.bench.suites.next_concept.selection import select
from kgplatform.bench.suites.next_concept.traces import Trace
from kgplatform.core.errors import DomainError, MissingExtraError, ModelError, UsageError
from kgplatform.core.progress import progress
from kgplatform.models.model import no_model
from kgplatform.store.read.domain import Domain
from kgplatform.teach.course import Course, course_of
from kgplatform.teach.reading import DomainReader, Reader
from kgplatform.teach.recommendation import recommend
from kgplatform.teach.strategies import STRATEGIES, Student
from kgplatform.teach.tutor import facts_for

log = logging.getLogger(__name__)

THINNING = 0.2

_SUGGESTIONS = 5


def trials(setup: Setup) -> Iterator[Trial]:
    _check(setup.settings)
    names = setup.domains or ([] if setup.settings.questions else [setup.default_domain()])
    traces = select(setup.catalog, names, setup.settings)
    domains = {name: setup.catalog.open(name) for name in {trace.domain for trace in traces}}
    return _run(setup, traces, domains, _runnable(setup.contenders, domains.values()))


def _check(settings: RunSettings) -> None:
    if settings.rephrase or settings.repeats > 1 or settings.generate not in (None, "direct"):
        raise UsageError("next-concept has no use for --rephrase, --repeats or a prose method.")
    if (settings.generate or settings.judge) and settings.model is None:
        raise no_model("A tutoring reply", "kg bench --suite next-concept")


def _runnable(strategies: Sequence[str], domains: Collection[Domain]) -> list[str]:
    """Those that can run here. One try of each also warms it up, before anything is timed."""
    found = []
    for strategy in strategies:
        try:
            for domain in domains:
                student = Student(domain.derived(course_of), [], domain.name)
                recommend(student, DomainReader(domain), strategy, 1)
            found.append(strategy)
        except (DomainError, MissingExtraError) as error:
            if len(strategies) < len(STRATEGIES):
                raise
            log.warning("%s is left out. %s", strategy, error)
    return found


def _run(
    setup: Setup, traces: Sequence[Trace], domains: dict[str, Domain], strategies: Sequence[str]
) -> Iterator[Trial]:
    groups = [list(group) for _, group in groupby(traces, key=lambda trace: trace.group)]
    sample = [group[0] for group in groups[:COLD_STARTS] if setup.settings.costs]
    asked = [(s, trace) for trace in sample for s in strategies if (s, trace.id) not in setup.done]
    timings = cold_seconds(setup.catalog, asked) if asked else []
    cold = {(s, trace.id): seconds for (s, trace), seconds in zip(asked, timings, strict=True)}
    with progress("Recommending", len(traces)) as advance:
        for group in groups:
            domain = domains[group[0].domain]
            readers = {strategy: _Remembering(DomainReader(domain)) for strategy in strategies}
            for trace in group:
                case = _Case.of(trace, domain, setup.settings.seed)
                # The strategies take turns, so that a busy spell on the machine slows them alike.
                for name in (s for s in strategies if (s, trace.id) not in setup.done):
                    yield case.trial(name, readers[name], setup, cold.get((name, trace.id)))
                advance(1)


@dataclass(frozen=True)
class _Case:
    """`views` has the course that a strategy is shown, by the prefix of the scores it earns so."""

    trace: Trace
    domain: Domain
    views: dict[str, Course]

    @classmethod
    def of(cls, trace: Trace, domain: Domain, seed: int) -> "_Case":
        course, chance = domain.derived(course_of), random.Random(f"{seed}/{trace.id}")
        edges, scoring = list(course.graph.edges), trace.scoring_edges(course)
        kept = {
            "held_out_": [edge for edge in edges if edge not in scoring],
            "thinned_": [edge for edge in edges if chance.random() >= THINNING],
        }
        views = {name: Course(course.concepts.values(), some) for name, some in kept.items()}
        return cls(trace, domain, {"": course, **views})

    def trial(
        self, strategy: str, reader: "_Remembering", setup: Setup, cold: float | None
    ) -> Trial:
        trace, course = self.trace, self.views[""]
        scores: dict[str, float | None] = {f"{view}accuracy": 0.0 for view in self.views}
        scores |= {"chance_accuracy": trace.chance(course), "cold_seconds": cold, "cost_usd": 0.0}
        detail: dict[str, Any] = {"question": trace.question}
        detail["expected"] = [*map(course.name, trace.expected)]
        problem = None
        try:
            self._measure(strategy, reader, setup, scores, detail)
        except (ModelError, UsageError) as error:
            problem = str(error)
        return Trial(
            contender=strategy,
            case=trace.id,
            scores=scores,
            group=trace.group,
            parts=trace.parts(course),
            detail=detail,
            error=problem or detail.pop("error", None),
        )

    def _measure(
        self,
        strategy: str,
        reader: "_Remembering",
        setup: Setup,
        scores: dict[str, float | None],
        detail: dict[str, Any],
    ) -> None:
        trace, course, settings = self.trace, self.views[""], setup.settings
        known = course.with_prerequisites(trace.mastered)
        is_fresh, reader.is_fresh = reader.is_fresh, False
        results = {
            view: recommend(
                Student(shown, trace.mastered, trace.question), reader, strategy, _SUGGESTIONS
            )
            for view, shown in self.views.items()
        }
        for view, result in results.items():
            for top in result.suggestions[:1]:
                # Whatever the strategy was shown, the whole graph says what is out of order.
                scores[f"{view}accuracy"] = float(top.id in trace.expected)
                scores[f"{view}order_violations"] = float(bool(course.missing(top.id, known)))
                detail[f"{view}returned"] = top.name
        whole = results[""]
        scores["warm_seconds"] = whole.usage.seconds if is_fresh else None
        if settings.model and (settings.generate or settings.judge) and whole.suggestions:
            judge = setup.session(settings.judge) if settings.judge else None
            facts, tutor = facts_for(whole, self.domain), setup.session(settings.model)
            more_scores, more_detail = grounding(trace.question, facts, tutor, judge)
            scores |= more_scores
            detail |= more_detail


class _Remembering:
    """Reads a question once for all its traces and views. Only a fresh one gives a fair timing."""

    def __init__(self, reader: Reader) -> None:
        self.is_fresh = True
        self.has_vectors = reader.has_vectors
        self.named = reader.named
        self.similarity = _remembered(reader.similarity)
        self.relevance = _remembered(reader.relevance)


def _remembered(
    score: Callable[[str, Sequence[str]], dict[str, float]],
) -> Callable[[str, Sequence[str]], dict[str, float]]:
    seen: dict[str, dict[str, float]] = {}

    def remembering(text: str, concepts: Sequence[str]) -> dict[str, float]:
        scores = seen.setdefault(text, {})
        if new := [concept for concept in concepts if concept not in scores]:
            scores |= score(text, new)
        return {concept: scores[concept] for concept in concepts}

    return remembering
