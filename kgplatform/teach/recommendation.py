"""The next concepts for a student, each with its reason."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from pydantic_core import to_jsonable_python

from kgplatform.answer.answer import Usage
from kgplatform.answer.prose import Citation
from kgplatform.core.errors import UsageError
from kgplatform.core.graph import DEPENDS_ON
from kgplatform.core.phrases import counted, listed
from kgplatform.plan.evidence import Edge, Node
from kgplatform.teach.matching import ConceptMatcher
from kgplatform.teach.strategies import Choice, Student, strategy_named

# Below this cosine, a question and a name have little to do with each other.
_UNRELATED = 0.25


@dataclass(frozen=True)
class Suggestion:
    """`path` has the ids from this concept up to the one asked about, if that lies beyond it.

    `missing` has the ids of its direct prerequisites that are not mastered. `score` is a cosine
    or, for `rerank`, the cross-encoder's score.
    """

    id: str
    name: str
    category: str | None
    ready: bool
    missing: tuple[str, ...]
    path: tuple[str, ...]
    score: float | None
    reason: str


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    """`nodes` and `edges` are what the reasons rest on. `reply` is a tutor's, if a model is set."""

    strategy: str
    suggestions: tuple[Suggestion, ...]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    notes: tuple[str, ...]
    reply: str | None = None
    citations: tuple[Citation, ...] = ()
    usage: Usage = field(default_factory=Usage)

    @property
    def items(self) -> list[str]:
        """The names of the suggested concepts, best first."""
        return [suggestion.name for suggestion in self.suggestions]

    def to_dict(self) -> dict[str, Any]:
        ids = [suggestion.id for suggestion in self.suggestions]
        fields = to_jsonable_python(replace(self, citations=()))
        citations = [{"number": each.number, "fact": each.fact} for each in self.citations]
        return {"items": self.items, "ids": ids, **fields, "citations": citations}


def recommend(
    student: Student, matcher: ConceptMatcher, strategy: str, k: int, notes: Sequence[str] = ()
) -> Recommendation:
    started = time.perf_counter()
    if k < 1:
        raise UsageError("k must be 1 or more.")
    course, choices = student.course, dict[str, Choice]()
    for choice in strategy_named(strategy)(student, matcher):
        choices.setdefault(choice.concept, choice)
        if len(choices) == k:
            break
    named = matcher.named(student.question)
    suggestions = tuple(_suggestion(choice, student, named) for choice in choices.values())
    pairs = [(s.id, needed) for s in suggestions for needed in course.prerequisites(s.id)]
    pairs += [(later, earlier) for s in suggestions for earlier, later in pairwise(s.path)]
    shown = dict.fromkeys([*choices, *(concept for pair in pairs for concept in pair)])
    notes = [*notes, *_notes(student, matcher, strategy, suggestions, named)]
    return Recommendation(
        strategy=strategy,
        suggestions=suggestions,
        nodes=tuple(course.concepts[concept] for concept in shown),
        edges=tuple(Edge(source, DEPENDS_ON, target) for source, target in dict.fromkeys(pairs)),
        notes=tuple(notes),
        usage=Usage(seconds=time.perf_counter() - started),
    )


def _notes(
    student: Student,
    matcher: ConceptMatcher,
    strategy: str,
    found: Sequence[Suggestion],
    named: list[str],
) -> Iterator[str]:
    if not found:
        yield "Every concept of the course is mastered."
        return
    if known := [student.course.name(concept) for concept in named if concept in student.known]:
        yield f"Left out, as already mastered: {listed(known)}."
    if not student.question or strategy == "rerank":
        return
    if strategy == "hybrid" and not matcher.has_vectors:
        yield "The domain has no embeddings, so only the names in the question counted."
    if len(known) == len(named) and (found[0].score or 0) < _UNRELATED:
        yield "Nothing that is left to learn fits the question well."


def _suggestion(choice: Choice, student: Student, named: Sequence[str]) -> Suggestion:
    course, concept = student.course, choice.concept
    missing = course.missing(concept, student.known)
    reasons = [_why_relevant(choice, student, named), _why_ready(concept, missing, student)]
    if others := [course.name(other) for other in course.group(concept) if other != concept]:
        reasons.append(f"It is in a cycle with {listed(others)}: study them together.")
    beyond = [choice.subject] if choice.subject and choice.subject != concept else []
    return Suggestion(
        concept,
        course.name(concept),
        course.categories.get(concept),
        ready=not missing,
        missing=tuple(missing),
        path=tuple(course.path_up(concept, beyond, skip=student.known)),
        score=None if choice.score is None else round(choice.score, 4),
        reason=" ".join(filter(None, reasons)),
    )


def _why_relevant(choice: Choice, student: Student, named: Sequence[str]) -> str:
    course, subject = student.course, choice.subject
    if subject is None:
        reach = course.reach[choice.concept]
        return f"It leads to {counted(reach, 'later concept')}." if reach else ""
    if subject in named:
        link = "you asked about"
    else:
        link = f"is close to {'your question' if student.question else 'your latest concepts'}"
    if subject == choice.concept:
        return "You asked about it." if subject in named else f"It {link}."
    return f"It is a step toward {course.name(subject)}, which {link}."


def _why_ready(concept: str, missing: Sequence[str], student: Student) -> str:
    course = student.course
    if missing:
        return f"You are not ready for it: first learn {listed([*map(course.name, missing)])}."
    if met := [other for other in course.prerequisites(concept) if other in student.known]:
        return f"It builds on {listed([*map(course.name, met)])}, which you have mastered."
    return "" if len(course.group(concept)) > 1 else "It has no prerequisites."
