"""A student at one moment, and the concepts that are right for them to study next."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kgplatform.course.course import Course, reached
from kgplatform.course.position import Position
from kgplatform.language.english.spelling import folded

# How many concepts a student is behind the one that they ask about: a trace for each range.
_GAPS = ((0, 0), (1, 5), (6, 20))
_WORDINGS = ("Can you help me with {}?", "I am stuck on {}.", "I would like to learn about {}.")
CONCEPTS_ASKED = 100


@dataclass(frozen=True, kw_only=True)
class Trace:
    """Concepts are ids. Any of `expected` is right; `subject` is what the question is about.

    Traces that share a question share a `group`.
    """

    id: str
    group: str
    domain: str
    origin: str
    question: str
    mastered: Sequence[str]
    expected: Sequence[str]
    subject: str | None

    def parts(self, course: Course) -> dict[str, str | None]:
        """The row that this trace falls in, for each breakdown of the report."""
        about = [self.subject] if self.subject else self.expected
        asked = f" {folded(self.question)} "
        named = any(f" {folded(course.name(concept))} " in asked for concept in about)
        wording = "names the concept" if named else "does not name it"
        parts: dict[str, str | None] = {"wording": wording}
        if self.subject:
            parts["student"] = "ready" if self.subject in self.expected else "not ready"
        return parts | {"traces": f"{self.domain} ({self.origin})"}

    def chance(self, course: Course) -> float:
        """The accuracy of a random choice among the concepts that the student is ready for."""
        ready = Position(course, self.mastered).ready
        return len(set(ready) & set(self.expected)) / len(ready) if ready else 0.0

    def scoring_edges(self, course: Course) -> set[tuple[str, str]]:
        """The edges that make the label right: those of its concepts, and those that lead there."""
        position = Position(course, self.mastered)
        way = reached(filter(None, [self.subject]), position.lacking) - position.known
        return set(course.graph.out_edges({*self.expected, *way}))


def next_steps(course: Course, subject: str, mastered: Sequence[str]) -> list[str]:
    """The subject if the student is ready for it, or else each ready concept that it needs.

    This is worked out here, apart from the strategies, which are scored against it.
    """
    position = Position(course, mastered)
    to_learn = reached([subject], position.lacking)
    return [concept for concept in position.ready if concept in to_learn] or [subject]


def from_questions(
    course: Course, domain: str, order: Sequence[str], asked: Sequence[tuple[str, str]], seed: int
) -> Iterator[Trace]:
    """Three students for each (question, concept) of a book that teaches in this order.

    The first has read up to the concept, so their label comes from the book and not from edges.
    """
    for number, (question, subject) in enumerate(asked, start=1):
        group = f"{domain}/{number}"
        for index, mastered in enumerate(_students(order, subject, f"{seed}/{group}"), start=1):
            yield Trace(
                id=f"{group}/{index}",
                group=group,
                domain=domain,
                origin="synthetic, from quizzes",
                question=question,
                mastered=mastered,
                expected=[subject] if index == 1 else next_steps(course, subject, mastered),
                subject=subject,
            )


def from_numbering(course: Course, domain: str, count: int, seed: int) -> Iterator[Trace]:
    """Traces for a course with no book: concepts are taught in id order, and asked for by name."""
    order, chance = list(course.concepts), random.Random(f"{seed}/{domain}")
    for subject in chance.sample(order, min(count, len(order))):
        group, question = f"{domain}/{subject}", chance.choice(_WORDINGS)
        for index, mastered in enumerate(_students(order, subject, f"{seed}/{group}"), start=1):
            # Numbers need not follow the prerequisites, so they may imply the subject itself.
            if subject not in Position(course, mastered).known:
                yield Trace(
                    id=f"{group}/{index}",
                    group=group,
                    domain=domain,
                    origin="synthetic, from names",
                    question=question.format(course.name(subject)),
                    mastered=mastered,
                    expected=next_steps(course, subject, mastered),
                    subject=subject,
                )


def _students(order: Sequence[str], subject: str, seed: str) -> list[Sequence[str]]:
    """What each student has mastered: a prefix of the teaching order, whatever the edges say."""
    chance, place = random.Random(seed), order.index(subject)
    return [order[: max(place - chance.randint(*gap), 0)] for gap in _GAPS]
