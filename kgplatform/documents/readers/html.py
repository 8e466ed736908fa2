"""Reads a web page's content, without its menus and scripts.

It walks the tree itself: markdownify loses headings in tables and lists, and garbles `__init__`.
"""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from kgplatform.core.errors import InputError
from kgplatform.documents.readers.sections import Outline, Section, superscript
from kgplatform.documents.readers.tables import Cell, table_text
from kgplatform.files.text import text_of

_NOT_CONTENT = {
    *("title", "script", "style", "noscript", "template", "nav", "footer", "button", "select"),
    *("svg", "iframe", "annotation"),
}
_NOT_CONTENT_CLASSES = {"headerlink", "mw-editsection", "mw-portlet", "katex-html"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "header", "li", "ol", "p", "section", "summary", "table", "tr", "ul"),
    *("center", "fieldset", "form", "hr", "main"),
}
_SEPARATORS = {"br": "\n", "td": " | ", "th": " | ", "dd": "\n: "}
_PAGE_END = re.compile(r"</(body|html)\s*>", re.IGNORECASE)
# Unlike HTML, XHTML may close any element within its opening tag.
_SELF_CLOSED = re.compile(r"<(script|title|style|iframe|textarea)\b[^<>]*/>", re.IGNORECASE)


def read(path: Path, data: bytes) -> list[Section]:
    outline = Outline()
    add_page(outline, path, _decode(path, data))
    return outline.sections()


def add_page(outline: Outline, path: Path, source: str) -> None:
    # A browser shows what follows </html>, and libxml2 would drop it.
    source = _SELF_CLOSED.sub("", _PAGE_END.sub("", source))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = etree.fromstring(source.encode(errors="replace") or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError.at(path, None, "is nested too deeply. Save it as text.")
    if page is not None:
        for content in page.xpath("//main[not(@hidden or ancestor::main)]") or [page]:
            _PageWalker(outline).read(content)


def _decode(path: Path, data: bytes) -> str:
    # Editors save as UTF-8 and leave the old declaration, which lxml and w3lib would believe.
    try:
        data.decode()
    except UnicodeDecodeError:
        with suppress(LookupError, ValueError):
            return data.decode(html_body_declared_encoding(data) or "utf-8")
    return text_of(path, data)


def _is_content(element: Any) -> bool:
    classes = element.get("class", "").split()
    return not (
        element.tag in _NOT_CONTENT
        or element.get("hidden") is not None
        or element.get("role") in ("navigation", "search")
        or _NOT_CONTENT_CLASSES.intersection(classes)
        or (element.tag == "sup" and "reference" in classes)
    )


def _rows(table: Any) -> list[Any]:
    """A table's rows, with its head first and its foot last."""
    paths = ("thead/tr", "tr | tbody/tr | form/tr", "tfoot/tr")
    rows = (row for path in paths for row in table.xpath(path))
    return [row for row in rows if _is_content(row) and _is_content(row.getparent())]


def _cells(row: Any) -> list[Any]:
    return list(filter(_is_content, row.iterchildren("td", "th")))


def _holds_data(table: Any) -> bool:
    """Whether a table is one of data, and not a way to lay out a page."""
    rows = list(map(_cells, _rows(table)))
    cells = [cell for row in rows for cell in row]
    has_headers = any(map(_is_header, cells))
    layout = (*_HEADINGS, *(() if has_headers else ("table", "pre")))
    # Broken markup leaves text between the cells, which only a walk of the whole table finds.
    parts = [*cells, *table.iterfind("caption")]
    return (
        table.get("role") not in ("presentation", "none")
        and any(len(row) > 1 for row in rows)
        and not any(next(c.iter(*layout), None) is not None for c in cells if not _is_header(c))
        and _letters(table) == sum(map(_letters, parts))
    )


def _letters(element: Any) -> int:
    """Count the characters that an element shows, without its spaces."""
    count, walk = 0, etree.iterwalk(element, events=("start",))
    for _, each in walk:
        shown = "" if each is element else each.tail or ""
        if _is_content(each):
            shown += each.text or ""
        else:
            walk.skip_subtree()
        count += len("".join(shown.split()))
    return count


def _is_header(cell: Any) -> bool:
    return bool(cell.tag == "th" or cell.getparent().getparent().tag == "thead")


def _table_text(table: Any) -> str:
    rows = _rows(table)
    # No cell reaches past the end of its head, body or foot, and one with a span of 0 goes to it.
    left = Counter(row.getparent() for row in rows)
    cells = []
    for row in rows:
        cells.append([_cell(each, left[row.getparent()]) for each in _cells(row)])
        left[row.getparent()] -= 1
    return "\n\n".join([*map(_flat_text, table.iterfind("caption")), table_text(cells)])


def _cell(element: Any, rows_left: int) -> Cell:
    columns, rows = (_span(element.get(name, "")) for name in ("colspan", "rowspan"))
    rows = min(rows or rows_left, rows_left)
    return Cell(_flat_text(element), columns or 1, rows, _is_header(element))


def _span(value: str) -> int:
    return int(digits[1]) if (digits := re.match(r"\s*([0-9]{1,5})", value)) else 1


def _flat_text(element: Any) -> str:
    outline = Outline()
    _PageWalker(outline, finds_tables=False).read(element)
    return " ".join(word for section in outline.sections() for word in section.text.split())


class _PageWalker:
    def __init__(self, outline: Outline, *, finds_tables: bool = True) -> None:
        self.outline, self._finds_tables = outline, finds_tables
        self._words: list[str] = []
        self._heading_level: int | None = None
        self._open_pre = 0

    def read(self, root: Any) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                if _is_content(element):
                    self._end(element.tag)
                self._add(None if element is root else element.tail)
            elif not _is_content(element):
                walk.skip_subtree()
            elif element.tag == "table" and self._finds_tables and _holds_data(element):
                self._end_paragraph()
                self.outline.paragraph(_table_text(element))
                walk.skip_subtree()
            else:
                self._start(element)
        self._end_paragraph()

    def _start(self, element: Any) -> None:
        name, text = element.tag, element.text
        # A definition stays with its term, and a heading may have its words in a block.
        is_block = name in _BLOCKS and name != "dd"
        if is_block and self._heading_level:
            is_block = any(map(str.strip, reversed(self._words)))
        if is_block or name in (*_HEADINGS, "pre"):
            self._end_paragraph()
        self._heading_level = _HEADINGS.get(name, self._heading_level)
        self._open_pre += name == "pre"
        self._words.append(_SEPARATORS.get(name, ""))
        self._add(superscript(text) if name == "sup" and text else text)

    def _end(self, name: str) -> None:
        if name in (*_HEADINGS, "pre") or (name in _BLOCKS and name != "dt"):
            self._end_paragraph()
        self._open_pre -= name == "pre"

    def _add(self, text: str | None) -> None:
        if text:
            self._words.append(text if self._open_pre else re.sub(r"\s+", " ", text))

    def _end_paragraph(self) -> None:
        text = "".join(self._words)
        if self._heading_level:
            self.outline.heading(self._heading_level, text)
        elif self._open_pre:
            self.outline.paragraph(text)
        else:
            self.outline.paragraph(re.sub(r" +", " ", text).replace("\n ", "\n").strip(" |\n"))
        self._words, self._heading_level = [], None
