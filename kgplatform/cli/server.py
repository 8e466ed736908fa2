"""kg server start, stop, status and logs."""

import logging
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from kgplatform.cli.options import COUNT, json_option
from kgplatform.cli.output import print_json, say
from kgplatform.core.settings import Settings

if TYPE_CHECKING:
    from kgplatform.runtime.managed import ManagedServer, ServerStatus

log = logging.getLogger(__name__)


@click.group()
def server() -> None:
    """Control the managed Neo4j. Other commands start it when they need it."""


@server.command()
@json_option
def start(as_json: bool) -> None:
    """Start it in the background, unless it runs."""
    _print(_managed().start(), as_json)


@server.command()
@json_option
def stop(as_json: bool) -> None:
    """Stop it. The data stays."""
    _print(_managed().stop(), as_json)


@server.command()
@click.option("--show-password", is_flag=True, help="Print the password too.")
@json_option
def status(show_password: bool, as_json: bool) -> None:
    """Say whether it runs, and where."""
    _print(_managed().status(), as_json, show_password)


@server.command()
@click.option("-n", "--lines", type=COUNT, default=50, show_default=True)
@json_option
def logs(lines: int, as_json: bool) -> None:
    """Print the end of its log."""
    text = _managed().logs(lines)
    if as_json:
        print_json({"lines": text.splitlines()})
    else:
        say(text or "The server has not run yet.")


def _managed() -> "ManagedServer":
    from kgplatform.runtime.managed import ManagedServer

    settings = Settings.from_environment()
    if settings.own_server:
        log.warning("NEO4J_URI is set, so other commands use that server and not this one.")
    return ManagedServer(settings)


def _print(status: "ServerStatus", as_json: bool, show_password: bool = False) -> None:
    if as_json:
        print_json({k: v for k, v in asdict(status).items() if show_password or k != "password"})
        return
    if status.running:
        say(f"Neo4j runs at {status.uri} (user {status.username}, process {status.pid}).")
    else:
        say("Neo4j is not running.")
    if show_password and status.password:
        say(f"Password: {status.password}")


COMMANDS = [server]
