"""The nodes of the answer before, which a follow-up such as "which of them" refers to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from kgplatform.answer.answer import Answer
from kgplatform.core.errors import UsageError
from kgplatform.plan import Path
from kgplatform.store.read.domain import Domain

GivenAnswer: TypeAlias = Answer | Mapping[str, Any] | Sequence[str]


@dataclass(frozen=True)
class Previous:
    """`domain` is the one that the answer came from, if that is known."""

    ids: tuple[str, ...] = ()
    truncated: bool = False
    domain: str | None = None

    @classmethod
    def of(cls, given: GivenAnswer) -> "Previous":
        """Takes an answer, its JSON or its ids. A count stands for the nodes that it counted."""
        if isinstance(given, Answer):
            plan = given.evidence.plan
            is_count = plan and plan.returns == "count" and not isinstance(plan.select, Path)
            counted = [node.id for node in given.evidence.nodes] if is_count else []
            return cls(tuple(given.ids or counted), given.truncated, given.domain)
        fields = given if isinstance(given, Mapping) else {"ids": given}
        ids = fields.get("ids")
        if not isinstance(ids, list | tuple) or not all(isinstance(each, str) for each in ids):
            raise UsageError("`previous` takes an answer, or a list of its ids as text.")
        return cls(tuple(dict.fromkeys(ids)), bool(fields.get("truncated")))

    def obstacle(self, stored: Domain) -> str:
        """Why these nodes cannot stand for that answer in this domain. Empty if they can."""
        if self.ids and self.truncated:
            return "it was cut short. Ask it again with a higher limit"
        if self.ids and self.domain not in (None, stored.name):
            return f"it came from the domain {self.domain}"
        unknown = next((each for each in self.ids if each not in stored.nodes), None)
        return "" if unknown is None else f"{stored.name} has no node with the id '{unknown}'"
