"""Writes a table as Markdown, with one row of headers and every merged cell filled in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

_LONGEST_LABEL = 60
# A few bytes can declare a cell that covers millions of others.
_MOST_GROWTH = 200
_AMOUNT = re.compile(r"(?!(19|20)\d\d$)\W*\d[\W\d]*")


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell covers `columns` and `rows`. One that `continues` is part of the cell above it."""

    text: str
    columns: int = 1
    rows: int = 1
    is_header: bool = False
    continues: bool = False


_Rows = Sequence[Sequence[Cell]]


def table_text(rows: _Rows) -> str:
    r"""
    >>> print(table_text([[Cell("Tea", rows=2), Cell("3")], [Cell("4")]]))
    | Tea | 3 |
    | Tea | 4 |
    """
    grid = [row for row in _filled(rows) if any(cell.text.strip() for cell in row)]
    # A first row that is one cell across the table is its title.
    titles = list(takewhile(_is_one_cell, grid))
    grid = grid[len(titles) :]
    count = _header_rows(grid)
    lines = [_line([c.text for c in (row[:1] if _is_one_cell(row) else row)]) for row in grid]
    if count:
        columns = zip_longest(*grid[:count], fillvalue=Cell(""))
        labels = [" ".join(cell.text for cell in dict.fromkeys(column)) for column in columns]
        lines[:count] = [_line(labels), "|---" * len(labels) + "|"]
    return "\n\n".join([*(row[0].text for row in titles), "\n".join(lines)]).strip()


def _filled(rows: _Rows) -> _Rows:
    """Put each cell at every place that it covers, unless the table would grow out of bounds."""
    room = _MOST_GROWTH * sum(len(cell.text) + 1 for row in rows for cell in row)
    grid: list[list[Cell]] = []
    hanging: dict[int, tuple[Cell, int]] = {}  # By column: a cell, and the row that it ends before.
    for index, cells in enumerate(rows):
        placed = {column: cell for column, (cell, end) in hanging.items() if index < end}
        above, column = grid[-1] if grid else [], 0
        for cell in cells:
            while column in placed:
                column += 1
            shown = above[column] if cell.continues and column < len(above) else cell
            if (room := room - cell.columns) < 0:
                return rows
            for place in range(column, column + cell.columns):
                placed[place], hanging[place] = shown, (shown, index + cell.rows)
        grid.append([placed.get(i) or Cell("") for i in range(max(placed, default=-1) + 1)])
        if (room := room - sum(len(cell.text) + 1 for cell in grid[-1])) < 0:
            return rows
    return grid


def _header_rows(grid: _Rows) -> int:
    """Count the rows that are marked as headers. With no marks, judge the first by its looks."""
    marked = takewhile(lambda row: all(c.is_header or not c.text for c in row), grid[:-1])
    if count := len(list(takewhile(lambda row: not _is_one_cell(row), marked))):
        return count
    if len(grid) < 2 or any(cell.is_header or not _is_label(cell.text) for cell in grid[0]):
        return 0
    first, second = grid[:2]
    if len(first) == 2:  # Two columns are as often a list of keys and values.
        return int(all(_AMOUNT.match(row[-1].text) for row in grid[1:]))
    has_groups = len(set(first)) < len(first) and not _is_one_cell(second) and len(grid) > 2
    return 2 if has_groups and all(_is_label(cell.text) for cell in second) else 1


def _is_label(text: str) -> bool:
    is_a_sentence = text.endswith(".") and len(text.split()) > 2
    return len(text) <= _LONGEST_LABEL and not (is_a_sentence or _AMOUNT.fullmatch(text))


def _is_one_cell(row: Sequence[Cell]) -> bool:
    return len(row) > 1 and len(set(row)) == 1


def _line(texts: Sequence[str]) -> str:
    cells = (" ".join(text.split()).replace("|", r"\|") for text in texts)
    return f"| {' | '.join(cells)} |"
