"""Reads a file of mastered concepts: a list, a checklist, a table or JSON."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.phrases import listed
from kgplatform.files.json import read_json
from kgplatform.files.tables import sheets
from kgplatform.files.tables.table import TableFile, position
from kgplatform.files.text import read_text, suffix_of
from kgplatform.files.values import as_text
from kgplatform.teach import marks
from kgplatform.teach.grade_book import MarkTable, Passed
from kgplatform.teach.mark_columns import is_header

Line = tuple[int | None, str]

_ITEM = re.compile(r"(?:[-*+\N{BULLET}]|\d+[.)])\s+(?:\[(?P<box>[ xX]?)\]\s+)?(?P<text>.*)")
_BOLD = re.compile(r"\*\*((?:\\.|[^\\])+?)\*\*")
_COMMENT = re.compile(r"#+(\s|$)")


@dataclass(frozen=True)
class NameList:
    """Names of mastered concepts, each with its line. A checklist is no plain list."""

    path: Path
    names: dict[str, int | None]
    is_a_list: bool = True
    notes: tuple[str, ...] = ()

    def passed(self, concepts: Mapping[str, str]) -> Passed:
        return {"": {concepts[name]: True for name in self.names if name in concepts}}


Marks = NameList | MarkTable


def read_mastered(path: Path, pass_mark: float) -> list[Marks]:
    suffix = suffix_of(path)
    if suffix == ".json":
        return [_listed(path, _from_json(path))]
    if suffix not in sheets.SUFFIXES:
        return [_listed(path, *_from_text(path))]
    tables = TableFile(path).tables(is_header)
    found: list[Marks] = [MarkTable(table, pass_mark, of_a_class=False) for table in tables]
    return found or [_listed(path, _every_cell(path))]


def one_students(passed: Passed, student: str | None, path: Path) -> dict[str, bool]:
    names = list(passed)
    if student is None and len(names) <= 1:
        return passed[names[0]] if names else {}
    if not any(names):
        raise UsageError(f"{path} names no students. Leave out --student.")
    for name in (name for name in names if student and name.casefold() == student.casefold()):
        return passed[student if student in names else name]
    lack = f"has no student '{student}'" if student else f"has the marks of {len(names):,} students"
    advice = f"Choose from {listed(names, 8)} with --student, or see them all with `kg class`."
    raise InputError.at(path, None, f"{lack}. {advice}")


def _listed(path: Path, lines: list[Line], is_a_list: bool = True) -> NameList:
    return NameList(path, {name: line for line, name in lines}, is_a_list)


def _from_text(path: Path) -> tuple[list[Line], bool]:
    """Read one name from each line. In a checklist, only the ticked lines count."""
    numbered = enumerate(map(str.strip, read_text(path).split("\n")), start=1)
    lines = [(n, text, _ITEM.fullmatch(text)) for n, text in numbered if text]
    boxes = [(n, item) for n, _, item in lines if item and item["box"] is not None]
    if boxes:
        return [(n, _without_markup(i["text"])) for n, i in boxes if i["box"].strip()], False
    return [
        (n, _without_markup(item["text"]) if item else text)
        for n, text, item in lines
        if not _COMMENT.match(text)
    ], True


def _without_markup(markdown: str) -> str:
    r"""
    >>> _without_markup(r"**A\* Search**: A goal.")
    'A* Search'
    """
    bold = _BOLD.match(markdown)
    return re.sub(r"\\([^\w\s]|_)", r"\1", bold[1] if bold else markdown)


def _from_json(path: Path) -> list[Line]:
    value = read_json(path)
    names = value.get("mastered") if isinstance(value, dict) else value
    if not isinstance(names, list) or not all(type(name) in (str, int) for name in names):
        raise InputError.at(path, None, 'expected a list of names, such as ["Limit", "Slope"].')
    return [(None, str(name)) for name in names]


def _every_cell(path: Path) -> list[Line]:
    rows = (row for sheet in sheets.sheets_of(path)[:1] for row in sheet.rows())
    cells: list[Line] = [(n, as_text(cell)) for n, row in rows for cell in row if cell != ""]
    has_a_title = bool(cells) and position([cells[0][1]], (*marks.DONE, "status")) == 0
    return cells[has_a_title:]
