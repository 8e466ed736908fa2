"""Decides whether the likeliest reading is sure enough to be the answer."""

import math
from collections.abc import Container, Mapping
from typing import Any

from kgplatform.language.english.spelling import folded, numberless
from kgplatform.language.english.words import COMMON_WORDS, refers_back
from kgplatform.language.linking.semantic import probability
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import Item
from kgplatform.language.reader.links import LINKS, NEAR, SYNONYM, Linked
from kgplatform.language.reader.mentions import FEMALE, MALE, Mention
from kgplatform.language.reader.readings import Reading
from kgplatform.plan import Table
from kgplatform.plan.evidence import Evidence

_LEAST_CHANCE = 0.25
_SURE_OF_NO_ANSWER = 0.6


def objection(reading: Reading, linked: Linked, narrowing: Container[str]) -> str:
    """Why the reading cannot be the answer, however likely it is."""
    question = linked.question.text
    if dropped := _left_out(reading, linked, narrowing):
        return f"no reading has a place for '{dropped[0]}'"
    if refers_back(question) and all(t.operator != "them" for t in reading.found.sketch.tests):
        return "it seems to follow an earlier answer"
    return ""


def is_sure(reading: Reading, linked: Linked, kind: str, settings: Mapping[str, Any]) -> bool:
    """`kind` is the catalog's."""
    if reading.evidence.status != "answered":  # To say why there is no answer risks little.
        return reading.chance >= _SURE_OF_NO_ANSWER
    found = signs(reading, linked, kind, settings["harmless"])
    return bool(found) and probability(found, settings["weights"]) >= settings["thresholds"][kind]


def signs(
    reading: Reading, linked: Linked, kind: str, harmless: Container[str]
) -> dict[str, float]:
    """What tells a right reading from a wrong one. Empty if it is too unlikely to consider.

    training/ fits a weight to each sign, and another for this kind of graph. `harmless` words are
    those that answerable questions often have to no purpose, such as "please".
    """
    if reading.chance < _LEAST_CHANCE:
        return {}
    sketch, evidence, words = reading.found.sketch, reading.evidence, linked.words
    chance = min(max(reading.chance, 0.005), 0.995)
    idle = _idle_words(reading, linked)
    strange = [place for place in idle if words[place] not in harmless]
    terms = [term.item for term in sketch.terms if term.item.owner]
    implied = {term.item for term, _ in sketch.order}  # By a superlative, as a name is by "which".
    terms = [item for item in terms if item not in implied and "naming" not in item.traits]
    hops = max(len(term.variable.lineage) for term in sketch.terms)
    found = {
        "always": 1,
        "odds": math.log(chance / (1 - chance)),
        "rival": math.sqrt(reading.rival),
        "decline": math.sqrt(reading.decline),
        "took on trust": "Took '" in evidence.note,
        "finds nothing": not evidence.rows or _is_zero(evidence),
        "idle names": min(2, sum(linked.links[place, :, 0].max() > 0 for place in idle)),
        "strange words": min(2, len(strange)),
        "weakest property": min((_support(item, linked) for item in terms), default=1),
        "is table": isinstance(evidence.plan.select, Table) if evidence.plan else 0,
        "items": math.log(len(linked.items)),
        "ranking": bool(sketch.order),
        "hops": hops,
        "far ranking": bool(sketch.order) and hops > 2,
    }
    return found | {f"{kind}: {name}": value for name, value in found.items()}


def _left_out(reading: Reading, linked: Linked, narrowing: Container[str]) -> list[str]:
    """The parts of the question that the reading has no place for, and that surely matter.

    `narrowing` words, such as "famous", are adjectives that mostly make a question unanswerable.
    """
    question, used = linked.question, reading.found.used
    found = [each for kind in ("number", "date", "quoted") for each in _idle(reading, linked, kind)]
    texts = [question[each.span] for each in found]
    # "At least one" and "both of the two" add nothing.
    texts = [t for t in texts if literals.number(t) != 1 and t.lower() not in ("two", "zero", "0")]
    named = [each.span for each in linked.mentions if each.item and each.item.kind == "label"]
    names = [each.span for each in _idle(reading, linked, "exact")]
    texts += [question[span] for span in names if span.first and not question[span].islower()]
    idle = _idle_words(reading, linked)
    starts = [span.first for span in reading.found.sketch.spans() if span in named]
    for place, word in enumerate(question.words):
        is_narrowing = word.lower() in narrowing and place in idle
        is_narrowing |= word.lower() == "only" and place + 1 in starts
        is_of_one_sex = numberless(word.lower()) in (*FEMALE, *MALE)
        if not used[place] and (is_narrowing or is_of_one_sex or not folded(word).isascii()):
            texts.append(word)
    placed = {question[span].lower() for span in reading.found.sketch.spans()}
    return [text for text in texts if text.lower() not in placed or literals.number(text)]


def unsettled(reading: Reading, linked: Linked) -> str:
    """Why the question could as well be about another label, if it could."""
    sketch, words = reading.found.sketch, linked.question.words
    for test in (test for test in sketch.tests if "naming" in test.term.item.traits and test.spans):
        span, label = test.spans[0], test.term.item.holder
        items = (each.item for each in linked.mentions if each.span == span and each.item)
        labels = sorted({label.name, *(item.holder.name for item in items if item.is_identity)})
        beside = slice(max(0, span.first - 1), span.last + 2)
        is_told = linked.names(label, beside)
        is_told |= not {"named", "called", "titled", "name", '"'}.isdisjoint(words[beside])
        if len(labels) > 1 and test.term.item.owner and not is_told:
            return f"'{linked.question[span]}' is a name under {' and '.join(labels)}. Say which."
    for term in (term for term in sketch.columns if term.item.owner in linked.items):
        item, label = term.item, term.item.holder
        twins = [i for i in linked.items if i.name == item.name and i.owner in sketch.items]
        is_plain = not item.traits & {"naming", "key", "foreign key"} and not term.function
        if is_plain and len(twins) > 1 and not linked.names(label):
            return (
                f"{' and '.join(i.holder.name for i in twins)} each have a {item.name}. Say which."
            )
    return ""


def _idle(reading: Reading, linked: Linked, kind: str) -> list[Mention]:
    used = reading.found.used
    idle = (m for m in linked.mentions if m.kind == kind and not used[list(m.span.places)].any())
    return list({mention.span: mention for mention in idle}.values())


def _idle_words(reading: Reading, linked: Linked) -> list[int]:
    """The words that are neither used nor near in meaning to anything that the sketch has."""
    items = [
        linked.items.index(item) for item in reading.found.sketch.items if item in linked.items
    ]
    nearness = linked.links[:, items, NEAR].max(1)
    return [
        place
        for place, word in enumerate(linked.words)
        if word.isalpha() and word not in COMMON_WORDS
        if not reading.found.used[place] and nearness[place] < SYNONYM
    ]


def _support(item: Item, linked: Linked) -> float:
    """How strongly any word is linked to an item, from 0 to 1."""
    return float(linked.links_to(item)[:, : LINKS.index("value") + 1].max())


def _is_zero(evidence: Evidence) -> bool:
    return evidence.value == 0 and not isinstance(evidence.value, bool)
