"""The next concepts for a student, each with its reason."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any

from pydantic_core import to_jsonable_python

from kgplatform.answer.answer import Usage
from kgplatform.answer.prose import Citation
from kgplatform.core.errors import UsageError
from kgplatform.core.phrases import counted, listed
from kgplatform.core.requirements import NOTHING, Requirement, choices_in, named_in
from kgplatform.plan.evidence import Edge, Node
from kgplatform.teach.matching import ConceptMatcher
from kgplatform.teach.strategies import Choice, Student, strategy_named
from kgplatform.teach.student_question import Question, read_question


@dataclass(frozen=True)
class Suggestion:
    """`path` has the ids from this concept up to the one asked about, if that lies beyond it.

    `missing` has the ids of the concepts that it still needs, or of their alternatives. `score` is
    a cosine or, for `rerank`, the cross-encoder's score.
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
    started, choose = time.perf_counter(), strategy_named(strategy)
    if k < 1:
        raise UsageError("k must be 1 or more.")
    course, asked = student.course, read_question(student, matcher)
    review = [concept for concept in asked.confusing if concept in student.position.known]
    student = replace(student, question=asked.text, failed=[*student.failed, *review])
    choices = dict[str, Choice]()
    if not asked.fits_nothing:
        for choice in chain((Choice(each, each) for each in review), choose(student, matcher)):
            choices.setdefault(choice.concept, choice)
            if len(choices) == k:
                break
    suggestions = tuple(_suggestion(each, student, asked, review) for each in choices.values())
    pairs = [(s.id, needed) for s in suggestions for needed in course.named[s.id]]
    pairs += [(later, earlier) for s in suggestions for earlier, later in pairwise(s.path)]
    shown = dict.fromkeys([*choices, *(concept for pair in pairs for concept in pair)])
    return Recommendation(
        strategy=strategy,
        suggestions=suggestions,
        nodes=tuple(course.concepts[concept] for concept in shown),
        edges=course.edges(pairs),
        notes=(*notes, *_notes(student, asked, strategy == "hybrid" and not matcher.has_vectors)),
        usage=Usage(seconds=time.perf_counter() - started),
    )


def _notes(student: Student, asked: Question, lacks_vectors: bool) -> Iterator[str]:
    position = student.position
    if asked.fits_nothing:
        yield "Nothing in the course fits the question."
    elif not position.unknown:
        yield "Every concept of the course is mastered."
    elif known := [student.course.name(each) for each in asked.named if each in position.known]:
        yield f"Left out, as already mastered: {listed(known)}."
    if asked.text and lacks_vectors:
        yield "The domain has no embeddings, so only the names in the question counted."


def _suggestion(
    choice: Choice, student: Student, asked: Question, review: Sequence[str]
) -> Suggestion:
    course, concept, position = student.course, choice.concept, student.position
    subject = choice.subject if choice.subject and asked.is_about(choice.subject) else None
    missing = position.missing(concept)
    if concept in review:
        reasons = ["Review it, since you asked about it after mastering it."]
    else:
        reasons = ["It is marked as not mastered."] * (concept in position.failed)
        reasons += [
            _why_relevant(concept, subject, student, asked),
            *_why_ready(concept, missing, student),
        ]
    if others := [
        course.name(each) for each in course.cycle_of.get(concept, ()) if each != concept
    ]:
        reasons.append(f"It is in a cycle with {listed(others)}: study them together.")
    return Suggestion(
        concept,
        course.name(concept),
        course.categories.get(concept),
        ready=missing == NOTHING,
        missing=tuple(course.in_order(named_in(missing))),
        path=tuple(position.path_up(concept, subject) if subject and subject != concept else ()),
        score=None if choice.score is None else round(choice.score, 4),
        reason=" ".join(filter(None, reasons)),
    )


def _why_relevant(concept: str, subject: str | None, student: Student, asked: Question) -> str:
    course = student.course
    if subject is None:
        reach = course.reach[concept]
        return f"It leads to {counted(reach, 'later concept')}." if reach else ""
    link = "you asked about" if subject in asked.named else "is close to your question"
    if subject == concept:
        return "You asked about it." if subject in asked.named else f"It {link}."
    return f"It is a step toward {course.name(subject)}, which {link}."


def _why_ready(concept: str, missing: Requirement, student: Student) -> Iterator[str]:
    course, position = student.course, student.position
    if missing != NOTHING:
        names = listed([*map(course.name, named_in(missing))])
        lack = course.worded(missing) if choices_in(missing) else names
        yield f"You are not ready for it: first learn {lack}."
        return
    if met := [other for other in course.prerequisites(concept) if other in position.known]:
        yield f"It builds on {listed([*map(course.name, met)])}, which you have mastered."
    elif not course.prerequisites(concept):
        yield "It has no prerequisites."
    if (beside := position.needs(concept).beside) != NOTHING:
        yield f"Take {course.worded(beside)} with it."
