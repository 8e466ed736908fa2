"""Reads the text layer of a PDF, page by page. Its bookmarks serve as headings."""

import logging
import re
import threading
import unicodedata
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.documents.readers.sections import Outline, Section

log = logging.getLogger(__name__)

_PASSWORD_NEEDED = 4
_LEAST_LETTERS = 3
_SHORT_LINE = 0.7
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# PDFium may not be called from two threads at once.
_pdfium = threading.Lock()


def read(path: Path, data: bytes) -> list[Section]:
    pages, bookmarks = _contents(path, data)
    blank = [n for n, text in enumerate(pages, 1) if sum(map(str.isalpha, text)) < _LEAST_LETTERS]
    if len(blank) == len(pages):
        raise InputError.at(path, None, "has no text layer, so it may be scanned. Run OCR on it.")
    if blank:
        numbers = ", ".join(map(str, blank[:10])) + ", ..." * (len(blank) > 10)
        log.warning("%s: no text on page %s. If that is a scan, run OCR on it.", path, numbers)
    outline = Outline()
    for index, text in enumerate(pages):
        outline.turn_to(index + 1)
        for level, title in bookmarks[index]:
            words = r"\s+".join(map(re.escape, title.split()))
            if found := re.search(rf"^[\d. ]*{words}\s*$", text, re.MULTILINE | re.IGNORECASE):
                outline.paragraph(_paragraphs(text[: found.start()]))
                text = text[found.end() :]
            outline.heading(level, title)
        outline.paragraph(_paragraphs(text))
    return outline.sections()


def _contents(path: Path, data: bytes) -> tuple[list[str], dict[int, list[tuple[int, str]]]]:
    """Return each page's text, and each page's bookmarks as (level, title)."""
    import pypdfium2

    bookmarks = defaultdict(list)
    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as document:
            for mark in document.get_toc():
                if target := mark.get_dest():
                    bookmarks[target.get_index()].append((mark.level, mark.get_title()))
            return [_page_text(page) for page in document], bookmarks
    except pypdfium2.PdfiumError as error:
        if error.err_code == _PASSWORD_NEEDED:
            problem = "is encrypted. Save a copy without the password."
        else:
            problem = "is not a readable PDF. Export or download it again."
        raise InputError.at(path, None, problem) from error


def _page_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as layer:
        text = layer.get_text_range().replace("\r\n", "\n").replace("\r", "\n")
    return _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _paragraphs(text: str) -> str:
    """Join lines into paragraphs. A line much shorter than the longest ends a paragraph."""
    lines = [line.strip() for line in text.split("\n")]
    short = _SHORT_LINE * max(map(len, lines))
    return "".join(line + (" " if len(line) >= short else "\n") for line in lines)
