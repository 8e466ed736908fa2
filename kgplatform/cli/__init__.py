"""The `kg` command: arguments and printing, over `KnowledgeBase`."""

import io
import logging
import os
import sys
from typing import Any

import click

from kgplatform.cli import (
    ask,
    author,
    bench,
    cypher,
    demo,
    documents,
    domains,
    integrations,
    serve,
    server,
    suggestions,
    teach,
)
from kgplatform.cli.output import printable
from kgplatform.core.errors import KgError, UsageError


class _Commands(click.Group):
    """Gives each of our failures one message and its exit code, and no traceback."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.exceptions.Exit(1) from None
        except (KgError, OSError) as error:
            kind = click.UsageError if isinstance(error, UsageError) else click.ClickException
            raise kind(printable(str(error))) from error


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(printable(prefix + record.getMessage()), file=sys.stderr)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kgplatform")
@click.option("--json", "as_json", is_flag=True, hidden=True)
@click.pass_context
def main(context: click.Context, as_json: bool) -> None:
    """Load graphs into Neo4j, get exact answers with their proof, and benchmark retrievers.

    New here? Run `kg demo`.
    """
    context.meta["json"] = as_json
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A narrow locale must not lose the whole answer.
    ours = logging.getLogger("kgplatform")
    ours.setLevel(logging.INFO)
    ours.handlers = [_Notices()]
    # What goes wrong in these reaches the user as an error of ours.
    for library in ("neo4j", "jgo"):
        logging.getLogger(library).handlers = [logging.NullHandler()]


_GROUPS = (ask, author, bench, cypher, demo, documents, domains, integrations, serve, server, teach)
for _module in _GROUPS:
    for _command in _module.COMMANDS:
        main.add_command(_command)
suggestions.attach(main)
