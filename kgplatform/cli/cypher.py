"""The command that runs Cypher, from its argument, from stdin or in a console."""

import json
import sys
from typing import Annotated, Any

from typer import Argument, Option

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.output import print_json, print_table, say, warn
from kgplatform.core.errors import UsageError
from kgplatform.core.rows import Rows
from kgplatform.core.settings import DEFAULT_ROW_LIMIT

_ROWS_IN_A_TABLE = 500


def cypher(
    query: Annotated[str | None, Argument(help="One or more statements.")] = None,
    params: Annotated[
        list[str] | None,
        Option("-p", "--param", metavar="NAME=VALUE", help="A parameter, as JSON or text."),
    ] = None,
    write: Annotated[bool, Option("--write", help="Allow changes and procedures.")] = False,
    limit: Annotated[int | None, options.count(help="The most rows to fetch.")] = None,
    as_json: options.Json = False,
) -> None:
    """Run Cypher on the whole database, or open a console.

    With no query, it reads stdin, or opens the console if stdin is a terminal.
    """
    from kgplatform.cli import console
    from kgplatform.store.cypher import lexer

    kb, parameters = knowledge_base(), dict(map(_parse_parameter, params or ()))
    limit = limit or (DEFAULT_ROW_LIMIT if as_json else _ROWS_IN_A_TABLE)

    def run(statement: str) -> None:
        _print_rows(kb.cypher(statement, parameters, write=write, limit=limit), as_json)

    if query is None and sys.stdin.isatty():
        console.interact(kb, run, write=write)
        return
    statements = lexer.statements(sys.stdin.read() if query is None else query)
    if not statements:
        raise UsageError("There is no query to run.")
    for statement in statements:
        run(statement)


def _parse_parameter(assignment: str) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise UsageError(f"Write the parameter '{assignment}' as NAME=VALUE.")
    try:
        return name, json.loads(text)
    except ValueError:
        return name, text


def _print_rows(rows: Rows, as_json: bool) -> None:
    if as_json:
        print_json({"rows": rows, "truncated": rows.truncated})
    elif rows.columns:
        print_table(rows.columns, (row.values() for row in rows))
        say(f"{len(rows):,} row{'s' * (len(rows) != 1)}", dim=True)
    else:
        say("Done.")
    if rows.truncated:
        warn([f"There are more rows than these {len(rows)}. Raise --limit to get them."])
