"""Writes a PDF's text and bookmarks as JSON. `pdf.py` runs it as a program, to bound its memory."""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2 import raw

from kgplatform.documents.readers import pdf_direction
from kgplatform.documents.readers.pdf_columns import in_reading_order
from kgplatform.documents.readers.pdf_lines import SOFT_HYPHEN, Glyph, Line, lines_of

_HYPHEN_CODES = (0x2, 0xFFFE)


def contents(source: str) -> dict[str, Any]:
    """Each page has its lines, and its bookmarks as (level, title, the line pointed at)."""
    try:
        with closing(pypdfium2.PdfDocument(source)) as document:
            bookmarks = defaultdict(list)
            for mark in document.get_toc():
                if target := mark.get_dest():
                    bookmarks[target.get_index()].append((mark.level, mark.get_title(), target))
            return {"pages": [_page(page, bookmarks[n]) for n, page in enumerate(document)]}
    except pypdfium2.PdfiumError as error:
        return {"error": error.err_code}


def _page(page: Any, bookmarks: Sequence[tuple[int, str, Any]]) -> dict[str, Any]:
    with closing(page), closing(page.get_textpage()) as layer:
        turns = _quarter_turns(layer)
        lines = pdf_direction.rejoined(lines_of(_runs(layer, turns)))
    is_right_to_left = pdf_direction.is_mostly_right_to_left("".join(line.text for line in lines))
    lines = in_reading_order(lines, is_right_to_left=is_right_to_left)
    texts = (pdf_direction.text_of(line, is_page_right_to_left=is_right_to_left) for line in lines)
    return {
        # A character beyond 16 bits may come as its two halves.
        "lines": [t.encode("utf-16", "surrogatepass").decode("utf-16", "ignore") for t in texts],
        "bookmarks": [
            (level, title, 0 if turns else _line_at(target, lines))
            for level, title, target in bookmarks
        ],
    }


def _quarter_turns(layer: Any) -> int:
    """How far most of the text is turned from upright."""
    count = layer.count_chars()
    angles = (raw.FPDFText_GetCharAngle(layer, i) for i in range(0, count, count // 20 + 1))
    turns = [round(max(angle, 0) / (math.pi / 2)) % 4 for angle in angles]
    return int(max(range(4), key=turns.count))


def _runs(layer: Any, turns: int) -> Iterator[list[Glyph]]:
    """The glyphs of each line that PDFium finds, turned upright."""
    run: list[Glyph] = []
    last: Glyph | None = None
    box, handle = raw.FS_RECTF(), layer.raw
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        char = SOFT_HYPHEN if code in _HYPHEN_CODES else chr(min(code, sys.maxunicode))
        if code and char not in "\r\n":
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            left, bottom, right, top = box.left, box.bottom, box.right, box.top
            for _ in range(turns):
                left, bottom, right, top = -top, left, -bottom, right
            glyph = Glyph(char, left, bottom, right, top)
            if not char.isspace():
                if last and _is_a_jump(last, glyph):
                    yield run
                    run = []
                last = glyph
            run.append(glyph)
        if char in "\r\n" or code in _HYPHEN_CODES:
            yield run
            run = []
    yield run


def _is_a_jump(before: Glyph, after: Glyph) -> bool:
    """PDFium runs lines together if those of the next column lie halfway between them."""
    height = max(before.top - before.bottom, after.top - after.bottom)
    return (
        abs(after.bottom - before.bottom) > height / 3
        and abs(after.left - before.left) > 4 * height
    )


def _line_at(target: Any, lines: Sequence[Line]) -> int:
    """The first line below the place that a bookmark points at."""
    mode, place = target.get_view()
    if mode == raw.PDFDEST_VIEW_XYZ and len(place) > 1:
        left, top = place[:2]
    elif mode in (raw.PDFDEST_VIEW_FITH, raw.PDFDEST_VIEW_FITBH) and place:
        left, top = 0, place[0]
    else:
        return 0
    below = (i for i, line in enumerate(lines) if line.bottom < top and line.right > left)
    return next(below, len(lines)) if top else 0


if __name__ == "__main__":
    found = json.dumps(contents(sys.argv[1]), ensure_ascii=False)
    Path(sys.argv[2]).write_bytes(found.encode(errors="replace"))
