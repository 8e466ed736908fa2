"""Splits what a model wrote into words, in any script, and tells which phrases are English."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from kgplatform.language.english.dictionary import entries
from kgplatform.language.english.words import COMMON_WORDS

Words = tuple[str, ...]

# WordNet has none of these.
PREPOSITIONS = frozenset(
    """after against among at before between by during for from in into of on onto per since than
    through to toward towards under until upon via with within without""".split()  # noqa: SIM905
)

_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_PLAIN = str.maketrans(_DASHES | dict.fromkeys([0x2018, 0x2019, 0x2032], "'"))
_TRADEMARK = re.compile("[™®©]")
_EXPONENT = re.compile(r"(?<=\d)(?=[²³¹⁰⁴-⁻])")
_ENCLOSED = re.compile(r"^(?:<(\w.*\w)>|\*+(\w.*\w)\*+|'(.+)')$")
# Only what is listed here parts words. Any other sign or mark may be all that tells two apart.
_SEPARATOR = re.compile(
    r"""[\s"“”„«»「」『』《》()`{};&¿¡、。・·] | \[(?!\]) | (?<!\[)\]
    | (?<=[^\s\d])[.,:/] | (?<=\d)[.,:/](?!\d) | [.,:/](?!\w)  # Not in 1.5 or .NET
    | (?<=[^\s\d(^])-+(?=\w) | (?<=\d)-+(?=[^\W\d]) | (?<=\s)-+(?=\s)  # Not in A-, -5 or 1-5
    | (?<=[^\W_])_(?=[^\W_])  # Not in __init__
    | (?<=\w\w)[!?'] | '(?=\w)  # Not in n! or f'
    """,
    re.VERBOSE,
)
_COINED = re.compile(r"[a-z]{4,}(ates|ated|izes|ized)")
_PREFIX = re.compile(r"^(co|de|pre|re|sub|un|up)(?=.{5})")
_SHORTEST_PART = 3


def split_words(text: str) -> Words:
    """The words of a text, with their case, their marks and their signs.

    >>> split_words('"Low-pass" (C++, A-)'), split_words("कोमल 1.5")
    (('Low', 'pass', 'C++', 'A-'), ('कोमल', '1.5'))
    """
    return tuple(_SEPARATOR.sub(" ", _ENCLOSED.sub(r"\1\2\3", plain(text))).split())


def plain(text: str) -> str:
    """The text with one form of each letter, dash and apostrophe. 10² does not become 102."""
    text = _EXPONENT.sub("^", _TRADEMARK.sub("", text))
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


@lru_cache(maxsize=20_000)
def phrase_words(phrase: str) -> Words:
    """The words of a type or a predicate, in lower case.

    >>> phrase_words("wasBorn_in")
    ('was', 'born', 'in')
    """
    return split_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", phrase).lower())


def english_among(by_chunk: Iterable[Iterable[str]]) -> set[Words]:
    """The words of the English phrases. Each chunk gives its types, or its predicates.

    Many words are spelt alike in two languages, so half of some chunk's phrases must be English.

    >>> english_among([["Gift", "Pflanze", "Krankheit"], ["Dataset", "GPE"]])
    {('dataset',)}
    """
    english: set[Words] = set()
    for phrases in by_chunk:
        used = set(filter(None, map(phrase_words, phrases)))
        known = {words for words in used if all(map(_is_english, words))}
        if 2 * len(known) >= len(used):
            english |= known
    return english


@lru_cache(maxsize=20_000)
def _is_english(word: str) -> bool:
    if not any(map(str.isalpha, word)) or word in COMMON_WORDS or word in PREPOSITIONS:
        return True
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    return word.isascii() and bool(
        entries(word)
        or entries(_PREFIX.sub("", word))
        or _COINED.fullmatch(word)
        or any(entries(word[:cut]) and entries(word[cut:]) for cut in cuts)
    )
