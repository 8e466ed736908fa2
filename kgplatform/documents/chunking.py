"""Cuts sections into chunks, and chunks into the windows that the embedder reads."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from kgplatform.core.tables import tables_in
from kgplatform.core.text import FENCE, HEADING_SEPARATOR, Chunk, content_id, heading_path
from kgplatform.documents.readers.sections import Section
from kgplatform.models.tokens import token_spans

# About half of what the embedder reads: one sentence is lost in the mean of a longer window.
_WINDOW_TOKENS = 144
_WINDOW_OVERLAP = 16
_HEADING_CHARACTERS = 100
# The tokenizer makes one token of a word that it does not know, however long.
_LONGEST_TOKEN = 30

_MARKUP = re.compile(
    r"\]\([^()\s]*\)|\\(?:left|right|text|mathrm|quad)\b|\\[()]"
    r"|[-=!:]{3,}|\$(?!\d)|[*_`|\\{}^\[\]]|#{2,}"
)

_Spans = Sequence[tuple[int, int]]


class _Row(NamedTuple):
    """A table's row starts at token `first`. The first row starts where the header does."""

    first: int
    header: str
    header_tokens: int


def chunks_of(source: str, sections: Sequence[Section], size: int, overlap: int) -> list[Chunk]:
    """Cut sections into chunks. Ids come from content, so an edit elsewhere changes none."""
    chunks: list[Chunk] = []
    seen: Counter[tuple[str, str]] = Counter()
    for section in sections:
        heading = heading_path(section.headings)
        for index, text in enumerate(_fenced(section.text, split(section.text, size, overlap))):
            seen[heading, text] += 1
            chunks.append(
                Chunk(
                    id=content_id(source, heading, text, seen[heading, text]),
                    source=source,
                    position=len(chunks),
                    text=text,
                    heading=heading,
                    page=section.page,
                    term=None if index else section.term,
                    is_aside=section.is_aside,
                )
            )
    return chunks


def _fenced(text: str, pieces: Iterable[str]) -> Iterator[str]:
    """A piece that starts within a block of code opens one, so that it is still known as code."""
    fences, start = [each.end() for each in re.finditer(FENCE, text, re.MULTILINE)], -1
    for piece in pieces:
        start = max(start, text.find(piece, start + 1)) if fences else start
        yield "```\n" * (bisect_right(fences, start) % 2) + piece


def split(text: str, size: int, overlap: int) -> Iterator[str]:
    """Yield pieces of at most `size` tokens, cut at a nearby paragraph, sentence or word.

    A table is cut between its rows, with no overlap, and each piece of it has the header.
    """
    spans, start = _spans(text), 0
    rows = _rows_by_token(text, spans, size // 2)
    while start < len(spans):
        header, header_tokens = rows[start][1:] if start in rows else ("", 0)
        last = start + size - header_tokens
        if last >= len(spans):
            yield header + text[spans[start][0] :]
            return
        ends = range(min(start + max(size // 2, overlap + 1), last), last + 1)
        clean = [index for index in ends if index not in rows or rows[index].first == index]
        # A long row moves whole to the next piece. It is cut only if no piece could hold it.
        clean = clean or [index for index in [rows[last].first] if index > start]
        end = max(clean or ends, key=lambda index: (_break_before(text, spans, index), index))
        yield header + text[spans[start][0] : spans[end - 1][1]]
        shared = () if end in rows else range(end - 1, max(end - overlap - 1, start), -1)
        prose = takewhile(lambda index: index not in rows, shared)
        start = min((index for index in prose if _break_before(text, spans, index)), default=end)


def _rows_by_token(text: str, spans: _Spans, longest_header: int) -> dict[int, _Row]:
    rows: dict[int, _Row] = {}

    def token_at(place: int) -> int:
        return bisect_left(spans, (place, 0))

    for table in tables_in(text):
        top, body = token_at(table.start), token_at(table.rows[0][0])
        fits = 0 < body - top <= longest_header
        header = (f"{table.header}\n", body - top) if fits else ("", 0)
        rows |= dict.fromkeys(range(top, body), _Row(top, "", 0))
        for start, end in table.rows:
            first = token_at(start)
            row = _Row(top if first == body and fits else first, *header)
            rows |= dict.fromkeys(range(first, token_at(end)), row)
    return rows


def windows_of(chunk: Chunk) -> list[str]:
    """Cut a chunk into overlapping windows, each led by its headings and any table's header.

    An aside states no facts, so its start is enough to find it by.
    """
    context = ": ".join(chunk.heading.split(HEADING_SEPARATOR)[-2:])[-_HEADING_CHARACTERS:]
    text = _without_markup(chunk.text)
    spans = _spans(text)
    beyond, texts = len(spans) - _WINDOW_TOKENS, [text]
    if beyond > 0 and any(tables_in(chunk.text)):
        size = _WINDOW_TOKENS * len(_spans(chunk.text)) // len(spans)
        texts = list(map(_without_markup, split(chunk.text, size, _WINDOW_OVERLAP)))
    elif beyond > 0:
        count = 1 + math.ceil(beyond / (_WINDOW_TOKENS - _WINDOW_OVERLAP))
        cuts = (n * (len(spans) - _WINDOW_OVERLAP) // count for n in range(count + 1))
        places = ((spans[a][0], spans[b + _WINDOW_OVERLAP - 1][1]) for a, b in pairwise(cuts))
        texts = [text[start:end] for start, end in places]
    return [f"{context}\n{text}".strip() for text in texts[: 1 if chunk.is_aside else None]]


def _without_markup(text: str) -> str:
    r"""In a textbook, such signs are a third of the tokens, and say nothing to the embedder.

    >>> _without_markup(r"A **[limit](a.md)** of $\frac{1}{x}$ costs $5").split()
    ['A', 'limit', 'of', 'frac', '1', 'x', 'costs', '$5']
    """
    return _MARKUP.sub(" ", text)


def _spans(text: str) -> _Spans:
    return [
        (piece, min(piece + _LONGEST_TOKEN, end))
        for start, end in token_spans(text)
        for piece in range(start, end, _LONGEST_TOKEN)
    ]


def _break_before(text: str, spans: _Spans, index: int) -> int:
    """Score a cut before this token: 3 at a paragraph, 2 a sentence, 1 a word, 0 inside one."""
    gap = text[spans[index - 1][1] : spans[index][0]]
    if "\n\n" in gap:
        return 3
    last = text[slice(*spans[index - 1])]
    if "\n" in gap or (gap and re.fullmatch(r"[.!?]", last)) or last == "\N{IDEOGRAPHIC FULL STOP}":
        return 2
    return int(bool(gap))
