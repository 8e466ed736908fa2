"""Asks the model for lists, and keeps whatever is whole in a reply that is not."""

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
class Interview:
    """`checkpoint` is called whenever the draft has taken in a reply."""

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

    def array(self, items: Mapping[str, Any], least: int, most: int) -> dict[str, Any]:
        """Bounds keep a small model from running on. Anthropic takes none but "not empty"."""
        bounds = {"minItems": least, "maxItems": most}
        if self.session.model.name.startswith("anthropic:"):
            bounds = {"minItems": min(least, 1)}
        return {"type": "array", "items": dict(items), **bounds}


def whole_items(text: str) -> list[Any]:
    """The items of the first JSON list in a text, up to where it ends or breaks off.

    >>> whole_items('Here: {"concepts": ["Loop", "List", "Dicti')
    ['Loop', 'List']
    """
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
