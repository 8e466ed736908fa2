"""Which chapter of a course's book teaches which concept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kgplatform.core.text import Chunk
from kgplatform.course.chapters import LIST_HEADING, Chapter, chapters_of
from kgplatform.course.course import Course, course_of
from kgplatform.language.english.words import stems
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import Corpus

_NOT_TAUGHT = re.compile(r"prerequisite|review|builds on", re.IGNORECASE)
_ITEM = re.compile(r"^[ \t]*(?:[-*+\u2022]|\d+[.)])[ \t]+(.*)", re.MULTILINE)
_AFTER_A_NAME = re.compile(r"(?<=\w)\*\*|:| [-\u2013\u2014] | \(")


@dataclass(frozen=True)
class Reading:
    """Where to read about a concept. `section` is a heading that names it, if one does."""

    chapter: str
    section: str | None
    source: str

    def __str__(self) -> str:
        return f'{self.chapter}, "{self.section}"' if self.section else self.chapter


class Book:
    """A chapter teaches what its "Concepts Covered" list has.

    In a book with no lists, a concept belongs to the first chapter that has a heading on it, or
    else to the one that names it most.
    """

    def __init__(self, course: Course, chunks: Sequence[Chunk]) -> None:
        self._course, self.chapters = course, chapters_of(chunks)
        self._names = course.by_name
        self.strangers: dict[Chapter, list[str]] = defaultdict(list)
        self._listed = self._read_lists()
        self.has_lists = any(self._listed.values())

    def covered(self, chapter: Chapter) -> list[str]:
        if self.has_lists:
            return self._listed[chapter]
        return [c for c in self._course.concepts if self.teaching(c) == [chapter]]

    def teaching(self, concept: str) -> list[Chapter]:
        if self.has_lists:
            return [chapter for chapter in self.chapters if concept in self._listed[chapter]]
        headed = (chapter for chapter in self.chapters if self.section(concept, chapter))
        counts = self.mentions[concept]
        return next(([each] for each in headed), [each for each, _ in counts.most_common(1)])

    def reading(self, concept: str) -> Reading | None:
        for chapter in self.teaching(concept)[:1]:
            chunk = self.section(concept, chapter)
            return Reading(
                str(chapter), chunk.title if chunk else None, (chunk or chapter.chunks[0]).source
            )
        return None

    def section(self, concept: str, chapter: Chapter) -> Chunk | None:
        """The first chunk whose own heading is the concept's name, or else has that in it."""
        chunks, name = self._headed[concept, chapter], stems(self._course.name(concept))
        # The chapter's own title comes last, as it points to no place within the chapter.
        return min(
            chunks, key=lambda c: (c.title == c.heading, stems(c.title) != name), default=None
        )

    def titled(self, words: str) -> list[Chapter]:
        """The chapter with this title, or else those whose titles have these words."""
        wanted = stems(words)
        found = [each for each in self.chapters if wanted and wanted <= stems(each.title)]
        return [each for each in found if stems(each.title) == wanted] or found

    @cached_property
    def mentions(self) -> dict[str, Counter[Chapter]]:
        """For each concept, how many passages of each chapter name it."""
        counts: dict[str, Counter[Chapter]] = defaultdict(Counter)
        for chapter in self.chapters:
            for concept in (concept for chunk in chapter.chunks for concept in chunk.mentions):
                counts[concept][chapter] += 1
        return counts

    @cached_property
    def _headed(self) -> dict[tuple[str, Chapter], list[Chunk]]:
        found = defaultdict(list)
        for chapter in self.chapters:
            for chunk in (chunk for chunk in chapter.chunks if not chunk.is_aside):
                for concept in set(self._names.occurrences(chunk.title)):
                    found[concept, chapter].append(chunk)
        return found

    def _read_lists(self) -> dict[Chapter, list[str]]:
        lists: dict[Chapter, list[str]] = {chapter: [] for chapter in self.chapters}
        seen: set[str] = set()
        for chapter, own in lists.items():
            for item in dict.fromkeys(_items(chapter)):
                if not (found := self._concepts_called(item)):
                    self.strangers[chapter].append(item)
                # Where the graph has a name twice, each listing stands for the next of them.
                fresh = [concept for concept in found if concept not in seen] or found
                own += [concept for concept in fresh[:1] if concept not in own]
                seen.update(fresh[:1])
        return lists

    def _concepts_called(self, item: str) -> list[str]:
        for text in (item, _AFTER_A_NAME.split(item)[0]):
            name = text.strip("*_` ")
            if found := self._names.find(name) or [c for _, c in self._names.alike(name)]:
                return found
        return []


def _items(chapter: Chapter) -> Iterator[str]:
    for chunk in chapter.chunks:
        if LIST_HEADING in chunk.heading.casefold() and not _NOT_TAUGHT.search(chunk.title):
            yield from map(str.strip, _ITEM.findall(chunk.text))


def book_of(domain: Domain) -> Book:
    """Build the domain's book. Call it as `domain.derived(book_of)`, which caches it."""
    return Book(domain.derived(course_of), domain.derived(Corpus).chunks)
