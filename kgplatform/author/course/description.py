"""Reads a course description into titled sections, however its author marked them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kgplatform.core.errors import InputError
from kgplatform.core.limits import TEXT_DOCUMENT_BYTES
from kgplatform.files.text import read_text, stem_of
from kgplatform.files.values import normal

_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_UNDERLINED = re.compile(r"^(\w.*)\n(=|-)\2{2,}$", re.MULTILINE)
_HEADING = re.compile(r"(#{1,6}) (.*[^ #]|#)[ #]*")
# "Audience: beginners", "**Prerequisites:**" or a line in bold.
_LEAD_IN = re.compile(r"[*_]*(\w[^:*]{1,40}?)[*_]*:[*_]*(?: +(.*))?|\*\*([^*]+)\*\*")
_LEAD_IN_LEVEL = 7
_SLUG_WORDS = 6
_GENERIC_TITLE = re.compile(r"(?:course )?(?:description|syllabus|outline|overview)", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """A line of text, with the headings above it, the outermost first."""

    text: str
    headings: tuple[str, ...]
    is_heading: bool = False


@dataclass(frozen=True)
class Description:
    """A course description. `name` is its title, or the file's name if it has no title."""

    text: str
    title: str | None
    name: str
    lines: list[Line]

    @classmethod
    def read(cls, path: Path) -> Self:
        saved = normal(read_text(path, TEXT_DOCUMENT_BYTES))
        whole = "\n".join(line.rstrip() for line in saved.split("\n")).strip() + "\n"
        text = _FRONT_MATTER.sub("", whole).strip()
        if not any(map(str.isalpha, text)):
            message = "is empty. Describe the course: its title, audience, topics and outcomes."
            raise InputError.at(path, None, message)
        lines = _lines(text)
        title = _title(whole, lines)
        return cls(text, title, title or stem_of(path), lines)

    @property
    def slug(self) -> str:
        return "-".join(re.findall(r"\w+", self.name.casefold())[:_SLUG_WORDS]) or "course"


def _lines(text: str) -> list[Line]:
    marked = _UNDERLINED.sub(lambda m: f"{'#' if m[2] == '=' else '##'} {m[1]}", text)
    lines = []
    above: dict[int, str] = {}
    for line in filter(None, (" ".join(line.split()) for line in marked.split("\n"))):
        if match := _HEADING.fullmatch(line):
            level, heading, rest = len(match[1]), match[2], ""
        elif match := _LEAD_IN.fullmatch(line):
            level, heading, rest = _LEAD_IN_LEVEL, match[1] or match[3], match[2]
        else:
            lines.append(Line(line, tuple(above.values())))
            continue
        above = {outer: title for outer, title in above.items() if outer < level}
        if rest:
            lines.append(Line(rest, (*above.values(), heading)))
        else:
            lines.append(Line(heading, tuple(above.values()), is_heading=True))
            above[level] = heading
    return lines


def _title(whole: str, lines: list[Line]) -> str | None:
    stated = re.findall(r"^[*_]*(?:course )?title[*_]*:[*_]* *(.+)", whole, re.I | re.MULTILINE)
    opening = [line.text for line in lines[:2] if line.is_heading]
    if lines and not opening and len(lines[0].text.split()) <= 8 and not lines[0].headings:
        opening = [lines[0].text]
    if opening and not _GENERIC_TITLE.fullmatch(opening[0]):
        del opening[1:]
    titles = (title.strip("*_\"' ") for title in [*stated, *opening])
    return next((title for title in titles if title and not _GENERIC_TITLE.fullmatch(title)), None)
