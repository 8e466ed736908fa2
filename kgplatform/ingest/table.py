"""Finds the header among a file's rows, and reads the rest into columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kgplatform.errors import InputError, Problem
from kgplatform.ingest.sheets import Row, Sheet, sheets_of

_ROWS_ABOVE_HEADER = 20
_INDEX_COLUMN = re.compile(r"(Unnamed: \d+(\.\d+)?|__index_level_\d+__)?")


def spelling(name: str) -> str:
    """What two spellings of one header have in common.

    >>> spelling("Concept ID"), spelling("concept_id")
    ('conceptid', 'conceptid')
    """
    return re.sub(r"[\W_]+", "", name).casefold()


def position(header: Sequence[str], spellings: Iterable[str]) -> int | None:
    """The column with the first of these spellings that the header has."""
    present = [spelling(name) for name in header]
    return next((present.index(wanted) for wanted in spellings if wanted in present), None)


@dataclass
class Table:
    """An empty cell is "". Rows with too many cells are left out, and named in `problems`."""

    path: Path
    header: list[str]
    header_line: int
    delimiter: str | None
    lines: list[int] = field(default_factory=list)
    columns: list[list[Any]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    damaged: list[Row] = field(default_factory=list)

    def other_columns(self, taken: Iterable[int | None]) -> list[int]:
        """The rest of the columns, less the row numbers that pandas and R add."""
        used = set(taken)
        return [
            index
            for index, name in enumerate(self.header)
            if index not in used and not _INDEX_COLUMN.fullmatch(name)
        ]


class TableFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._sheets = sheets_of(path)

    def has(self, is_header: Callable[[list[str]], bool]) -> bool:
        return any(self._header_in(sheet, is_header) for sheet in self._sheets)

    def tables(self, is_header: Callable[[list[str]], bool]) -> list[Table]:
        """The table with such a header; in a workbook, one for each sheet that has one."""
        found = [
            (sheet, row) for sheet in self._sheets if (row := self._header_in(sheet, is_header))
        ]
        if found and found[0][0].delimiter:
            found = [max(found, key=lambda each: len(each[1][1]))]
        return [
            self._read(sheet, header, (row for row in sheet.rows() if row[0] > header[0]))
            for sheet, header in found
        ]

    def headerless(self, header_for: Callable[[list[list[str]]], list[str] | None]) -> Table | None:
        """The whole file, under the header that `header_for` makes up from its first rows."""
        for sheet in self._sheets:
            if header := header_for([cells for _, cells in _first_rows(sheet)]):
                return self._read(sheet, (0, header), sheet.rows())
        return None

    def unrecognised(self, expected: str) -> InputError:
        """The error for a file in which no header was found."""
        firsts = [row for sheet in self._sheets for row in _first_rows(sheet)[:1]]
        if not firsts:
            for sheet in self._sheets:
                next(sheet.rows(), None)  # If the first row is broken, this says how.
            return InputError.at(self.path, None, f"is empty. {expected}")
        line, cells = max(firsts, key=lambda row: len(row[1]))
        found = ", ".join(cells)[:120]
        return InputError.at(self.path, line or None, f"'{found}' is no known header. {expected}")

    def _header_in(self, sheet: Sheet, is_header: Callable[[list[str]], bool]) -> Row | None:
        return next((row for row in _first_rows(sheet) if is_header(row[1])), None)

    def _read(self, sheet: Sheet, header_row: Row, rows: Iterator[Row]) -> Table:
        header = list(header_row[1])
        while not header[-1]:
            header.pop()
        width = len(header)
        table = Table(self.path, header, header_row[0], sheet.delimiter)
        table.columns = [[] for _ in header]
        shared: dict[str, str] = {}
        for line, cells in rows:
            if len(cells) > width and any(cell != "" for cell in cells[width:]):
                table.damaged.append((line, cells))
                table.problems.append(Problem(self.path, line, _too_many_cells(cells, table)))
            elif cells[:width] != header and not _is_comment(cells):
                table.lines.append(line)
                for column, cell in zip(table.columns, chain(cells, [""] * width), strict=False):
                    column.append(shared.setdefault(cell, cell) if type(cell) is str else cell)
        return table


def _first_rows(sheet: Sheet) -> list[Row]:
    rows: list[Row] = []
    try:
        for line, cells in islice(sheet.rows(), _ROWS_ABOVE_HEADER):
            rows.append((line, [str(cell) for cell in cells]))
    except InputError:
        if sheet.delimiter is None:
            raise
        # Perhaps only the wrong delimiter. If it is the right one, the full read reports this.
    return rows


def _is_comment(cells: list[Any]) -> bool:
    return len(cells) == 1 and str(cells[0]).startswith("#")


def _too_many_cells(cells: list[Any], table: Table) -> str:
    counts = f"the row has {len(cells)} cells, and the table {len(table.header)} columns."
    if table.delimiter is None:
        return f"{counts} Give every column a header."
    return f"{counts} Put double quotes around a cell that contains {table.delimiter!r}."
