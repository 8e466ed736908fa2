"""Reads a file of mastered concepts: a list, a checklist, a table or JSON."""

import re
from pathlib import Path

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.json import read_json
from kgplatform.files.tables import sheets
from kgplatform.files.tables.table import Table, TableFile, position
from kgplatform.files.text import read_text, suffix_of
from kgplatform.files.values import as_text

Line = tuple[int | None, str]

_NAME_COLUMNS = ("concept", "conceptlabel", "conceptname", "concepts", "name", "label")
_DONE = ("done", "mastered", "completed", "complete", "known", "learned")
_DONE_COLUMNS = (*_DONE, "status")
_YES = ("x", "y", "yes", "true", "1", "\N{CHECK MARK}", "\N{HEAVY CHECK MARK}", *_DONE)
_NO = ("", "-", "n", "no", "false", "0")

_ITEM = re.compile(r"(?:[-*+\N{BULLET}]|\d+[.)])\s+(?:\[(?P<box>[ xX]?)\]\s+)?(?P<text>.*)")
_BOLD = re.compile(r"\*\*((?:\\.|[^\\])+?)\*\*")
_COMMENT = re.compile(r"#+(\s|$)")


def read_mastered(path: Path) -> list[Line]:
    """Return the names in the file, each with its line number if it has one."""
    suffix = suffix_of(path)
    if suffix in sheets.SUFFIXES:
        return _from_table(path)
    return _from_json(path) if suffix == ".json" else _from_text(path)


def _from_text(path: Path) -> list[Line]:
    """Read one name from each line. In a checklist, only the ticked lines count."""
    numbered = enumerate(map(str.strip, read_text(path).split("\n")), start=1)
    lines = [(n, text, _ITEM.fullmatch(text)) for n, text in numbered if text]
    boxes = [(n, item) for n, _, item in lines if item and item["box"] is not None]
    if boxes:
        return [(n, _without_markup(item["text"])) for n, item in boxes if item["box"].strip()]
    return [
        (n, _without_markup(item["text"]) if item else text)
        for n, text, item in lines
        if not _COMMENT.match(text)
    ]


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


def _from_table(path: Path) -> list[Line]:
    file = TableFile(path)
    if tables := file.tables(lambda cells: position(cells, _NAME_COLUMNS) is not None):
        return [line for table in tables for line in _marked_rows(table)]
    rows = (row for sheet in sheets.sheets_of(path)[:1] for row in sheet.rows())
    found: list[Line] = [(n, as_text(cell)) for n, cells in rows for cell in cells if cell != ""]
    return found[1:] if found and position([found[0][1]], _DONE_COLUMNS) == 0 else found


def _marked_rows(table: Table) -> list[Line]:
    """Take the rows that are marked as done, or every row if there is no column for marks."""
    names = table.columns[position(table.header, _NAME_COLUMNS) or 0]
    done = position(table.header, _DONE_COLUMNS)
    if done is None:
        _refuse_marks_elsewhere(table)
    marks = ["x"] * len(names) if done is None else table.columns[done]
    found: list[Line] = []
    problems = table.problems
    for line, name, mark in zip(table.lines, names, marks, strict=True):
        if (word := _normalized(mark)) in _YES:
            if name != "":
                found.append((line, as_text(name)))
            elif done is not None:
                problems.append(Problem(table.path, line, "is marked, but has no name. Add one."))
        elif word not in _NO:
            advice = "Write x or yes for a mastered concept, and leave the others empty."
            problems.append(Problem(table.path, line, f"'{mark}' is neither yes nor no. {advice}"))
    table.require_sound()
    return found


def _refuse_marks_elsewhere(table: Table) -> None:
    """Refuse marks under an unknown header: ignoring them would count every row as mastered."""
    for heading, cells in zip(table.header, table.columns, strict=True):
        words = {_normalized(cell) for cell in cells}
        if words <= {*_YES, *_NO} and (words - {"1"}) & {*_YES} and words & {*_NO}:
            message = f"'{heading}' looks like a column of marks. Call it Done, or remove it."
            raise InputError.at(table.path, table.header_line, message)


def _normalized(mark: object) -> str:
    return str(mark).casefold().removesuffix(".0")
