"""Asks the model for JSON lists, and keeps the complete items of a reply that is broken."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kgplatform.author.course.draft import Draft
from kgplatform.models.chat import Turn
from kgplatform.models.session import Session, object_of

_BETWEEN_ITEMS = re.compile(r"[\s,]*")


@dataclass(frozen=True)
class Prompter:
    """Makes the model calls for a draft. `checkpoint` saves the draft after a reply."""

    session: Session
    draft: Draft
    checkpoint: Callable[[], None] = lambda: None

    def ask(
        self, system: str, turns: Sequence[Turn], key: str, array: Mapping[str, Any]
    ) -> list[Any]:
        """The items of a reply `{key: array}`. They may be of any type: not all servers check."""
        # Each call is a sample of its own, or a second try would get the first's cached reply.
        session = replace(self.session, sample=self.draft.calls, meter=self.draft.meter)
        reply = session.send(system, turns, schema=object_of({key: array}))
        self.draft.calls += 1
        return whole_items(reply.text)


def whole_items(text: str) -> list[Any]:
    """The items of the first JSON list in a text, up to where it ends or breaks off.

    >>> whole_items('Here: {"concepts": ["Loop", "List", "Dicti')
    ['Loop', 'List']
    """
    # pydantic's partial parser passes half an item as whole, and loses all to one stray character.
    start = re.search(r'\[(?=\s*["{\]])', text)
    items: list[Any] = []
    position = start.end() if start else len(text)
    while gap := _BETWEEN_ITEMS.match(text, position):
        try:
            item, position = json.JSONDecoder(strict=False).raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            break
        items.append(item)
    return items
