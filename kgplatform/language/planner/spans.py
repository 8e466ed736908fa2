"""Finds the stretches of a question that may be names."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from kgplatform.language.english import dictionary
from kgplatform.language.linking.keys import name_words, question_key
from kgplatform.language.linking.linker import Link, Linker
from kgplatform.language.linking.name_index import LONGEST_MENTION
from kgplatform.language.planner.tokens import Sentence

_LONGEST_LOOSE = 8
_SPELT_OUT = 2
_FEW_NAMES = 2_000
_JOINING = {"of", "the", "a", "an", "and", "to", "in", "for", "vs", "at", "on", "by", "as", "or"}


@dataclass(frozen=True)
class Span:
    """Tokens `start` to `end`. One that `is_doubtful` is made of the question's own words."""

    start: int
    end: int
    link: Link
    is_doubtful: bool = False

    @property
    def places(self) -> range:
        return range(self.start, self.end)


def find_spans(sentence: Sentence, linker: Linker, known: Set[int]) -> list[Span]:
    """Names that do not overlap, left to right. `known` are the tokens that mean something else."""
    close = list(_close(sentence, linker, known))
    explained = known | {place for span in close for place in span.places}
    found = close + list(_loose(sentence, linker, known, explained, close))

    def rank(span: Span) -> tuple[float, ...]:
        words = sum(place not in known for place in span.places)
        return span.is_doubtful, -words, span.link.cost, span.start - span.end, span.start

    chosen: list[Span] = []
    for span in sorted(found, key=rank):
        if all(span.end <= other.start or other.end <= span.start for other in chosen):
            chosen.append(span)
    return sorted(chosen, key=lambda span: span.start)


def _close(sentence: Sentence, linker: Linker, known: Set[int]) -> Iterator[Span]:
    tokens, nodes_by_key = sentence.tokens, linker.nodes.by_question_key
    keys = [question_key(token.text) for token in tokens]
    for start in (index for index, token in enumerate(tokens) if token.is_word):
        for end in range(start + 1, min(len(tokens), start + LONGEST_MENTION) + 1):
            key, text = "".join(keys[start:end]), sentence.between(start, end)
            if "#" in tokens[end - 1].text and (nodes := linker.find(text)):
                yield Span(start, end, Link(text, tuple(nodes)))
                continue
            entries = nodes_by_key.get(key) or linker.aliases.by_question_key.get(key)
            if not entries or not tokens[end - 1].is_word:
                continue
            names = [name for name, _ in entries]
            pauses = {t.text.strip() for t in tokens[start:end] if not t.is_word}
            if any(pause not in "".join(names) for pause in pauses):
                continue
            is_known = all(place in known for place in range(start, end))
            is_marked = tokens[start].is_quoted or any(t.is_capitalised for t in tokens[start:end])
            is_acronym = all(name.isupper() for name in names) and text not in names
            if is_known and (is_acronym or name_words(text) not in map(name_words, names)):
                continue  # The gene WAS is not "was", and "in a" is not INA.
            if (link := linker.link_closely(text)).nodes:
                is_a_word = is_acronym and "v" in dictionary.parts_of_speech(text)  # ACT, SET.
                yield Span(start, end, link, (is_known or is_a_word) and not is_marked)


def _loose(
    sentence: Sentence, linker: Linker, known: Set[int], explained: Set[int], close: list[Span]
) -> Iterator[Span]:
    """Tried only around words that nothing else accounts for, and across neighbouring names."""
    tokens = sentence.tokens
    firm = [span for span in close if not span.is_doubtful]
    is_small = len(linker.domain.nodes) <= _FEW_NAMES
    for start in range(len(tokens)):
        for end in range(start + 1, min(len(tokens), start + _LONGEST_LOOSE) + 1):
            last = tokens[end - 1]
            may_be_inside = last.word in _JOINING or end - 1 not in known or last.is_capitalised
            if not last.is_word:
                break
            if not (may_be_inside or linker.nodes.fuzzy.has_word(last.word)):
                if is_small and end - start <= _SPELT_OUT:  # "Root mean square".
                    continue
                break
            places = range(start, end)
            if tokens[start].word in _JOINING or last.word in _JOINING:
                continue
            if any(span.start <= start and end <= span.end for span in firm):
                continue
            is_joined = any(tokens[place].word in _JOINING - {"of"} for place in places)
            is_known = all(p in known and not tokens[p].is_capitalised for p in places)
            if is_known or (is_joined and all(place in explained for place in places)):
                continue
            link = linker.link_loosely(sentence.between(start, end))
            borrowed = {p for s in firm for p in s.places} | known
            is_plain = link.how == "synonym" and (is_small or known.isdisjoint(places))
            borrowed = set() if is_plain else borrowed & set(places)
            if link.nodes and not _is_stretched(sentence, link, borrowed, is_small):
                is_common = len(link.nodes) > 1 and end - start == 1 and last.text.islower()
                yield Span(start, end, link, is_common and bool(dictionary.entries(last.word)))


def _is_stretched(sentence: Sentence, link: Link, borrowed: Set[int], may_spell: bool) -> bool:
    """Words that mean something else belong to a name only if it has them, or nearly.

    Among thousands of names, any three words spell some acronym.
    """
    own = {word for node in link.nodes for word in name_words(node.name)}
    words = {word for place in borrowed for word in name_words(sentence.tokens[place].text)}
    foreign = words - own - _JOINING
    if link.how == "acronym":
        return bool(foreign) and not may_spell
    return any(word[:3] not in {w[:3] for w in own} for word in foreign)
