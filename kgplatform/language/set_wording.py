"""Reads a question that is in one of the set wordings of phrasings.toml."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kgplatform.language.learning_plans import PLANS
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.phrasings import Match, matches
from kgplatform.language.outcome import Understood, ambiguous
from kgplatform.plan import Anchor, Plan
from kgplatform.plan.evidence import Evidence, Node

# Beside a known name, these words show that an unknown "name" is really a longer question.
# Only in lower case: "No Entry Signs" may well be a name.
_QUALIFIER = re.compile(
    r"\b(not|no|but|only|except|without|excluding|that|which|whose|both|or|than|most|fewest|all"
    r"|(in)?directly|prerequisites?|prereqs|depends?|category)\b"
)
_ABOUT_A_NAME = re.compile(r"\b(of|between|for|to|in|by|with|from)\b|'s [a-z]|^the [a-z]+ .* ")
_NO_NAME = re.compile(r"^(how |why |the (number of|most|fewest|[a-z]+est) )")
_SURELY_A_SLIP = 0.9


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


def readings(question: str, linker: Linker, has_prerequisites: bool) -> list[LinkedPhrasing]:
    found = [match for match in matches(question) if has_prerequisites or match.kind == "describe"]

    def read(find: Callable[[str], list[Node]]) -> list[LinkedPhrasing]:
        def meanings(slot: str, text: str) -> list[Any]:
            return linker.categories.find(text) if slot == "category" else find(text)

        return [LinkedPhrasing(m, {s: meanings(s, t) for s, t in m.slots.items()}) for m in found]

    texts = [text for match in found for text in match.slots.values()]
    if texts and (shortlist := linker.shortlist(texts)):
        quick = read(shortlist.find)
        if not all(reading.unknown for reading in quick):
            return quick
    return read(linker.find)


def read_exactly(readings: list[LinkedPhrasing]) -> Understood | Evidence | None:
    """The plan or the ambiguity, if some reading spells all its names as the graph does."""
    readings = [reading for reading in readings if not reading.unknown]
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


def read_loosely(readings: list[LinkedPhrasing], linker: Linker) -> Understood | Evidence | None:
    """The last resort: match an unknown name loosely, or report that the graph lacks it."""
    if not readings:
        return None
    reading = min(readings, key=lambda reading: reading.words_in(reading.unknown))
    slot = reading.unknown[0]
    text = reading.match.slots[slot]
    if len(reading.meanings) == 1 and slot != "category":
        link = linker.link(text, meaning=False)
        if link.how == "acronym" and _ABOUT_A_NAME.search(text):
            return None  # Any phrase has initials, and among thousands of names some have them too.
        if len(link.nodes) > 1:
            return ambiguous(link)
        for node in link.nodes:
            plan = LinkedPhrasing(reading.match, {slot: [node]}).plan()
            return Understood(plan, (link.said(node),))
    near = (linker.categories if slot == "category" else linker.nodes).near(text)
    is_slip = bool(near) and near[0][2] >= _SURELY_A_SLIP
    is_open = reading.match.kind == "describe"
    says_more = _QUALIFIER.search(text) or (is_open and _ABOUT_A_NAME.search(text))
    is_a_question = is_open and _NO_NAME.match(text)
    if not is_slip and (is_a_question or (says_more and linker.nodes.mentions(text))):
        return None
    missing = "no category" if slot == "category" else "nothing"
    note = f"{linker.domain.name} has {missing} called '{text}'."
    candidates = tuple(dict.fromkeys(name for name, _, _ in near))
    return Evidence(status="not_found", note=note, candidates=candidates)
