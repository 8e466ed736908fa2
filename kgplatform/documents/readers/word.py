"""Reads a Word document: its headings, paragraphs and tables."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

from kgplatform.documents.readers.sections import Outline, Section
from kgplatform.errors import InputError
from kgplatform.ingest.text import MAX_BYTES, read_bytes

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
# Unlike a paragraph's own `text`, this has tracked insertions and content controls.
_TEXT = ".//w:t[not(ancestor::w:txbxContent)] | .//w:r/w:tab | .//w:br | .//m:t"


def read(path: Path) -> list[Section]:
    document = _open(path)
    styles = {style.style_id: style.name or "" for style in document.styles}
    outline = Outline()
    for block in document.element.body.xpath(
        ".//*[self::w:p or self::w:tr][not(ancestor::w:tr or ancestor::w:p)]"
    ):
        if block.tag.endswith("}tr"):
            cells = (" ".join(map(_text, cell.xpath(".//w:p"))) for cell in block.xpath(".//w:tc"))
            outline.paragraph(" | ".join(cells))
        elif heading := _HEADING_STYLE.fullmatch(styles.get(block.style, "")):
            outline.heading(int(heading[1] or 0), _text(block))
        else:
            outline.paragraph(_text(block))
    return outline.sections()


def _text(paragraph: Any) -> str:
    gaps = {"tab": " ", "br": "\n"}
    parts = paragraph.xpath(_TEXT)
    return "".join(gaps.get(part.tag.rpartition("}")[2], part.text or "") for part in parts)


def _open(path: Path) -> Any:
    import docx

    data = read_bytes(path)
    if data.startswith(_OLE_SIGNATURE):
        advice = "Save it as .docx without a password."
        raise InputError.at(path, None, f"is encrypted, or in Word's old format. {advice}")
    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            <= MAX_BYTES
        ):
            return docx.Document(io.BytesIO(data))
    except Exception as error:  # The zip and XML libraries' errors have no common root.
        raise InputError.at(path, None, "is not a readable Word file. Save it again.") from error
    raise InputError.at(path, None, f"unpacks to more than {MAX_BYTES // 2**20} MB. Split it.")
