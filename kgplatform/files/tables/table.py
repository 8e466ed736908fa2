"""Finds the header among a file's rows, and reads the rest into columns."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from kgplatform.core import limits
from kgplatform.core.errors import InputError, Problem
from kgplatform.files.tables.sheets import Sheet, sheets_of
from kgplatform.files.values import Row, as_text, without_decimals

log = logging.getLogger(__name__)

_ROWS_ABOVE_HEADER = 20
_WIDEST_TITLE = 2
_FEW_CELLS = 2_000_000
_MOSTLY_EMPTY = 0.99
_ROWS_AT_ONCE = 256
_ABOVE_HEADER = "this row is above the header, so it was skipped. If it is data, move it down."
_NO_NAME = re.compile(r"(Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.\d+)?")
_INDEX_NAME = re.compile(r"index|level_0|X")


def spelling(name: str) -> str:
    """Reduces a header to its letters and digits in lower case, for comparison.

    >>> spelling("Concept ID"), spelling("concept_id")
    ('conceptid', 'conceptid')
    """
    return re.sub(r"[\W_]+", "", name).casefold()


def position(header: Sequence[str], spellings: Iterable[str]) -> int | None:
    """Returns the column that has the first of these spellings that is present."""
    present = [spelling(name) for name in header]
    return next((present.index(wanted) for wanted in spellings if wanted in present), None)


@dataclass
class Table:
    """Columns under a header. An empty cell is "". Rows with too many cells go in `damaged`."""

    path: Path
    header: list[str]
    header_line: int
    delimiter: str | None
    lines: list[int] = field(default_factory=list)
    columns: list[list[Any]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    damaged: list[Row] = field(default_factory=list)

    def other_columns(self, taken: Iterable[int | None]) -> list[int]:
        """Returns the columns not in `taken`, except empty ones and pandas' or R's row numbers."""
        used = set(taken)
        rest = (index for index in range(len(self.header)) if index not in used)
        return [index for index in rest if not self._is_filler(index)]

    def has_name(self, column: int) -> bool:
        return not _NO_NAME.fullmatch(self.header[column])

    def require_sound(self) -> None:
        """Raises the table's errors and logs its warnings."""
        if self.problems:
            raise InputError(self.problems)
        for warning in self.warnings:
            log.warning("%s", warning)

    def _is_filler(self, column: int) -> bool:
        cells = self.columns[column]
        if self.has_name(column):
            numbers = (without_decimals(as_text(cell)) for cell in cells)
            is_index = column == 0 and bool(_INDEX_NAME.fullmatch(self.header[0]))
            return is_index and all(n == str(row) for row, n in enumerate(numbers))
        is_leading = not any(map(self.has_name, range(column)))
        is_index = is_leading or self.header[column].startswith("__")
        return is_index or all(cell == "" for cell in cells)


