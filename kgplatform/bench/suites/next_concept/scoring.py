"""Scores a strategy on a trace: with every edge, and again with some edges hidden."""

import random
from collections.abc import Callable, Mapping, Sequence

from kgplatform.bench.metrics.base import CaseResult
from kgplatform.bench.suites.base import Setup
from kgplatform.bench.suites.next_concept.traces import Trace
from kgplatform.core.errors import ModelError, UsageError
from kgplatform.core.requirements import NOTHING
from kgplatform.course.course import Course, course_of
from kgplatform.course.position import Position
from kgplatform.models.session import Session
from kgplatform.retrievers.facts import FactList
from kgplatform.store.read.domain import Domain
from kgplatform.teach.matching import ConceptMatcher, DomainMatcher
from kgplatform.teach.recommendation import recommend
from kgplatform.teach.strategies import Student
from kgplatform.teach.tutor import facts_for, write_reply

THINNING = 0.2

_SUGGESTIONS = 5
_JUDGE = (
    "Is every claim in the tutor's reply supported by the numbered facts? "
    'Reply with JSON: {"supported": true} or {"supported": false}'
)
_ScoreConcepts = Callable[[str, Sequence[str]], dict[str, float]]


class TraceScorer:
    """Traces come in order, so only the current trace's courses and readers are kept.

    `cold` has the cold latencies that were measured, by strategy and trace id.
    """

    def __init__(
        self, setup: Setup, domains: Mapping[str, Domain], cold: Mapping[tuple[str, str], float]
    ) -> None:
        self._setup, self._domains, self._cold = setup, domains, cold
        self._trace: Trace | None = None
        self._views: dict[str, Course] = {}
        self._readers: dict[str, _CachingReader] = {}

    def score(self, strategy: str, trace: Trace) -> CaseResult:
        course = self._domains[trace.domain].derived(course_of)
        if trace is not self._trace:
            if self._trace and self._trace.group != trace.group:
                self._readers.clear()
            self._trace, self._views = trace, _views(course, trace, self._setup.settings.seed)
        scores: dict[str, float | None] = {f"{view}accuracy": 0.0 for view in self._views}
        cold = self._cold.get((strategy, trace.id))
        scores |= {"chance_accuracy": trace.chance(course), "cold_seconds": cold, "cost_usd": 0.0}
        result = CaseResult(
            retriever=strategy,
            case_id=trace.id,
            scores=scores,
            group=trace.group,
            parts=trace.parts(course),
            detail={"question": trace.question, "expected": [*map(course.name, trace.expected)]},
        )
        try:
            self._measure(trace, result)
        except (ModelError, UsageError) as error:
            result.error = str(error)
        return result

    def _measure(self, trace: Trace, result: CaseResult) -> None:
        setup, settings, strategy = self._setup, self._setup.settings, result.retriever
        domain, course = self._domains[trace.domain], self._views[""]
        is_first_reading = strategy not in self._readers
        matcher = self._readers.setdefault(strategy, _CachingReader(DomainMatcher(domain)))
        advice = {
            view: recommend(
                Student(shown, trace.mastered, trace.question), matcher, strategy, _SUGGESTIONS
            )
            for view, shown in self._views.items()
        }
        position = Position(course, trace.mastered)
        for view, each in advice.items():
            for top in each.suggestions[:1]:
                # Whatever the strategy was shown, the whole graph says what is out of order.
                is_too_early = position.missing(top.id) != NOTHING
                result.scores[f"{view}accuracy"] = float(top.id in trace.expected)
                result.scores[f"{view}order_violations"] = float(is_too_early)
                result.detail[f"{view}returned"] = top.name
        whole = advice[""]
        # A later reading of the same question comes from the cache, so its time is not fair.
        result.scores["warm_seconds"] = whole.usage.seconds if is_first_reading else None
        if settings.model and (settings.generate or settings.judge) and whole.suggestions:
            judge = setup.session(settings.judge) if settings.judge else None
            facts, tutor = facts_for(whole, domain), setup.session(settings.model)
            _score_grounding(result, trace.question, facts, tutor, judge)


def _views(course: Course, trace: Trace, seed: int) -> dict[str, Course]:
    """The versions of the course that a strategy is shown, by the prefix of their scores."""
    chance = random.Random(f"{seed}/{trace.id}")
    edges, scoring = list(course.graph.edges), trace.scoring_edges(course)
    thinned = {edge for edge in edges if chance.random() < THINNING}
    return {
        "": course,
        "held_out_": _without(course, scoring),
        "thinned_": _without(course, thinned),
    }


def _without(course: Course, edges: set[tuple[str, str]]) -> Course:
    needs = dict(course.needs)
    for source in {source for source, _ in edges}:
        kept = {other for other in course.named[source] if (source, other) not in edges}
        needs[source] = needs[source].within(kept)
    return Course(course.concepts.values(), needs)


def _score_grounding(
    result: CaseResult, question: str, facts: FactList, tutor: Session, judge: Session | None
) -> None:
    """Score whether the tutor's unedited reply rests on the facts. A failed call scores zero."""
    scores = result.scores
    scores |= {"grounding": 0.0, "reply_failed": 0.0, "judge_failed": 0.0 if judge else None}
    try:
        reply = write_reply(question, facts, tutor)
    except ModelError as error:
        scores["reply_failed"], result.error = 1.0, f"No reply: {error}"
        return
    finally:
        meter = tutor.meter
        scores |= {"tokens": meter.input_tokens + meter.output_tokens, "cost_usd": meter.cost_usd}
    scores["grounding"], result.detail["reply"] = float(reply.cites_only_facts), reply.draft
    if judge and reply.cites_only_facts:
        prompt = f"{facts.text}\n\nThe tutor's reply: {reply.draft}"
        try:
            verdict = judge.structured(_JUDGE, prompt, {"supported": {"type": "boolean"}})
            scores["grounding"] = float(verdict["supported"])
        except ModelError as error:
            scores |= {"grounding": 0.0, "judge_failed": 1.0}
            result.error = f"The judge failed: {error}"


class _CachingReader:
    """Embeds and reranks a question once, for all of its traces and views."""

    def __init__(self, matcher: ConceptMatcher) -> None:
        self.has_vectors = matcher.has_vectors
        self.named = matcher.named
        self.similarity = _cached(matcher.similarity)
        self.relevance = _cached(matcher.relevance)


def _cached(score: _ScoreConcepts) -> _ScoreConcepts:
    seen: dict[str, dict[str, float]] = {}

    def caching(text: str, concepts: Sequence[str]) -> dict[str, float]:
        scores = seen.setdefault(text, {})
        if new := [concept for concept in concepts if concept not in scores]:
            scores |= score(text, new)
        return {concept: scores[concept] for concept in concepts}

    return caching
