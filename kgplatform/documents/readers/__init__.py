"""Reads a document as sections of plain text, each under its headings."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.limits import FILE_BYTES, TEXT_DOCUMENT_BYTES
from kgplatform.core.tables import is_rule
from kgplatform.documents.readers import docling, glossary, html, markdown, pdf, word
from kgplatform.documents.readers.sections import Section
from kgplatform.files.text import stem_of, suffix_of
from kgplatform.files.unpacking import read_bytes

LIGHT, DOCLING = "light", "docling"

READERS: dict[str, Callable[[Path, bytes], list[Section]]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), markdown.read),
    **dict.fromkeys((".txt", ".text", ".rst"), markdown.read_plain),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html.read),
    ".docx": word.read,
    ".pdf": pdf.read,
}

_UNPRINTABLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\xad\ud800-\udfff\u200b\ufeff\ufffe\uffff]"
)


def read_document(path: Path) -> bytes:
    if (suffix := suffix_of(path)) not in READERS:
        advice = "Save it as Markdown, text, HTML, DOCX or PDF."
        raise InputError.at(path, None, f"is in a format that is not read. {advice}")
    return read_bytes(path, FILE_BYTES if suffix in (".docx", ".pdf") else TEXT_DOCUMENT_BYTES)


def read_sections(path: Path, reader: str = LIGHT, data: bytes | None = None) -> list[Section]:
    """Split a document at its headings. Pass its `data` if you have read the file already."""
    data, suffix = data or read_document(path), suffix_of(path)
    read = docling.read if reader == DOCLING and suffix in docling.SUFFIXES else READERS[suffix]
    sections = [
        replace(each, headings=tuple(map(_tidy, each.headings)), text=_tidy(each.text))
        for each in read(path, data)
    ]
    if not (sections := [section for section in sections if section.text]):
        raise InputError.at(path, None, "has no text. Add some, or leave the file out.")
    return glossary.with_entries(sections, stem_of(path))


def _tidy(text: str) -> str:
    text = _UNPRINTABLE.sub("", unicodedata.normalize("NFC", text).replace("\xa0", " "))
    # Each dash in a table's rule is a token, and the rule goes into every chunk of the table.
    lines = (re.sub("-{4,}", "---", line) if is_rule(line) else line for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, lines))).strip()
