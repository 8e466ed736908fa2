"""The index in which questions, documents and commands all look names up."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from kgplatform.language.english.spelling import POSSESSIVE, folded, marks_differ
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.linking import keys
from kgplatform.language.linking.fuzzy import FuzzyMatcher
from kgplatform.language.linking.mentions import (
    is_part_of_a_word,
    mention_key,
    mention_word_key,
    mention_words,
)
from kgplatform.language.unspaced import lone_characters, without_unspaced

T = TypeVar("T")
K = TypeVar("K")

LONGEST_MENTION = 16
_ARTICLE = re.compile(r"(?:the|an?)\s+", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"[\w+#]+(?:['\N{RIGHT SINGLE QUOTATION MARK}]\w+)?")
_LONGEST_ACRONYM = 4
_NEAR_NAMES = 5
_LEAST_SIMILARITY = 65


@dataclass(frozen=True)
class Mention(Generic[T]):
    """Characters `start` to `end` of a text name these things."""

    start: int
    end: int
    things: list[T]


class NameIndex(Generic[T]):
    """Pairs of a name and the thing that it names. Each table is built when it is first used."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._entries = list(entries)

    def find(self, text: str) -> list[T]:
        """Tries the name as written, then in any case, then without accents and punctuation."""
        text = _spaced(text)
        bare = text[match.end() :] if (match := _ARTICLE.match(text)) else text
        for spelling in dict.fromkeys([text, bare]):
            entries = self._by_case.get(spelling.casefold())
            if entries := entries or _as_marked(text, self._by_folding.get(folded(spelling), [])):
                exact = [thing for name, thing in entries if name == spelling]
                return list(dict.fromkeys(exact or (thing for _, thing in entries)))
        return []

    def alike(self, text: str) -> list[tuple[str, T]]:
        """The entries that differ from the text only in case, punctuation, spacing or plurals."""
        return _as_marked(text, self.by_question_key.get(keys.question_key(text), []))

    def named(self, term: str) -> list[T]:
        """The things that have a document's term, such as a glossary's heading, as their name."""
        found = (self._by_mention_key.get(mention_key(each)) for each in keys.spellings(term))
        return list(dict.fromkeys(thing for _, thing in next(filter(None, found), [])))

    def mentions(self, question: str) -> list[Mention[T]]:
        """The names in a question, from left to right. The longest at each place wins."""
        words = list(_QUESTION_WORD.finditer(question))

        def match(first: int, end: int) -> list[T]:
            return self._mentioned(question[words[first].start() : words[end - 1].end()])

        found = _longest_matches([LONGEST_MENTION] * len(words), match)
        return [Mention(words[i].start(), words[j - 1].end(), things) for i, j, things in found]

    def occurrences(self, document: str) -> Iterator[T]:
        """Each thing that a document names, once for every time that it does."""
        words, lone = mention_words(document), lone_characters(document)
        key = tuple(map(mention_word_key, words))

        def match(first: int, end: int) -> list[T]:
            entries = self._by_mention_key.get(key[first:end], ())
            if entries and end - first == 1 and is_part_of_a_word(words[first], lone):
                return []
            return [thing for name, thing in entries if self._is_meant(name, words[first])]

        for _, _, things in _longest_matches([self._longest.get(each, 0) for each in key], match):
            yield from dict.fromkeys(things)

    def near(self, text: str, count: int = _NEAR_NAMES) -> list[tuple[str, T, float]]:
        """Names that are spelt much like the text or share its words, with scores up to 1."""
        query, names = folded(text), list(self._by_folding)
        scores = {
            name: score
            for name, score, _ in process.extract(
                query, names, scorer=fuzz.ratio, limit=count, score_cutoff=_LEAST_SIMILARITY
            )
        }
        # Whole words only: "RNA" is near "RNA Structure", and not near "Quaternary".
        for name in names:
            if f" {query} " in f" {name} ":
                scores[name] = max(scores.get(name, 0), 80 + 19 * len(query) / len(name))
        best = sorted(scores, key=lambda name: (-scores[name], name))
        found = [(*entry, scores[key] / 100) for key in best for entry in self._by_folding[key]]
        return found[:count]

    def _mentioned(self, text: str) -> list[T]:
        """An acronym or a very short name counts only as it is spelt: the gene WAS is not "was"."""
        entries = self._by_folding.get(folded(text))
        entries = entries or self._by_folding.get(folded(POSSESSIVE.sub("", text)))
        entries = entries or [
            each for each in self.alike(text) if keys.name_words(each[0]) == keys.name_words(text)
        ]
        exact = [thing for name, thing in entries if name == text]
        loose = [t for n, t in entries if not (n.isalpha() and (n.isupper() or len(n) < 4))]
        return list(dict.fromkeys(exact or loose))

    def _is_meant(self, name: str, first_word: str) -> bool:
        """In a document, a short acronym or a common word counts only with the name's own case."""
        is_acronym = name.isupper() and len(name) <= _LONGEST_ACRONYM and self._has_lower_case
        is_short = len(name) < 3
        is_a_word = name.isalpha() and without_unspaced(name) == name
        if is_a_word and (is_acronym or is_short or name.lower() in COMMON_WORDS):
            return first_word in (name, f"{name}s") and first_word not in ("A", "I")
        return True

    @cached_property
    def fuzzy(self) -> FuzzyMatcher:
        return FuzzyMatcher(name for each in self.by_question_key.values() for name, _ in each)

    @cached_property
    def by_question_key(self) -> dict[str, list[tuple[str, T]]]:
        """Low-Pass Filter (LPF) is also listed under each part, unless another name has that."""
        parts = [(s, t) for n, t in self._entries if " (" in n for s in keys.spellings(n)[1:]]
        return _grouped(parts, keys.question_key) | _grouped(self._entries, keys.question_key)

    @cached_property
    def _by_mention_key(self) -> dict[keys.Key, list[tuple[str, T]]]:
        spelt = ((each, thing) for name, thing in self._entries for each in keys.spellings(name))
        return _grouped((each for each in spelt if any(map(str.isalpha, each[0]))), mention_key)

    @cached_property
    def _by_case(self) -> dict[str, list[tuple[str, T]]]:
        return _grouped(self._entries, lambda name: _spaced(name).casefold())

    @cached_property
    def _by_folding(self) -> dict[str, list[tuple[str, T]]]:
        return _grouped(self._entries, lambda name: folded(_spaced(name)))

    @cached_property
    def _longest(self) -> dict[str, int]:
        """For each word, the length in words of the longest name that starts with it."""
        return {key[0]: len(key) for key in sorted(self._by_mention_key, key=len)}

    @cached_property
    def _has_lower_case(self) -> bool:
        return any(name != name.upper() for name, _ in self._entries)


def _grouped(
    entries: Iterable[tuple[str, T]], key_of: Callable[[str], K]
) -> dict[K, list[tuple[str, T]]]:
    groups = defaultdict(list)
    for entry in entries:
        if key := key_of(entry[0]):
            groups[key].append(entry)
    return dict(groups)


def _as_marked(text: str, entries: list[tuple[str, T]]) -> list[tuple[str, T]]:
    return [entry for entry in entries if not marks_differ(text, entry[0])]


def _longest_matches(
    most_words: list[int], match: Callable[[int, int], list[T]]
) -> Iterator[tuple[int, int, list[T]]]:
    """Runs of words that match and do not overlap. `most_words` bounds the run at each word."""
    covered = 0
    for first, most in enumerate(most_words):
        if most and first >= covered:
            for end in range(min(first + most, len(most_words)), first, -1):
                if things := match(first, end):
                    yield first, end, things
                    covered = end
                    break


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
