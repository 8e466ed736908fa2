"""Reads a Word document: its headings, paragraphs, tables, text boxes and notes.

It walks the XML itself: mammoth misses custom heading styles, and moves notes to the last section.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from lxml import etree

from kgplatform.core.errors import InputError
from kgplatform.documents.readers.sections import Outline, Section, superscript
from kgplatform.documents.readers.tables import Cell, table_text
from kgplatform.files.unpacking import open_archive

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_BODY_TEXT_LEVEL = 9
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What tracked changes took away, a text box's copy for old versions of Word, and tab stops.
_NOT_TEXT = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}tabs")
_NOTES = {"footnoteReference": "footnotes.xml", "endnoteReference": "endnotes.xml"}


def read(path: Path, data: bytes) -> list[Section]:
    if data.startswith(_OLE_SIGNATURE):
        advice = "Save it as .docx without a password."
        raise InputError.at(path, None, f"is encrypted, or in Word's old format. {advice}")
    try:
        return _sections(open_archive(path, data))
    except InputError:
        raise
    except Exception as error:  # The zip and XML libraries' errors have no common root.
        problem = "is nested too deeply" if "depth" in str(error) else "is not a readable Word file"
        raise InputError.at(path, None, f"{problem}. Save it again.") from error


def _sections(archive: ZipFile) -> list[Section]:
    links = _part(archive, "_rels/.rels")
    main = next(x for x in links if x.get("Type", "").endswith("/officeDocument")).get("Target")
    (body,) = _part(archive, main.lstrip("/")).iterfind("{*}body")
    styles = {_value(each, "styleId"): each for each in _optional_part(archive, "styles.xml")}
    notes = {
        (mark, _value(note, "id")): _all_text(note)
        for mark, name in _NOTES.items()
        for note in _optional_part(archive, name)
    }
    outline = Outline()
    for block in _blocks(body):
        if _name(block) == "tbl":
            outline.paragraph(table_text(list(map(_cells, _outermost(block, ("tr",))))))
        elif (level := _heading_level(block, styles)) is not None:
            outline.heading(level, _text(block))
        else:
            outline.paragraph(_text(block))
        # A note follows the first paragraph that refers to it.
        for mark in block.iter(*(f"{{*}}{name}" for name in _NOTES)):
            outline.paragraph(notes.pop((_name(mark), _value(mark, "id")), ""))
    return outline.sections()


def _heading_level(paragraph: Any, styles: dict[str, Any]) -> int | None:
    """A custom style is a heading if it has an outline level, or is based on a heading style."""
    element, style = paragraph, _value(paragraph.find("{*}pPr/{*}pStyle"))
    for _ in range(_BODY_TEXT_LEVEL):
        if heading := _HEADING_STYLE.fullmatch(_value(element.find("{*}name"))):
            return int(heading[1] or 0)
        if re.fullmatch("[0-9]", level := _value(element.find("{*}pPr/{*}outlineLvl"))):
            return None if int(level) == _BODY_TEXT_LEVEL else int(level) + 1
        if not style or (element := styles.get(style)) is None:
            break
        style = _value(element.find("{*}basedOn"))
    return None


def _part(archive: ZipFile, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(archive.read(name), parser)
    etree.strip_elements(root, etree.Entity, *_NOT_TEXT, with_tail=False)
    return root


def _optional_part(archive: ZipFile, name: str) -> list[Any]:
    return list(_part(archive, f"word/{name}")) if f"word/{name}" in archive.namelist() else []


def _blocks(element: Any) -> Iterator[Any]:
    """Yield paragraphs and tables. A text box follows the paragraph that anchors it."""
    for block in _outermost(element, ("p", "tbl")):
        is_frame = _name(block) == "tbl" and not _has_columns(block)
        if not is_frame:
            yield block
        if is_frame or _name(block) == "p":
            yield from _blocks(block)


def _has_columns(table: Any) -> bool:
    return any(len(list(_outermost(row, ("tc",)))) > 1 for row in _outermost(table, ("tr",)))


def _cells(row: Any) -> list[Cell]:
    mark = row.find("{*}trPr/{*}tblHeader")
    is_header = mark is not None and _value(mark) not in ("0", "false", "off")
    skipped = _count(row.find("{*}trPr/{*}gridBefore"))
    cells = [Cell("", skipped)] if skipped else []
    for cell in _outermost(row, ("tc",)):
        columns = _count(cell.find("{*}tcPr/{*}gridSpan")) or 1
        if cells and _continues(cell, "hMerge"):
            cells[-1] = replace(cells[-1], columns=cells[-1].columns + columns)
        else:
            continues = _continues(cell, "vMerge")
            cells.append(Cell(_all_text(cell), columns, is_header=is_header, continues=continues))
    return cells


def _continues(cell: Any, merge: str) -> bool:
    mark = cell.find(f"{{*}}tcPr/{{*}}{merge}")
    return mark is not None and _value(mark) != "restart"


def _count(element: Any) -> int:
    return int(value) if re.fullmatch("[0-9]{1,4}", value := _value(element)) else 0


def _outermost(element: Any, names: tuple[str, ...]) -> Iterator[Any]:
    for child in element:
        if _name(child) in names:
            yield child
        else:
            yield from _outermost(child, names)


def _all_text(element: Any) -> str:
    return " ".join(filter(None, map(_text, element.iter("{*}p")))).strip()


def _text(paragraph: Any) -> str:
    parts = []
    for part in _outermost(paragraph, ("t", "p", *_MARKS)):
        text = (part.text or "") if _name(part) == "t" else _MARKS.get(_name(part), "")
        position = _value(part.getparent().find("{*}rPr/{*}vertAlign"))
        parts.append(superscript(text) if position == "superscript" else text)
    return "".join(parts)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, attribute: str = "val") -> str:
    """Read an attribute in any namespace, since Word's two XML dialects use different ones."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith(f"}}{attribute}")), "")
