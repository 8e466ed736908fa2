"""The words by which a name is found in a document, with or without spaces between them."""

import re
import unicodedata

from kgplatform.core.scripts import KATAKANA, UNSPACED
from kgplatform.language.linking import keys

# Each character counts as a word, with the vowels and tones written on it. A run of katakana is
# one word, or パン (bread) would be found in パンダ (panda).
_MARKS = (
    r"\u0e31\u0e33-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb3-\u0ebc\u0ec8-\u0ece\u102b-\u103e\u17b6-\u17d3"
)
_UNSPACED_WORD = re.compile(f"([{KATAKANA}]+|[{UNSPACED}][{_MARKS}]*)")
# No name is matched across the end of a clause, which in these scripts no space marks.
_STOP = re.compile(r"[\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]")


def mention_words(text: str) -> list[str]:
    """
    >>> mention_words("细胞的DNA, and パンダ")
    ['细', '胞', '的', 'DNA', 'and', 'パンダ']
    """
    parts = _UNSPACED_WORD.split(_STOP.sub("|", unicodedata.normalize("NFC", text)))
    return [
        w for i, part in enumerate(parts) for w in ([part] if i % 2 else keys.WORD.findall(part))
    ]


def mention_word_key(word: str) -> str:
    """In these scripts a mark makes another letter, so it stays."""
    return (
        unicodedata.normalize("NFKC", word) if _UNSPACED_WORD.match(word) else keys.word_key(word)
    )


def mention_key(name: str) -> keys.Key:
    return tuple(map(mention_word_key, mention_words(name)))


def is_part_of_a_word(word: str, lone: set[str]) -> bool:
    """Whether this is one character that the text has only within longer words, as 水 in 水平."""
    return len(word) == 1 and bool(_UNSPACED_WORD.match(word)) and word not in lone
