"""Commands that serve domains, draw them, and hand them to Neo4j's viewers."""

import os
import re
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.output import print_json, say
from kgplatform.core.errors import KgError


def _above_zero(value: float) -> float:
    if value <= 0:
        raise BadParameter("Input should be greater than 0")
    return value


def serve(
    host: Annotated[str, Option(help="Any but the default needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 is any free port.")] = 8765,
    token: Annotated[
        str | None, Option(envvar="KG_SERVE_TOKEN", help="What clients must send.")
    ] = None,
    timeout: Annotated[
        float, Option(callback=_above_zero, help="The most seconds for one request.")
    ] = 120,
    opens: Annotated[bool | None, Option("--open/--no-open", help="Open the page or not.")] = None,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    as_json: options.Json = False,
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
        if _can_open_browser() if opens is None else opens:
            webbrowser.open(server.url)
        server.run()


def mcp(model: options.Model = None, max_cost: options.MaxCost = None) -> None:
    """Offer the domains to an MCP client, over stdin and stdout."""
    from kgplatform.serve import mcp_server
    from kgplatform.serve.service import Service

    with Service(model=model, max_cost=max_cost) as kb:
        mcp_server.run(kb)


def viz(
    name: options.OptionalDomainArgument = None,
    domain: options.Domain = None,
    question: Annotated[str | None, Option("--ask", help="Draw this question's answer.")] = None,
    around: Annotated[list[str] | None, Option(help="Draw around a node. Repeatable.")] = None,
    schema: Annotated[bool, Option("--schema", help="Draw the labels and edge types.")] = False,
    out: Annotated[Path | None, Option(help="An .html or .svg file; DOMAIN.html if none.")] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Draw a domain or an answer in a file that needs no server."""
    kb, domain = knowledge_base(), name or domain
    answer = None if question is None else kb.ask(question, domain)
    if answer is not None and answer.status != "answered":
        raise KgError(f"There is nothing to draw. {answer.text}")
    picture = kb.viz(domain, answer=answer, around=around or (), schema=schema)
    default = Path(re.sub(r"[^\w-]+", "-", picture.title) + ".html")
    file = picture.write(out or default, overwrite=force)
    if as_json:
        print_json({"files": [file]})
    else:
        say(f"Wrote {file}. {picture.caption}.")


def bloom(
    domain: options.DomainArgument,
    out: options.OutFolder,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write a Bloom perspective, and files for Neo4j Browser."""
    files = knowledge_base().bloom(domain, out, overwrite=force)
    if as_json:
        print_json({"files": files})
        return
    perspective, style, *scripts = files
    say(f"Wrote {perspective}: import it in Bloom's list of perspectives.")
    say(f"Wrote {style} and {len(scripts)} scripts in {scripts[0].parent}: drop them on Browser.")


def browser(
    name: options.OptionalDomainArgument = None,
    domain: options.Domain = None,
    show_password: Annotated[bool, Option("--show-password", help="Print the password.")] = False,
    opens: Annotated[bool | None, Option("--open/--no-open", help="Open the page or not.")] = None,
    as_json: options.Json = False,
) -> None:
    """Open Neo4j Browser on the managed server."""
    kb = knowledge_base()
    url = kb.browser(name or domain)
    password = kb.server.status().password if show_password else None
    if as_json:
        print_json({"url": url} | ({"password": password} if password else {}))
    else:
        say(f"Neo4j Browser is at {url}")
        told = password or "that `kg browser --show-password` prints"
        say(f"Sign in with the password {told}")
        say("Then run the query that waits in its editor. `kg server stop` ends it.", dim=True)
    if opens or (opens is None and not as_json and _can_open_browser()):
        webbrowser.open(url)


def _can_open_browser() -> bool:
    # With no display, `webbrowser` would start a text browser in this terminal.
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return sys.stdout.isatty() and bool(has_display)
