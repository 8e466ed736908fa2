"""Splits a question into words, and finds the values, names, numbers and dates among them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from kgplatform.language.english import dictionary
from kgplatform.language.english.spelling import VOWEL_SIGNS, marks_differ, slips_of
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.linking.keys import name_words, spellings
from kgplatform.language.linking.name_index import LONGEST_MENTION
from kgplatform.language.reader import literals
from kgplatform.language.reader.catalog import Catalog, Item

_LETTERS = rf"(?:[^\W_]|[\u0300-\u036f{VOWEL_SIGNS}])+"
_WORD = re.compile(rf"\d+(?:[.,:/-]\d+)+|{_LETTERS}(?:['\u2019]{_LETTERS})?[+#]*|\S")
_QUOTED = re.compile(
    r"(?<!\w)[\"'“\N{LEFT SINGLE QUOTATION MARK}](.+?)[\"'”\N{RIGHT SINGLE QUOTATION MARK}](?!\w)"
)
_LONGEST_DATE = 6
_SHORTEST_RESPACED = 6
# Tables nearly always store a sex as a letter, and questions nearly always use another word for it.
FEMALE = ("female", "woman", "women", "girl", "lady", "actress")
MALE = ("male", "man", "men", "boy")
_SEXES = {"f": FEMALE, "female": FEMALE, "m": MALE, "male": MALE}


class Span(NamedTuple):
    """A run of a question's words, with both ends included."""

    first: int
    last: int

    @property
    def places(self) -> range:
        return range(self.first, self.last + 1)

    def overlaps(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last


@dataclass(frozen=True)
class Mention:
    """`values` are what the words may stand for, as `item` stores them.

    A "weak" mention is a common word, or lies within a longer mention.
    """

    span: Span
    kind: Literal["exact", "slip", "weak", "number", "date", "quoted"]
    item: Item | None = None
    values: tuple[str, ...] = ()


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self._matches = list(_WORD.finditer(text))
        self.words = [match[0] for match in self._matches]

    def __getitem__(self, span: Span) -> str:
        return self.text[self._matches[span.first].start() : self._matches[span.last].end()]

    def around(self, span: Span) -> tuple[str, str]:
        """The text before the words, and the text after them."""
        start, end = self._matches[span.first].start(), self._matches[span.last].end()
        return self.text[:start], self.text[end:]

    def span_at(self, start: int, end: int) -> Span | None:
        """The words that lie in a range of characters."""
        found = [i for i, m in enumerate(self._matches) if m.start() < end and m.end() > start]
        return Span(found[0], found[-1]) if found else None

    def spans(self, longest: int) -> Iterator[Span]:
        """The runs of words that neither start nor end with punctuation."""
        places = [place for place, word in enumerate(self.words) if word[0].isalnum()]
        return (Span(a, b) for a in places for b in places if 0 <= b - a < longest)

    def literals(self, today: date) -> list[Mention]:
        spans = list(self.spans(_LONGEST_DATE))
        numbers = [span for span in spans if literals.number(self[span]) is not None]
        dates = [
            span
            for span in spans
            if literals.clock_time(self[span]) or literals.periods(self[span], today)
        ]
        quoted = (self.span_at(*match.span(1)) for match in _QUOTED.finditer(self.text))
        return [
            *(Mention(span, "number") for span in _longest(numbers)),
            *(Mention(span, "date") for span in _longest(dates)),
            *(Mention(span, "quoted") for span in quoted if span),
        ]


class ValueIndex:
    """The text values and names of a catalog, by their words."""

    def __init__(self, catalog: Catalog) -> None:
        self._by_key: dict[str, list[tuple[Item, str, int]]] = defaultdict(list)
        self.with_word: dict[str, set[Item]] = defaultdict(set)
        for item in catalog.items:
            texts = [value for value in item.values if isinstance(value, str)]
            is_sex = bool(texts) and {"f", "female"} & set(map(str.lower, texts[:4]))
            for value in texts:
                others = _SEXES.get(value.lower(), ()) if is_sex and len(texts) <= 4 else ()
                for spelling in (*spellings(value), *catalog.aliases.get(value, ()), *others):
                    words = name_words(spelling)
                    self._by_key["".join(words)].append((item, value, len(words)))
                    for word in words:
                        self.with_word[word].add(item)
        self._vocabulary = sorted(word for word in self.with_word if word.isalpha())

    def mentions(self, question: Question) -> list[Mention]:
        typed = [name_words(word) for word in question.words]
        mended = [[self._mended(word) for word in words] for words in typed]
        found = []
        for span in question.spans(LONGEST_MENTION):
            plain, other = ([w for i in span.places for w in each[i]] for each in (typed, mended))
            found += self._at(span, plain, question) or [
                Mention(span, "slip", each.item, each.values)
                for each in (self._at(span, other, question) if other != plain else [])
            ]
        outer = _longest([each.span for each in found if each.kind != "weak"])
        return [
            each if each.span in outer else Mention(each.span, "weak", each.item, each.values)
            for each in found
        ]

    def _at(self, span: Span, words: list[str], question: Question) -> list[Mention]:
        key, by_item, text = "".join(words), defaultdict(list), question[span]
        for item, value, length in self._by_key.get(key, ()):
            # "In a" is not the name Ina, but "low pass" is Lowpass.
            is_spaced = length == len(words) or len(key) >= _SHORTEST_RESPACED or not key.isalpha()
            if is_spaced and not marks_differ(text, value):
                by_item[item].append(value)
        is_common = set(text.lower().split()) <= COMMON_WORDS and not (text.isupper() and text[1:])
        kind: Literal["weak", "exact"] = "weak" if is_common else "exact"
        return [Mention(span, kind, i, tuple(dict.fromkeys(v))) for i, v in by_item.items()]

    def _mended(self, word: str) -> str:
        if word in self.with_word or word in COMMON_WORDS or dictionary.entries(word):
            return word
        slips = slips_of(word, self._vocabulary)
        return min(slips, key=slips.__getitem__, default=word)


def _longest(spans: list[Span]) -> list[Span]:
    """The spans that lie within no other."""
    return [
        span
        for span in spans
        if not any(o != span and o.first <= span.first and span.last <= o.last for o in spans)
    ]
