"""What a metric is, and the results that it is computed from, in every suite."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from kgplatform.bench.metrics.statistics import mean

R = TypeVar("R")

WHOLE = "{:,.0f}"


@dataclass(kw_only=True)
class CaseResult:
    """How one retriever did on one case. A score of None was not measured.

    Results in one `group` are not independent, so intervals resample them together. `parts` says
    which row of each breakdown the result falls in. `detail` adds columns to the table of results.
    """

    retriever: str
    case_id: str
    repeat: int = 0
    scores: dict[str, float | None] = field(default_factory=dict)
    group: Hashable = None
    parts: dict[str, str | None] = field(default_factory=dict)
    detail: dict[str, Any] = field(default_factory=dict)
    error: str | None = None

    def failures(self) -> dict[str, bool]:
        """Whether each kind of failure happened. A report counts the cases with each."""
        return {"failed": bool(self.error)}

    def row(self) -> dict[str, Any]:
        detail = {
            key: json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
            for key, value in self.detail.items()
        }
        names = {"retriever": self.retriever, "case": self.case_id}
        return {**names, **self.parts, **self.scores, **detail, "error": self.error}

    def to_dict(self) -> dict[str, Any]:
        """The keys are those of run format 1, which calls the retriever "contender"."""
        saved = {key: vars(self)[key] for key in ("scores", "group", "parts", "detail", "error")}
        return {"contender": self.retriever, "case": self.case_id, **saved}

    @staticmethod
    def from_dict(saved: dict[str, Any]) -> "CaseResult":
        fields = dict(saved)
        return CaseResult(retriever=fields.pop("contender"), case_id=fields.pop("case"), **fields)


@dataclass(frozen=True)
class Sample(Generic[R]):
    """The results to sum up, all of one retriever. `everyone` has the whole run's, by retriever."""

    retriever: str
    results: Sequence[R]
    everyone: Mapping[str, Sequence[R]]
    manifest: Mapping[str, Any]

    def __iter__(self) -> Iterator[R]:
        return iter(self.results)


@dataclass(frozen=True)
class Metric:
    """One figure of a report: the mean of the score that has its name, or else an `aggregate`.

    Attributes:
        aggregate: Computes the figure from a whole `Sample`.
        score: Computes the score of one answer, where the tasks have not saved it.
        main: Whether to show it without `--all-metrics`.
        by_part: Whether the breakdowns have it. They always have the means and the main metrics.
        format: How to write it.
    """

    aggregate: Callable[[Sample[Any]], float | None] | None = None
    score: Callable[[Any], float | None] | None = None
    main: bool = False
    by_part: bool = False
    format: str = "{:.4f}"

    @property
    def in_breakdowns(self) -> bool:
        return self.by_part or self.main or self.aggregate is None

    def value(self, name: str, sample: Sample[CaseResult]) -> float | None:
        if self.aggregate:
            return self.aggregate(sample)
        return mean(result.scores.get(name) for result in sample)
