"""Reads a question that is in one of the set wordings of phrasings.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kgplatform.language.learning_plans import PLANS
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.outcome import Understood
from kgplatform.language.phrasings import Match, matches
from kgplatform.plan import Anchor, Plan
from kgplatform.plan.evidence import Evidence, Node


@dataclass(frozen=True)
class LinkedPhrasing:
    """A match, with what each of its slots could mean: nodes, or category codes."""

    match: Match
    meanings: dict[str, list[Any]]

    @property
    def unknown(self) -> list[str]:
        return [slot for slot, meanings in self.meanings.items() if not meanings]

    def words_in(self, slots: list[str]) -> int:
        return sum(len(self.match.slots[slot].split()) for slot in slots)

    def plan(self) -> Plan:
        chosen = {slot: meanings[0] for slot, meanings in self.meanings.items()}
        return PLANS[self.match.kind](
            **{s: Anchor(m.id, m.name) if isinstance(m, Node) else m for s, m in chosen.items()}
        )


def _readings(question: str, linker: Linker, has_prerequisites: bool) -> list[LinkedPhrasing]:
    found = [match for match in matches(question) if has_prerequisites or match.kind == "describe"]

    def linked(find: Callable[[str], list[Node]]) -> list[LinkedPhrasing]:
        def meanings(slot: str, text: str) -> list[Any]:
            return linker.categories.find(text) if slot == "category" else find(text)

        return [LinkedPhrasing(m, {s: meanings(s, t) for s, t in m.slots.items()}) for m in found]

    texts = [text for match in found for text in match.slots.values()]
    if texts and (shortlist := linker.shortlist(texts)):
        quick = linked(shortlist.find)
        if not all(reading.unknown for reading in quick):
            return quick
    return linked(linker.find)


def read(question: str, linker: Linker, has_prerequisites: bool) -> Understood | Evidence | None:
    """The plan or the ambiguity, if some reading spells all its names as the graph does."""
    readings = [each for each in _readings(question, linker, has_prerequisites) if not each.unknown]
    if not readings:
        return None
    # A name as the graph spells it outranks the same words read as part of the question.
    longest = max(reading.words_in(list(reading.meanings)) for reading in readings)
    readings = [r for r in readings if r.words_in(list(r.meanings)) == longest]
    plans = list(dict.fromkeys(reading.plan() for reading in readings))
    if len(plans) > 1:
        note = "That question can be read in several ways. Put a name as #id to settle it."
        return Evidence(status="ambiguous", candidates=tuple(map(str, plans)), note=note)
    for slot, meanings in readings[0].meanings.items():
        if len(meanings) > 1:
            candidates = tuple(with_id(m) if isinstance(m, Node) else str(m) for m in meanings)
            note = f"'{readings[0].match.slots[slot]}' names {len(meanings)} things here."
            return Evidence(status="ambiguous", candidates=candidates, note=note)
    return Understood(plans[0])
