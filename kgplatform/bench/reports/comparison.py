"""Compares two retrievers on the questions that both were asked."""

import re
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kgplatform.bench.cases import grouped
from kgplatform.bench.metrics.per_answer import ScoredAnswer
from kgplatform.bench.metrics.statistics import bootstrap_interval
from kgplatform.bench.runs import find_run
from kgplatform.bench.suites import suite_of
from kgplatform.bench.suites.questions import recorded
from kgplatform.bench.suites.questions.suite import QuestionSuite
from kgplatform.core.errors import KgError, UsageError


@dataclass(frozen=True)
class Comparison:
    """`difference` is the second's mean minus the first's, with its paired 95% `interval`."""

    first: str
    second: str
    metric: str
    questions: int
    first_mean: float
    second_mean: float
    difference: float
    interval: tuple[float, float] | None
    better: int
    worse: int
    note: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(root: Path, first: str, second: str) -> Comparison:
    """Each side is RUN, or RUN:RETRIEVER if the run has several."""
    (first, ours, one), (second, theirs, other) = _side(root, first), _side(root, second)
    has_prose = [one, other]
    before, after = (_by_question(side, any(has_prose)) for side in (ours, theirs))
    shared = [question for question in before if question in after]
    if not shared:
        raise KgError("These runs have no question in common. Run both on one --questions file.")
    differences = {question: after[question] - before[question] for question in shared}
    paired = [result for result in ours if _question(result) in differences]
    groups = grouped(paired, lambda result: result.group).values()
    return Comparison(
        first,
        second,
        metric="token_f1" if any(has_prose) else "f1",
        questions=len(shared),
        first_mean=statistics.fmean(before[question] for question in shared),
        second_mean=statistics.fmean(after[question] for question in shared),
        difference=statistics.fmean(differences.values()),
        interval=bootstrap_interval(
            [[differences[q] for q in dict.fromkeys(map(_question, group))] for group in groups]
        ),
        better=sum(difference > 0 for difference in differences.values()),
        worse=sum(difference < 0 for difference in differences.values()),
        note="One side is a model's prose and the other bare names: they are not like for like."
        if has_prose[0] != has_prose[1]
        else "",
    )


def _side(root: Path, reference: str) -> tuple[str, list[ScoredAnswer], bool]:
    """One side's full name, its results, and whether its answers are prose."""
    run_name, separator, retriever = reference.rpartition(":")
    if not separator or Path(reference).is_dir():
        run_name, retriever = reference, ""
    run = find_run(root, run_name)
    if not isinstance(suite := suite_of(run), QuestionSuite):
        raise UsageError(f"Runs of the {run.manifest['suite']} suite cannot be compared this way.")
    results = grouped(suite.results(run), lambda result: result.retriever)
    if not retriever and len(results) == 1:
        retriever = next(iter(results))
    if retriever not in results:
        choices = ", ".join(f"{run_name}:{name}" for name in results)
        raise UsageError(f"Say which retriever of that run is meant: {choices or 'it has none'}.")
    is_prose = run.manifest["suite"] == recorded.SUITE or bool(run.settings.generate)
    return f"{run.id}:{retriever}", results[retriever], is_prose


def _question(result: ScoredAnswer) -> tuple[str, str]:
    """What identifies a question across runs. A scratch domain's random suffix is dropped."""
    return re.sub(r"(-scratch)-\w+$", r"\1", result.case.domain.casefold()), result.case.question


def _by_question(results: list[ScoredAnswer], by_tokens: bool) -> dict[tuple[str, str], float]:
    return {
        question: statistics.fmean(r.paper_f1 if by_tokens else r.f1 for r in repeats)
        for question, repeats in grouped(results, _question).items()
    }
