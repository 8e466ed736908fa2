"""Looks words up in an extract of WordNet, which is read the first time that it is needed."""

import lzma
import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

# WordNet's own rules for regular inflection.
_ENDINGS = {
    "nv": [("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
    "v": [("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", ""), ("er", "e"), ("est", ""), ("est", "e")],
}
_CACHED = 20_000
_COLUMNS = 5


@dataclass(frozen=True)
class Headword:
    """A word in WordNet. `parts` are its parts of speech (n, v, a, r), the commonest first."""

    word: str
    parts: str
    bases: tuple[str, ...]
    synonyms: tuple[str, ...]
    broader: tuple[str, ...]
    derived: tuple[str, ...]


@lru_cache(maxsize=_CACHED)
def entries(phrase: str) -> tuple[Headword, ...]:
    """The entries that a lower-case word or phrase may be a form of.

    >>> [entry.word for entry in entries("wrote") + entries("checked out")]
    ['write', 'check out']
    """
    first, *middle = phrase.split() or [""]
    forms = _base_forms(first)
    if middle:
        forms = [" ".join([base, *middle]) for base in forms]
        forms += [" ".join([first, *middle[:-1], base]) for base in _base_forms(middle[-1])]
    found = (_entry(form) for form in dict.fromkeys([phrase, *forms]))
    return tuple(entry for entry in found if entry and entry.parts)


@lru_cache(maxsize=_CACHED)
def stem(phrase: str) -> str:
    """The same string for all the forms of a word, whether or not the dictionary has it."""
    import snowballstemmer

    stems = snowballstemmer.stemmer("english").stemWords(phrase.split())
    return " ".join(re.sub("(?<=..)is$", "", each) for each in stems)


@lru_cache(maxsize=_CACHED)
def family(word: str) -> frozenset[str]:
    """The stems of a word and of the words that are derived from it.

    >>> stem("write") in family("writers") & family("wrote")
    True
    """
    kin = {each for entry in entries(word) for each in (entry.word, *entry.derived)}
    return frozenset(map(stem, {word, *kin}))


def _base_forms(word: str) -> list[str]:
    irregular = _entry(word)
    forms = list(irregular.bases) if irregular else []
    for parts, endings in _ENDINGS.items():
        for ending, replacement in endings:
            base = word.removesuffix(ending) + replacement
            entry = _entry(base) if word.endswith(ending) and not word.endswith("ss") else None
            if entry and set(parts) & set(entry.parts):
                forms.append(base)
    return forms or [word]


@lru_cache(maxsize=_CACHED)
def _entry(word: str) -> Headword | None:
    cells = _cells(word) if word[:1].isalnum() else []
    return Headword(word, "".join(cells[0]), *cells[1:]) if cells else None


def _cells(key: str) -> list[tuple[str, ...]]:
    lines = _lines()
    index = bisect_left(lines, key)
    first, *cells = lines[index].split("\t") if index < len(lines) else [""]
    cells += [""] * (_COLUMNS - len(cells))
    return [tuple(filter(None, cell.split(","))) for cell in cells] if first == key else []


@cache
def _lines() -> list[str]:
    packed = Path(__file__).with_name("wordnet.tsv.xz").read_bytes()
    return lzma.decompress(packed).decode().splitlines()
