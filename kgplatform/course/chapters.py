"""Divides a domain's text into numbered chapters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from posixpath import commonpath

from kgplatform.core.text import HEADING_SEPARATOR, Chunk
from kgplatform.language.reader import literals

LIST_HEADING = "concepts covered"

_NAMED = re.compile(
    r"\W*chapter\s+(\d{1,3}|[a-z]+)\b(?!\.\d)[\s.:\u2013\u2014-]*(.*)", re.IGNORECASE
)
_NUMBERED = re.compile(r"(\d{1,3})[.):]?\s+(\D.*)")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
_CALLED_A_CHAPTER = re.compile(r"(?<![a-z])(?:chapter|chap|ch)[\W_]?(\d{1,3})(?!\d)", re.IGNORECASE)
_LEADING_NUMBER = re.compile(
    r"(?:^|/)(?:(?:week|unit|lesson|module)[\W_]?)?(\d{1,3})(?!\d)", re.IGNORECASE
)
_IN_A_BOOK = re.compile(r"chapter[^/]*/", re.IGNORECASE)
_BACK_MATTER = re.compile(r"(appendix|index|bibliography)\b", re.IGNORECASE)
_A_QUIZ = re.compile(r"(^|/|\d[-_])quiz(zes)?[\W_\d]*(/|\.\w+$)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Chapter:
    """`place` tells it from the others in few words: its file, or else its heading."""

    number: int
    title: str
    place: str
    chunks: tuple[Chunk, ...]

    def __str__(self) -> str:
        return f"Chapter {self.number}{f': {self.title}' * bool(self.title)}"


def chapters_of(chunks: Sequence[Chunk]) -> list[Chapter]:
    """Titles or paths give the numbers. If none does, or two clash, the chapters are counted."""
    parts = list(_parts(_teaching_text(chunks)))
    numbered = [part for part in parts if part.number >= 0]
    listing = [part.number for part in numbered if _has_a_list(part.chunks)]
    if not numbered or len(set(listing)) < len(listing):
        parts = [replace(part, number=n) for n, part in enumerate(numbered or parts, start=1)]
    else:
        others = (part for part in parts if part.number < 0 and _has_a_list(part.chunks))
        after = enumerate(others, start=max(part.number for part in numbered) + 1)
        parts = [*numbered, *(replace(part, number=number) for number, part in after)]
    chapters = []
    for _, group in groupby(sorted(parts, key=lambda p: p.number), lambda p: p.number):
        own = sorted(group, key=lambda part: -len(part.chunks))  # Its text, before its overview.
        chapters.append(replace(own[0], chunks=tuple(c for part in own for c in part.chunks)))
    return chapters


def _has_a_list(chunks: Iterable[Chunk]) -> bool:
    return any(LIST_HEADING in chunk.heading.casefold() for chunk in chunks)


def _teaching_text(chunks: Sequence[Chunk]) -> list[Chunk]:
    """No glossary or quiz, and only what is in a folder of chapters if anything is."""
    prose = [c for c in chunks if c.term is None and not _A_QUIZ.search(c.source)]
    return [chunk for chunk in prose if _IN_A_BOOK.search(chunk.source)] or prose


def _parts(chunks: Sequence[Chunk]) -> Iterator[Chapter]:
    files = {s: tuple(own) for s, own in groupby(chunks, lambda chunk: chunk.source.lstrip("/"))}
    folder = commonpath([source.rpartition("/")[0] for source in files]) if files else ""
    for source, own in files.items():
        place = source.removeprefix(f"{folder}/")
        title = next((_headings(chunk)[0] for chunk in own if chunk.heading), "")
        level = len(own) if len(files) == 1 else 1
        starts = {named for c in own for named in map(_named, _headings(c)[:level]) if named}
        in_path = _CALLED_A_CHAPTER.findall(place) or _LEADING_NUMBER.findall(place)
        numbered = _NUMBERED.fullmatch(title)
        if len(starts) > 1 or (len(files) == 1 and not (starts or in_path)):
            yield from _sections(own)
        elif starts:
            yield Chapter(*starts.pop(), place, own)
        elif in_path:
            yield Chapter(int(in_path[-1]), numbered[2] if numbered else title, place, own)
        else:
            yield Chapter(
                *((int(numbered[1]), numbered[2]) if numbered else (-1, title)), place, own
            )


def _sections(chunks: Sequence[Chunk]) -> Iterator[Chapter]:
    """One file has the whole book. A chapter runs from its heading to the next one's."""
    paths = list(map(_headings, chunks))
    level = int(len({path[0] for path in paths if path}) == 1 and any(p[1:] for p in paths))
    has_names = any(_named(heading) for path in paths for heading in path)
    starts: list[tuple[int, str]] = []
    for path in paths:
        heading = "".join(path[level : level + 1])
        numbered = None if has_names else _NUMBERED.fullmatch(heading)
        if named := next(filter(None, map(_named, path)), None):
            starts.append(named)
        elif starts and (has_names or not heading) and not _BACK_MATTER.match(heading):
            starts.append(starts[-1])
        else:
            starts.append((int(numbered[1]), numbered[2]) if numbered else (-1, heading))
    for (number, title), group in groupby(zip(starts, chunks, strict=True), lambda pair: pair[0]):
        own = tuple(chunk for _, chunk in group)
        if title or number >= 0 or not any(paths):
            yield Chapter(number, title, title or own[0].source, own)


def _named(heading: str) -> tuple[int, str] | None:
    """
    >>> _named("Chapter 6: Limits"), _named("Chapter IV"), _named("Chapter Summary")
    ((6, 'Limits'), (4, ''), None)
    """
    if not (found := _NAMED.fullmatch(heading)):
        return None
    word = found[1].lower()
    number = _ROMAN.index(word) + 1 if word in _ROMAN else literals.number(word)
    return None if number is None else (int(number), found[2])


def _headings(chunk: Chunk) -> list[str]:
    return chunk.heading.split(HEADING_SEPARATOR) if chunk.heading else []
