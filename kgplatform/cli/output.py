"""Prints JSON, text and tables. Users' text is never read as markup or as terminal codes."""

import io
import json
import logging
import math
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from kgplatform.answer.answer import Usage
    from kgplatform.models.session import Meter

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMERIC = re.compile(r"[-$]?[\d,.]+|not measured|-?")
_WIDTH_IN_A_PIPE = 200


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(_printable(prefix + record.getMessage()), file=sys.stderr)


def configure_output() -> None:
    """Send our log to stderr, and let stdout replace the characters that its locale lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    logger = logging.getLogger("kgplatform")
    logger.setLevel(logging.INFO)
    logger.handlers = [_StderrHandler()]
    for library in ("neo4j", "jgo"):  # Their failures already reach the user as our errors.
        logging.getLogger(library).handlers = [logging.NullHandler()]


def _printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(text: str = "", **style: Any) -> None:
    typer.secho(_printable(text), **style)


def shown(place: str) -> str:
    """A path as it was given, or a database's URL without its password."""
    from kgplatform.formats.relational.urls import without_password

    return without_password(place)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", err=True)


def print_usage(usage: "Usage | Meter", prefix: str = "") -> None:
    """Print the tokens that a language model used and their cost, if it used any."""
    if tokens := usage.input_tokens + usage.output_tokens:
        cost = "price unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        say(f"{prefix}{tokens:,} tokens, {cost}", dim=True)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(_for_json(value)))


def print_table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[_printable(_cell(value)) for value in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, column in enumerate(columns):
        is_numeric = all(_NUMERIC.fullmatch(row[index]) for row in cells)
        table.add_column(
            Text(_printable(column)), justify="right" if is_numeric else "left", overflow="fold"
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
