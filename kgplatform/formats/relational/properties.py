"""Turns a column's values into ones that Neo4j can store, and loses none of them."""

import json
import math
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from kgplatform.core.errors import InputError, Problem
from kgplatform.core.graph import Value
from kgplatform.core.limits import CELL_CHARACTERS
from kgplatform.core.temporal import standard
from kgplatform.files.inference import has_unclear_separator, typed_column
from kgplatform.formats.relational.relation import Relation
from kgplatform.formats.relational.words import column_name

Column = Sequence[Value | None]

_INTEGERS = range(-(2**63), 2**63)


def stored_column(table: Relation, column: str, warnings: list[Problem]) -> tuple[Column, Column]:
    """Returns the column's values, and the texts such as N/A or NaN that its type has no room for.

    The second is empty if there are none.
    """
    cells = table.columns[column]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {bool, date}:
        return cells, ()
    values: Sequence[Any] = _exact_numbers(table, column, warnings)
    if not kinds <= {int, float, Decimal}:
        values = list(map(_scalar, values))
        _require_short(table, column, values)
        if table.lines is None and kinds & {date, datetime, time}:
            values = [None if isinstance(v, str) else v for v in values]  # Such as 'infinity'.
        elif bytes not in kinds:
            values = _typed(table, column, values, warnings)
    values = [None if isinstance(v, float) and not math.isfinite(v) else v for v in values]
    odd = [
        str(cell) if value is None and cell is not None and str(cell).strip() else None
        for cell, value in zip(cells, values, strict=True)
    ]
    # In a file, NULL or NA is how a gap is written. In a database it is a value.
    return values, odd if any(odd) and table.lines is None else ()


def _exact_numbers(table: Relation, column: str, warnings: list[Problem]) -> Sequence[Any]:
    """Converts decimals. If any number has more digits than Neo4j holds, all become text."""
    cells = table.columns[column]
    decimals = [cell for cell in cells if isinstance(cell, Decimal) and cell.is_finite()]
    are_whole = all(int(each.as_tuple().exponent) >= 0 for each in decimals)

    def number(cell: Any) -> Any:
        if not isinstance(cell, Decimal):
            return cell
        return int(cell) if are_whole and cell.is_finite() else float(cell)

    def is_exact(cell: Any) -> bool:
        if isinstance(value := number(cell), int):
            return value in _INTEGERS
        return not (isinstance(cell, Decimal) and cell.is_finite()) or Decimal(repr(value)) == cell

    row = next((row for row, cell in enumerate(cells) if not is_exact(cell)), None)
    if row is None:
        return list(map(number, cells)) if any(isinstance(c, Decimal) for c in cells) else cells
    message = f"'{column}' is kept as text, since Neo4j's numbers cannot hold all of its digits."
    warnings.append(table.problem(message, row))
    return [f"{c:f}" if isinstance(c, Decimal) else None if c is None else str(c) for c in cells]


def _scalar(value: object) -> object:
    match value:
        case bytes():
            return f"0x{value.hex()}"
        case datetime():
            return standard(value)
        case None | str() | int() | float() | date() | time():
            return value
        case list() if len(kinds := set(map(type, value))) <= 1 and kinds <= {str, bool, date}:
            return value
        case list() if all(type(item) is int and item in _INTEGERS for item in value):
            return value
        case list() if all(type(item) is float and math.isfinite(item) for item in value):
            return value
        case list() | dict():  # Neo4j's lists hold one type and no gaps.
            return json.dumps(value, ensure_ascii=False, default=lambda item: str(_scalar(item)))
    return str(value)


def _require_short(table: Relation, column: str, values: Sequence[object]) -> None:
    for row, value in enumerate(values):
        if isinstance(value, str) and len(value) > CELL_CHARACTERS:
            message = (
                f"a value of '{column}' is over the limit of {CELL_CHARACTERS:,} characters. "
                "Leave the column out with --mapping."
            )
            raise InputError([table.problem(message, row)])


def _typed(
    table: Relation, column: str, cells: Sequence[Any], warnings: list[Problem]
) -> Sequence[Any]:
    texts = [cell for cell in cells if isinstance(cell, str)]
    if table.delimiter == ";" and has_unclear_separator(texts):
        message = f"'{column}' is kept as text: its separators could mark decimals or thousands."
        warnings.append(table.problem(message))
        return cells
    values, warning, row = typed_column(column, cells, decimal_comma=table.delimiter == ";")
    if warning and not column_name(column).marker:  # Nobody adds up postal codes.
        if any(isinstance(value, int | float) for value in values):
            warning = f"'{column}' has both numbers and text. Each value is kept as it is."
        warnings.append(table.problem(warning, row))
    return values
