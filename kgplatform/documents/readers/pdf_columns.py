"""Puts the lines of a page in columns into reading order.

Most PDFs store their text in the order in which it is read, and that order is kept. Lines move only
where prose on both sides of a gutter was stored row by row, or the second column first. A table is
stored row by row too, and must stay so: its cells are short, and do not run on as prose does.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from kgplatform.documents.readers.pdf_lines import SOFT_HYPHEN, Glyph, Line, lines_of

# These are in heights of a line.
_NARROWEST_GUTTER, _NARROWEST_COLUMN, _WIDEST_LEADING = 0.7, 6, 2
_LEAST_LINES = 3
_MOST_GUTTERS = 8
# Row by row, a line changes sides twice for each row. Cell by cell, it changes once or less.
_CHANGES_A_ROW = 1.25
_STOP = r"[.!?\u061f\u0964\u3002\uff01\uff1f]"
_HAS_A_STOP = re.compile(rf"{_STOP}(?![0-9])|[,\u060c\uff0c](?![0-9])")
_ENDS_A_SENTENCE = re.compile(rf"{_STOP}\W*$")


def in_reading_order(lines: list[Line], *, is_right_to_left: bool) -> list[Line]:
    for gutter in _gutters(lines):
        lines = [
            line
            for band in _bands(lines, gutter)
            for line in _by_column(band, gutter, is_right_to_left) or band
        ]
    return lines


def _gutters(lines: Sequence[Line]) -> list[float]:
    """The places just outside an edge that several stretches of text have in common."""
    edges: Counter[int] = Counter()
    for line in lines:
        glyphs = sorted(line.inked, key=lambda glyph: glyph.left)
        edges.update([round(line.left) - 2, round(line.right) + 2])
        for before, after in pairwise(glyphs):
            if after.left - before.right >= _NARROWEST_GUTTER * line.height:
                edges.update([round(before.right) + 2, round(after.left) - 2])
    return [place for place, count in edges.most_common(_MOST_GUTTERS) if count >= _LEAST_LINES]


def _bands(lines: Sequence[Line], gutter: float) -> Iterator[list[Line]]:
    """Cut the page at lines that cross the gutter, such as titles, and at blank stretches."""
    band: list[Line] = []
    for line in lines:
        crosses = _crosses(line, gutter)
        if band and (crosses or band[-1].bottom - line.top > _WIDEST_LEADING * line.height):
            yield band
            band = []
        if crosses:
            yield [line]
        else:
            band.append(line)
    yield band


def _crosses(line: Line, gutter: float) -> bool:
    if not line.left < gutter < line.right:
        return False
    before = max((glyph.right for glyph in line.inked if glyph.left < gutter), default=gutter)
    after = min((glyph.left for glyph in line.inked if glyph.left >= gutter), default=gutter)
    return bool(after - before < _NARROWEST_GUTTER * line.height)


def _by_column(band: Sequence[Line], gutter: float, is_right_to_left: bool) -> list[Line]:
    """The band's lines, one column after the other. Nothing, if they should stay as they are."""
    if len(band) < _LEAST_LINES:
        return []
    parts = [part for line in band for part in _cut(line, gutter)]
    is_second = [(part.left < gutter) == is_right_to_left for part in parts]
    first = [part for part, second in zip(parts, is_second, strict=True) if not second]
    second = [part for part, second in zip(parts, is_second, strict=True) if second]
    if not (_is_prose(first) and _is_prose(second)):
        return []
    changes = len(list(groupby(is_second))) - 1
    is_by_row = changes > _CHANGES_A_ROW * min(len(first), len(second))
    is_swapped = changes == 1 and is_second[0] and first[0].top > second[-1].top
    return list(map(_with_soft_hyphen, [*first, *second])) if is_by_row or is_swapped else []


def _cut(line: Line, gutter: float) -> list[Line]:
    if not line.left < gutter < line.right:
        return [line]
    left = [glyph for glyph in line.glyphs if glyph.left < gutter]
    return lines_of([left, [glyph for glyph in line.glyphs if glyph.left >= gutter]])


def _is_prose(column: Sequence[Line]) -> bool:
    """Whether the lines are long and have punctuation, and most run on into the next."""
    if len(column) < _LEAST_LINES:
        return False
    running_on = sum(
        not (_ENDS_A_SENTENCE.search(a.text) or b.text[0].isupper() or not b.text[0].isalpha())
        for a, b in pairwise(column)
    )
    return (
        median(line.right - line.left - _NARROWEST_COLUMN * line.height for line in column) > 0
        and 2 * running_on >= len(column) - 1
        and any(_HAS_A_STOP.search(line.text) for line in column)
    )


def _with_soft_hyphen(line: Line) -> Line:
    """PDFium marks a hyphen only at the end of a whole row, and so not in the first column."""
    if not re.search(r"[^\W\d]-$", line.text):
        return line
    last = line.inked[-1]
    return Line([Glyph(SOFT_HYPHEN, *last[1:]) if each is last else each for each in line.glyphs])
