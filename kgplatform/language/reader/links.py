"""What ties each word of a question to each item of a catalog: the model's input."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import get_args

import numpy as np
from rapidfuzz.distance import OSA

from kgplatform.language.english import dictionary
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.linking.keys import name_words
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import Catalog, Item, Kind
from kgplatform.language.reader.lexicon import Array, Lexicon
from kgplatform.language.reader.mentions import Mention, Question, ValueIndex


class Tie(IntEnum):
    """The ways in which a word can be tied to an item. Each is a column of `Linked.links`."""

    WHOLE_NAME = 0
    WORD_OF_THE_NAME = 1
    PART_OF_A_WORD = 2
    WORD_FAMILY = 3
    NEAR_THE_NAME = 4
    NEAR_A_WORD = 5
    VALUE = 6
    WORD_OF_A_VALUE = 7
    IN_RANGE = 8


STRUCTURE = ("itself", "owns", "owned", "sibling", "starts", "source", "ends", "target", "adjacent")
ITEM_TRAITS = (
    *get_args(Kind),
    *("naming", "unique", "few values", "key", "foreign key", "symmetric", "on an edge", "loop"),
)
WORD_TRAITS = ("number", "date", "quoted", "capital", "common", "starts a value", "ends a value")
NAMING = Tie.WORD_FAMILY + 1  # The ties before this one are by spelling.
SYNONYM = 0.35  # From this cosine up, a word is taken to be about an item.
_STRENGTH = np.array([1, 0.6, 0.4, 0.4, 0.6, 0.4, 1.2, 0.3, 0.1], np.float32)
_MOST_PROPERTIES = 56
_MOST_EDGES = 48
_MOST_LABELS = 40
_SHORTEST_PART = 3


@dataclass
class Linked:
    """A question, the items that it may be about, and the model's inputs for both.

    The model's memory has a place for the whole question, then one for each word and each item.
    `words` are the question's, in lower case and with their slips mended.
    """

    question: Question
    words: list[str]
    mentions: list[Mention]
    items: list[Item]
    word_vectors: Array
    word_traits: Array
    item_vectors: Array
    item_traits: Array
    links: Array
    structure: Array

    @cached_property
    def places(self) -> dict[Item, int]:
        return {item: 1 + len(self.question.words) + i for i, item in enumerate(self.items)}

    def links_to(self, item: Item) -> Array:
        """A row for each word, and a column for each `Tie`."""
        return self.links[:, self.items.index(item)]

    def names(self, item: Item, words: slice = slice(None)) -> bool:
        """Whether one of these words is a form of the item's own."""
        return bool(self.links_to(item)[words, :NAMING].any())

    def speaks_of(self, item: Item) -> bool:
        return self.names(item) or bool(self.links_to(item)[:, Tie.NEAR_A_WORD].max() >= SYNONYM)


