"""Fits the rule that accepts or declines a reading, on questions that the model has not seen."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import wording
from kgplatform import KnowledgeBase
from kgplatform.answer.answer import Answer, Usage
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.files.vocabulary import read_vocabulary
from kgplatform.language.english import dictionary
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.reader.acceptance import LEAST_CHANCE, left_out, signs, unsettled
from kgplatform.language.reader.network import Network
from kgplatform.language.reader.reader import Reader
from kgplatform.language.reader.readings import Reading
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context, Options
from training.corpus import is_held_out, phrasing_files
from training.examples import people

Case = dict[str, Any]

_MOST_WRONG = 0.055
_SHRINKAGE = 1.0


@dataclass
class Judged:
    """The likeliest reading of a case. It has no `signs` if it could never be an answer."""

    case: Case
    reading: Reading | None
    signs: dict[str, float] | None
    is_right: bool


def word_lists(data: Path) -> dict[str, list[str]]:
    """The words that mostly come up in answerable questions, and adjectives mostly in declines."""
    answerable, declined = Counter[str](), Counter[str]()
    lines = (line for source in ("spider", "pole") for line in people(data, source))
    texts = [("", line["question"]) for line in lines if not is_held_out(line)]
    for meaning, text in (*texts, *(each for file in phrasing_files() for each in file.wordings)):
        words = set(re.findall(r"[a-z]+", re.sub(r"\{\w+\}", "", text).lower()))
        (declined if meaning == "decline" else answerable).update(words)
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


def judged(kb: KnowledgeBase, network: Network, asked: Sequence[Case]) -> Iterator[Judged]:
    @cache
    def reader_of(name: str) -> tuple[Reader, Context]:
        domain = kb._catalog.open(name)
        vocabulary = read_vocabulary(wording.POLE_VOCABULARY) if name == "pole" else Vocabulary()
        return Reader(domain, vocabulary, network), Context(domain, Options(10_000), None)

    harmless, narrowing = network.settings["harmless"], network.settings["narrowing"]
    for case in asked:
        reader, context = reader_of(case["domain"])
        linked, readings = reader.read(case["question"], (), partial(ckg.run, context))
        best = next(iter(readings), None)
        if (
            best is None
            or best.evidence.status != "answered"
            or left_out(best, linked, narrowing)
            or best.chance < LEAST_CHANCE
            or unsettled(best, linked)
        ):
            yield Judged(case, best, None, False)
        else:
            answer = Answer("", best.evidence, "ckg", Usage())
            yield Judged(
                case, best, signs(best, linked, harmless), wording.verdict(case, answer) == "right"
            )


def acceptance(results: Sequence[Judged]) -> dict[str, Any]:
    """Weights by logistic regression, and the lowest threshold that keeps Spider's wrong few."""
    answered = [(each, each.signs) for each in results if each.signs]
    inputs = np.array([list(found.values()) for _, found in answered], float)
    right = np.array([each.is_right for each, _ in answered], float)
    weights = np.zeros(inputs.shape[1])
    for _ in range(25):  # Newton's method.
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * chances * (1 - chances) @ inputs + _SHRINKAGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (right - chances) - _SHRINKAGE * weights)
    is_spider = np.array([each.case["set"] == "spider" for each, _ in answered])
    allowed = int(_MOST_WRONG * sum(each.case["set"] == "spider" for each in results))
    wrong = np.sort(chances[is_spider & (right == 0)])[::-1]
    return {
        "weights": dict(zip(answered[0][1], weights.round(3).tolist(), strict=True)),
        "threshold": round(max(0.5, *wrong[allowed : allowed + 1].tolist()), 3),
    }
