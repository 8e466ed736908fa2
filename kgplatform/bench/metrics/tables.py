"""Says whether a table is the expected one, whatever its order, spelling and spare columns."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import date
from itertools import combinations
from typing import Any

from kgplatform.files.dates import read_date, with_time
from kgplatform.files.values import BOOLEANS, as_text

SPARE_COLUMNS = 2

_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3}){1,9}|\d{0,30})((?<=\d)|(?=\.\d))(\.\d+)?(e[+-]?\d+)?")

_Row = tuple[Hashable, ...]


def same_table(rows: Sequence[Sequence[Any]], expected: Sequence[Sequence[Any]]) -> bool:
    """Whether some choice of the columns of `rows`, in any order, gives the expected set of rows.

    >>> same_table([["Ann", 2.504, "2017-08-09"]], [["9/08/2017", "2.5"]])
    True
    >>> same_table([["Ann", 1], ["Bo", 2]], [["Ann", 2], ["Bo", 1]])
    False
    """
    if not rows or not expected:
        return not rows and not expected
    if not 0 <= len(rows[0]) - len(expected[0]) <= SPARE_COLUMNS:
        return False
    # A date such as 9/08/2017 does not say whether its day or its month is first.
    return any(
        _has_columns_for(_comparable_rows(rows, day_first), _comparable_rows(expected, day_first))
        for day_first in (True, False)
    )


def comparable(cell: Any, day_first: bool = True) -> Hashable:
    """A value that is equal for all spellings of a cell, and for numbers to two decimals."""
    if isinstance(cell, list | tuple):
        return tuple(comparable(item, day_first) for item in cell)
    if isinstance(cell, float):
        # The first rounding keeps sums that were added up in different orders together.
        return round(round(cell, 6), 2) if math.isfinite(cell) else str(cell)
    if isinstance(cell, int):
        return cell
    text = as_text(cell).casefold()
    if _NUMBER.fullmatch(text):
        digits = text.replace(",", "")
        return int(digits) if digits.lstrip("+-").isdigit() else comparable(float(digits))
    if (moment := read_date(as_text(cell), day_first=day_first)) is not None:
        return with_time(moment) if isinstance(moment, date) else moment
    return BOOLEANS.get(text, text)


def _comparable_rows(rows: Sequence[Sequence[Any]], day_first: bool) -> set[_Row]:
    return {tuple(comparable(cell, day_first) for cell in row) for row in rows}


def _has_columns_for(rows: set[_Row], expected: set[_Row]) -> bool:
    wanted = [set(column) for column in zip(*expected, strict=True)]
    usable = [i for i, column in enumerate(zip(*rows, strict=True)) if set(column) in wanted]
    for kept in combinations(usable, len(wanted)):
        narrowed = {tuple(row[index] for index in kept) for row in rows}
        if _can_be_reordered(list(narrowed), list(expected), ()):
            return True
    return False


def _can_be_reordered(rows: list[_Row], expected: list[_Row], placed: tuple[int, ...]) -> bool:
    """Place one column at a time, and turn back as soon as the tables can be told apart."""
    if _outline(rows, placed) != _outline(expected, range(len(placed))):
        return False
    # Of columns that are equal, one is enough to try.
    left = {c: i for i, c in enumerate(zip(*rows, strict=True)) if i not in placed}
    return not left or any(_can_be_reordered(rows, expected, (*placed, i)) for i in left.values())


def _outline(rows: list[_Row], placed: Sequence[int]) -> Counter[Hashable]:
    """Counts the rows by their cells in the placed columns, and by all their cells in any order."""
    return Counter(
        (tuple(row[index] for index in placed), frozenset(Counter(row).items())) for row in rows
    )
