"""Reads the text layer of a PDF, page by page. Its bookmarks serve as headings, if it has any."""

import json
import logging
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.limits import MB, PDF_MEMORY_BYTES, PDF_MEMORY_RATIO, TEXT_DOCUMENT_BYTES
from kgplatform.core.scripts import UNSPACED
from kgplatform.documents.readers.pdf_lines import SOFT_HYPHEN
from kgplatform.documents.readers.sections import Outline, Section

log = logging.getLogger(__name__)

_PASSWORD_NEEDED = 4
_LEAST_LETTERS = 3
_SHORT_LINE = 0.7
_TOP_LINES = 3
_A_TITLE = re.compile(r"(\d+(\.\d+)*\.? )?[A-Z][^.,;=]*[\w)] *")
_SMALL_WORDS = ("with", "from", "into", "that", "over")
# Ligatures, the joined forms of Arabic letters, and radicals that stand in for Chinese characters.
_SHAPED = re.compile(r"[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
# The worker finds its modules where this process does.
_WORKER = (
    "import json, runpy, sys; sys.path[:] = json.loads(sys.argv.pop());"
    f"runpy.run_module('{__package__}.pdf_worker', run_name='__main__')"
)
_POLL_SECONDS = 0.005


def read(path: Path, data: bytes) -> list[Section]:
    pages = _pages(path, data)
    blank = [number for number, page in enumerate(pages, 1) if _is_blank(page["lines"])]
    if len(blank) == len(pages):
        raise InputError.at(path, None, "has no text layer, so it may be scanned. Run OCR on it.")
    if blank:
        numbers = ", ".join(map(str, blank[:10])) + ", ..." * (len(blank) > 10)
        log.warning("%s: no text on page %s. If that is a scan, run OCR on it.", path, numbers)
    for page, following in pairwise(pages):
        _pass_on_early_bookmark(page, following)
    if not any(page["bookmarks"] for page in pages):
        for number, page in enumerate(pages):
            page["bookmarks"] = list(_titles(page["lines"], is_first_page=not number))
    outline = Outline()
    for number, page in enumerate(pages, 1):
        outline.turn_to(number)
        lines, done = list(map(_plain, page["lines"])), 0
        for level, title, pointed_at in page["bookmarks"]:
            start, end = _place_of(_plain(title), lines, done, max(pointed_at, done))
            outline.paragraph(_paragraphs(lines[done:start]))
            outline.heading(level, _plain(title))
            done = end
        outline.paragraph(_paragraphs(lines[done:]))
    return outline.sections()


def _titles(lines: list[str], *, is_first_page: bool) -> Iterator[tuple[int, str, int]]:
    """Short lines in title case, between one paragraph and the next, as bookmarks."""
    short = _SHORT_LINE * max(map(len, lines), default=0)
    for place, (line, following) in enumerate(pairwise(lines)):
        words = re.findall(r"[^\W\d_]{4,}", line)
        is_titled = bool(words) and all(w[0].isupper() or w in _SMALL_WORDS for w in words)
        is_apart = not place or lines[place - 1].rstrip().endswith((".", "?", "!"))
        opens = len(following) >= short and (following[0].isupper() or following[0] in "\u2022")
        if is_titled and is_apart and opens and len(line) < short and _A_TITLE.fullmatch(line):
            yield 1 if is_first_page and not place else 2, line, place


def _pass_on_early_bookmark(page: dict[str, Any], following: dict[str, Any]) -> None:
    """LaTeX often points a bookmark at the page before its heading."""
    if page["bookmarks"]:
        level, title, _ = page["bookmarks"][-1]
        is_here, is_next = (
            start < end
            for lines in (page["lines"], following["lines"][:_TOP_LINES])
            for start, end in [_place_of(title, lines, 0, 0)]
        )
        if is_next and not is_here:
            page["bookmarks"].pop()
            following["bookmarks"].insert(0, (level, title, 0))


def _place_of(title: str, lines: list[str], first: int, pointed_at: int) -> tuple[int, int]:
    """The lines that spell a bookmark's title. If none do, the place that it points at."""
    wanted = _letters(title)
    # A running head or a list of contents may have the title too, so look below the place first.
    for start in [*range(pointed_at, len(lines)), *reversed(range(first, pointed_at))]:
        for found in {_letters(lines[start]), _letters(lines[start].lstrip("0123456789. "))}:
            end = start + 1
            while found and found != wanted and wanted.startswith(found) and end < len(lines):
                found, end = found + _letters(lines[end]), end + 1
            if found and found == wanted:
                return start, end
    return pointed_at, pointed_at


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _is_blank(lines: list[str]) -> bool:
    return sum(map(str.isalpha, "".join(lines))) < _LEAST_LETTERS


def _pages(path: Path, data: bytes) -> list[dict[str, Any]]:
    """Return each page's lines and bookmarks.

    A small PDF can unpack to gigabytes, and PDFium has no limit of its own. So it runs in a process
    that is ended if it outgrows its allowance.
    """
    import psutil

    allowance = PDF_MEMORY_BYTES + PDF_MEMORY_RATIO * len(data)
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.pdf"), Path(folder, "out.json")
        source.write_bytes(data)
        modules = json.dumps(list(map(str, sys.path)))
        command = [sys.executable, "-P", "-c", _WORKER, str(source), str(result), modules]
        with psutil.Popen(command, stderr=subprocess.DEVNULL) as worker:
            try:
                while worker.poll() is None and worker.memory_info().rss <= allowance:
                    time.sleep(_POLL_SECONDS)
                is_cut_short = worker.poll() is None
            except psutil.NoSuchProcess:  # It has just ended.
                is_cut_short = False
            finally:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
        if is_cut_short or (result.exists() and result.stat().st_size > TEXT_DOCUMENT_BYTES):
            limits = f"{allowance // MB:,} MB to unpack, or {TEXT_DOCUMENT_BYTES // MB} MB of text"
            raise InputError.at(path, None, f"is over the limit of {limits}. Split it.")
        found = json.loads(result.read_bytes()) if result.exists() else {}
    if found.get("error") == _PASSWORD_NEEDED:
        raise InputError.at(path, None, "is encrypted. Save a copy without the password.")
    if "pages" not in found:
        raise InputError.at(path, None, "is not a readable PDF. Export or download it again.")
    return list(found["pages"])


def _plain(text: str) -> str:
    return _SHAPED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _paragraphs(lines: list[str]) -> str:
    """Join lines into paragraphs. A line much shorter than the longest ends a paragraph."""
    short = _SHORT_LINE * max(map(len, lines), default=0)
    return "".join(
        line + ("" if _runs_on(line, short) else " " if len(line) >= short else "\n")
        for line in lines
    )


def _runs_on(line: str, short: float) -> bool:
    """Whether the line may end within a word."""
    return line.endswith(SOFT_HYPHEN) or (len(line) >= short and bool(_UNSPACED.match(line[-1:])))
