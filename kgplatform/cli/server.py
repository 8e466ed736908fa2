"""The `kg server` commands, which control the managed Neo4j."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from kgplatform.cli import options
from kgplatform.cli.output import print_json, say, warn
from kgplatform.core.settings import Settings

if TYPE_CHECKING:
    from kgplatform.runtime.managed import ManagedServer, ServerStatus

server = Typer(
    name="server",
    help="Control the managed Neo4j.\n\nOther commands start it when they need it.",
    no_args_is_help=True,
)


@server.command()
def start(as_json: options.Json = False) -> None:
    """Start Neo4j in the background, unless it is running."""
    _print_status(_managed_server().start(), as_json)


@server.command()
def stop(as_json: options.Json = False) -> None:
    """Stop Neo4j and any local language model. The data stays."""
    from kgplatform.runtime.class_archive import await_build
    from kgplatform.runtime.llama.server import stop_servers

    settings = Settings.from_environment()
    models = stop_servers(settings.home)
    stopped = _managed_server().stop()
    await_build(settings.cache)  # No process of ours is left when this command ends.
    _print_status(stopped, as_json)
    if models and not as_json:
        say("The local model has stopped too.")


@server.command()
def status(
    show_password: Annotated[bool, Option("--show-password", help="Print the password.")] = False,
    as_json: options.Json = False,
) -> None:
    """Say whether Neo4j is running, and where."""
    from kgplatform.runtime.llama.server import running_servers

    _print_status(_managed_server().status(), as_json, show_password)
    for process in [] if as_json else running_servers(Settings.from_environment().home):
        say(f"A local model runs as process {process.pid}.")


@server.command()
def logs(
    lines: Annotated[int, options.count("-n", "--lines", help="How many lines to print.")] = 50,
    as_json: options.Json = False,
) -> None:
    """Print the end of Neo4j's log."""
    text = _managed_server().logs(lines)
    if as_json:
        print_json({"lines": text.splitlines()})
    else:
        say(text or "The server has not run yet.")


def _managed_server() -> "ManagedServer":
    from kgplatform.runtime.managed import ManagedServer

    settings = Settings.from_environment()
    if settings.own_server:
        warn(["NEO4J_URI is set, so other commands use that server and not this one."])
    return ManagedServer(settings)


def _print_status(status: "ServerStatus", as_json: bool, show_password: bool = False) -> None:
    if as_json:
        print_json({k: v for k, v in asdict(status).items() if show_password or k != "password"})
        return
    if status.running:
        say(f"Neo4j runs at {status.uri} (user {status.username}, process {status.pid}).")
    else:
        say("Neo4j is not running.")
    if show_password and status.password:
        say(f"Password: {status.password}")
