"""Reads the columns of a table that have no other role, as typed properties."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time, tzinfo
from itertools import repeat
from typing import Any, NamedTuple

from kgplatform.core.limits import NAME_CHARACTERS
from kgplatform.core.temporal import in_zone, zone_called
from kgplatform.files.inference import has_unclear_separator, typed_column
from kgplatform.files.tables.table import Table
from kgplatform.files.text import suffix_of
from kgplatform.files.values import PARSERS, Verbatim, parse_as
from kgplatform.formats.builder import GraphBuilder

_ROLES = {"id", "label", "start_id", "end_id", "type", "ignore"}
_HEADING = re.compile(r"(.*):(\w+(?:\[\])?)(?:\((.*)\))?", re.DOTALL)
_OPTIONS = re.compile(r"(?:\{([^{}]*)\})?(\([^()]*\))?$")


class Heading(NamedTuple):
    """A header cell in the style of neo4j-admin import: `born:int`, `:ID(People){label:Person}`."""

    key: str
    role: str | None = None
    id_space: str | None = None
    options: str = ""

    @classmethod
    def parse(cls, cell: str) -> "Heading":
        if ":" not in cell or len(cell) > NAME_CHARACTERS:
            return cls(cell)
        options = _OPTIONS.search(cell)
        match = _HEADING.fullmatch(_OPTIONS.sub(r"\2", cell))
        role = match[2].lower() if match else ""
        role = "float[]" if role == "vector" else role
        if match and options and (role in _ROLES or role.removesuffix("[]") in PARSERS):
            if options[1] == "quoted:json":
                role = role.replace("string", "verbatim")
            return cls(match[1].strip(), role, match[3], options[1] or "")
        return cls(cell)

    def option(self, name: str) -> str:
        """
        >>> Heading.parse("at:time{timezone:'+02:00'}").option("timezone")
        '+02:00'
        """
        pairs = (option.partition(":") for option in self.options.split(","))
        return next(
            (value.strip(" '\"") for key, _, value in pairs if key.strip().lower() == name), ""
        )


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
        if heading.key and heading.role != "ignore" and heading in seen:
            message = f"two columns are called '{heading.key}'. Rename or remove one."
            builder.error(table.path, table.header_line, message)
        seen.add(heading)
        if heading.key and heading.role != "ignore":
            columns.append((heading.key, _typed(table, table.columns[index], heading, builder)))
    if not columns:
        return repeat({}, len(table.lines))
    return (
        {key: value for key, column in columns if _is_value(value := column[row])}
        for row in range(len(table.lines))
    )


def _is_value(cell: object) -> bool:
    return cell not in (None, "") or isinstance(cell, Verbatim)


def _refuse_nameless(table: Table, index: int, builder: GraphBuilder) -> None:
    rows = zip(table.lines, table.columns[index], strict=True)
    line, cell = next(row for row in rows if row[1] != "")
    message = f"'{cell}' is in column {index + 1}, which has no header. Give it one, or clear it."
    builder.error(table.path, line, message)


def _typed(
    table: Table, cells: list[Any], heading: Heading, builder: GraphBuilder
) -> Sequence[Any]:
    if heading.role == "id" and (id_type := heading.option("id-type").lower()) in PARSERS:
        heading = heading._replace(role=id_type)
    if heading.role in _ROLES:
        return cells
    if heading.role:
        zone = _zone(table, heading, builder)
        return [
            _declared(table, line, cell, heading, zone, builder)
            for line, cell in zip(table.lines, cells, strict=True)
        ]
    kinds = {type(cell) for cell in cells if cell != ""}
    is_text = {str} <= kinds <= {str, int, float, bool}
    if is_text and suffix_of(table.path) == ".xlsx":
        # In a workbook, numbers are often stored as text, or have a word among them.
        cells = list(map(str, cells))
    if is_text and table.delimiter in (";", None) and has_unclear_separator(cells):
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


def _zone(table: Table, heading: Heading, builder: GraphBuilder) -> tzinfo | None:
    """Returns the zone that the header gives to the values that have none."""
    if not (name := heading.option("timezone")) or "local" in (heading.role or ""):
        return None
    try:
        zone = zone_called(name)
    except ValueError:
        zone = None
    # A time of day has no date by which to choose between a region's summer and winter time.
    if zone is None or (heading.role in ("time", "time[]") and zone.utcoffset(None) is None):
        message = f"'{name}' is no time zone for '{heading.key}'. Write one like +02:00"
        builder.error(table.path, table.header_line, f"{message} or, for dates, Europe/Oslo.")
    return zone


def _zoned(value: Any, zone: tzinfo) -> Any:
    if isinstance(value, list):
        return [_zoned(item, zone) for item in value]
    if not isinstance(value, datetime | time) or value.tzinfo:
        return value
    return in_zone(value, zone) if isinstance(value, datetime) else value.replace(tzinfo=zone)


def _declared(
    table: Table, line: int, cell: Any, heading: Heading, zone: tzinfo | None, builder: GraphBuilder
) -> Any:
    if cell == "" or not heading.role or isinstance(cell, list):
        return cell
    try:
        value = parse_as(str(cell), heading.role)
        return _zoned(value, zone) if zone else value
    except ValueError:
        message = (
            f"'{cell}' is not of type {heading.role}, as the header of '{heading.key}' says. "
            "Correct the cell or the header."
        )
        builder.error(table.path, line, message)
        return None