class SchemaLinker:
    def __init__(self, catalog: Catalog, lexicon: Lexicon) -> None:
        self.catalog, self._lexicon = catalog, lexicon
        self._embed = embed = lexicon.word_vector
        self._values = ValueIndex(catalog)
        self._index = {item: place for place, item in enumerate(catalog.items)}
        self._names = [[name.lower().split() for name in item.words] for item in catalog.items]
        self._name_vectors = [
            _unit(np.array([np.mean([embed(word) for word in name], 0) for name in names]))
            for names in self._names
        ]
        self._word_vectors = [
            np.array([embed(word) for name in names for word in name]) for names in self._names
        ]
        self._ranges = [_range(item) for item in catalog.items]
        self._word_links = lru_cache(maxsize=10_000)(self._link_word)

    def link(
        self,
        text: str,
        today: date,
        *,
        needed: Collection[Item] = (),
        hidden: Collection[Item] = (),
        most: int = _MOST_PROPERTIES,
    ) -> Linked:
        """Training gives the items that its answer has `needed`, and has others `hidden`."""
        question = Question(text)
        mentions = question.literals(today) + self._values.mentions(question)
        words = self._mended(question, mentions)
        links = np.array([self._word_links(word) for word in words])
        self._link_names(question, words, links)
        mentions = [self._unless_outranked(each, mentions, links) for each in mentions]
        self._link_mentions(question, mentions, links)
        items = self._likeliest(links, needed, hidden, most)
        kept = [self._index[item] for item in items]
        mentions = [each for each in mentions if each.item is None or each.item in items]
        return Linked(
            question,
            words,
            mentions,
            items,
            np.array([self._embed(word) for word in words]),
            _word_traits(question, words, mentions),
            np.array([self._vector(place) for place in kept]),
            np.array([[t in _traits(item) for t in ITEM_TRAITS] for item in items], np.float32),
            links[:, kept],
            _structure(items),
        )

    def _mended(self, question: Question, mentions: list[Mention]) -> list[str]:
        """The words in lower case and with slips mended, except in what may be a name."""
        named = {place for each in mentions if each.kind != "weak" for place in each.span.places}
        own = [word for names in self._names for name in names for word in name]

        def mended(place: int, word: str) -> str:
            is_plain = word.islower() or (place == 0 and word.istitle())
            is_free = place not in named and word.lower() not in self._values.with_word
            return self._lexicon.mended(word.lower(), own) if is_plain and is_free else word.lower()

        return [mended(place, word) for place, word in enumerate(question.words)]

    def _vector(self, place: int) -> Array:
        """An item's own name, its last word, and the other words for it."""
        names, last = self._name_vectors[place], self._names[place][0][-1]
        return np.concatenate([_unit(names[0] + names.mean(0)), self._embed(last)])

    def _link_word(self, word: str) -> Array:
        links = np.zeros((len(self._names), len(Tie)), np.float32)
        if not word[0].isalnum():
            return links
        vector, stem, family = self._embed(word), dictionary.stem(word), dictionary.family(word)
        holders = set[Item]().union(*(self._values.with_word.get(w, ()) for w in name_words(word)))
        for place, (item, names) in enumerate(zip(self.catalog.items, self._names, strict=True)):
            links[place, Tie.NEAR_THE_NAME] = (self._name_vectors[place] @ vector).max()
            links[place, Tie.NEAR_A_WORD] = (self._word_vectors[place] @ vector).max()
            if word not in COMMON_WORDS:
                own = {each for name in names for each in name} - COMMON_WORDS
                links[place, Tie.WORD_OF_THE_NAME] = any(
                    dictionary.stem(each) == stem for each in own
                )
                links[place, Tie.PART_OF_A_WORD] = any(
                    _shares_letters(word, stem, each) for each in own
                )
                links[place, Tie.WORD_FAMILY] = any(
                    family & dictionary.family(each) for each in own
                )
                links[place, Tie.WORD_OF_A_VALUE] = item in holders
        return links

    def _link_names(self, question: Question, words: list[str], links: Array) -> None:
        runs: dict[str, list[range]] = {}
        for span in question.spans(4):
            run = [words[place] for place in span.places]
            for key in {"".join(map(dictionary.stem, run)), dictionary.stem("".join(run))}:
                runs.setdefault(key, []).append(span.places)
        for place, names in enumerate(self._names):
            for name in names:
                for places in runs.get("".join(map(dictionary.stem, name)), ()):
                    links[places, place, Tie.WHOLE_NAME] = 1

    def _unless_outranked(self, mention: Mention, others: list[Mention], links: Array) -> Mention:
        """Weakens a value that another label has a better claim to.

        In "tracks by AC/DC", an artist's name outranks the same text in a column of composers. In
        "the artist Iron Maiden", it outranks an album's name too.
        """
        item, span = mention.item, mention.span
        if not (item and item.owner) or item.traits & {"foreign key", "key"}:
            return mention
        names = (each.item for each in others if each.span == span and each.item)
        rivals = [
            each.holder for each in names if each.is_identity and each.owner is not item.owner
        ]
        is_claimed = any(
            links[max(0, span.first - 1), self._index[each], Tie.WHOLE_NAME] for each in rivals
        )
        is_named = "naming" in item.traits or links[:, self._index[item], :NAMING].any()
        is_outranked = is_claimed or (rivals and not is_named)
        return replace(mention, kind="weak") if is_outranked else mention

    def _link_mentions(self, question: Question, mentions: list[Mention], links: Array) -> None:
        for mention in mentions:
            places = mention.span.places
            if mention.item:
                strength = {"exact": 1.0, "slip": 0.7}.get(mention.kind, 0.2)
                cells = (places, self._index[mention.item], Tie.VALUE)
                links[cells] = np.maximum(links[cells], strength)
            elif mention.kind == "date":
                links[places, :, Tie.IN_RANGE] += [
                    i.kind in ("date", "time") for i in self.catalog.items
                ]
            elif (value := literals.number(question[mention.span])) is not None:
                links[places, :, Tie.IN_RANGE] += [
                    low <= value <= high for low, high in self._ranges
                ]

    def _likeliest(
        self, links: Array, needed: Collection[Item], hidden: Collection[Item], most: int
    ) -> list[Item]:
        """A large schema is cut down to the items that the question comes nearest to."""
        own = dict(zip(self.catalog.items, (links @ _STRENGTH).max(0), strict=True))

        def likeliest(items: Sequence[Item], count: int) -> list[Item]:
            def score(item: Item) -> float:
                around = [own[each] for each in (item.owner, *item.ends) if each]
                bonus = 100 * (item in needed) + 0.7 * ("naming" in item.traits)
                return float(own[item] + 0.6 * np.mean(around or 0) + bonus)

            return sorted(items, key=score, reverse=True)[:count]

        shown = [item for item in self.catalog.items if item not in hidden]
        kept = set(likeliest([i for i in shown if i.kind == "label"], _MOST_LABELS))
        edges = [i for i in shown if i.kind == "edge" and kept.issuperset(i.ends)]
        kept.update(likeliest(edges, _MOST_EDGES))
        kept.update(likeliest([i for i in shown if i.owner in kept], most))
        return [item for item in shown if item in kept]


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def _shares_letters(word: str, stem: str, own: str) -> bool:
    """Whether one is an abbreviation of the other, a slip for it, or a part of it."""
    if min(len(word), len(own)) < _SHORTEST_PART:
        return False
    return stem in own or word.startswith(own) or (len(own) > 4 and OSA.distance(word, own) == 1)


