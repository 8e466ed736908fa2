"""Finds a domain's names in running text: quickly, and only as written or in the plural."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from kgplatform.language.english.spelling import folded
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.store.read.domain import Domain

_WORD = re.compile(r"[^\W_]+(?:['\N{RIGHT SINGLE QUOTATION MARK}][^\W_]+)?(?:\+\+|#)?|\n\n|\|")
_BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)")
_LONGEST_ACRONYM = 4

Key = tuple[str, ...]


def name_key(name: str) -> Key:
    """
    >>> name_key("Kirchhoff's Laws") == name_key("kirchhoff law")
    True
    """
    return tuple(map(_word_key, _WORD.findall(name)))


def spellings(name: str) -> list[str]:
    """
    >>> spellings("Gross Domestic Product (GDP)")
    ['Gross Domestic Product (GDP)', 'Gross Domestic Product', 'GDP']
    """
    if not (parts := _BRACKETED.fullmatch(name)):
        return [name]
    return [name, parts[1], *([parts[2]] if parts[2].isupper() else [])]


class Mentions:
    def __init__(self, domain: Domain) -> None:
        nodes = domain.nodes.values()
        self._capitals_matter = not all(node.name == node.name.upper() for node in nodes)
        self._by_key: dict[Key, list[tuple[str, str]]] = defaultdict(list)
        for node in nodes:
            for spelling in filter(lambda s: any(map(str.isalpha, s)), spellings(node.name)):
                self._by_key[name_key(spelling)].append((spelling, node.id))
        self._longest: dict[str, int] = defaultdict(int)
        for key in filter(None, self._by_key):
            self._longest[key[0]] = max(self._longest[key[0]], len(key))

    def named(self, name: str) -> list[str]:
        """The ids of the nodes whose whole name this is."""
        found = (self._by_key.get(name_key(spelling)) for spelling in spellings(name))
        return list(dict.fromkeys(node for _, node in next(filter(None, found), [])))

    def count(self, text: str) -> Counter[str]:
        """By node id. At each place the longest name wins."""
        return Counter(self._scan(_WORD.findall(text)))

    def _scan(self, words: list[str]) -> Iterator[str]:
        keys, start = tuple(map(_word_key, words)), 0
        while start < len(keys):
            step = 1
            for length in range(self._longest.get(keys[start], 0), 0, -1):
                entries = self._by_key.get(keys[start : start + length], ())
                if found := [node for name, node in entries if self._is_meant(name, words[start])]:
                    yield from dict.fromkeys(found)
                    step = length
                    break
            start += step

    def _is_meant(self, name: str, first_word: str) -> bool:
        """The gene WAS is not "was", and the concept Set is, as often as not, "set"."""
        is_acronym = self._capitals_matter and name.isupper() and len(name) <= _LONGEST_ACRONYM
        if name.isalpha() and (is_acronym or len(name) < 3 or name.lower() in COMMON_WORDS):
            return first_word in (name, f"{name}s") and first_word not in ("A", "I")
        return True


@lru_cache(maxsize=100_000)
def _word_key(word: str) -> str:
    """Rougher than a stemmer, which would make one word of "integral" and "integration"."""
    word = folded(word) or word
    if len(word) > 3:
        word = re.sub(r"(?<=[^su])s$|(?<=[^e]us)es$", "", re.sub(r"ies$", "y", word))
    return re.sub(r"(?<=..[sxzh])e$", "", word)
