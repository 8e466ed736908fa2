"""Fits the rule that accepts or declines a reading, on questions that the model has not seen."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks import wording
from kgplatform import KnowledgeBase
from kgplatform.answer.answer import Answer, Usage
from kgplatform.core.errors import QueryError
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.files.vocabulary import read_vocabulary
from kgplatform.language.english import dictionary
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.logistic import probability
from kgplatform.language.reader.acceptance import ambiguity, features, objection
from kgplatform.language.reader.network import Network
from kgplatform.language.reader.reader import Reader
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context, Options
from training.corpus import is_held_out, word_sets
from training.examples import people
from training.regression import fitted

Case = dict[str, Any]

# For each kind of graph: the hardest development set, and the share of it that may be wrong.
_MOST_WRONG = {"course": ("courses-5", 0.03), "graph": ("pole", 0.05), "tables": ("spider", 0.052)}
_LEAST_THRESHOLD = 0.6


@dataclass
class Judged:
    """The likeliest reading of a case. It has no `features` if it could never be an answer."""

    case: Case
    features: dict[str, float]
    is_right: bool


def word_lists(data: Path) -> dict[str, list[str]]:
    """The words that mostly come up in answerable questions, and adjectives mostly in declines."""
    answerable, declined = Counter[str](), Counter[str]()
    for is_answerable, words in word_sets(data):
        (answerable if is_answerable else declined).update(words)
    return {
        "harmless": sorted(w for w, count in answerable.items() if count >= 3 + 2 * declined[w]),
        "narrowing": sorted(
            word
            for word, count in declined.items()
            if count > 2 * answerable[word] and word not in COMMON_WORDS
            if {entry.parts[0] for entry in dictionary.entries(word)} == {"a"}
        ),
    }


def cases(kb: KnowledgeBase, data: Path) -> Iterator[Case]:
    """The held-out part of people's questions, and the development sets of benchmarks/."""
    for source in ("spider", "pole"):
        yield from (line | {"set": source} for line in people(data, source) if is_held_out(line))
    with tempfile.TemporaryDirectory() as scratch:
        graphs = wording.Graphs(kb, data, Path(scratch))
        for name in wording.DEVELOPMENT:
            found = list(wording.cases_of(name, data, graphs))
            for domain in {case["domain"] for case in found}:
                graphs.load(domain)
            yield from (case | {"set": name} for case in found)


def judged(home: Path, model: Path, asked: Sequence[Case]) -> list[Judged]:
    network = Network(model)
    with KnowledgeBase(home) as kb:

        @cache
        def reader_of(name: str) -> tuple[Reader, Context]:
            context = Context(kb._catalog.open(name), Options(10_000), None)
            words = read_vocabulary(wording.POLE_VOCABULARY) if name == "pole" else Vocabulary()
            return Reader(context.stored, words, network), context

        return [_judge(case, *reader_of(case["domain"]), network.settings) for case in asked]


def _judge(case: Case, reader: Reader, context: Context, settings: Mapping[str, Any]) -> Judged:
    try:
        linked, readings = reader.read(case["question"], (), partial(ckg.run, context))
    except QueryError:
        return Judged(case, {}, False)
    if not readings or readings[0].evidence.status != "answered":
        return Judged(case, {}, False)
    best, kind = readings[0], reader.catalog.kind
    if objection(best, linked, kind, settings["narrowing"]) or ambiguity(best, linked):
        return Judged(case, {}, False)
    verdict = wording.verdict(case, Answer("", best.evidence, "ckg", Usage()))
    return Judged(case, features(best, linked, kind, settings["harmless"]), verdict == "right")


def acceptance(results: Sequence[Judged]) -> dict[str, Any]:
    """The weights, and for each kind of graph the lowest threshold that keeps wrong answers few."""
    answered = [each for each in results if each.features]
    weights = fitted([each.features for each in answered], [each.is_right for each in answered])

    def threshold(name: str, share: float) -> float:
        own = [each for each in results if each.case["set"] == name]
        wrong = [probability(c.features, weights) for c in own if c.features and not c.is_right]
        too_many = sorted(wrong, reverse=True)[int(share * len(own)) :]
        return round(max([_LEAST_THRESHOLD, *too_many]), 3)

    thresholds = {kind: threshold(*limit) for kind, limit in _MOST_WRONG.items()}
    return {"weights": weights, "thresholds": thresholds}