def _range(item: Item) -> tuple[float, float]:
    numbers = [value for value in item.values if isinstance(value, int | float)]
    return (min(numbers), max(numbers)) if numbers else (1, 0)


def _traits(item: Item) -> set[str]:
    is_on_edge = item.owner and item.owner.kind == "edge"
    is_loop = item.ends and item.ends[0] is item.ends[1]
    return {item.kind, *item.traits, "on an edge" if is_on_edge else "loop" if is_loop else ""}


def _word_traits(question: Question, words: list[str], mentions: list[Mention]) -> Array:
    traits = np.zeros((len(question.words), len(WORD_TRAITS)), np.float32)
    for mention in mentions:
        if mention.kind in WORD_TRAITS:
            traits[mention.span.places, WORD_TRAITS.index(mention.kind)] = 1
        elif mention.kind != "weak":
            traits[mention.span.first, 5] = traits[mention.span.last, 6] = 1
    traits[1:, 3] = [word[0].isupper() for word in question.words[1:]]
    traits[:, 4] = [word in COMMON_WORDS for word in words]
    return traits


def _structure(items: list[Item]) -> Array:
    places = {item: place for place, item in enumerate(items)}
    structure = np.zeros((len(items), len(items), len(STRUCTURE)), np.float32)
    owners = np.array([places[item.owner] if item.owner else -1 - p for item, p in places.items()])
    structure[..., 3] = owners[:, None] == owners
    for item, place in places.items():
        structure[place, place, 0] = 1
        if item.owner:
            structure[owners[place], place, 1] = structure[place, owners[place], 2] = 1
        if item.ends:
            source, target = (places[end] for end in item.ends)
            structure[source, place, 4] = structure[place, source, 5] = 1
            structure[target, place, 6] = structure[place, target, 7] = 1
            structure[source, target, 8] = structure[target, source, 8] = 1
    return structure
