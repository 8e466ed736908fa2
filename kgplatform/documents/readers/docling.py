"""Reads PDF and Word files with Docling, which recovers layout and tables, and can run OCR."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from kgplatform.core.errors import InputError, MissingExtraError
from kgplatform.core.phrases import listed
from kgplatform.documents.readers.sections import Outline, Section
from kgplatform.files.unpacking import open_archive

SUFFIXES = (".pdf", ".docx")

_ADVICE = "Check the file, or use --reader light."


def read(path: Path, data: bytes) -> list[Section]:
    with suppress(BadZipFile):  # This only checks a DOCX's unpacked size. A PDF is no archive.
        open_archive(path, data)
    converter = _converter()
    try:
        result = converter.convert(path)
    except Exception as error:  # Its backends and models raise errors with no common root.
        raise InputError.at(path, None, f"Docling could not read it: {error} {_ADVICE}") from error
    if result.status != "success":  # It raises nothing when it loses some of the pages.
        reasons = listed(list(dict.fromkeys(map(_reason, result.errors)))) or "it gave no reason"
        raise InputError.at(path, None, f"Docling read only part of it: {reasons}. {_ADVICE}")
    document, outline = result.document, Outline()
    for item, _ in document.iterate_items():
        if item.prov:
            outline.turn_to(item.prov[0].page_no)
        if item.label in ("title", "section_header"):
            outline.heading(getattr(item, "level", 0), item.text)
        elif item.label == "table":
            outline.paragraph(item.export_to_markdown(document))
        else:
            outline.paragraph(getattr(item, "text", ""))
    return outline.sections()


def _reason(error: Any) -> str:
    page = getattr(error, "page_no", None)  # Older releases do not say.
    return str(error.error_message).rstrip(".") + (f" (page {page})" if page else "")


@cache
def _converter() -> Any:
    try:
        from docling.document_converter import DocumentConverter
    except ImportError as error:
        raise MissingExtraError("--reader docling", "docling") from error
    return DocumentConverter()
