"""The forms that a word takes: case, accents, plurals, and slips of the fingers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

POSSESSIVE = re.compile(r"(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}][sS]\b")
_SHORTEST_SLIP = 4
_SHORTEST_DOUBLE_SLIP = 9
# Singular and plural are cut down to one key, which need not be a word.
_NUMBER = [
    (re.compile(ending + "$"), key)
    for ending, key in [
        ("(?<=..)ies|(?<=..)ie", "y"),
        ("(?<=r)ices|(?<=r)ix", "ix"),
        ("(?<=[td])ices", "ex"),
        ("(?<=..)(sis|ses|se)", "s"),
        ("(?<=[xz])es|(?<=[cs]h)es?", ""),
        ("(?<=..[^su])s", ""),
    ]
]


def folded(text: str) -> str:
    """Text without its case, accents and punctuation. + and # stay, or C++ would be C.

    >>> folded("L'Hôpital's  Rule"), folded("C++")
    ('lhopitals rule', 'c++')
    """
    text = text.casefold()
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text)
        text = "".join(char for char in decomposed if not unicodedata.combining(char))
    text = re.sub(r"(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}](?=\w)", "", text)
    return " ".join(re.findall(r"[\w+#]+", text))


@lru_cache(maxsize=100_000)
def numberless(word: str) -> str:
    """
    >>> [numberless(a) == numberless(b) for a, b in [("matrix", "matrices"), ("gas", "gases")]]
    [True, True]
    """
    if word[-1:] in ("s", "e") and word.isalpha():
        for ending, key in _NUMBER:
            if match := ending.search(word):
                return word[: match.start()] + key
    return word


def slips_of(word: str, vocabulary: Sequence[str]) -> dict[str, int]:
    """The words that this one may be a slip for, with the number of edits.

    Digits are never slips, nor are two edits at the start: CYP2C8 is not CYP2C9, and
    esomeprazole is not omeprazole.
    """
    if len(word) < _SHORTEST_SLIP - 1 or not word.isalpha():
        return {}
    most = 2 if len(word) >= _SHORTEST_DOUBLE_SLIP else 1
    found = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=most, limit=20)
    return {
        other: int(edits)
        for other, edits, _ in found
        if edits and other.isalpha() and len(other) >= _SHORTEST_SLIP
        if edits == 1 or other[:2] == word[:2]
    }
