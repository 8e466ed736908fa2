"""Reads PDF and Word files with Docling, which recovers layout and tables, and can run OCR."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from kgplatform.core.errors import InputError, MissingExtraError
from kgplatform.documents.readers.sections import Outline, Section
from kgplatform.files.unpacking import open_archive

SUFFIXES = (".pdf", ".docx")


def read(path: Path, data: bytes) -> list[Section]:
    with suppress(BadZipFile):  # This only checks a DOCX's unpacked size. A PDF is no archive.
        open_archive(path, data)
    converter = _converter()
    try:
        document = converter.convert(path).document
    except Exception as error:  # Its backends and models raise errors with no common root.
        advice = "Check the file, or use --reader light."
        raise InputError.at(path, None, f"Docling could not read it: {error} {advice}") from error
    outline = Outline()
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


@cache
def _converter() -> Any:
    try:
        from docling.document_converter import DocumentConverter
    except ImportError as error:
        raise MissingExtraError("--reader docling", "docling") from error
    return DocumentConverter()
