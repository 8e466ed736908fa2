"""What the shell offers on Tab, beyond the commands and options that click knows."""

from collections.abc import Callable

import click
from click.shell_completion import CompletionItem

from kgplatform.core.errors import KgError
from kgplatform.core.settings import Settings


def attach(command: click.Command) -> None:
    """To every parameter, of this command and those under it, that takes a name that we know."""
    for parameter in command.params:
        names = _NAMES.get((parameter.name or "").removesuffix("s"))
        if names and parameter.type is click.STRING:
            parameter.type = _Name(names)
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        attach(each)


class _Name(click.types.StringParamType):
    def __init__(self, names: Callable[[], list[str]]) -> None:
        self._names = names

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(name) for name in self._names() if name.startswith(incomplete)]


def _domains() -> list[str]:
    from kgplatform.api import KnowledgeBase

    try:
        with KnowledgeBase() as kb:
            # A key press must not start a server.
            at_hand = Settings.from_environment().own_server or kb.server.status().running
            return [row["name"] for row in kb.domains()] if at_hand else []
    except KgError:
        return []


def _retrievers() -> list[str]:
    from kgplatform.retrievers.registry import RETRIEVERS

    return list(RETRIEVERS)


_NAMES = {"domain": _domains, "retriever": _retrievers}
