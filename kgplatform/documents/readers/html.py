"""Reads a web page's content, without its menus and scripts.

It walks the tree itself: markdownify loses headings in tables and lists, and garbles `__init__`.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from kgplatform.core.errors import InputError
from kgplatform.documents.readers.sections import Outline, Section, superscript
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
    # A browser shows what follows </html>, and libxml2 would drop it.
    source = _SELF_CLOSED.sub("", _PAGE_END.sub("", _decode(path, data)))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = etree.fromstring(source.encode(errors="replace") or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError.at(path, None, "is nested too deeply. Save it as text.")
    if page is None:
        return []
    walker = _PageWalker()
    for content in page.xpath("//main[not(@hidden or ancestor::main)]") or [page]:
        walker.read(content)
    return walker.outline.sections()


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


class _PageWalker:
    def __init__(self) -> None:
        self.outline = Outline()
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
            elif _is_content(element):
                self._start(element)
            else:
                walk.skip_subtree()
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
