"""Prints JSON, text and tables. Users' text is never read as markup or as terminal codes."""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMERIC = re.compile(r"[-$]?[\d,.]+|not measured|-?")
_WIDTH_IN_A_PIPE = 200


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


def print_json(value: Any) -> None:
    click.echo(json.dumps(_for_json(value)))


def print_table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[printable(_cell(value)) for value in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(columns):
        is_numeric = all(_NUMERIC.fullmatch(row[index]) for row in cells)
        table.add_column(
            Text(printable(column)), justify="right" if is_numeric else "left", overflow="fold"
        )
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE).print(table)


def _cell(value: object) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(_for_json(value), ensure_ascii=False)
    return "" if value is None else str(value)


def _for_json(value: Any) -> Any:
    match value:
        case dict():
            return {key: _for_json(item) for key, item in value.items()}
        case list() | tuple():
            return [_for_json(item) for item in value]
        case float() if not math.isfinite(value):
            return str(value)  # JSON has no NaN or infinity.
        case date():
            return value.isoformat()
    return value if isinstance(value, str | int | float | None) else str(value)
