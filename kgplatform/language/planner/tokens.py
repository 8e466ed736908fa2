"""Splits a question into tokens, and tags the phrases that a lexicon knows."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from kgplatform.language.english import dictionary
from kgplatform.language.english.spelling import POSSESSIVE, folded, slips_of

_TOKEN = re.compile(
    r"\(#[^()\s]+\)|\d{4}-\d\d-\d\d\b"
    r"|(?<![\w-])-?\d+(?:,\d{3})*(?:\.\d+)?(?![\w+#]|['\N{RIGHT SINGLE QUOTATION MARK}]s)"
    r"|[\w+#]+(?:['\N{RIGHT SINGLE QUOTATION MARK}]\w+)*|[-=]+>|[<>]=?|\s[-\N{EM DASH}]+\s"
    r"|[,;:.?!()&=\N{RIGHTWARDS ARROW}\N{EM DASH}]"
)
_SIGNS = {
    **dict.fromkeys(["->", "-->", "=>", "\N{RIGHTWARDS ARROW}"], "to"),
    **dict.fromkeys([",", ":", "(", ")", "-", "--", "\N{EM DASH}"], ","),
    **dict.fromkeys(["&", "+"], "and"),
    **dict.fromkeys([".", "?", "!", ";"], "."),
}
_QUOTES = "\"'`\N{LEFT DOUBLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}"
_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class Token:
    """`word` is folded. A pause in a sentence is the word "," and a full stop is a dot."""

    text: str
    word: str
    start: int
    is_quoted: bool = False
    is_first: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_word(self) -> bool:
        return any(char.isalnum() for char in self.text)

    @property
    def is_possessive(self) -> bool:
        return bool(POSSESSIVE.search(self.text))

    @property
    def is_capitalised(self) -> bool:
        """As a name is, and not just for starting the sentence."""
        letters = self.text[1:] if self.is_first else self.text
        return any(map(str.isupper, letters)) and self.word not in ("i", "im", "ive", "id", "ill")


@dataclass(frozen=True)
class Sentence:
    text: str
    tokens: tuple[Token, ...]

    @classmethod
    def of(cls, question: str) -> "Sentence":
        text = " ".join(unicodedata.normalize("NFC", question).split())
        text = text.lower() if text.isupper() else text
        tokens: list[Token] = []
        for match in _TOKEN.finditer(text):
            piece, start = match[0], match.start()
            is_plain = piece[0] in "<>=" or re.fullmatch(r"-?\d[\d,.-]*", piece)
            word = _SIGNS.get(piece.strip()) or (piece if is_plain else folded(piece))
            is_quoted = start > 0 and text[start - 1] in _QUOTES
            is_first = not tokens or tokens[-1].word == "."
            tokens.append(Token(piece, word, start, is_quoted, is_first))
        return cls(text, tuple(tokens))

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def between(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def respelt(self, vocabulary: Sequence[str], keep: Iterable[int]) -> "Sentence":
        """With slips for the vocabulary's words put right, except in the tokens to keep."""
        tokens, known = list(self.tokens), set(vocabulary)
        for index in set(range(len(tokens))) - set(keep):
            token = tokens[index]
            if token.word in known or token.is_capitalised or len(token.word) < 4:
                continue
            slips = slips_of(re.sub(r"(.)\1\1+", r"\1\1", token.word), vocabulary)
            if slips and not dictionary.entries(token.word):
                best = min(slips, key=lambda word: (slips[word], abs(len(word) - len(token.word))))
                tokens[index] = replace(token, word=best)
        return replace(self, tokens=tuple(tokens))


class Lexicon:
    """Phrases by tag, written as `choices` reads them, with a comma between two."""

    def __init__(self, phrases_by_tag: Mapping[str, str]) -> None:
        self._tags = {
            tuple(phrase.split()): tag
            for tag, text in phrases_by_tag.items()
            for pattern in text.split(",")
            for phrase in choices(pattern)
            if phrase
        }
        self._longest = max(map(len, self._tags))
        self.words = sorted({word for phrase in self._tags for word in phrase})

    def at(self, words: Sequence[str], start: int) -> tuple[str | None, int]:
        """The tag of the longest phrase that starts here, and where that ends."""
        for end in range(min(len(words), start + self._longest), start, -1):
            if tag := self._tags.get(tuple(words[start:end])):
                return tag, end
        return None, start + 1

    def explained(self, sentence: Sentence) -> set[int]:
        """The places of its phrases, and of punctuation."""
        words = sentence.words
        signs = {place for place, token in enumerate(sentence.tokens) if not token.is_word}
        found = ((start, *self.at(words, start)) for start in range(len(words)))
        return signs | {index for start, tag, end in found if tag for index in range(start, end)}


def choices(pattern: str) -> Iterator[str]:
    """
    >>> list(choices("(|just) need(|s)"))
    ['need', 'needs', 'just need', 'just needs']
    """
    match = _CHOICE.search(pattern)
    if match is None:
        yield " ".join(pattern.split())
        return
    for option in match[1].split("|"):
        yield from choices(pattern[: match.start()] + option + pattern[match.end() :])


@cache
def english(name: str) -> dict[str, Any]:
    """One of the data files in retrieve/english/."""
    text = files("kgplatform.language.english").joinpath(f"{name}.toml").read_text("utf-8")
    return tomllib.loads(text)
