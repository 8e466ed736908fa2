"""The `kg model` commands, for the built-in language model."""

import sys
from typing import Annotated

from typer import Argument, Typer, confirm

from kgplatform.cli import options
from kgplatform.cli.output import print_json, say
from kgplatform.core.errors import KgError, UsageError
from kgplatform.core.settings import Settings

model = Typer(name="model", help="Manage the built-in language model.", no_args_is_help=True)


@model.command()
def install(
    name: Annotated[
        str | None,
        Argument(help="local or local:OWNER/REPO/FILE. By default, the local model in KG_MODEL."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Fetch and prepare the built-in model now, and not at its first use."""
    from kgplatform.runtime.llama.weights import BUILT_IN, is_local, weights_named

    settings = Settings.from_environment()
    if name is None:
        name = settings.model.name if is_local(settings.model.name or "") else None
    elif not is_local(name):
        raise UsageError(f"'{name}' is not local, local:PATH or local:OWNER/REPO/FILE.")
    name = name or BUILT_IN
    path = weights_named(name, settings.cache).install()
    if as_json:
        print_json({"model": name, "path": path})
    else:
        say(f"The model is ready in {path}. Use it with --model {name}, or KG_MODEL={name}.")


def accepts_built_in(purpose: str) -> bool:
    """Offer the built-in model, if there is someone to ask and it could run."""
    from kgplatform.runtime.llama.weights import BUILT_IN, DESCRIPTION, weights_named

    settings = Settings.from_environment()
    if settings.model.name or not _is_on_a_terminal():
        return False
    weights = weights_named(BUILT_IN, settings.cache)
    try:
        weights.require_runnable()
    except KgError as error:
        say(str(error), err=True)
        return False
    say(f"{purpose} needs a language model, and none is set.", err=True)
    cost = "It is installed." if weights.path.is_file() else f"It is {DESCRIPTION}."
    say(f"The built-in one is free, and runs on this machine. {cost}", err=True)
    if accepted := confirm("Use it?", err=True):
        say("To use it without being asked: export KG_MODEL=local", err=True)
    return accepted


def _is_on_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
