"""Matches a question against the wordings in phrasings.toml."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_TOKEN = re.compile(r"<\w+>|[][()|]|[^][()|<\s]+")
_BRACKETS = {"(": "(?:", "[": "(?:", ")": ")", "]": ")?", "|": "|"}


@dataclass(frozen=True)
class Match:
    """A question that fits a wording. `slots` has the question's text for each placeholder."""

    kind: str
    slots: Mapping[str, str]


@dataclass(frozen=True)
class _Phrasing:
    """One wording: a pattern for the words before, between and after its slots."""

    kind: str
    fixed: Sequence[re.Pattern[str]]
    slots: Sequence[str]
    whole: re.Pattern[str]


def matches(question: str) -> Iterator[Match]:
    """Every way that the question fits a wording. A name with "to" or "and" can give several."""
    words = re.sub(r"\s*[?.!]\Z", "", question.strip()).split()
    plain = [f"{_plain(word)} " for word in words]
    sentence = "".join(plain)
    for phrasing in _phrasings():
        if phrasing.whole.fullmatch(sentence):
            for spans in _slot_spans(phrasing.fixed, plain, 0):
                texts = (" ".join(words[start:end]).rstrip(",") for start, end in spans)
                yield Match(phrasing.kind, dict(zip(phrasing.slots, texts, strict=True)))


def _plain(word: str) -> str:
    return word.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").rstrip(",:?")


def _slot_spans(
    fixed: Sequence[re.Pattern[str]], words: list[str], start: int
) -> Iterator[list[tuple[int, int]]]:
    if len(fixed) == 1:
        if fixed[0].fullmatch("".join(words[start:])):
            yield []
        return
    for begin in range(start, len(words)):
        if fixed[0].fullmatch("".join(words[start:begin])):
            for end in range(begin + 1, len(words) + 1):
                yield from ([(begin, end), *rest] for rest in _slot_spans(fixed[1:], words, end))


@cache
def _phrasings() -> list[_Phrasing]:
    data = tomllib.loads(Path(__file__).with_name("phrasings.toml").read_text(encoding="utf-8"))

    def pattern(text: str) -> str:
        return "".join(
            pattern(data["words"][token[1:-1]])
            if token.startswith("<")
            else _BRACKETS.get(token) or f"{re.escape(token)} "
            for token in _TOKEN.findall(text)
        )

    phrasings = []
    for kind, wordings in data["kinds"].items():
        for wording in wordings:
            parts = re.split(r"\{(\w+)\}", wording)
            fixed = [pattern(part) for part in parts[::2]]
            whole = re.compile(".+ ".join(fixed))
            phrasings.append(_Phrasing(kind, list(map(re.compile, fixed)), parts[1::2], whole))
    return phrasings
