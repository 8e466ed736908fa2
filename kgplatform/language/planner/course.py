"""Reads a question about a learning graph: finds its names, and then its frame."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from typing import Any

from kgplatform.language.english import dictionary
from kgplatform.language.linking.linker import Link, Linker
from kgplatform.language.planner.course_plans import Reading, readings
from kgplatform.language.planner.course_tags import IN_CATEGORY, UNKNOWN, lexicon, tagged
from kgplatform.language.outcome import Understood, ambiguous, not_found, unsupported
from kgplatform.language.planner.qualifiers import qualifiers
from kgplatform.language.planner.spans import Span, find_spans
from kgplatform.language.planner.tokens import Sentence
from kgplatform.plan import Anchor
from kgplatform.plan.evidence import Evidence

# The least probability at which a frame is believed; see test_frames.py for what it lets through.
SURE = 0.55

_MOST_DOUBTFUL = 4
_LONGEST_CATEGORY = 6
_WITHIN_A_NAME = {"of", "of the"}


@dataclass(frozen=True)
class _Category:
    start: int
    end: int
    code: Any


@dataclass(frozen=True)
class _Attempt:
    """One choice of which stretches are names. `ignored` are the unknown words left over."""

    names: tuple[Span, ...]
    readings: list[Reading]
    ignored: list[str]
    blocking: list[str]
    penalty: float

    @property
    def is_sure(self) -> bool:
        return bool(self.readings) and self.readings[0].chance >= SURE and not self.blocking


def read(sentence: Sentence, linker: Linker) -> Understood | Evidence:
    spans = find_spans(sentence, linker, lexicon().explained(sentence))
    sentence = sentence.respelt(lexicon().words, (p for span in spans for p in span.places))
    category = _category(sentence, linker, spans)
    if category:
        spans = [s for s in spans if s.end <= category.start or category.end <= s.start]
    attempts = [
        _attempt(sentence, names, category, penalty)
        for names, penalty in _choices_of_names(sentence, spans, category, linker)
    ]
    sure = [attempt for attempt in attempts if attempt.is_sure]
    if not sure:
        nearest = min(attempts, key=lambda attempt: (not attempt.readings, attempt.penalty))
        reason = f"'{nearest.blocking[0]}' may change its meaning" if nearest.blocking else ""
        is_named = all(span.link.nodes for span in nearest.names)
        return unsupported(reason, (r.plan for r in nearest.readings[:2] if is_named))
    best = min(sure, key=lambda attempt: attempt.penalty - attempt.readings[0].chance)
    links = [span.link for span in best.names]
    if missing := [link for link in links if not link.nodes]:
        return not_found(missing[0].text, linker)
    if unclear := [link for link in links if len(link.nodes) > 1]:
        return ambiguous(unclear[0])
    notes = [link.said(link.nodes[0]) for link in links]
    notes += [f"Passed over: {', '.join(best.ignored)}."] if best.ignored else []
    return Understood(best.readings[0].plan, tuple(filter(None, notes)), best.readings[0].otherwise)


def _category(sentence: Sentence, linker: Linker, spans: list[Span]) -> _Category | None:
    """A code may also be a concept's name or a plain word, so the words beside it decide."""
    tokens, found = sentence.tokens, []
    for start in (place for place, token in enumerate(tokens) if token.is_word):
        for end in range(start + 1, min(len(tokens), start + _LONGEST_CATEGORY) + 1):
            text = sentence.between(start, end)
            entries = linker.categories.alike(text)
            if not entries or not tokens[end - 1].is_word:
                continue
            rivals = [s for s in spans if s.start < end and start < s.end and not s.is_doubtful]
            rivals = [s for s in rivals if not s.link.how or s.end - s.start > end - start]
            if any(span.start < start or end < span.end for span in rivals):
                continue
            before = [item.tag for item in tagged(sentence.words[:start])][::-1]
            after = [item.tag for item in tagged(sentence.words[end:])][:1]
            is_called = "CATEGORY" in (*before[:1], *after) or before[:2] in (
                [link, "CATEGORY"] for link in ("UNDER", "AS", "IN", "BE", ",", "HAVE", "OF")
            )
            is_code = text.isupper() and all(text != n.name for s in rivals for n in s.link.nodes)
            is_plain = bool(rivals) or lexicon().at(sentence.words, start)[0] is not None
            beside = [token for token in tokens[max(start - 1, 0) : end + 1] if token.is_word]
            is_plain |= sum(token.is_capitalised for token in beside) > end - start
            if is_called or is_code or not is_plain or (rivals and after == ["THINGS"]):
                code = (linker.categories.find(text) or [entries[0][1]])[0]
                found.append((is_called, is_code, end - start, _Category(start, end, code)))
    return max(found, key=lambda each: each[:3])[3] if found else None


