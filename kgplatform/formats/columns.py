"""Reads the columns of a table that have no other role, as typed properties."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from kgplatform.core.limits import NAME_CHARACTERS
from kgplatform.files.inference import has_unclear_separator, typed_column
from kgplatform.files.tables.table import Table
from kgplatform.files.text import suffix_of
from kgplatform.files.values import PARSERS, parse_as
from kgplatform.formats.builder import GraphBuilder

_ROLES = {"id", "label", "start_id", "end_id", "type", "ignore"}
_HEADING = re.compile(r"(.*):(\w+(?:\[\])?)(?:\((.*)\))?(?:\{.*\})?", re.DOTALL)


class Heading(NamedTuple):
    """A header cell in the style of neo4j-admin import: `born:int`, `:START_ID(Person)`."""

    key: str
    role: str | None = None
    id_space: str | None = None

    @classmethod
    def parse(cls, cell: str) -> "Heading":
        if ":" not in cell or len(cell) > NAME_CHARACTERS:
            return cls(cell)
        match = _HEADING.fullmatch(re.sub(r"\{[^{}]*\}$", "", cell))
        role = match[2].lower() if match else ""
        if match and (role in _ROLES or role.removesuffix("[]") in PARSERS):
            return cls(match[1].strip(), role, match[3])
        return cls(cell)


def property_rows(
    table: Table, indexes: Iterable[int], builder: GraphBuilder
) -> Iterator[dict[str, Any]]:
    """Yields, for each row, the values of these columns by property key."""
    columns: list[tuple[str, Sequence[Any]]] = []
    seen: set[Heading] = set()
    for index in indexes:
        if not table.has_name(index):
            _refuse_nameless(table, index, builder)
            continue
        heading = Heading.parse(table.header[index])
        if heading in seen:
            message = f"two columns are called '{heading.key}'. Rename or remove one."
            builder.error(table.path, table.header_line, message)
        seen.add(heading)
        if heading.key and heading.role != "ignore":
            columns.append((heading.key, _typed(table, table.columns[index], heading, builder)))
    if not columns:
        return repeat({}, len(table.lines))
    return (
        {key: value for key, column in columns if (value := column[row]) not in (None, "")}
        for row in range(len(table.lines))
    )


def _refuse_nameless(table: Table, index: int, builder: GraphBuilder) -> None:
    rows = zip(table.lines, table.columns[index], strict=True)
    line, cell = next(row for row in rows if row[1] != "")
    message = f"'{cell}' is in column {index + 1}, which has no header. Give it one, or clear it."
    builder.error(table.path, line, message)


def _typed(
    table: Table, cells: list[Any], heading: Heading, builder: GraphBuilder
) -> Sequence[Any]:
    if heading.role in _ROLES:
        return cells
    if heading.role:
        return [
            _declared(table, line, cell, heading, builder)
            for line, cell in zip(table.lines, cells, strict=True)
        ]
    if table.delimiter is None:
        # In a workbook, numbers are often stored as text, or have a word among them.
        kinds = {type(cell) for cell in cells if cell != ""}
        if suffix_of(table.path) != ".xlsx" or not {str} <= kinds <= {str, int, float, bool}:
            return cells
        cells = list(map(str, cells))
    if table.delimiter in (";", None) and has_unclear_separator(cells):
        builder.warn(
            table.path,
            table.header_line,
            f"'{heading.key}' is kept as text, since its separators could mark decimals or "
            f"thousands. Write plain numbers under the header {heading.key}:float.",
        )
        return cells
    values, warning, row = typed_column(heading.key, cells, decimal_comma=table.delimiter == ";")
    if warning:
        builder.warn(table.path, table.lines[row or 0], warning)
    return values


def _declared(table: Table, line: int, cell: Any, heading: Heading, builder: GraphBuilder) -> Any:
    if cell == "" or not heading.role or isinstance(cell, list):
        return cell
    try:
        return parse_as(str(cell), heading.role)
    except ValueError:
        message = (
            f"'{cell}' is not of type {heading.role}, as the header of '{heading.key}' says. "
            "Correct the cell or the header."
        )
        builder.error(table.path, line, message)
        return None
