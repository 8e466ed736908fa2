"""Cuts sections into chunks, and chunks into the windows that the embedder reads."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kgplatform.core.text import HEADING_SEPARATOR, Chunk, content_id
from kgplatform.documents.readers.sections import Section
from kgplatform.models.tokens import token_spans

# Half of what the embedder reads: one sentence is lost in the mean of a longer window.
_WINDOW_TOKENS = 128
_WINDOW_OVERLAP = 32
_HEADING_CHARACTERS = 100
# The tokenizer makes one token of a word that it does not know, however long.
_LONGEST_TOKEN = 30

_Spans = Sequence[tuple[int, int]]


def chunks_of(source: str, sections: Sequence[Section], size: int, overlap: int) -> list[Chunk]:
    """Cut sections into chunks. Ids come from content, so an edit elsewhere changes none."""
    chunks: list[Chunk] = []
    seen: Counter[tuple[str, str]] = Counter()
    for section in sections:
        heading = HEADING_SEPARATOR.join(section.headings)
        for index, text in enumerate(split(section.text, size, overlap)):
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
                )
            )
    return chunks


def split(text: str, size: int, overlap: int) -> Iterator[str]:
    """Yield pieces of at most `size` tokens, cut at a nearby paragraph, sentence or word."""
    spans, start = _spans(text), 0
    while len(spans) - start > size:
        ends = range(start + max(size // 2, overlap + 1), start + size + 1)
        end = max(ends, key=lambda index: (_break_before(text, spans, index), index))
        yield text[spans[start][0] : spans[end - 1][1]]
        start = next((i for i in range(end - overlap, end) if _break_before(text, spans, i)), end)
    if spans:
        yield text[spans[start][0] :]


def windows_of(chunk: Chunk) -> list[str]:
    """Cut a chunk into overlapping windows of equal length, each led by its headings."""
    spans = _spans(chunk.text)
    context = ": ".join(chunk.heading.split(HEADING_SEPARATOR)[-2:])[-_HEADING_CHARACTERS:]
    beyond = len(spans) - _WINDOW_TOKENS
    texts = [chunk.text]
    if beyond > 0:
        steps = math.ceil(beyond / (_WINDOW_TOKENS - _WINDOW_OVERLAP))
        starts = (round(step * beyond / steps) for step in range(steps + 1))
        texts = [chunk.text[spans[i][0] : spans[i + _WINDOW_TOKENS - 1][1]] for i in starts]
    return [f"{context}\n{text}".strip() for text in texts]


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
