"""The report on a saved run of any suite."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.bench.cases import grouped
from kgplatform.bench.metrics.base import CaseResult, Sample
from kgplatform.bench.metrics.statistics import bootstrap_interval
from kgplatform.bench.question_files import write_cases
from kgplatform.bench.reports import page
from kgplatform.bench.runs import Run
from kgplatform.bench.suites import suite_of
from kgplatform.bench.suites.questions.suite import QuestionSuite
from kgplatform.core.errors import UsageError
from kgplatform.core.rows import Rows
from kgplatform.files.saving import save
from kgplatform.files.spreadsheet import csv_bytes

if TYPE_CHECKING:
    import pandas as pd


class Report:
    """The figures are worked out from the run's files each time, and need no server."""

    def __init__(self, run: Run) -> None:
        self._run, self._suite = run, suite_of(run)
        self.id, self.folder, self.manifest = run.id, run.folder, run.manifest

    @cached_property
    def retrievers(self) -> dict[str, dict[str, Any]]:
        """For each retriever: its counts, metrics and intervals, and the breakdowns of them."""
        everyone = grouped(self._results, lambda result: result.retriever)
        return {
            name: self._summary(Sample(name, results, everyone, self.manifest))
            for name, results in everyone.items()
        }

    @property
    def main_metrics(self) -> list[str]:
        """The suite's main metrics that were measured for at least one retriever."""
        found = [each["metrics"] for each in self.retrievers.values()]
        main = (name for name, metric in self._suite.metrics.items() if metric.main)
        return [name for name in main if any(metrics[name] is not None for metrics in found)]

    @property
    def headline(self) -> str:
        """The metric to judge the run by, such as F1, or token F1 for recorded prose."""
        choices = self._suite.headlines
        return next((name for name in choices if name in self.main_metrics), choices[-1])

    @property
    def breakdowns(self) -> dict[str, str]:
        """The breakdowns to show, by key and title. A run may have too many domains to show."""
        shown = (part for part in self._parts if part != "domain")
        return {f"by_{part}": part.replace("_", " ").capitalize() for part in shown}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before comparing these figures with others."""
        notes = self._suite.notes(self._run, self.retrievers)
        advice = f"This run is not finished. To go on: kg bench --resume {self.id}"
        return notes if self.manifest["finished"] else [advice, *notes]

    def to_dict(self) -> dict[str, Any]:
        return {
            "run": self.id,
            "suite": self.manifest["suite"],
            "retrievers": self.retrievers,
            "skipped": self.manifest.get("skipped", {}),
            "notes": self.notes,
        }

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each answer, with its scores."""
        return self._table().to_pandas()

    def write_csv(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write every answer's scores. Like the others, it replaces a file only if told to."""
        table = self._table()
        rows = [table.columns, *(list(row.values()) for row in table)]
        save({Path(path): csv_bytes(rows)}, overwrite=overwrite)

    def write_html(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write one page that needs no other file and no network."""
        html = page.render(
            self._run,
            self._results,
            self.retrievers,
            self.headline,
            main=self.main_metrics,
            breakdowns=self.breakdowns,
            notes=self.notes,
        )
        save({Path(path): html.encode()}, overwrite=overwrite)

    def write_questions(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the run's cases as a file to edit and to run again."""
        if not isinstance(self._suite, QuestionSuite):
            raise UsageError(f"The {self.manifest['suite']} suite has no questions to save.")
        write_cases(Path(path), self._run.cases, overwrite=overwrite)

    @cached_property
    def _results(self) -> Sequence[CaseResult]:
        return self._suite.results(self._run)

    @cached_property
    def _parts(self) -> list[str]:
        return list(dict.fromkeys(part for result in self._results for part in result.parts))

    def _summary(self, sample: Sample[CaseResult]) -> dict[str, Any]:
        summary = self._figures(sample, is_part=False) | self._suite.describe(sample.results)
        summary["intervals"] = {name: _interval(sample, name) for name in self._suite.headlines}
        return summary | {f"by_{part}": self._breakdown(sample, part) for part in self._parts}

    def _breakdown(self, sample: Sample[CaseResult], part: str) -> dict[str, Any]:
        rows = grouped(sample, lambda result: result.parts.get(part))
        return {
            name: self._figures(replace(sample, results=rows[name]), is_part=True)
            for name in sorted(filter(None, rows))
        }

    def _figures(self, sample: Sample[CaseResult], *, is_part: bool) -> dict[str, Any]:
        failed = {
            kind: len({result.case_id for result in sample if result.failures()[kind]})
            for kind in sample.results[0].failures()
        }
        metrics = {
            name: metric.value(name, sample)
            for name, metric in self._suite.metrics.items()
            if metric.in_breakdowns or not is_part
        }
        return {"questions": len({r.case_id for r in sample}), **failed, "metrics": metrics}

    def _table(self) -> Rows:
        rows = [result.row() for result in self._results]
        columns = self._suite.columns or list(dict.fromkeys(key for row in rows for key in row))
        return Rows(({column: row.get(column) for column in columns} for row in rows), columns)


def _interval(sample: Sample[CaseResult], score: str) -> tuple[float, float] | None:
    groups = grouped(sample, lambda result: result.group or result.case_id).values()
    scores = ([s for r in group if (s := r.scores.get(score)) is not None] for group in groups)
    return bootstrap_interval(list(filter(None, scores)))
