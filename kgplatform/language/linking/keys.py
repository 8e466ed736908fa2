"""The keys by which two spellings of a name are taken to be the same.

A question's words are meant as a name, so `question_key` is lenient. In a document most words are
not, so `name_key` is strict: the lenient key would link "on the basis of" to the concept Bases.
"""

import re
import unicodedata
from functools import lru_cache

from kgplatform.language.english.spelling import POSSESSIVE, folded, numberless

Key = tuple[str, ...]

# A paragraph break and a table's bar count as words, so that no name is matched across one.
WORD = re.compile(r"[^\W_]+(?:['\N{RIGHT SINGLE QUOTATION MARK}][^\W_]+)?(?:\+\+|#)?|\n\n|\|")
_BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)")


def name_words(text: str) -> list[str]:
    """The words of a name without their case, accents, possessives and plural endings.

    >>> name_words("Ohm's Laws") == name_words("ohms law")
    True
    """
    return [numberless(word) for word in folded(POSSESSIVE.sub("", text)).split()]


def question_key(text: str) -> str:
    """Ignores spacing and irregular plurals too: "lowpass matrices" is Low-Pass Matrix."""
    return "".join(name_words(text))


def name_key(name: str) -> Key:
    """The ids of extracted entities are hashes of this key, so a change would alter stored ids.

    >>> name_key("Kirchhoff's Laws") == name_key("kirchhoff law")
    True
    """
    return tuple(map(word_key, WORD.findall(name)))


@lru_cache(maxsize=100_000)
def word_key(word: str) -> str:
    """Drops only a plural ending. A stemmer would also merge "integral" and "integration"."""
    # Not `folded`, which keeps some marks: stored ids are hashes of keys that have none.
    letters = unicodedata.normalize("NFKD", word.casefold())
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    bare = re.sub(r"(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}](?=\w)", "", bare)
    word = " ".join(re.findall(r"[\w+#]+", bare)) or word
    if len(word) > 3:
        word = re.sub(r"(?<=[^su])s$|(?<=[^e]us)es$", "", re.sub(r"ies$", "y", word))
    return re.sub(r"(?<=..[sxzh])e$", "", word)


def spellings(name: str) -> list[str]:
    """
    >>> spellings("Gross Domestic Product (GDP)")
    ['Gross Domestic Product (GDP)', 'Gross Domestic Product', 'GDP']
    """
    if not (parts := _BRACKETED.fullmatch(name)):
        return [name]
    return [name, parts[1], *([parts[2]] if parts[2].isupper() else [])]
