"""Scores the retrievers of text: whether they find the right passages, and what they reply."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path, PurePath

from kgplatform.answer.asking import Asker
from kgplatform.bench.metrics.base import CaseResult, Metric
from kgplatform.bench.runs import Run
from kgplatform.bench.suites.base import Job, Setup, Suite, Task
from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.text import HEADING_SEPARATOR
from kgplatform.files.questions import Entry, read_entries
from kgplatform.files.values import parse_list
from kgplatform.retrievers.registry import RETRIEVERS
from kgplatform.retrievers.text.passages import TOP_CHUNKS
from kgplatform.store.text.corpus import Corpus

_RETRIEVERS = ("hybrid", "rag", "bm25")
_METRICS = {name: Metric(main=True) for name in ("found", "right", "wrong", "declined")}
_METRICS |= {"words": Metric(main=True, format="{:.1f}"), "seconds": Metric(main=True)}
_WORD = re.compile(r"\w+")
_LINE = '{"question": "...", "answers": ["..."], "sources": ["a file or a heading"]}'


@dataclass(frozen=True)
class _Question:
    """With no `answers` and no `sources`, the text does not answer it."""

    id: str
    text: str
    answers: list[str]
    sources: list[str]


class PassageSuite(Suite):
    metrics = _METRICS
    headlines = ("found", "right", "declined")

    def prepare(self, setup: Setup) -> Job:
        settings, retrievers = setup.settings, setup.chosen_from(_RETRIEVERS)
        if settings.questions is None or len(setup.domains) > 1:
            raise UsageError(
                "The passages suite needs one domain with text, and --questions: a file with "
                f"lines like {_LINE}"
            )
        domain = setup.catalog.chosen(next(iter(setup.domains), None))
        chunks = setup.catalog.read(domain, lambda stored: Corpus(stored).chunks)
        if not chunks:
            raise UsageError(f"{domain} has no text. Add some with `kg ingest PATH`.")
        known = {name for chunk in chunks for name in _names_of(chunk.source, chunk.heading)}
        questions = [_question(each, known) for each in read_entries(Path(settings.questions))]
        if not questions:
            raise InputError.at(Path(settings.questions), None, f"is empty. A line is {_LINE}")
        if settings.limit and settings.limit < len(questions):
            questions = random.Random(settings.seed).sample(questions, settings.limit)
        score = partial(_score, Asker(setup.catalog), domain)
        tasks = [Task(r, q.id, partial(score, r, q)) for r, q in product(retrievers, questions)]
        return Job(tasks, {"retrievers": retrievers}, "Asking")

    def notes(self, run: Run, summaries: object) -> list[str]:
        return [
            f"No language model is used. Found is the share of the sources among the first "
            f"{TOP_CHUNKS} passages. Of questions with an answer, a reply is right if it has one "
            "of them, and wrong if it is answered without. Declined is of the questions with none. "
            "Words is the length of an answered reply, with its source."
        ]


def _score(asker: Asker, domain: str, retriever: str, question: _Question) -> CaseResult:
    answer = asker.ask(question.text, domain, RETRIEVERS[retriever])
    passages, is_answered = answer.passages[:TOP_CHUNKS], answer.status == "answered"
    found = {name for each in passages for name in _names_of(each.source, each.heading)}
    said = " | ".join(each.text for each in answer.evidence.quotes)
    is_right = is_answered and any(_plain(each) in _plain(said) for each in question.answers)
    scores: dict[str, float | None] = {"seconds": answer.usage.seconds}
    if question.sources:
        scores["found"] = sum(_plain(s) in found for s in question.sources) / len(question.sources)
    if question.answers:
        scores |= {"right": float(is_right), "wrong": float(is_answered and not is_right)}
    elif not question.sources:
        scores["declined"] = float(not (is_answered or answer.error))
    if is_answered:
        scores["words"] = len(answer.text.split())
    return CaseResult(
        retriever=retriever,
        case_id=question.id,
        scores=scores,
        detail={"question": question.text, "expected": question.answers, "reply": answer.text},
        error=answer.error,
    )


def _names_of(source: str, heading: str) -> set[str]:
    """What a question's `sources` may call a passage: its file, or any of its headings."""
    parts = PurePath(source).parts
    files = [*("/".join(parts[start:]) for start in range(len(parts))), PurePath(source).stem]
    return set(map(_plain, [*files, *heading.split(HEADING_SEPARATOR)]))


def _plain(text: str) -> str:
    """
    >>> _plain("the 3 Musketeers.") in _plain("Of 13 musketeers")
    False
    """
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _question(entry: Entry, known: set[str]) -> _Question:
    if not entry.fields.keys() & {"answers", "sources"}:
        raise entry.error(f"has neither answers nor sources. Write it like {_LINE}")
    answers, sources = (_texts(entry.fields.get(key)) for key in ("answers", "sources"))
    if unknown := [each for each in sources if _plain(each) not in known]:
        raise entry.error(f"no document or heading is called '{unknown[0]}'. See `kg documents`.")
    return _Question(f"{entry.path.stem}:{entry.line}", entry.question, answers, sources)


def _texts(value: object) -> list[str]:
    """A table's cell has a list, or values with bars between them."""
    if isinstance(value, str):
        listed = parse_list(value)
        value = value.split("|") if listed is None else listed
    values: Sequence[object] = value if isinstance(value, list) else [value]
    return [str(each).strip() for each in values if each is not None and str(each).strip()]
