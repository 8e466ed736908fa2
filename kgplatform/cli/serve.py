"""Commands that show a domain or serve it."""

import os
import re
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from kgplatform.cli.options import PATH, domain_option, json_option, knowledge_base
from kgplatform.cli.output import print_json, say

_model_option = click.option(
    "--model", help="anthropic:MODEL or openai:MODEL, instead of KG_MODEL."
)
_cost_option = click.option(
    "--max-cost", type=click.FloatRange(min=0), help="The most dollars to spend while it runs."
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs a token.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 is any."
)
@click.option("--token", envvar="KG_SERVE_TOKEN", show_envvar=True, help="What clients must send.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=120,
    show_default=True,
    help="The most seconds for one request.",
)
@click.option("--open/--no-open", "opens", default=None, help="Open the page in a browser.")
@_model_option
@_cost_option
@json_option
def serve(
    host: str,
    port: int,
    token: str | None,
    timeout: float,
    opens: bool | None,
    model: str | None,
    max_cost: float | None,
    as_json: bool,
) -> None:
    """Serve the explorer and the read-only HTTP API, until Ctrl-C."""
    from kgplatform.serve.http import Server
    from kgplatform.serve.service import Service

    with Service(model=model, max_cost=max_cost) as kb, suppress(KeyboardInterrupt):
        server = Server(kb, host, port, token, timeout)
        kb.domains()  # Starts Neo4j, or says why it cannot.
        if as_json:
            print_json({"url": server.url})
        else:
            say(f"The explorer is at {server.url} and its API at {server.url}openapi.json.")
            limit = "with no --max-cost" if max_cost is None else f"for up to ${max_cost:g}"
            spending = f"Questions may call {kb.model_name}, {limit}. " if kb.model_name else ""
            say(f"{spending}Ctrl-C stops it.", dim=True)
        if _is_at_a_desktop() if opens is None else opens:
            webbrowser.open(server.url)
        server.run()


@click.command()
@_model_option
@_cost_option
def mcp(model: str | None, max_cost: float | None) -> None:
    """Offer the domains to an MCP client, over stdin and stdout."""
    from kgplatform.serve import mcp_server
    from kgplatform.serve.service import Service

    with Service(model=model, max_cost=max_cost) as kb:
        mcp_server.run(kb)


@click.command()
@click.argument("name", required=False)
@domain_option
@click.option("--ask", "question", metavar="QUESTION", help="Draw the answer to this.")
@click.option("--around", multiple=True, metavar="NAME", help="Draw this node and its neighbours.")
@click.option("--schema", is_flag=True, help="Draw the labels and relationship types.")
@click.option("--out", type=PATH, help="An .html or .svg file. By default DOMAIN.html.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@json_option
def viz(
    name: str | None,
    domain: str | None,
    question: str | None,
    around: tuple[str, ...],
    schema: bool,
    out: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Write a domain or an answer as one HTML file, which needs no server."""
    kb, domain = knowledge_base(), name or domain
    answer = None if question is None else kb.ask(question, domain)
    if answer is not None and answer.status != "answered":
        raise click.ClickException(f"There is nothing to draw. {answer.text}")
    picture = kb.viz(domain, answer=answer, around=around, schema=schema)
    default = Path(re.sub(r"[^\w-]+", "-", picture.title) + ".html")
    file = picture.write(out or default, overwrite=force)
    if as_json:
        print_json({"files": [file]})
    else:
        say(f"Wrote {file}. {picture.caption}.")


def _is_at_a_desktop() -> bool:
    """With no display, `webbrowser` would start a text browser in this terminal."""
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return sys.stdout.isatty() and bool(has_display)


COMMANDS = [serve, mcp, viz]
