"""The `kg` command: arguments and printing, over `KnowledgeBase`.

To add a command, write a function and list it in `_PANELS`. Every run imports all of these
modules, so a command imports anything heavy inside its function.
"""

from collections.abc import Callable
from typing import Annotated

import typer
from typer import Option
from typer.completion import completion_init  # type: ignore[attr-defined]

from kgplatform.cli import (
    admin,
    ask,
    author,
    bench,
    cypher,
    demo,
    documents,
    domains,
    model,
    serve,
    server,
    teach,
)
from kgplatform.cli.connection import open_connections
from kgplatform.cli.group import PlainErrorsGroup
from kgplatform.cli.output import configure_output, say

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Get started": [demo.demo, admin.doctor, admin.completion],
    "Load graphs": [domains.validate, domains.load_domain, domains.register],
    "Domains": [domains.domains, domains.show, domains.schema, domains.export, domains.drop],
    "Documents": [documents.ingest, documents.documents, documents.remove],
    "Questions": [ask.ask, ask.search, cypher.cypher],
    "Teaching": [teach.plan, teach.recommend, teach.class_, teach.analyze, teach.diff],
    "New graphs": [author.generate],
    "Explore and serve": [serve.serve, serve.mcp, serve.viz, serve.browser, serve.bloom],
    "Benchmarks": [bench.bench, bench.score, bench.report, bench.runs, bench.compare],
    "Database": [admin.backup, admin.restore],
}

main = typer.Typer(
    cls=PlainErrorsGroup,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
completion_init()  # Without add_completion, typer does not register the shells by itself.

for _panel, _functions in _PANELS.items():
    for _function in _functions:
        _class = bench.BenchCommand if _function is bench.bench else None
        _name = _function.__name__.rstrip("_").replace("_", "-")
        main.command(_name, cls=_class, rich_help_panel=_panel)(_function)
main.add_typer(author.build, cls=PlainErrorsGroup, rich_help_panel="New graphs")
main.add_typer(server.server, cls=PlainErrorsGroup, rich_help_panel="Database")
main.add_typer(model.model, cls=PlainErrorsGroup, rich_help_panel="Get started")


def _print_version(context: typer.Context, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from importlib.metadata import version

        say(f"{context.info_name}, version {version('kgplatform')}")
        raise typer.Exit


@main.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
    as_json: Annotated[bool, Option("--json", hidden=True)] = False,
) -> None:
    """Load graphs into Neo4j, get exact answers with their proof, and benchmark retrievers.

    New here? Run `kg demo`.
    """
    context.with_resource(open_connections)
    configure_output()
