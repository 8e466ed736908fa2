"""Searches a domain's text for one question, and keeps the Cypher that it ran."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from kgplatform.core.scripts import HAN, HIRAGANA, KATAKANA, SOUTH_EAST_ASIAN
from kgplatform.core.text import Chunk
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import TextRecord
from kgplatform.store.text.corpus import COMMUNITY, PROFILE, to_chunk

# By the id of a chunk, a community or a profile, best first.
Scores = dict[str, float]

CHUNK = "Chunk"

_FIELDS = {CHUNK: ("text", "heading"), COMMUNITY: ("report",), PROFILE: ("profile",)}
_LEAST_WINDOWS = 200
_MOST_NEIGHBOURS = 50


class TextSearch:
    def __init__(self, domain: Domain, text: TextRecord) -> None:
        self.ran: list[Cypher] = []
        self._domain, self.text = domain, text

    def by_vector(self, vector: Sequence[float], k: int, label: str = CHUNK) -> Scores:
        if label != CHUNK:
            return _scores(self._read("notes_by_vector", vector=vector, label=label, k=k))
        windows = max(_LEAST_WINDOWS, 6 * k)
        index = self.text.copy
        return _scores(self._read("by_vector", index=index, windows=windows, vector=vector, k=k))

    def by_words(self, words: Sequence[str], k: int, label: str = CHUNK) -> Scores:
        """`words` are letters and digits in lower case, so that none is read as Lucene's syntax."""
        if not words:
            return {}
        terms = " ".join(map(_term, words))
        search = " ".join(f"{field}:({terms})" for field in _FIELDS[label])
        return _scores(self._read("by_words", index=self.text.word_index, search=search, k=k))

    def similarity(self, vector: Sequence[float], chunks: Iterable[str]) -> Scores:
        return _scores(self._read("similarity", vector=vector, ids=list(chunks)))

    def about(self, nodes: Iterable[str], graph: str | None = None) -> list[Row]:
        """A row for each node and each chunk that mentions it."""
        return self._read("about", domain=graph or self._domain.name, ids=list(nodes))

    def linked(self, chunks: Iterable[str], graph: str) -> list[Row]:
        """A row for each chunk, each of its nodes in `graph`, and each other chunk of that node."""
        return self._read("linked", ids=list(chunks), graph=graph, most=_MOST_NEIGHBOURS)

    def neighbours(self, nodes: Iterable[str]) -> dict[str, list[str]]:
        """Hubs are left out: to be next to one says little."""
        rows = self._read("neighbours", ids=list(nodes), most=_MOST_NEIGHBOURS)
        return {row["node"]: row["neighbours"] for row in rows}

    def chunks(self, ids: Iterable[str], graph: str | None = None) -> list[Chunk]:
        """Their mentions are of the nodes of `graph`, which by default is the domain itself."""
        ids = list(ids)
        rows = self._read("passages", ids=ids, graph=graph or self._domain.name)
        found = {row["chunk"]["id"]: to_chunk(row["chunk"]) for row in rows}
        return [found[each] for each in ids if each in found]

    def entities(self, graph: str, ids: Iterable[str]) -> list[Row]:
        return self._read("entities", domain=graph, ids=list(ids))

    def relations(self, graph: str, ids: Iterable[str], k: int) -> list[Row]:
        return self._read("relations", domain=graph, ids=list(ids), k=k)

    def _read(self, name: str, **parameters: Any) -> list[Row]:
        if parameters.get("ids") == []:
            return []
        cypher = statement(f"text/{name}", None, **{"domain": self._domain.name, **parameters})
        self.ran.append(cypher)
        return self._domain.database.read(cypher)


def scaled(scores: Scores) -> Scores:
    top = max(scores.values(), default=1.0)
    return {chunk: score / top for chunk, score in scores.items()}


def weighted(parts: Sequence[tuple[float, Scores]], ids: Iterable[str]) -> Scores:
    return {each: sum(weight * part.get(each, 0.0) for weight, part in parts) for each in ids}


def _term(word: str) -> str:
    """Lucene indexes each Chinese character or hiragana, but whole runs of katakana or Thai."""
    if re.match(f"[{HAN}{HIRAGANA}]", word):
        return f'"{word}"'
    return f"*{word}*" if re.match(f"[{KATAKANA}{SOUTH_EAST_ASIAN}]", word) else word


def _scores(rows: Iterable[Row]) -> Scores:
    return {row["id"]: row["score"] for row in rows}
