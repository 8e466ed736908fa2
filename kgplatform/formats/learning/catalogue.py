"""What a table of courses has beyond a learning graph's: codes, co-requisites and sections.

The layout of Curricular Analytics is one such table.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kgplatform.core.graph import is_credits
from kgplatform.files.tables.table import Table, position, spelling
from kgplatform.files.values import as_text, without_decimals

COREQUISITE_COLUMNS = ("Corequisites", "Strict-Corequisites")

_CODE_KEYS = ("courseid", "coursecode", "coursenumber", "course", "code")
_COREQUISITES = re.compile(r"(strict)?(co(req(uisite)?s?)|concurrent)(ids)?")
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


def code_column(
    table: Table, header: Sequence[str], ids: int | None, prerequisites: Sequence[Any]
) -> int | None:
    """The column that identifies the courses, where `ids` is missing or is only their number.

    A column such as Course may also be a property of concepts, so the prerequisites must use it.
    """
    column = position(header, _CODE_KEYS)
    if column is None or not (ids is None or spelling(header[ids]) == "number"):
        return None
    if spelling(header[column]) == "courseid" and position(header, ["coursename"]) is not None:
        return column
    codes = [as_text(cell) for cell in table.columns[column] if cell != ""]
    used = " ".join(map(as_text, prerequisites))
    is_used = any(re.search(rf"(?<!\w){re.escape(code)}(?!\w)", used) for code in codes)
    return column if is_used and 2 * len(set(codes)) > len(codes) > len(table.lines) / 2 else None


def corequisite_columns(header: Sequence[str], *, strict: bool) -> list[int]:
    found = ((index, _COREQUISITES.fullmatch(spelling(name))) for index, name in enumerate(header))
    return [index for index, match in found if match and bool(match[1]) == strict]


def may_hold_numbers(heading: str) -> bool:
    return is_credits(heading) or bool(_COREQUISITES.fullmatch(spelling(heading)))


def with_codes(
    properties: Iterable[Mapping[str, Any]], table: Table, ids: Sequence[str], names: Sequence[str]
) -> Iterator[Mapping[str, Any]]:
    """Adds a course's code, such as MATH 101, as another name for it."""
    codes = [code if any(map(str.isalpha, code)) else "" for code in ids]
    prefix, number = (position(table.header, [key]) for key in ("prefix", "number"))
    if prefix is not None and number is not None:
        pairs = zip(table.columns[prefix], table.columns[number], strict=True)
        codes = [f"{a} {without_decimals(as_text(b))}" if a and b else "" for a, b in pairs]
    for values, code, name in zip(properties, codes, names, strict=True):
        yield {"alias": code, **values} if code not in ("", name) else values
