"""The model-free retriever: question, plan, Cypher. It declines rather than guesses."""

import re
from dataclasses import dataclass
from typing import Any

from kgplatform.evidence import Evidence, Node
from kgplatform.graph import DEPENDS_ON
from kgplatform.plan import Anchor, Plan
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.learning_plans import PLANS
from kgplatform.retrieve.linker import Linker, with_id
from kgplatform.retrieve.phrasings import Match, matches

_MOST_WORDS = 100
# Beside a known name, these words show that an unknown "name" is really a longer question.
# Only in lower case: "No Entry Signs" may well be a name.
_QUALIFIER = re.compile(
    r"\b(not|no|but|only|except|without|excluding|that|which|whose|both|or|than|most|fewest|all"
    r"|(in)?directly|prerequisites?|prereqs|depends?|category)\b"
)
_ABOUT_A_NAME = re.compile(r"\b(of|between|for|to|in|by|with|from)\b|'s [a-z]|^the [a-z]+ .* ")
_NO_NAME = re.compile(r"^(how |why |the (number of|most|fewest|[a-z]+est) )")
_SURELY_A_SLIP = 0.9
_EXAMPLES = (
    "Try wording such as: What are the prerequisites for X? What depends on X? "
    "What is the prerequisite chain from X to Y? How does X relate to Y?"
)


@dataclass(frozen=True)
class _Reading:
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


def retrieve(question: str, context: Context) -> Evidence:
    linker = context.stored.derived(Linker)
    has_prerequisites = context.stored.record.learning_graph or any(
        pattern.type == DEPENDS_ON for pattern in context.schema.patterns
    )
    readings = [
        _read(match, linker)
        for match in (matches(question) if len(question.split()) <= _MOST_WORDS else [])
        if has_prerequisites or match.kind == "describe"
    ]
    if understood := [reading for reading in readings if not reading.unknown]:
        return _answer(understood, context)
    if readings:
        closest = min(readings, key=lambda reading: reading.words_in(reading.unknown))
        if evidence := _not_found(closest, linker, context.domain):
            return evidence
    hint = _EXAMPLES if has_prerequisites else "On this graph, try: What is X? Or use `kg cypher`."
    return Evidence(status="unsupported", note=f"That question was not understood. {hint}")


def _read(match: Match, linker: Linker) -> _Reading:
    meanings = {
        slot: linker.categories.find(text) if slot == "category" else linker.find(text)
        for slot, text in match.slots.items()
    }
    return _Reading(match, meanings)


def _answer(readings: list[_Reading], context: Context) -> Evidence:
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
    return context.run(plans[0])


def _not_found(reading: _Reading, linker: Linker, domain: str) -> Evidence | None:
    slot = reading.unknown[0]
    text = reading.match.slots[slot]
    near = (linker.categories if slot == "category" else linker.nodes).near(text)
    is_slip = bool(near) and near[0][2] >= _SURELY_A_SLIP
    is_open = reading.match.kind == "describe"
    says_more = _QUALIFIER.search(text) or (is_open and _ABOUT_A_NAME.search(text))
    if not is_slip and (
        (is_open and _NO_NAME.match(text)) or (says_more and linker.nodes.mentions(text))
    ):
        return None
    return Evidence(
        status="not_found",
        candidates=tuple(dict.fromkeys(name for name, _, _ in near)),
        note=f"{domain} has {'no category' if slot == 'category' else 'nothing'} called '{text}'.",
    )
