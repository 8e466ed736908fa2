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
from kgplatform.bench.metrics.tables import same_table
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.files.vocabulary import read_vocabulary
from kgplatform.language.reader.acceptance import left_out, signs
from kgplatform.language.reader.network import Network
from kgplatform.language.reader.reader import Reader
from kgplatform.language.reader.readings import Reading
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context, Options
from training.corpus import is_held_out, phrasing_files
from training.examples import POLE_VOCABULARY, people

Case = dict[str, Any]

_MOST_WRONG = 0.06
_SHRINKAGE = 1.0


@dataclass
class Judged:
    """The likeliest reading of a case. It has no `signs` if it could never be an answer."""

    case: Case
    reading: Reading | None
    signs: dict[str, float] | None
    is_right: bool


def harmless_words(data: Path) -> list[str]:
    """The words that several answerable questions have, and that declines do not favour."""
    answerable, declined = Counter[str](), Counter[str]()
    lines = (line for source in ("spider", "pole") for line in people(data, source))
    texts = [("", line["question"]) for line in lines if not is_held_out(line)]
    for meaning, text in (*texts, *(each for file in phrasing_files() for each in file.wordings)):
        words = set(re.findall(r"[a-z]+", re.sub(r"\{\w+\}", "", text).lower()))
        (declined if meaning == "decline" else answerable).update(words)
    return sorted(word for word, count in answerable.items() if count >= 3 + 2 * declined[word])


def cases(kb: KnowledgeBase, data: Path) -> Iterator[Case]:
    """The held-out part of people's questions, and the development sets of benchmarks/."""
    for source in ("spider", "pole"):
        yield from (line | {"set": source} for line in people(data, source) if is_held_out(line))
    with tempfile.TemporaryDirectory() as scratch:
        graphs = wording.Graphs(kb, data, Path(scratch))
        for name in (name for name in wording.NAMES if wording.HELD_OUT not in name):
            found = list(wording.cases_of(name, data, graphs))
            for domain in {case["domain"] for case in found}:
                graphs.load(domain)
            yield from (case | {"set": name} for case in found)


def judged(kb: KnowledgeBase, network: Network, asked: Sequence[Case]) -> Iterator[Judged]:
    @cache
    def reader_of(name: str) -> tuple[Reader, Context]:
        domain = kb._catalog.open(name)
        vocabulary = read_vocabulary(POLE_VOCABULARY) if name == "pole" else Vocabulary()
        return Reader(domain, vocabulary, network), Context(domain, Options(10_000), None)

    harmless = set(network.settings["harmless"])
    for case in asked:
        reader, context = reader_of(case["domain"])
        linked, readings = reader.read(case["question"], (), partial(ckg.run, context))
        best = next(iter(readings), None)
        if best is None or best.evidence.status != "answered" or left_out(best, linked):
            yield Judged(case, best, None, False)
        else:
            answer = Answer("", best.evidence, "ckg", Usage())
            yield Judged(case, best, signs(best, linked, harmless), _is_right(case, answer))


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


def _is_right(case: Case, answer: Answer) -> bool:
    if "expect" in case:
        return wording.verdict(case, answer) == "right"
    ids = (set(case[key]) for key in ("ids", "ids_with_ties") if key in case)
    tables = (case[key] for key in ("rows", "rows_with_ties") if key in case)
    return set(answer.ids) in ids or any(same_table(answer.rows, rows) for rows in tables)
