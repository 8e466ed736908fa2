"""Reads a Word document: its headings, paragraphs, tables, text boxes and notes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from lxml import etree

from kgplatform.core.errors import InputError
from kgplatform.documents.readers.sections import Outline, Section, raised
from kgplatform.files.unpacking import open_archive, read_bytes

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_BODY_TEXT_LEVEL = 9
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What tracked changes took away, a text box's copy for old versions of Word, and tab stops.
_NOT_TEXT = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}tabs")
_NOTES = {"footnoteReference": "footnotes.xml", "endnoteReference": "endnotes.xml"}


def read(path: Path) -> list[Section]:
    data = read_bytes(path)
    if data.startswith(_OLE_SIGNATURE):
        advice = "Save it as .docx without a password."
        raise InputError.at(path, None, f"is encrypted, or in Word's old format. {advice}")
    try:
        document = _Document(open_archive(path, data))
    except InputError:
        raise
    except Exception as error:  # The zip and XML libraries' errors have no common root.
        problem = "is nested too deeply" if "depth" in str(error) else "is not a readable Word file"
        raise InputError.at(path, None, f"{problem}. Save it again.") from error
    return document.sections()


class _Document:
    def __init__(self, archive: ZipFile) -> None:
        links = _part(archive, "_rels/.rels")
        main = next(x for x in links if x.get("Type", "").endswith("/officeDocument")).get("Target")
        (self._body,) = _part(archive, main.lstrip("/")).iterfind("{*}body")
        self._styles = {_value(each, "styleId"): each for each in _listed(archive, "styles.xml")}
        self._notes = {
            (mark, _value(note, "id")): _words(note)
            for mark, name in _NOTES.items()
            for note in _listed(archive, name)
        }

    def sections(self) -> list[Section]:
        outline = Outline()
        for block in _blocks(self._body):
            if _name(block) == "tr":
                outline.paragraph(" | ".join(map(_words, _outermost(block, ("tc",)))))
            elif (level := self._level(block)) is not None:
                outline.heading(level, _text(block))
            else:
                outline.paragraph(_text(block))
            # A note follows the paragraph that refers to it, once.
            for mark in block.iter(*(f"{{*}}{name}" for name in _NOTES)):
                outline.paragraph(self._notes.pop((_name(mark), _value(mark, "id")), ""))
        return outline.sections()

    def _level(self, paragraph: Any) -> int | None:
        """A style of the author's own is a heading if it has an outline level, or builds on one."""
        element, style = paragraph, _value(paragraph.find("{*}pPr/{*}pStyle"))
        for _ in range(_BODY_TEXT_LEVEL):
            if heading := _HEADING_STYLE.fullmatch(_value(element.find("{*}name"))):
                return int(heading[1] or 0)
            if re.fullmatch("[0-9]", level := _value(element.find("{*}pPr/{*}outlineLvl"))):
                return None if int(level) == _BODY_TEXT_LEVEL else int(level) + 1
            if not style or (element := self._styles.get(style)) is None:
                break
            style = _value(element.find("{*}basedOn"))
        return None


def _part(archive: ZipFile, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(archive.read(name), parser)
    etree.strip_elements(root, etree.Entity, *_NOT_TEXT, with_tail=False)
    return root


def _listed(archive: ZipFile, name: str) -> list[Any]:
    return list(_part(archive, f"word/{name}")) if f"word/{name}" in archive.namelist() else []


def _blocks(element: Any) -> Iterator[Any]:
    """Paragraphs and table rows. A text box follows the paragraph that it is anchored in."""
    for block in _outermost(element, ("p", "tr")):
        yield block
        if _name(block) == "p":
            yield from _blocks(block)


def _outermost(element: Any, names: tuple[str, ...]) -> Iterator[Any]:
    for child in element:
        if _name(child) in names:
            yield child
        else:
            yield from _outermost(child, names)


def _words(element: Any) -> str:
    return " ".join(filter(None, map(_text, element.iter("{*}p")))).strip()


def _text(paragraph: Any) -> str:
    parts = []
    for part in _outermost(paragraph, ("t", "p", *_MARKS)):
        text = (part.text or "") if _name(part) == "t" else _MARKS.get(_name(part), "")
        position = _value(part.getparent().find("{*}rPr/{*}vertAlign"))
        parts.append(raised(text) if position == "superscript" else text)
    return "".join(parts)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, attribute: str = "val") -> str:
    """Word's two XML dialects differ in their namespaces."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith(f"}}{attribute}")), "")
