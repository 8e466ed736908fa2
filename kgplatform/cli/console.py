"""The interactive Cypher console."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from kgplatform.cli.output import say
from kgplatform.core.errors import KgError
from kgplatform.core.graph import is_reserved_key, is_reserved_label
from kgplatform.core.settings import Settings
from kgplatform.store.cypher.lexer import statements, tokenize
from kgplatform.store.cypher.syntax import quoted

if TYPE_CHECKING:
    from kgplatform.api import KnowledgeBase

_EXITS = {":exit", ":quit", "exit", "quit"}
_KEYWORDS = (
    *("MATCH", "OPTIONAL MATCH", "WHERE", "WITH", "UNWIND", "RETURN", "DISTINCT", "ORDER BY"),
    *("LIMIT", "CALL", "EXISTS", "CONTAINS", "STARTS WITH", "CREATE", "MERGE", "DELETE"),
)


def interact(kb: "KnowledgeBase", run: Callable[[str], None], *, write: bool) -> None:
    """Read statements from the terminal and `run` each, until the user leaves."""
    completer = CypherCompleter(kb)
    home = Settings.from_environment().home
    home.mkdir(parents=True, exist_ok=True)
    (history := home / "cypher_history").touch(mode=0o600)
    session: PromptSession[str] = PromptSession(history=FileHistory(history), completer=completer)
    say(
        f"Cypher, {'read and write' if write else 'read-only'}. End a query with ; or a blank line."
    )
    say("Tab completes labels and properties. Ctrl-D leaves.")
    while True:
        try:
            text = session.prompt("kg> ")
            if text.strip().rstrip(";").lower() in _EXITS:
                return
            while text.strip() and not _is_complete(text) and (more := session.prompt("..> ")):
                text += f"\n{more}"
            for statement in statements(text):
                run(statement)
        except KgError as error:
            say(str(error), fg="red")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


class CypherCompleter(Completer):
    """Offers labels after `(n:`, types after `[r:`, keys after `n.`, and otherwise keywords."""

    def __init__(self, kb: "KnowledgeBase") -> None:
        def names(procedure: str) -> list[str]:
            values = (
                value for row in kb.cypher(f"CALL db.{procedure}()") for value in row.values()
            )
            return sorted(value for value in values if not is_reserved_key(value.lower()))

        self._labels = [n for n in names("labels") if n == "Kg" or not is_reserved_label(n)]
        self._types = names("relationshipTypes")
        self._keys = names("propertyKeys")

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        word = re.split(r"\W", before)[-1]
        lead = before.removesuffix(word)
        if re.search(r"\[[^\]{]*[:|]\Z", lead):
            choices = {name: quoted(name) for name in self._types}
        elif lead.endswith((":", ".")):
            choices = {n: quoted(n) for n in (self._labels if lead.endswith(":") else self._keys)}
        else:
            choices = {keyword: keyword for keyword in _KEYWORDS if word}
        for name, spelling in choices.items():
            if name.lower().startswith(word.lower()):
                yield Completion(spelling, -len(word))


def _is_complete(text: str) -> bool:
    return [token.text for token in tokenize(text) if token.kind != "space"][-1:] == [";"]