class TableFile:
    """A file in which to look for tables. The caller says what a header looks like."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sheets = sheets_of(path)

    def has(self, is_header: Callable[[list[str]], bool]) -> bool:
        return any(self._header_in(sheet, is_header) for sheet in self._sheets)

    def tables(self, is_header: Callable[[list[str]], bool]) -> list[Table]:
        """Reads the table under such a header, or one from each worksheet that has one."""
        found = [
            (sheet, row) for sheet in self._sheets if (row := self._header_in(sheet, is_header))
        ]
        if found and found[0][0].delimiter:
            found = [max(found, key=lambda each: len(each[1][1]))]
        return [self._read(sheet, header) for sheet, header in found]

    def require_tables(self, is_header: Callable[[list[str]], bool], expected: str) -> list[Table]:
        if not (tables := self.tables(is_header)):
            raise self.unrecognised(expected)
        return tables

    def headerless(self, header_for: Callable[[list[list[str]]], list[str] | None]) -> Table | None:
        """Reads every row as data, under a header that `header_for` infers from the first."""
        for sheet in self._sheets:
            if header := header_for([cells for _, cells in _first_rows(sheet)]):
                return self._read(sheet, (-1, header))
        return None

    def unrecognised(self, expected: str) -> InputError:
        """Returns the error for a file in which no header was found."""
        firsts = [row for sheet in self._sheets for row in _first_rows(sheet)[:1]]
        if not firsts:
            for sheet in self._sheets:
                next(sheet.rows(), None)  # If the first row is broken, this says how.
            return InputError.at(self.path, None, f"is empty. {expected}")
        line, cells = max(firsts, key=lambda row: len(row[1]))
        if len(cells) == 1 and re.fullmatch(r"[^,;]+([,;]\S[^,;]*){2,}", cells[0]):
            message = "the whole row is in one cell. Split it into columns, and save it again."
            return InputError.at(self.path, line, message)
        found = ", ".join(cells)[:120]
        return InputError.at(self.path, line or None, f"'{found}' is no known header. {expected}")

    def _header_in(self, sheet: Sheet, is_header: Callable[[list[str]], bool]) -> Row | None:
        """Finds the first row that could be the header, unless it is a title above a wider one."""
        found = [row for row in _first_rows(sheet) if is_header(row[1])]
        if len(found) > 1 and _count_filled(found[0][1]) <= _WIDEST_TITLE:
            return max(found, key=lambda row: _count_filled(row[1]))
        return found[0] if found else None

    def _read(self, sheet: Sheet, header_row: Row) -> Table:
        header_line, header = header_row[0], list(header_row[1])
        while not header[-1]:
            header.pop()
        if len(header) > limits.COLUMNS:
            message = f"is over the limit of {limits.COLUMNS:,} columns. Remove some."
            raise InputError.at(self.path, header_line, message)
        table = Table(self.path, header, max(header_line, 0), sheet.delimiter)
        table.columns = [[] for _ in header]
        body = _body(table, sheet.rows(), header_line)
        interned: dict[str, str] = {}
        while rows := list(islice(body, _ROWS_AT_ONCE)):
            for column, cells in zip(table.columns, zip(*rows, strict=True), strict=True):
                column += map(interned.setdefault, cells, cells) if sheet.delimiter else cells
        return table


def _body(table: Table, rows: Iterator[Row], header_line: int) -> Iterator[list[Any]]:
    """Yields the data rows, as wide as the header, and records lines and faults in `table`."""
    header, width, added = table.header, len(table.header), 0
    overlong = []
    for line, cells in rows:
        if line <= header_line:
            if line < header_line and _count_filled(cells) >= max(width - 1, min(width, 3)):
                table.warnings.append(Problem(table.path, line, _ABOVE_HEADER))
            continue
        if len(cells) > width and _count_filled(cells[width:]):
            table.damaged.append((line, cells))
            table.problems.append(Problem(table.path, line, _too_many_cells(cells, table)))
            continue
        if width > 1 and _is_comment(cells):
            continue
        if len(cells) != width:
            # Filling out short rows under a wide header would let a small file fill the memory.
            added += max(width - len(cells), 0)
            if added > max(_FEW_CELLS, _MOSTLY_EMPTY * width * len(table.lines)):
                message = f"has {width:,} columns, and nearly all are unused. Remove those."
                raise InputError.at(table.path, table.header_line, message)
            if len(cells) > width:
                overlong.append(line)
            cells = cells[:width] + [""] * (width - len(cells))
        if cells != header:
            table.lines.append(line)
            yield cells
    # A spreadsheet pads every row. If only a few are too long, they may hold a stray separator.
    if table.delimiter and 0 < 2 * len(overlong) < len(table.lines):
        message = f"the row has more cells than the others. Is a {table.delimiter!r} not in quotes?"
        table.warnings.append(Problem(table.path, overlong[0], message))


def _first_rows(sheet: Sheet) -> list[Row]:
    rows: list[Row] = []
    try:
        for line, cells in islice(sheet.rows(), _ROWS_ABOVE_HEADER):
            rows.append((line, [str(cell) for cell in cells[: limits.COLUMNS + 1]]))
    except InputError:
        if sheet.delimiter is None:
            raise
        # The delimiter may be the wrong one. If it is right, the full read reports the error.
    return rows


def _count_filled(cells: list[Any]) -> int:
    return sum(cell != "" for cell in cells)


def _is_comment(cells: list[Any]) -> bool:
    """Whether the row is a # comment, to which a spreadsheet may have added empty cells."""
    first = cells[0]
    if type(first) is not str or not first.startswith("#"):
        return False
    return len(cells) == 1 or (first.startswith("# ") and _count_filled(cells) == 1)


def _too_many_cells(cells: list[Any], table: Table) -> str:
    counts = f"the row has {len(cells)} cells, and the table {len(table.header)} columns."
    if table.delimiter is None:
        return f"{counts} Give every column a header."
    return f"{counts} Put double quotes around a cell that contains {table.delimiter!r}."
