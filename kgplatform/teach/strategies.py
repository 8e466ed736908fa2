"""Four ways to choose a student's next concept. Each yields its choices, best first."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from kgplatform.core.errors import UsageError
from kgplatform.course.course import Course, reached
from kgplatform.course.position import Position
from kgplatform.teach.matching import ConceptMatcher

_RERANKED = 20
_RECENT = 3
_LIKELY_SUBJECTS = 5
# How much closer in meaning a concept out of reach must be, to be taken for the question's subject.
_MARGIN = 0.05


@dataclass(frozen=True)
class Student:
    """`mastered` is what the student listed, the latest last. `question` may be empty.

    What is `failed` is not mastered, whatever the rest implies.
    """

    course: Course
    mastered: Sequence[str]
    question: str = ""
    failed: Sequence[str] = ()

    @classmethod
    def marked(cls, course: Course, passed: Mapping[str, bool], question: str = "") -> "Student":
        failed = [concept for concept in passed if not passed[concept]]
        return cls(course, [concept for concept in passed if passed[concept]], question, failed)

    @cached_property
    def position(self) -> Position:
        return Position(self.course, self.mastered, self.failed)


@dataclass(frozen=True)
class Choice:
    """`subject` is what the question seems to be about: `concept`, or one that it leads to."""

    concept: str
    subject: str | None = None
    score: float | None = None


Strategy = Callable[[Student, ConceptMatcher], Iterator[Choice]]


def vector(student: Student, matcher: ConceptMatcher) -> Iterator[Choice]:
    """Rank the unknown concepts by cosine with the question, whether they are ready or not."""
    return _best_first(matcher.similarity(_query(student), student.position.unknown))


def rerank(student: Student, matcher: ConceptMatcher) -> Iterator[Choice]:
    """Rank as `vector` does, and then reorder the nearest with a cross-encoder."""
    nearest = list(vector(student, matcher))
    pool = [choice.concept for choice in nearest[:_RERANKED]]
    yield from _best_first(matcher.relevance(_query(student), pool))
    yield from (Choice(choice.concept) for choice in nearest[_RERANKED:])


def graph(student: Student, matcher: ConceptMatcher) -> Iterator[Choice]:
    """Offer ready concepts: first the steps toward one that the question names, then the rest."""
    frontier = by_structure(student)
    yield from _toward(student, matcher.named(student.question), frontier)
    yield from map(Choice, frontier)


def hybrid(student: Student, matcher: ConceptMatcher) -> Iterator[Choice]:
    """Rank ready concepts by how well each, or what it leads to, fits the question."""
    if not (student.question and matcher.has_vectors):
        yield from graph(student, matcher)
        return
    cosine = matcher.similarity(student.question, student.position.unknown)
    named, ready = set(matcher.named(student.question)), set(student.position.ready)
    subjects = sorted(
        cosine, key=lambda c: (c not in named, -cosine[c] + (0 if c in ready else _MARGIN))
    )
    # The first subject may be a wrong guess, so of its steps prefer one that serves the next too.
    serves = Counter(
        concept
        for subject in subjects[:_LIKELY_SUBJECTS]
        for concept in reached([subject], student.position.lacking)
    )
    frontier = sorted(
        student.position.ready, key=lambda concept: (-serves[concept], -cosine[concept])
    )
    for choice in _toward(student, subjects, frontier):
        yield Choice(choice.concept, choice.subject, cosine[choice.subject or choice.concept])


STRATEGIES: dict[str, Strategy] = {
    "vector": vector,
    "rerank": rerank,
    "graph": graph,
    "hybrid": hybrid,
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise UsageError(f"There is no strategy '{name}'. Choose from {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]


def _toward(student: Student, subjects: Iterable[str], frontier: Sequence[str]) -> Iterator[Choice]:
    """For each subject in turn, yield the frontier's concepts that lead to it, itself first."""
    rank = {concept: index for index, concept in enumerate(frontier)}
    position, passed = student.position, set[str]()
    for subject in (each for each in subjects if each not in position.known):
        way = reached([subject], lambda c: set(position.lacking(c)) - passed) - passed
        passed.update(way)
        for concept in sorted(rank.keys() & way, key=lambda c: (c != subject, rank[c])):
            yield Choice(concept, subject)


def by_structure(student: Student) -> list[str]:
    """Rank the frontier: what was failed, what builds on the latest work, what unlocks the most."""
    course = student.course
    when = {concept: index for index, concept in enumerate(student.mastered)}

    def key(concept: str) -> tuple[bool, int, int]:
        latest = max((when.get(other, -1) for other in course.prerequisites(concept)), default=-2)
        return concept not in student.position.failed, -latest, -course.reach[concept]

    return sorted(student.position.ready, key=key)


def _query(student: Student) -> str:
    """Return the question, or if there is none, the names of the latest mastered concepts."""
    query = student.question or ", ".join(map(student.course.name, student.mastered[-_RECENT:]))
    if not query:
        raise UsageError("To rank by meaning alone, give a question or a mastered concept.")
    return query


def _best_first(scores: dict[str, float]) -> Iterator[Choice]:
    for concept in sorted(scores, key=lambda concept: -scores[concept]):
        yield Choice(concept, concept, scores[concept])
