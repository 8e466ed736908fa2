"""Reads the text layer of a PDF, page by page. Its bookmarks serve as headings."""

import json
import logging
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from contextlib import suppress
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.limits import MB, PDF_MEMORY_BYTES, PDF_MEMORY_RATIO, TEXT_DOCUMENT_BYTES
from kgplatform.documents.readers.sections import Outline, Section

log = logging.getLogger(__name__)

_PASSWORD_NEEDED = 4
_LEAST_LETTERS = 3
_SHORT_LINE = 0.7
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WORKER = Path(__file__).with_name("pdf_worker.py")
_POLL_SECONDS = 0.005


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
        for level, title in (mark[1:] for mark in bookmarks if mark[0] == index):
            words = r"\s+".join(map(re.escape, title.split()))
            if found := re.search(rf"^[\d. ]*{words}\s*$", text, re.MULTILINE | re.IGNORECASE):
                outline.paragraph(_paragraphs(text[: found.start()]))
                text = text[found.end() :]
            outline.heading(level, title)
        outline.paragraph(_paragraphs(text))
    return outline.sections()


def _contents(path: Path, data: bytes) -> tuple[list[str], list[tuple[int, int, str]]]:
    """Return each page's text, and each bookmark as (page index, level, title).

    A small PDF can unpack to gigabytes, and PDFium has no limit of its own. So it runs in a process
    that is ended if it outgrows its allowance.
    """
    import psutil

    allowance = PDF_MEMORY_BYTES + PDF_MEMORY_RATIO * len(data)
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.pdf"), Path(folder, "out.json")
        source.write_bytes(data)
        command = [sys.executable, "-P", str(_WORKER), str(source), str(result)]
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
    return list(map(_plain, found["pages"])), found["bookmarks"]


def _plain(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _paragraphs(text: str) -> str:
    """Join lines into paragraphs. A line much shorter than the longest ends a paragraph."""
    lines = [line.strip() for line in text.split("\n")]
    short = _SHORT_LINE * max(map(len, lines))
    return "".join(line + (" " if len(line) >= short else "\n") for line in lines)
