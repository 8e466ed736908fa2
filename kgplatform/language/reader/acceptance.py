"""Decides whether the likeliest reading is sure enough to be the answer."""

import math
from collections.abc import Container, Iterator, Mapping
from typing import Any

from kgplatform.language.english.spelling import folded
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import Item
from kgplatform.language.reader.links import LINKS, SYNONYM, Linked
from kgplatform.language.reader.mentions import Mention
from kgplatform.language.reader.readings import Reading
from kgplatform.language.reader.sketch import Sketch
from kgplatform.plan import Table
from kgplatform.plan.evidence import Evidence


def signs(reading: Reading, linked: Linked, harmless: Container[str]) -> dict[str, float]:
    """What tells a right reading from a wrong one. training/ fits a weight to each.

    `harmless` words are those that answerable questions often have to no purpose, such as "please".
    """
    sketch, evidence, words = reading.found.sketch, reading.evidence, linked.question.words
    chance = min(max(reading.chance, 0.005), 0.995)
    idle = _idle_words(reading, linked)
    strange = [place for place in idle if words[place].lower() not in harmless]
    beside = {place for span in sketch.spans() for place in (span.first - 1, span.last + 1)}
    terms = [term.item for term in sketch.terms if term.item.owner]
    return {
        "always": 1,
        "odds": math.log(chance / (1 - chance)),
        "finds nothing": evidence.status == "answered"
        and (not evidence.rows or _is_zero(evidence)),
        "idle names": min(2, sum(linked.links[place, :, 0].max() > 0 for place in idle)),
        "idle values": min(2, len(_idle(reading, linked, "exact"))),
        "strange words": min(2, len(strange)),
        "strange word by a value": not beside.isdisjoint(strange),
        "weakest property": min((_support(item, linked) for item in terms), default=1),
        "weakest choice of edge": min(_contested_edges(sketch, linked), default=1),
        "tests": len(sketch.tests),
        "loose": "Took" in evidence.note,
        "is table": isinstance(evidence.plan.select, Table) if evidence.plan else 0,
        "items": math.log(len(linked.items)),
        "ranking": bool(sketch.order),
        "hops": max(len(t.variable.lineage) for t in sketch.terms),
    }


def confidence(reading: Reading, linked: Linked, settings: Mapping[str, Any]) -> float:
    found = signs(reading, linked, settings["harmless"])
    total = sum(settings["weights"][name] * value for name, value in found.items())
    return 1 / (1 + math.exp(-total))


def left_out(reading: Reading, linked: Linked) -> list[str]:
    """The numbers, dates, quotations and foreign words that the reading has no place for."""
    found = [each for kind in ("number", "date", "quoted") for each in _idle(reading, linked, kind)]
    texts = [linked.question[each.span] for each in found]
    words = zip(linked.question.words, reading.found.used, strict=True)
    texts += [word for word, used in words if not (used or folded(word).isascii())]
    # "At least one" and "both of the two" add nothing.
    return [t for t in texts if literals.number(t) != 1 and t.lower() not in ("two", "zero", "0")]


def _idle(reading: Reading, linked: Linked, kind: str) -> list[Mention]:
    used = reading.found.used
    idle = (m for m in linked.mentions if m.kind == kind and not used[list(m.span.places)].any())
    return list({mention.span: mention for mention in idle}.values())


def _idle_words(reading: Reading, linked: Linked) -> list[int]:
    """The words that are neither used nor near in meaning to anything that the sketch has."""
    items = [
        linked.items.index(item) for item in reading.found.sketch.items if item in linked.items
    ]
    nearness = linked.links[:, items, LINKS.index("near a word")].max(1)
    return [
        place
        for place, word in enumerate(linked.question.words)
        if word.isalpha() and word.lower() not in COMMON_WORDS
        if not reading.found.used[place] and nearness[place] < SYNONYM
    ]


def _support(item: Item, linked: Linked) -> float:
    """How strongly any word is linked to an item, from 0 to 1."""
    return float(linked.links[:, linked.items.index(item), : LINKS.index("value") + 1].max())


def _contested_edges(sketch: Sketch, linked: Linked) -> Iterator[float]:
    """The support for each edge of the sketch that is one of several between its two labels."""
    edges = [item for item in linked.items if item.kind == "edge"]
    for edge in (item for item in edges if item in sketch.items):
        if sum(set(other.ends) == set(edge.ends) for other in edges) > 1:
            yield _support(edge, linked)


def _is_zero(evidence: Evidence) -> bool:
    return evidence.value == 0 and not isinstance(evidence.value, bool)