def _choices_of_names(
    sentence: Sentence, spans: list[Span], category: _Category | None, linker: Linker
) -> Iterator[tuple[tuple[Span, ...], float]]:
    """Sure names are in every choice. Doubtful ones, and stretches of unknown words, may be."""
    firm, strange = _with_strange_words(sentence, spans, category, linker)
    taken = {place for span in (*firm, *strange) for place in span.places}
    doubtful = [span for span in spans if span.is_doubtful and taken.isdisjoint(span.places)]
    optional = [*strange, *doubtful][:_MOST_DOUBTFUL]
    for count in range(3):
        for chosen in combinations(optional, count):
            penalty = sum(0.3 if span.is_doubtful else 0.1 for span in chosen)
            penalty += sum(0.5 * _is_like_a_name(sentence, s) for s in strange if s not in chosen)
            yield tuple(sorted([*firm, *chosen], key=lambda span: span.start)), penalty


def _is_like_a_name(sentence: Sentence, span: Span) -> bool:
    token, *others = sentence.tokens[span.start : span.end]
    parts = dictionary.parts_of_speech(token.word)
    is_verb = parts[:1] == "v" or ("v" in parts and token.word.endswith(("ing", "ed")))
    return bool(others) or token.is_capitalised or not is_verb


def _with_strange_words(
    sentence: Sentence, spans: list[Span], category: _Category | None, linker: Linker
) -> tuple[list[Span], list[Span]]:
    """An unknown word beside a name makes another name of it: a Zener diode is not Diode."""
    tokens, words = sentence.tokens, sentence.words
    firm = [span for span in spans if not span.is_doubtful]
    named = {place for span in firm for place in span.places}
    other = set(range(category.start, category.end)) if category else set()
    masked = ["A" if place in named | other else word for place, word in enumerate(words)]
    strange = {p for item in tagged(masked) if item.tag == UNKNOWN for p in item.places}
    strange -= {place for place in strange if _is_adverb(words[place])}
    beside = {p + side for p in named | strange for side in (-1, 1)} - named - other
    strange |= {p for p in beside if 0 <= p < len(tokens) and tokens[p].text[1:].islower()
                and tokens[p].is_capitalised}  # fmt: skip
    inside = named | strange
    for left, right in combinations(sorted(inside), 2):
        if " ".join(words[left + 1 : right]) in _WITHIN_A_NAME and strange & {left, right}:
            inside = inside | set(range(left, right))
    unknown: list[Span] = []
    for is_inside, run in groupby(range(len(tokens)), key=inside.__contains__):
        places = list(run)
        if is_inside and strange & set(places):
            start, end = places[0], places[-1] + 1
            parts = [span for span in firm if start <= span.start < end]
            span = Span(start, end, linker.link(sentence.between(start, end)))
            if not span.link.nodes and _is_aside(sentence, span, parts):
                continue
            firm = [each for each in firm if each not in parts]
            (firm if parts or span.link.nodes else unknown).append(span)
    return firm, unknown


def _is_aside(sentence: Sentence, span: Span, parts: list[Span]) -> bool:
    """Whether the unknown words are only a verb beside the name, as in "i hate Chain Rule"."""
    named = {place for part in parts for place in part.places}
    tokens = [sentence.tokens[place] for place in span.places if place not in named]
    return bool(parts) and all(
        dictionary.parts_of_speech(token.word)[:1] == "v" and not token.is_capitalised
        for token in tokens
    )


def _attempt(
    sentence: Sentence, names: tuple[Span, ...], category: _Category | None, penalty: float
) -> _Attempt:
    distinct = list(dict.fromkeys(span.link.nodes or span.link.text for span in names))
    if len(distinct) > 2:
        return _Attempt(names, [], [], [], penalty)
    words, links = sentence.words, dict[str, Link]()
    for span in names:
        letter = "AB"[distinct.index(span.link.nodes or span.link.text)]
        words[span.start : span.end] = ["IT" if letter in links else letter] + [""] * (
            span.end - span.start - 1
        )
        links[letter] = span.link
    if category:
        words[category.start : category.end] = [IN_CATEGORY] + [""] * (
            category.end - category.start - 1
        )
    items = tagged(words)
    anchors = [
        Anchor(link.nodes[0].id, link.nodes[0].name) if link.nodes else Anchor("", link.text)
        for link in links.values()
    ]
    found = readings([item.tag for item in items], anchors, category and category.code)
    unknown = [sentence.tokens[item.places[0]].text for item in items if item.tag == UNKNOWN]
    is_a_set = not found or found[0].is_a_set
    blocking = [token.text for token in qualifiers(items, sentence, is_a_set=is_a_set)]
    if found and found[0].plan.returns == "details":  # Too little is left to bear a guess out.
        blocking = unknown
    attempt = _Attempt(names, found, unknown, blocking, penalty)
    return attempt if names or category else replace(attempt, penalty=penalty + 0.1)


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") and dictionary.parts_of_speech(word) == "r"
