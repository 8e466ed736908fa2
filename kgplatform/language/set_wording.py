"""Reads a question that is in one of the set wordings of phrasings.toml."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.learning_plans import PLANS
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.outcome import Understood, ambiguous, not_found
from kgplatform.language.phrasings import Match, matches
from kgplatform.plan import Anchor, Plan
from kgplatform.plan.evidence import Evidence, Node

_ON_ANY_GRAPH = {"describe": "describe", "relation": "edges"}
# In lower case, these show that a slot has caught more of the question. The reader takes those.
_MORE_THAN_A_NAME = re.compile(
    rf"\b({'|'.join(sorted(COMMON_WORDS - {'the'}))}|\w*(est|ly|things?)|only|both|each|every"
    r"|without|except|concepts?|topics?|categor\w+|prereq\w*|depend\w*)\b|[,.;?]"
)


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
    found = list(matches(question))
    if not has_prerequisites:
        found = [replace(m, kind=_ON_ANY_GRAPH[m.kind]) for m in found if m.kind in _ON_ANY_GRAPH]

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
    """The plan or the ambiguity, or None if the question is for the reader."""
    found = _readings(question, linker, has_prerequisites)
    readings = [each for each in found if not each.unknown]
    if not readings:
        return next(filter(None, (_read_loosely(each, linker) for each in found)), None)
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
            name = readings[0].match.slots[slot]
            note = f"'{name}' names {len(meanings)} things here."
            return Evidence(status="ambiguous", candidates=candidates, unclear=name, note=note)
    return Understood(plans[0])


def _read_loosely(reading: LinkedPhrasing, linker: Linker) -> Understood | Evidence | None:
    """Links a name that is spelt otherwise, or reports it absent. None if it may be no name."""
    slot, *others = reading.unknown
    text = reading.match.slots[slot]
    if reading.match.kind == "describe" and linker.aliases.find(text):
        text = re.sub(r"(?i)^an? ", "", text)
    elif others or reading.match.kind in ("describe", "edges") or _MORE_THAN_A_NAME.search(text):
        return None
    if slot == "category":
        note = f"{linker.domain.name} has no category called '{text}'."
        is_absent = text.isupper() and not linker.categories.near(text)
        return Evidence(status="not_found", note=note) if is_absent else None
    text = text.removeprefix("the ")
    link = linker.link(text)
    if len(link.nodes) > 1:
        return ambiguous(link)
    if any(len(found) > 1 for found in reading.meanings.values()):
        return None
    for node in link.nodes:
        plan = LinkedPhrasing(reading.match, reading.meanings | {slot: [node]}).plan()
        return Understood(plan, tuple(filter(None, [link.said(node)])))
    return None if linker.nodes.mentions(text) else not_found(text, linker)
