"""Looks names up as they are written, and finds them in a sentence."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from kgplatform.language.english.spelling import POSSESSIVE, folded, name_words
from kgplatform.language.linking.fuzzy import LooseNames

T = TypeVar("T")

LONGEST_MENTION = 16
_ARTICLE = re.compile(r"(?:the|an?)\s+", re.IGNORECASE)
_BRACKETED = re.compile(r"(.+?)\s+\((.+)\)")
_NEAR_NAMES = 5
_LEAST_SIMILARITY = 65


@dataclass(frozen=True)
class Mention(Generic[T]):
    """Characters `start` to `end` of a text name these things."""

    start: int
    end: int
    things: list[T]


class NameIndex(Generic[T]):
    """Looks a name up as it is written, then ignoring its case, then folded."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._by_case: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for name, thing in entries:
            self._by_case[_spaced(name).casefold()].append((name, thing))

    def find(self, text: str) -> list[T]:
        text = _spaced(text)
        bare = text[match.end() :] if (match := _ARTICLE.match(text)) else text
        for spelling in dict.fromkeys([text, bare]):
            entries = self._by_case.get(spelling.casefold())
            if entries := entries or self._by_folding.get(folded(spelling)):
                exact = [thing for name, thing in entries if name == spelling]
                return list(dict.fromkeys(exact or (thing for _, thing in entries)))
        return []

    def alike(self, key: str) -> list[tuple[str, T]]:
        """The entries whose `name_words`, run together, are this key."""
        return self._by_key.get(key, [])

    def mentions(self, text: str) -> list[Mention[T]]:
        """The names in a text, left to right, the longest at each place. Plurals count."""
        words = list(re.finditer(r"[\w+#]+(?:['\N{RIGHT SINGLE QUOTATION MARK}]\w+)?", text))
        found: list[Mention[T]] = []
        for first, word in enumerate(words):
            if found and word.start() < found[-1].end:
                continue
            for last in reversed(words[first : first + LONGEST_MENTION]):
                if things := self._mentioned(text[word.start() : last.end()]):
                    found.append(Mention(word.start(), last.end(), things))
                    break
        return found

    def _mentioned(self, text: str) -> list[T]:
        """An acronym or a very short name counts only as it is spelt: the gene WAS is not "was"."""
        entries = self._by_folding.get(folded(text)) or []
        entries = entries or self._by_folding.get(folded(POSSESSIVE.sub("", text))) or []
        if not entries:
            words = name_words(text)
            alike = self._by_key.get("".join(words), [])
            entries = [entry for entry in alike if name_words(entry[0]) == words]
        exact = [thing for name, thing in entries if name == text]
        loose = [
            t for name, t in entries if not (name.isalpha() and (name.isupper() or len(name) < 4))
        ]
        return list(dict.fromkeys(exact or loose))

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

    @cached_property
    def loose(self) -> LooseNames:
        return LooseNames(name for entries in self._by_key.values() for name, _ in entries)

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[str, T]]]:
        """Low-Pass Filter (LPF) also goes by each of its two parts, if nothing else does."""
        index: dict[str, list[tuple[str, T]]] = defaultdict(list)
        short: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for entries in self._by_case.values():
            for name, thing in entries:
                index["".join(name_words(name))].append((name, thing))
                if name.endswith(")") and (parts := _BRACKETED.fullmatch(name)):
                    for part in parts.groups() if parts[2].isupper() else [parts[1]]:
                        short["".join(name_words(part))].append((part, thing))
        return {key: entries for key, entries in (short | index).items() if key}

    @cached_property
    def _by_folding(self) -> dict[str, list[tuple[str, T]]]:
        index: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for key, entries in self._by_case.items():
            if plain := folded(key):
                index[plain] += entries
        return dict(index)


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
