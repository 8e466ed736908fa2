"""What a table of courses has beyond a learning graph's: codes, co-requisites and sections.

The layout of Curricular Analytics is one such table.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kgplatform.core.graph import is_credits
from kgplatform.files.tables.table import Table, position, spelling
from kgplatform.files.values import as_text, without_decimals
from kgplatform.formats.learning.alternatives import pieces_of

COREQUISITE_COLUMNS = ("Corequisites", "Strict-Corequisites")
PREFIX_KEYS = ("prefix", "subject")

_CODE_KEYS = ("courseid", "coursecode", "coursenumber", "course", "code")
_COREQUISITES = re.compile(r"(strict)?coreq(uisite)?s?(ids)?")
_MORE_COURSES, _OUTCOMES = "additionalcourses", "learningoutcomes"


def without_sections(table: Table) -> Table:
    """Leaves out the title of the additional courses, and the tables of outcomes below them."""
    if position(table.header, ["courseid"]) != 0:
        return table
    kept = []
    for row, first in enumerate(spelling(as_text(cell)) for cell in table.columns[0]):
        if first.endswith(_OUTCOMES):
            break
        kept += [row] * (first != _MORE_COURSES)
    table.lines = [table.lines[row] for row in kept]
    table.columns = [[column[row] for row in kept] for column in table.columns]
    return table


def code_column(table: Table, needs: Sequence[int], known: Iterable[int | None]) -> int | None:
    """The column of codes that identify the courses. One is added for a prefix and a number.

    A column such as Course may also be a property of concepts. So its values must all differ, and
    the columns `needs` must use one that is not among the ids and names, in the columns `known`.
    """
    column = position(table.header, _CODE_KEYS)
    if column == position(table.header, ["courseid"]) == 0 and position(
        table.header, ["coursename"]
    ):
        return column
    codes = _prefixed(table) if column is None else list(map(as_text, table.columns[column]))
    if not (codes and all(codes)) or len(set(codes)) < len(codes):
        return None
    fresh = set(codes) - {
        as_text(cell) for c in known if c is not None for cell in table.columns[c]
    }
    cells = {as_text(cell) for each in needs for cell in table.columns[each]}
    if fresh.isdisjoint(piece for cell in cells for piece in pieces_of(cell)):
        return None
    if column is None:
        table.header.append("Course Code")
        table.columns.append(codes)
    return len(table.header) - 1 if column is None else column


def corequisite_columns(header: Sequence[str], *, strict: bool) -> list[int]:
    found = ((index, _COREQUISITES.fullmatch(spelling(name))) for index, name in enumerate(header))
    return [index for index, match in found if match and bool(match[1]) == strict]


def may_hold_numbers(heading: str) -> bool:
    return is_credits(heading) or bool(_COREQUISITES.fullmatch(spelling(heading)))


def with_codes(
    properties: Iterable[Mapping[str, Any]], table: Table, ids: Sequence[str], names: Sequence[str]
) -> Iterator[Mapping[str, Any]]:
    """Adds a course's code, such as MATH 101, as another name for it."""
    codes = _prefixed(table) or [code if any(map(str.isalpha, code)) else "" for code in ids]
    for values, code, name in zip(properties, codes, names, strict=True):
        yield {"alias": code, **values} if code not in ("", name) else values


def _prefixed(table: Table) -> list[str]:
    prefix, number = position(table.header, PREFIX_KEYS), position(table.header, ["number"])
    if prefix is None or number is None:
        return []
    pairs = zip(table.columns[prefix], table.columns[number], strict=True)
    return [f"{a} {without_decimals(as_text(b))}" if a and b else "" for a, b in pairs]
