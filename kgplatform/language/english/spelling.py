"""The forms that a word takes: case, accents, plurals, and slips of the fingers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

POSSESSIVE = re.compile(r"(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}][sS]\b")
# The scripts of India and South-East Asia write vowels as marks, which are not letters to `re`.
VOWEL_SIGNS = "\\u0900-\\u0963\\u0966-\\u0eff\\u1000-\\u109f\\u1780-\\u17d3"
# Accents on Latin and Greek letters, and the optional vowel points of Hebrew and Arabic.
_ACCENT = re.compile(r"(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+|[\u0591-\u05c7\u064b-\u065f]")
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

    So do the marks of scripts in which they make another letter.

    >>> folded("L'Hôpital's  Rule"), folded("C++"), folded("パン") == folded("バン")
    ('lhopitals rule', 'c++', False)
    """
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    text = re.sub(r"(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}](?=\w)", "", text)
    return " ".join(re.findall(rf"[\w+#{VOWEL_SIGNS}]+", text))


def marks_differ(typed: str, name: str) -> bool:
    """Whether some letter has one accent in the first and another in the second.

    People leave accents out, but do not swap them: in Vietnamese that makes another word.

    >>> marks_differ("má", "Mà"), marks_differ("résume", "Résumé")
    (True, False)
    """
    if typed.isascii() or name.isascii():
        return False
    ours, theirs = (unicodedata.normalize("NFC", each).casefold().split() for each in (typed, name))
    return any(
        a != b and not (a.isascii() or b.isascii()) and a.isalpha()
        for word in ours
        for other in theirs
        if word not in theirs and folded(word) == folded(other)
        for a, b in zip(word, other, strict=False)
    )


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


def is_short_for(code: str, word: str) -> bool:
    """
    >>> is_short_for("EQBM", "equilibrium"), is_short_for("PKG", "packages")
    (True, True)
    >>> is_short_for("ECO", "electronics")
    False
    """
    code, word = code.lower(), word.lower()
    letters = iter(word)
    is_contracted = code[0] == word[0] and not set(code[1:]) & set("aeiou")
    is_within = word.startswith(code) or (is_contracted and all(c in letters for c in code))
    return 2 < len(code) < len(word) and is_within


def slips_of(word: str, vocabulary: Sequence[str]) -> dict[str, int]:
    """The words that this one may be a slip for, with the number of edits.

    Digits and other scripts are never slips, nor are two edits at the start: CYP2C8 is not CYP2C9,
    and esomeprazole is not omeprazole.
    """
    if len(word) < _SHORTEST_SLIP - 1 or not (word.isalpha() and word.isascii()):
        return {}
    most = 2 if len(word) >= _SHORTEST_DOUBLE_SLIP else 1
    found = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=most, limit=20)
    return {
        other: int(edits)
        for other, edits, _ in found
        if edits and other.isalpha() and len(other) >= _SHORTEST_SLIP
        if edits == 1 or other[:2] == word[:2]
    }
