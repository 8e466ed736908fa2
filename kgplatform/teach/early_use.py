"""Concepts that a course's text uses before their prerequisites."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from posixpath import commonpath

from kgplatform.core.text import Chunk
from kgplatform.plan.evidence import Node
from kgplatform.teach.course import Course


@dataclass(frozen=True)
class EarlyUse:
    """`passages` counts the concept's mentions from chapter `used_in` until `introduced_in`."""

    concept: Node
    used_in: str
    passages: int
    prerequisite: Node
    introduced_in: str


def early_uses(course: Course, chunks: Sequence[Chunk]) -> list[EarlyUse] | None:
    """List early uses, most passages first, as one may be a preview. None if there is no text."""
    chunks = _teaching_text(chunks)
    if not chunks:
        return None
    sources = {chunk.source.lstrip("/") for chunk in chunks}
    folder = commonpath([source.rpartition("/")[0] for source in sources])

    def chapter(chunk: Chunk) -> str:
        if len(sources) == 1 and chunk.heading:
            return chunk.heading
        return chunk.source.lstrip("/").removeprefix(f"{folder}/")

    titles: list[str] = []
    named_in: dict[str, list[int]] = defaultdict(list)
    for title, passages in groupby(chunks, chapter):
        for concept in (concept for passage in passages for concept in passage.mentions):
            named_in[concept].append(len(titles))
        titles.append(title)
    found = [
        EarlyUse(
            course.concepts[concept],
            titles[named_in[concept][0]],
            early,
            course.concepts[needed],
            titles[named_in[needed][0]],
        )
        for concept, needed in course.graph.edges
        if needed in named_in
        and (early := bisect_left(named_in.get(concept, []), named_in[needed][0]))
    ]
    return sorted(found, key=lambda use: -use.passages)


def _teaching_text(chunks: Sequence[Chunk]) -> list[Chunk]:
    """Keep the text that is in teaching order: no glossary, and only chapters if there are any."""
    prose = [chunk for chunk in chunks if chunk.term is None]
    return [chunk for chunk in prose if "chapter" in chunk.source.casefold()] or prose
