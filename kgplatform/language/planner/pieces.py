"""Cuts a question about any graph into names, words, numbers and tags, in each way that it can."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from heapq import nsmallest

from kgplatform.language.english import dictionary
from kgplatform.language.linking.linker import Link, Linker
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.language.planner.spans import Span, find_spans
from kgplatform.language.planner.thesaurus import relations_of
from kgplatform.language.planner.tokens import Lexicon, Sentence, Token, english
from kgplatform.language.planner.vocabulary import Vocabulary, Word, words_of
from kgplatform.plan.evidence import Node

NAME, WORD, NUMBER, DECADE, VALUE, SCALE = "name", "word", "number", "decade", "value", "scale"

_MOST_CUTS = 10
_LONGEST_PHRASE = 4
_OWN, _LISTED = 0.1, 0.7
_FIXED = {"BE", "DO", "HAVE", "THE", "WHAT", "WHO", "NOT", "AND", "OR", "THAT", "THEY", "THEIR"}
_OPENERS = {"ASK", "COUNT", "TAKE"}
_NUMBERS = dict(
    zip(
        ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        range(2, 11),
        strict=True,
    )
)
_MULTIPLES = {"k": 1_000, "thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}


@dataclass(frozen=True, eq=False)
class Piece:
    """`tag` is one of the six above, or a tag of the lexicon. `nodes` have their costs."""

    tag: str
    text: str = ""
    word: Word | None = None
    link: Link | None = None
    nodes: Mapping[Node, float] = field(default_factory=dict)
    number: int | float | date = 0
    values: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Cut:
    cost: float
    pieces: tuple[Piece, ...]


@cache
def lexicon() -> Lexicon:
    scales = {SCALE: ", ".join(english("thesaurus")["scales"])}
    return Lexicon(english("graph_words")["tags"] | scales)


class Cutter:
    def __init__(
        self,
        sentence: Sentence,
        linker: Linker,
        vocabulary: Vocabulary,
        values: NameIndex[tuple[str, str]],
    ) -> None:
        self._linker, self._vocabulary, self._values = linker, vocabulary, values
        self._sentence = sentence
        known = lexicon().explained(sentence)
        for start in range(len(sentence.tokens)):
            for end, word in self._words(start):
                known |= set(range(start, end)) if word.cost < 1 or word.is_vague else set()
        spans = [s for s in find_spans(sentence, linker, known) if not _is_a_fragment(sentence, s)]
        self._wider: dict[int, Link] = {}
        self._spans = {span.start: span for span in spans}
        named = (place for span in spans for place in span.places)
        self._sentence = sentence.respelt([*vocabulary.words, *lexicon().words], {*named, *known})

    def cuts(self) -> list[Cut]:
        count = len(self._sentence.tokens)
        upto: dict[int, list[Cut]] = {place: [] for place in range(count + 1)}
        upto[0] = [Cut(0, ())]
        for start in range(count):
            best = nsmallest(_MOST_CUTS, upto[start], key=lambda cut: cut.cost)
            for end, cost, piece in self._options(start) if best else []:
                is_owner = self._sentence.tokens[end - 1].is_possessive and self._owns(end, piece)
                added = (piece, Piece("OWN")) if is_owner else (piece,)
                upto[end] += [Cut(cut.cost + cost, cut.pieces + added) for cut in best]
        return nsmallest(_MOST_CUTS, upto[count], key=lambda cut: cut.cost)

    def widen(self) -> bool:
        """Gives each name its nearest node of another label too; False if none has one.

        "Epilepsy" may be the exact name of a side effect, where a disease is wanted.
        """
        for start, span in self._spans.items():
            labels = {node.type for node in self._name(span).nodes}
            link = self._linker.link_loosely(span.link.text, other_than=labels)
            if link.nodes and len({node.type for node in link.nodes}) == len(link.nodes):
                self._wider[start] = link
        return bool(self._wider)

    def _owns(self, end: int, piece: Piece) -> bool:
        last = self._sentence.tokens[end - 1].text.lower()
        return piece.tag in (NAME, WORD) and not any(
            node.name.lower().endswith(last) for node in piece.nodes
        )

    def _options(self, start: int) -> Iterator[tuple[int, float, Piece]]:
        """The pieces that may start here, each with its end and its cost."""
        tokens = self._sentence.tokens
        if span := self._spans.get(start):
            doubt = self._doubt(span)
            yield span.end, doubt or 0.0, self._name(span)
            if link := self._wider.get(start):
                nodes = dict.fromkeys(link.nodes, 0.0)
                yield span.end, (doubt or 0.0) + 1, Piece(NAME, link.text, link=link, nodes=nodes)
            if doubt is None:
                return
        limit = min((s.start for s in self._spans.values() if s.start > start
                     and self._doubt(s) is None), default=len(tokens))  # fmt: skip
        penalty = 1.0 if span and not span.is_doubtful and not span.link.how else 0.0
        for end, cost, piece in self._plain(start, limit):
            is_a_guess = piece.word is not None and piece.word.cost > 1 and not piece.word.is_vague
            if not (penalty and is_a_guess):  # A name is never a guess at its own label.
                yield end, cost + penalty, piece

    def _doubt(self, span: Span) -> float | None:
        """What it costs to take the span as a name; None if it can be nothing else."""
        tokens = self._sentence.tokens[span.start : span.end]
        if span.is_doubtful:
            return 2.0
        if not tokens[0].is_quoted and self._vocabulary.word(span.link.text.lower()).cost == 0:
            return 3.0  # A node may be called "Disease", but so is a label.
        is_english = all(_is_english(token.word) for token in tokens)
        if span.link.how and span.link.how != "alias":
            return 1.0 + 2 * span.link.cost if is_english else None
        is_marked = tokens[0].is_quoted or any(token.is_capitalised for token in tokens)
        if is_marked or not is_english or len(tokens) > 2:
            return None
        # A graph may have a node called "Adverse reaction", but "an adverse reaction" is a kind.
        words = self._sentence.words
        is_plural = words[span.end - 1].endswith("s") and not self._linker.find(span.link.text)
        following = self._spans.get(span.end)
        is_titling = following is not None and not following.is_doubtful and len(tokens) > 1
        is_titling |= lexicon().at(words, span.end)[0] == "EDGE"
        is_kind = is_plural or is_titling or words[span.start - 1] in ("a", "an", "which", "many")
        return 1.6 if is_kind else 0.0 if len(tokens) == 1 else None

    def _name(self, span: Span) -> Piece:
        """Nodes spelt otherwise stay in the running: the schema may rule out the nearest."""
        link, first = span.link, self._sentence.tokens[span.start]
        alike = self._linker.nodes.alike(link.text) if not link.how else []
        nodes = {
            node: 0.0 if first.is_first and name.lower() == link.text.lower() else 0.6
            for name, node in alike
        }
        return Piece(NAME, link.text, link=link, nodes=nodes | dict.fromkeys(link.nodes, 0.0))

    def _plain(self, start: int, limit: int) -> Iterator[tuple[int, float, Piece]]:
        sentence = self._sentence
        token, words = sentence.tokens[start], sentence.words[:limit]
        tag, tag_end = lexicon().at(words, start)
        if token.word in (",", "."):
            yield start + 1, 0.0, Piece(token.word)
            return
        if decade := re.fullmatch(r"([12]\d\d0)s", token.word):
            yield start + 1, 0.0, Piece(DECADE, token.text, number=int(decade[1]))
            return
        if least := re.fullmatch(r"(\d{1,18})\+", token.word):
            yield start + 1, 0.0, Piece(NUMBER, token.text, number=int(least[1]))
            return
        if number := _number(words, start):
            yield number[0], 0.0, Piece(NUMBER, token.text, number=number[1])
            return
        found = [(end, word) for end, word in self._words(start) if end <= limit]
        own = [(end, word) for end, word in found if word.cost <= _OWN and end >= tag_end]
        own = [] if token.word.endswith("ly") and tag else own  # "Directly" is not DIRECTED.
        for end in range(min(limit, start + _LONGEST_PHRASE), start, -1):
            values = self._values.alike(text := sentence.between(start, end))
            if values and end >= tag_end and tag not in _FIXED and words[end - 1] not in ",.":
                yield end, 0.3, Piece(VALUE, text, values=[value for _, value in values])
        if tag:
            piece = Piece(tag, " ".join(words[start:tag_end]))
            if tag in _FIXED or not own or (tag in _OPENERS and token.is_first):
                yield tag_end, 0.0, piece
                longer = [(end, word) for end, word in found if end > tag_end and word.cost < 1]
                is_verb = tag in ("ASK", "TAKE", "CHAT") and not token.is_first
                same = [(e, w) for e, w in found if is_verb and e == tag_end and _is_verb(w)]
                yield from ((end, 0.2, Piece(WORD, w.text, w)) for end, w in longer + same)
                return
            yield tag_end, 0.7, piece
            found = own
        for end, word in found:
            is_marked = token.is_capitalised or token.is_quoted or not word.parts
            word = replace(word, is_foreign=True) if is_marked and word.cost > 2 else word
            piece = Piece(WORD, sentence.between(start, end), word)
            is_whole = word.cost < 1 or word.is_vague or end == start + 1
            is_cut_short = any(
                other > end and (w.cost <= _OWN or (w.cost < 1 and w.labels)) for other, w in found
            )
            yield end, (0.0 if is_whole else 0.2) + (2.0 if is_cut_short else 0.0), piece

    def _words(self, start: int) -> Iterator[tuple[int, Word]]:
        """The word that starts here, and the longer phrases that may be one term."""
        tokens = self._sentence.tokens[start : start + _LONGEST_PHRASE]
        words = [_spelt_out(token) for token in tokens]
        for count in range(1, len(tokens) + 1):
            if not tokens[count - 1].is_word or (count > 1 and words[count - 1] == "by"):
                return
            text = " ".join(words[:count])
            if count > 1 and not self._vocabulary.may_be_phrase(words[:count]):
                continue
            word = self._vocabulary.word(text)
            is_reworded = word.labels and word.cost > _LISTED and lexicon().at(words[:1], 0)[0]
            is_listed = (word.cost < 1 and not is_reworded) or word.is_vague or relations_of(text)
            is_pair = count == 2 and "-" in self._sentence.between(start, start + 2)
            if count == 1 or is_listed or (not is_pair and self._is_one_term(words[:count])):
                yield start + count, word

    def _is_one_term(self, words: list[str]) -> bool:
        if lexicon().at(words, 0)[0] or self._vocabulary.word(words[-1]).cost <= _OWN:
            return False
        return bool(dictionary.entries(" ".join(words)))


def _is_english(word: str) -> bool:
    return bool(dictionary.entries(word) or word.isdigit() or lexicon().at([word], 0)[0])


def _is_a_fragment(sentence: Sentence, span: Span) -> bool:
    """Among thousands of names, every common word is part of some."""
    is_common = all(
        dictionary.entries(token.word) and not token.is_capitalised
        for token in sentence.tokens[span.start : span.end]
    )
    return is_common and span.link.how == "part of the name" and span.end - span.start == 1


def _spelt_out(token: Token) -> str:
    """A word less its 's; or the words of an identifier, such as WORKS_AT."""
    if token.is_possessive:
        return token.word[:-1]
    words = words_of(token.text)
    return " ".join(words) if len(words) > 1 else token.word


def _is_verb(word: Word) -> bool:
    return word.is_vague or any(cost < 1 for cost in word.types.values())


def _number(words: Sequence[str], start: int) -> tuple[int, int | float | date] | None:
    """Where a number ends, and its value."""
    word = words[start]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", word):
        try:
            return start + 1, date.fromisoformat(word)
        except ValueError:
            return None
    match = re.fullmatch(r"(-?\d[\d,]{0,17}(?:\.\d+)?)(k?)", word)
    if not match:
        return (start + 1, _NUMBERS[word]) if word in _NUMBERS else None
    multiple = _MULTIPLES.get("".join(words[start + 1 : start + 2]))
    value = float(match[1].replace(",", "")) * (multiple or _MULTIPLES.get(match[2], 1))
    return start + 1 + bool(multiple), int(value) if value.is_integer() else value
