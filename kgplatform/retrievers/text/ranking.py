"""Ranks chunks by meaning, by words, and by how near the graph puts them to the question."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from kgplatform.language.linking.linker import Linker
from kgplatform.retrievers.text.passages import QuestionSearch
from kgplatform.store.database import Row
from kgplatform.store.text.search import Scores

_CANDIDATES = 50
_WORD_MATCHES = 200
# What the best match by words, and the best by the graph, add to a chunk's cosine.
_WORDS, _GRAPH = 0.3, 0.3
_MOST_SEEDS = 30


@dataclass(frozen=True)
class Ranking:
    """`chunks` are ids, best first. `definitions` are the chunks that define a seed."""

    chunks: list[str]
    nearest: Scores
    definitions: list[str]


def rank(
    search: QuestionSearch, within: Collection[str] = (), *, use_graph: bool = True
) -> Ranking:
    """Rank chunks. Given nodes `within`, only chunks that mention one are ranked, if any does.

    Without, the graph favours chunks about the nodes that the question names, and their neighbours.
    """
    seeds = dict.fromkeys(list(within)[:_MOST_SEEDS], 1.0)
    if use_graph and not seeds:
        seeds = _named_and_near(search)
    links = search.about(seeds)
    by_graph = _by_graph(links, seeds)
    by_words = search.by_words(search.words, _WORD_MATCHES)
    by_meaning: Scores = {}
    if within and by_graph:
        mentioning = {chunk: score for chunk, score in by_words.items() if chunk in by_graph}
        candidates = {*_best(by_graph), *_best(mentioning)}
    else:
        by_meaning = search.by_vector(search.vector, _CANDIDATES) if search.vector else {}
        candidates = {*by_meaning, *_best(by_words), *_best(by_graph)}
    if search.vector:
        by_meaning |= search.similarity(search.vector, sorted(candidates - by_meaning.keys()))
    parts = [(1.0, by_meaning), (_WORDS, _scaled(by_words)), (_GRAPH, _scaled(by_graph))]
    scores = {c: sum(weight * part.get(c, 0.0) for weight, part in parts) for c in candidates}
    definitions = [link["id"] for link in links if link["defines"] and link["node"] in within]
    return Ranking(_best(scores, len(scores)), by_meaning, definitions)


def _named_and_near(search: QuestionSearch) -> dict[str, float]:
    named = list(search.domain.derived(Linker).count(search.question))[:_MOST_SEEDS]
    near: Counter[str] = Counter()
    for neighbours in search.neighbours(named).values():
        near.update(neighbours)
    seeds = {node: count / len(named) for node, count in near.items()}
    return seeds | dict.fromkeys(named, 1.0)


def _by_graph(links: Iterable[Row], seeds: Mapping[str, float]) -> Scores:
    """Score chunks by the seeds that they mention. A seed that many mention counts for less."""
    weights: dict[str, Scores] = defaultdict(dict)
    for link in links:
        weights[link["node"]][link["id"]] = link["weight"]
    scores: Scores = defaultdict(float)
    for node, chunks in weights.items():
        for chunk, weight in chunks.items():
            scores[chunk] += seeds[node] * weight / math.log(2 + len(chunks))
    return scores


def _scaled(scores: Scores) -> Scores:
    top = max(scores.values(), default=1.0)
    return {chunk: score / top for chunk, score in scores.items()}


def _best(scores: Scores, count: int = _CANDIDATES) -> list[str]:
    return sorted(scores, key=lambda chunk: (-scores[chunk], chunk))[:count]
