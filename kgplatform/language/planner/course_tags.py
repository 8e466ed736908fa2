"""Turns the words of a question about a learning graph into tags."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from kgplatform.language.planner.tokens import Lexicon, choices, english

UNKNOWN = "?"
IN_CATEGORY = "C"

_EXTENT = {"DIRECT", "DEEP", "WHOLE", "EVERY", "RIGHT"}
_SPLITTING = {"directly", "immediately", "straight", "right", "indirectly", "ultimately"}
_PARTICLES = {"on", "upon", "into", "to", "from", "off"}
_UNSAID = {"BECAUSE", "COMPARE", "ONLY", UNKNOWN}
_SAME = {"EVERYTHING": "THINGS", IN_CATEGORY: "THINGS", "COUNT": "WHAT"}


@dataclass(frozen=True)
class Item:
    """A tag, and the places of the words that it stands for."""

    tag: str
    places: tuple[int, ...]


@cache
def lexicon() -> Lexicon:
    return Lexicon(english("course_words")["tags"])


def tagged(words: Sequence[str]) -> list[Item]:
    """A word in capitals is a tag already, such as A for a name. An empty word is passed over."""
    words = list(words)
    for place in range(1, len(words) - 1):  # "Sits directly on" is "sits on", directly.
        if words[place] in _SPLITTING and words[place + 1] in _PARTICLES:
            words[place : place + 2] = (
                words[place + 1],
                "directly" if words[place] == "right" else words[place],
            )
    items, start = [], 0
    while start < len(words):
        tag, end = lexicon().at(words, start)
        word = words[start]
        tag = word if word.isupper() or word in (",", ".") else tag or UNKNOWN
        if word and tag != "CHAT":
            items += [Item(each, tuple(range(start, end))) for each in tag.split()]
        start = end
    return _rewritten(items)


def frame_tags(tags: Sequence[str]) -> list[str]:
    """The tags that bear on which way the question runs."""
    kept: list[str] = []
    for tag in (_SAME.get(tag, tag) for tag in tags if tag not in _EXTENT | _UNSAID):
        is_idle = tag in ",." and (not kept or kept[-1] in ",.")
        if not is_idle and kept[-1:] != [tag]:
            kept.append(tag)
    return kept[:-1] if kept[-1:] in ([","], ["."]) else kept


def _rewritten(items: list[Item]) -> list[Item]:
    """A rule reaches across words of extent, as in "never fully learn"."""
    for runs, replacement in _rules():
        places = [index for index, item in enumerate(items) if item.tag not in _EXTENT]
        tags = tuple(items[index].tag for index in places)
        found = (
            (places[at], places[at + len(run) - 1])
            for at, tag in enumerate(tags)
            for run in runs.get(tag, ())
            if tags[at : at + len(run)] == run
        )
        if match := next(found, None):
            first, last = match
            extent = [item for item in items[first:last] if item.tag in _EXTENT]
            new = [Item(tag, items[first].places) for tag in replacement]
            items = [*items[:first], *extent, *new, *items[last + 1 :]]
    return items


@cache
def _rules() -> list[tuple[dict[str, list[tuple[str, ...]]], list[str]]]:
    """Each rule's runs by their first tag, the longest first, and what they become."""
    rules = []
    for pattern, replacement in english("course_words")["rewrites"]:
        runs = defaultdict(list)
        for run in sorted(map(str.split, choices(pattern)), key=len, reverse=True):
            runs[run[0]].append(tuple(run))
        rules.append((dict(runs), replacement.split()))
    return rules
