"""Divides a domain's text into numbered chapters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from posixpath import commonpath

from kgplatform.core.text import HEADING_SEPARATOR, Chunk

_NAMED = re.compile(r"\W*chapter\s+(\d{1,3})\b(?!\.\d)[\s.:\u2013\u2014-]*(.*)", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d{1,3})[.):]?\s+(\D.*)")
_IN_A_PATH = re.compile(r"(?:^|/)(?:(?:chapter|chap|ch)[\W_]*)?(\d{1,3})(?!\d)", re.IGNORECASE)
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
    """Titles or paths give the numbers. If none does, each file or section is a chapter."""
    chunks = _teaching_text(chunks)
    sources = {chunk.source.lstrip("/") for chunk in chunks}
    parts = list(_files(chunks, sources) if len(sources) > 1 else _sections(chunks))
    if all(part.number < 0 for part in parts):
        parts = [Chapter(n, p.title, p.place, p.chunks) for n, p in enumerate(parts, start=1)]
    numbered = sorted((part for part in parts if part.number >= 0), key=lambda part: part.number)
    chapters = []
    for number, group in groupby(numbered, lambda part: part.number):
        own = sorted(group, key=lambda part: -len(part.chunks))  # Its text, before its overview.
        joined = tuple(chunk for part in own for chunk in part.chunks)
        chapters.append(Chapter(number, own[0].title, own[0].place, joined))
    return chapters


def _teaching_text(chunks: Sequence[Chunk]) -> list[Chunk]:
    """No glossary or quiz, and only what is called a chapter if anything is."""
    prose = [c for c in chunks if c.term is None and not _A_QUIZ.search(c.source)]
    return [chunk for chunk in prose if "chapter" in chunk.source.casefold()] or prose


def _files(chunks: Sequence[Chunk], sources: set[str]) -> Iterator[Chapter]:
    folder = commonpath([source.rpartition("/")[0] for source in sources])
    for source, group in groupby(chunks, lambda chunk: chunk.source.lstrip("/")):
        own, place = tuple(group), source.removeprefix(f"{folder}/")
        title = next((_headings(chunk)[0] for chunk in own if chunk.heading), "")
        named, in_path = _NAMED.fullmatch(title), _IN_A_PATH.search(place)
        if len({m[1] for c in own for m in map(_NAMED.fullmatch, _headings(c)[:1]) if m}) > 1:
            yield from _sections(own)
        elif named:
            yield Chapter(int(named[1]), named[2], place, own)
        else:
            yield Chapter(int(in_path[1]) if in_path else -1, title, place, own)


def _sections(chunks: Sequence[Chunk]) -> Iterator[Chapter]:
    """One file has the whole book. A chapter runs from its heading to the next one's."""
    paths = list(map(_headings, chunks))
    level = int(len({path[0] for path in paths if path}) == 1 and any(p[1:] for p in paths))
    has_names = any(_NAMED.fullmatch(heading) for path in paths for heading in path)
    starts: list[tuple[int, str, str]] = []
    for chunk, path in zip(chunks, paths, strict=True):
        heading = "".join(path[level : level + 1])
        found = map(_NAMED.fullmatch, path) if has_names else [_NUMBERED.fullmatch(heading)]
        if match := next(filter(None, found), None):
            starts.append((int(match[1]), match[2], match[0]))
        elif starts and (has_names or not heading):
            starts.append(starts[-1])
        else:
            starts.append((-1, heading, heading or chunk.source))
    for start, group in groupby(zip(starts, chunks, strict=True), lambda pair: pair[0]):
        if start[1] or start[0] >= 0 or not any(paths):
            yield Chapter(*start, tuple(chunk for _, chunk in group))


def _headings(chunk: Chunk) -> list[str]:
    return chunk.heading.split(HEADING_SEPARATOR) if chunk.heading else []
