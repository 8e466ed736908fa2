"""Reads a textbook in Markdown: the order of its concepts, and the questions of its quizzes."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.text import reading_order
from kgplatform.course.chapters import LIST_HEADING
from kgplatform.course.course import Course
from kgplatform.files.text import read_text

log = logging.getLogger(__name__)

_HEADING = re.compile(r"#{1,6}\s+(?:\d+[.)]\s+)?(.*)")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)])\s+(.*)")
_TESTED = re.compile(r"\W*Concept Tested[*_]*:[*_\s]*(.*)", re.IGNORECASE)


def is_textbook(folder: Path) -> bool:
    return _root(folder).joinpath("chapters").is_dir()


def read_textbook(folder: Path, course: Course) -> tuple[list[str], list[tuple[str, str]]]:
    """The concepts in "Concepts Covered" order, and each question with its "Concept Tested"."""
    names = course.by_name
    root = _root(folder)
    files = [file for part in ("chapters", "quizzes") for file in (root / part).rglob("*.md")]
    files.sort(key=lambda file: list(map(reading_order, file.parts)))
    lines = [line for file in files for line in _headed_lines(file)]
    order: dict[str, None] = {}
    for heading, line in lines:
        if LIST_HEADING in heading.casefold() and (item := _ITEM.fullmatch(line)):
            # Where the graph has a name twice, each listing stands for the next of them.
            fresh = [concept for concept in names.find(item[1].strip("*_")) if concept not in order]
            order |= dict.fromkeys(fresh[:1])
    if not order:
        message = "has no chapter whose 'Concepts Covered' list names a concept of the domain."
        raise InputError.at(folder, None, f"{message} Check -d, or leave out --questions.")
    tested = [(heading, found[1]) for heading, line in lines if (found := _TESTED.fullmatch(line))]
    named = ((question, [c for c in names.find(name) if c in order]) for question, name in tested)
    asked = [(question, concepts[0]) for question, concepts in named if concepts and question]
    if not asked:
        message = "has no quiz question whose 'Concept Tested' line names a concept of a chapter."
        raise InputError.at(folder, None, f"{message} Add some, or leave out --questions.")
    log.info("%s: %d of %d quiz questions test one concept.", folder, len(asked), len(tested))
    return list(order), asked


def _root(folder: Path) -> Path:
    """MkDocs keeps a book under docs/."""
    return folder / "docs" if (folder / "docs" / "chapters").is_dir() else folder


def _headed_lines(file: Path) -> Iterator[tuple[str, str]]:
    heading = ""
    for line in read_text(file).split("\n"):
        if found := _HEADING.fullmatch(line.rstrip()):
            heading = found[1]
        else:
            yield heading, line.strip()
