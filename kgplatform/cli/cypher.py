"""kg cypher: one query, or a console."""

import json
import logging
import sys
from collections.abc import Sequence
from typing import Any

import click

from kgplatform.cli.options import COUNT, json_option, knowledge_base
from kgplatform.cli.output import print_json, print_table, say
from kgplatform.core.rows import Rows
from kgplatform.core.settings import DEFAULT_ROW_LIMIT
from kgplatform.store.cypher import lexer

log = logging.getLogger(__name__)

_ROWS_IN_A_TABLE = 500


@click.command()
@click.argument("query", required=False)
@click.option("-p", "--param", "params", multiple=True, metavar="NAME=VALUE", help="JSON or text.")
@click.option("--write", is_flag=True, help="Allow changes, procedures and administration.")
@click.option("--limit", type=COUNT, help="The most rows to fetch.")
@json_option
def cypher(
    query: str | None, params: Sequence[str], write: bool, limit: int | None, as_json: bool
) -> None:
    """Run Cypher on the whole database. With no query, open a console or read stdin."""
    from kgplatform.cli import console

    kb, parameters = knowledge_base(), dict(map(_parameter, params))
    limit = limit or (DEFAULT_ROW_LIMIT if as_json else _ROWS_IN_A_TABLE)

    def run(statement: str) -> None:
        _print(kb.cypher(statement, parameters, write=write, limit=limit), as_json)

    if query is None and sys.stdin.isatty():
        console.interact(kb, run, write=write)
        return
    statements = lexer.statements(sys.stdin.read() if query is None else query)
    if not statements:
        raise click.UsageError("There is no query to run.")
    for statement in statements:
        run(statement)


def _parameter(assignment: str) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise click.UsageError(f"Write the parameter '{assignment}' as NAME=VALUE.")
    try:
        return name, json.loads(text)
    except ValueError:
        return name, text


def _print(rows: Rows, as_json: bool) -> None:
    if as_json:
        print_json({"rows": rows, "truncated": rows.truncated})
    elif rows.columns:
        print_table(rows.columns, (row.values() for row in rows))
        say(f"{len(rows):,} row{'s' * (len(rows) != 1)}", dim=True)
    else:
        say("Done.")
    if rows.truncated:
        log.warning("There are more rows than these %s. Raise --limit to get them.", len(rows))


COMMANDS = [cypher]
