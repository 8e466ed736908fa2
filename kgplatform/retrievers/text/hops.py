"""The second hop: scores the chunks that the question's names and its best chunks lead to.

The weights were fitted to the first halves of HotpotQA, 2WikiMultihopQA, MuSiQue and SQuAD. They
are on the scale of a cosine.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgplatform.language.english.words import stems
from kgplatform.language.linking.linker import Linker
from kgplatform.retrievers.text.passages import QuestionSearch
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.search import Scores, scaled, weighted

# How much a hop from the best chunk counts, and from the next two.
ORIGINS = (1.0, 0.6, 0.3)

_ABOUT_A_NAME = 0.3
_REMAINING_WORDS = 0.35
# A chunk may be about a thing that the origin names, name it too, or name the origin's own subject.
_ABOUT, _SHARED, _BACK = 0.4, 0.35, 0.1
_CLEAR = 0.5
_MOST_NAMES = 30
_WORD_MATCHES = 200
_CHUNKS_OF_A_RARE_THING = 5


class Hop(NamedTuple):
    """`gains` add to chunks' scores. `is_clear` says that one leads surely past the best chunk."""

    gains: Scores
    is_clear: bool


def hop(search: QuestionSearch, graph: Domain, origins: Sequence[str]) -> Hop:
    """`origins` are the best chunks so far."""
    named = list(graph.derived(Linker).count(search.question))[:_MOST_NAMES]
    # The question has already led to whatever has its own names.
    links = [row for row in search.linked(origins, graph.name) if row["node"] not in named]
    trust = dict(zip(origins, ORIGINS, strict=False))
    about = [row | {"trust": trust[row["origin"]]} for row in links if row["weight"] > 1]
    of_a_name, of_a_link = _about(_with_spread(search.about(named, graph.name))), _about(about)
    parts = [
        (_ABOUT_A_NAME, of_a_name),
        (_REMAINING_WORDS, scaled(_by_remaining_words(search, origins[0]))),
        (_ABOUT, of_a_link),
        (_SHARED, _sharing([row for row in links if row["own"] <= 1], trust)),
        (_BACK, _sharing([row for row in links if row["own"] > 1], trust)),
    ]
    total = weighted(parts, {chunk for _, scores in parts for chunk in scores})
    leads = (score for c, score in (*of_a_name.items(), *of_a_link.items()) if c != origins[0])
    return Hop(total, max(leads, default=0) >= _CLEAR)


def _with_spread(rows: Sequence[Row]) -> list[Row]:
    spread = Counter(row["node"] for row in rows)
    return [r | {"spread": spread[r["node"]], "trust": 1.0} for r in rows if r["weight"] > 1]


def _about(rows: Sequence[Row]) -> Scores:
    """A thing leads less surely to a chunk if many are about it, or many name it."""
    rivals = Counter(node for node, _ in {(row["node"], row["id"]) for row in rows})

    def score(row: Row) -> float:
        commonness = math.log2(1 + max(1, row["spread"] / _CHUNKS_OF_A_RARE_THING))
        return float(row["trust"]) / math.sqrt(rivals[row["node"]]) / commonness

    return _best_of_each((row["id"], score(row)) for row in rows)


def _sharing(rows: Sequence[Row], trust: Scores) -> Scores:
    return _best_of_each((r["id"], trust[r["origin"]] / math.sqrt(r["spread"] - 1)) for r in rows)


def _by_remaining_words(search: QuestionSearch, best: str) -> Scores:
    """The part of the question that the best chunk does not speak of."""
    covered = {each for c in search.chunks([best]) for each in stems(f"{c.heading} {c.text}")}
    return search.by_words([w for w in search.words if not stems(w) <= covered], _WORD_MATCHES)


def _best_of_each(scores: Iterable[tuple[str, float]]) -> Scores:
    return dict(sorted(scores, key=lambda each: each[1]))
