"""Reads a web page's content, less its menus and scripts."""

import re
from pathlib import Path

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from kgplatform.documents.readers.sections import Outline, Section
from kgplatform.errors import InputError
from kgplatform.ingest.text import read_bytes, read_text

_NOT_CONTENT = (
    "head, script, style, noscript, template, nav, footer, button, select, svg, [hidden], "
    "[role=navigation], [role=search], .headerlink, .mw-editsection, .mw-portlet, sup.reference"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "header", "li", "ol", "p", "section", "summary", "table", "tr", "ul"),
}
_DECLARED_ENCODING = re.compile(rb"<meta[^>]+charset=[\"']?(?!utf-?8)[\w-]", re.IGNORECASE)


def read(path: Path) -> list[Section]:
    page = BeautifulSoup(_source(path), "html.parser")
    for element in page.select(_NOT_CONTENT):
        if element.name != "head" or not element.find("body"):
            element.extract()
    reader = _Reader()
    try:
        reader.walk(page.find("main") or page)
    except RecursionError as error:
        raise InputError.at(path, None, "is nested too deeply. Save it as text.") from error
    reader.end_paragraph()
    return reader.outline.sections()


def _source(path: Path) -> str | bytes:
    data = read_bytes(path)
    try:
        data.decode()
    except UnicodeDecodeError:
        if _DECLARED_ENCODING.search(data[:2048]):
            return data
    return read_text(path)


class _Reader:
    def __init__(self) -> None:
        self.outline = Outline()
        self._words: list[str] = []

    def walk(self, element: Tag) -> None:
        for child in element.children:
            if type(child) is NavigableString:
                self._words.append(re.sub(r"\s+", " ", child))
            elif isinstance(child, Tag):
                self._element(child)

    def end_paragraph(self) -> None:
        text = re.sub(r" +", " ", "".join(self._words)).replace("\n ", "\n")
        self.outline.paragraph(text.strip(" |\n"))
        self._words = []

    def _element(self, element: Tag) -> None:
        name = element.name
        # A definition stays with its term.
        if name in (*_HEADINGS, "pre") or (name in _BLOCKS and name != "dd"):
            self.end_paragraph()
        if name in _HEADINGS:
            self.outline.heading(_HEADINGS[name], element.get_text())
        elif name == "pre":
            self.outline.paragraph(element.get_text())
        else:
            self._words.append({"br": "\n", "td": " | ", "th": " | ", "dd": "\n: "}.get(name, ""))
            self.walk(element)
            if name in _BLOCKS and name != "dt":
                self.end_paragraph()
