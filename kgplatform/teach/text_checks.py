"""Checks a course against its book and its glossary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgplatform.core.requirements import named_in
from kgplatform.core.text import Chunk
from kgplatform.course.book import Book
from kgplatform.course.chapters import Chapter
from kgplatform.course.course import Course
from kgplatform.plan.evidence import Node
from kgplatform.retrievers.text.replies import definition_of


@dataclass(frozen=True)
class EarlyUse:
    """`passages` counts the concept's mentions before the chapter `introduced_in`."""

    concept: Node
    used_in: str
    passages: int
    prerequisite: Node
    introduced_in: str


class TextChecks(NamedTuple):
    """Concepts that come before a prerequisite, have no definition, or are in no chapter.

    `unmatched_terms` are the glossary's entries that match no concept.
    """

    early_uses: list[EarlyUse]
    undefined: list[Node]
    untaught: list[Node]
    unmatched_terms: list[str]


def check_text(course: Course, book: Book, chunks: Sequence[Chunk]) -> TextChecks | None:
    if not chunks:
        return None
    names = course.by_name
    terms = {chunk.term: names.named(chunk.term) for chunk in chunks if chunk.term}
    defined = {*course.descriptions, *(concept for each in terms.values() for concept in each)}
    naming = defaultdict(list)
    for chunk in chunks:
        for concept in chunk.mentions:
            naming[concept].append(chunk)
    nodes = course.concepts.values()
    return TextChecks(
        # One passage may be only a preview, so those with the most come first.
        sorted(_early_uses(course, book), key=lambda use: -use.passages),
        [n for n in nodes if n.id not in defined and not definition_of(n.name, naming[n.id])],
        [node for node in nodes if not book.teaching(node.id)],
        [term for term, concepts in terms.items() if not concepts],
    )


def _early_uses(course: Course, book: Book) -> Iterator[EarlyUse]:
    """A concept starts where it is first listed or, in a book with no lists, first named."""
    starts: dict[str, Chapter] = {}
    for concept in course.concepts:
        if chapters := book.teaching(concept) if book.has_lists else book.mentions[concept]:
            starts[concept] = min(chapters, key=lambda chapter: chapter.number)
    for concept, start in starts.items():
        later = {c for c in course.named[concept] if starts.get(c, start).number > start.number}
        unmet = course.needs[concept].within(later).whole
        for needed in course.in_order(named_in(unmet)):
            until = starts[needed]
            early = sum(n for c, n in book.mentions[concept].items() if c.number < until.number)
            yield EarlyUse(
                course.concepts[concept], start.place, early, course.concepts[needed], until.place
            )
