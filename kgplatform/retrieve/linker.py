"""Finds the nodes and categories that a piece of text names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from rapidfuzz import fuzz, process

from kgplatform.errors import DomainError
from kgplatform.evidence import Node
from kgplatform.store.domain import Domain

T = TypeVar("T")

_WITH_ID = re.compile(r"(?:(.*)\(#(.+)\)|#(.+))", re.DOTALL)
_ARTICLE = re.compile(r"(?:the|an?)\s+", re.IGNORECASE)
_LONGEST_MENTION = 16
_NEAR_NAMES = 5
_LEAST_SIMILARITY = 65


def folded(text: str) -> str:
    """Text less its case, accents and punctuation. + and # stay, or C++ would be C.

    >>> folded("L'Hôpital's  Rule"), folded("C++")
    ('lhopitals rule', 'c++')
    """
    text = text.casefold()
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text)
        text = "".join(char for char in decomposed if not unicodedata.combining(char))
    text = re.sub(r"(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}](?=\w)", "", text)
    return " ".join(re.findall(r"[\w+#]+", text))


def with_id(node: Node) -> str:
    """A spelling that names this node even if another has its name."""
    return f"{node.name} (#{node.id})"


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

    def mentions(self, text: str) -> list[Mention[T]]:
        """The names in a text, left to right, the longest at each place."""
        words = list(re.finditer(r"[\w+#]+(?:['\N{RIGHT SINGLE QUOTATION MARK}]\w+)?", text))
        found: list[Mention[T]] = []
        for first, word in enumerate(words):
            if found and word.start() < found[-1].end:
                continue
            for last in reversed(words[first : first + _LONGEST_MENTION]):
                if things := self._mentioned(text[word.start() : last.end()]):
                    found.append(Mention(word.start(), last.end(), things))
                    break
        return found

    def _mentioned(self, text: str) -> list[T]:
        """An acronym or a very short name counts only as it is spelt: the gene WAS is not "was"."""
        entries = self._by_folding.get(folded(text)) or []
        entries = entries or self._by_folding.get(folded(re.sub(r"\Ws$", "", text))) or []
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
    def _by_folding(self) -> dict[str, list[tuple[str, T]]]:
        index: dict[str, list[tuple[str, T]]] = defaultdict(list)
        for key, entries in self._by_case.items():
            if plain := folded(key):
                index[plain] += entries
        return dict(index)


class Linker:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.nodes = NameIndex((node.name, node) for node in domain.nodes.values())

    def find(self, text: str) -> list[Node]:
        """Nodes by name, or one by id if the text is `#12` or `Name (#12)`."""
        match = _WITH_ID.fullmatch(text.strip())
        by_id = self._domain.nodes.get(match[2] or match[3]) if match else None
        if match and by_id and (match[3] or by_id in self.nodes.find(match[1])):
            return [node for node in self.nodes.find(text) if node.name == text] or [by_id]
        return self.nodes.find(text)

    def one(self, text: str) -> Node:
        """The node that a command's argument names, or an error that says what might be meant."""
        found = self.find(text)
        if len(found) == 1:
            return found[0]
        if found:
            choices = ", ".join(map(with_id, found))
            raise DomainError(f"'{text}' names {len(found)} things. Choose from: {choices}.")
        near = " or ".join(name for name, _, _ in self.nodes.near(text))
        advice = f" Did you mean {near}?" if near else ""
        raise DomainError(f"{self._domain.name} has nothing called '{text}'.{advice}")

    @cached_property
    def categories(self) -> NameIndex[Any]:
        """Category codes, by code and by full name."""
        rows = [row for row in self._domain.categories if not isinstance(row["category"], list)]
        return NameIndex(
            (str(spelling), row["category"])
            for row in rows
            for spelling in (row["category"], row["name"])
            if spelling is not None
        )


def _spaced(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
