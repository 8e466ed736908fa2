"""Ranks chunks by meaning, by words, and by how near the graph puts them to the question."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Passage, to_passage
from kgplatform.retrievers.text import hops
from kgplatform.retrievers.text.passages import QuestionSearch
from kgplatform.retrievers.text.question_types import is_nested
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import Corpus
from kgplatform.store.text.search import Scores, scaled, weighted

_CANDIDATES = 50
_WORD_MATCHES = 200
# What the best match by words, and the best by the graph, add to a chunk's cosine.
_WORDS, _GRAPH = 0.3, 0.3
_WORDS_AFTER_A_HOP = 0.15
_MOST_SEEDS = 30


@dataclass(frozen=True)
class Ranking:
    """`chunks` are ids, best first. `definitions` are the chunks that define a seed.

    With `takes_two_steps`, both the wording and the graph say that no one chunk has the answer.
    """

    chunks: list[str]
    nearest: Scores
    definitions: list[str]
    takes_two_steps: bool = False


def rank(
    search: QuestionSearch, within: Collection[str] = (), *, use_graph: bool = True
) -> Ranking:
    """Rank chunks. Given nodes `within`, only chunks that mention one are ranked, if any does.

    Without, the graph favours chunks about the nodes that the question names, and their neighbours.
    """
    seeds = dict.fromkeys(list(within)[:_MOST_SEEDS], 1.0)
    record = search.domain.record
    # What rules found is too noisy to choose the best chunks. It serves for the second hop.
    if use_graph and not seeds and not (record.is_from_text and search.text.names_things):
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
    parts = [(1.0, by_meaning), (_WORDS, scaled(by_words)), (_GRAPH, scaled(by_graph))]
    scores = weighted(parts, candidates)
    definitions = [link["id"] for link in links if link["defines"] and link["node"] in within]
    ranked, entities = _best(scores, len(scores)), search.domain.derived(Corpus).entities
    if within or not (use_graph and entities and ranked):
        return Ranking(ranked, by_meaning, definitions)
    hop = hops.hop(search, entities, ranked[: len(hops.ORIGINS)])
    ranked = _with_gains(search, hop.gains, ranked, by_meaning, scaled(by_words))
    return Ranking(ranked, by_meaning, definitions, hop.is_clear and is_nested(search.question))


def best_passages(
    question: str, domain: Domain, found: Sequence[Passage], count: int
) -> tuple[Passage, ...]:
    """The passages that were `found`, and after them the best others, up to `count`."""
    search = QuestionSearch(question, domain)
    nearest = map(to_passage, search.chunks(rank(search).chunks[:count]))
    return tuple(dict.fromkeys([*found, *nearest]))[:count]


def _with_gains(
    search: QuestionSearch, gains: Scores, ranked: list[str], by_meaning: Scores, by_words: Scores
) -> list[str]:
    """The chunks that the hop starts from keep their places, so a simple question loses nothing."""
    origins = ranked[: len(hops.ORIGINS)]
    candidates = {*ranked, *_best(gains)}
    if search.vector:
        unknown = sorted(candidates - by_meaning.keys())
        by_meaning = by_meaning | search.similarity(search.vector, unknown)
    parts = [(1.0, by_meaning), (_WORDS_AFTER_A_HOP, by_words), (1.0, gains)]
    scores = weighted(parts, candidates)
    return list(dict.fromkeys([*origins, *_best(scores, len(scores))]))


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


def _best(scores: Scores, count: int = _CANDIDATES) -> list[str]:
    return sorted(scores, key=lambda chunk: (-scores[chunk], chunk))[:count]
