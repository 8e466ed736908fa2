"""A saved study, summed up."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from kgplatform.bench.metrics.statistics import bootstrap_interval
from kgplatform.bench.metrics.summary import grouped
from kgplatform.bench.reports.report import Report
from kgplatform.bench.runs import Run
from kgplatform.bench.settings import RunSettings
from kgplatform.bench.studies import Study, Trial, saved_trials
from kgplatform.core.errors import UsageError


class StudyReport(Report):
    def __init__(self, run: Run, study: Study) -> None:
        super().__init__(run)
        self._study = study
        self._trials = saved_trials(run)

    @cached_property
    def retrievers(self) -> dict[str, dict[str, Any]]:
        by_contender = grouped(self._trials, lambda trial: trial.contender)
        return {name: self._summary(trials) for name, trials in by_contender.items()}

    @property
    def _leading(self) -> Sequence[str]:
        return self._study.shown

    @property
    def headline(self) -> str:
        return self._study.shown[0]

    @property
    def breakdowns(self) -> dict[str, str]:
        parts = (part for trial in self._trials for part in trial.parts)
        return {f"by_{part}": part.replace("_", " ").capitalize() for part in parts}

    @property
    def notes(self) -> list[str]:
        return [*self._unfinished(), *self._study.notes(RunSettings(**self.manifest["settings"]))]

    def write_questions(self, path: object) -> None:
        raise UsageError(f"The {self.manifest['suite']} suite has no questions to save.")

    def _summary(self, trials: Sequence[Trial]) -> dict[str, Any]:
        groups = grouped(trials, lambda trial: trial.group or trial.case).values()
        scores = ([s for t in g if (s := t.scores.get(self.headline)) is not None] for g in groups)
        summary = self._part(trials)
        summary["intervals"] = {self.headline: bootstrap_interval(list(filter(None, scores)))}
        for key in self.breakdowns:
            parts = _by_part(trials, key.removeprefix("by_"))
            summary[key] = {name: self._part(parts[name]) for name in sorted(parts)}
        return summary

    def _part(self, trials: Sequence[Trial]) -> dict[str, Any]:
        return {
            "questions": len({trial.case for trial in trials}),
            "failed": len({trial.case for trial in trials if trial.error}),
            "metrics": self._study.metrics(trials),
        }

    @property
    def _results(self) -> dict[str, list[Any]]:
        return {}

    @property
    def _columns(self) -> Sequence[str]:
        return list({column: None for row in self._rows() for column in row})

    def _rows(self) -> Iterator[dict[str, Any]]:
        for trial in self._trials:
            detail = {
                key: json.dumps(value, ensure_ascii=False)
                if isinstance(value, list | dict)
                else value
                for key, value in trial.detail.items()
            }
            yield {"retriever": trial.contender, "case": trial.case, **trial.parts} | {
                **trial.scores,
                **detail,
                "error": trial.error,
            }


def _by_part(trials: Sequence[Trial], part: str) -> dict[str, list[Trial]]:
    return grouped((t for t in trials if part in t.parts), lambda trial: trial.parts[part])
