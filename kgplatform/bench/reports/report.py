"""A saved run, scored."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.bench.metrics.scoring import Scored, Scores, score
from kgplatform.bench.metrics.summary import grouped, summarise
from kgplatform.bench.question_files import write_cases
from kgplatform.bench.runs import Run
from kgplatform.core.rows import Rows
from kgplatform.files.spreadsheet import write_csv
from kgplatform.retrievers.registry import OF_TEXT

if TYPE_CHECKING:
    import pandas as pd

_NOT_LIKE_FOR_LIKE = (
    "These scores are of a model's prose, which token F1 penalises for every extra word. "
    "kgplatform's own retrievers are scored on bare names, so the two are not like for like."
)
_MAIN = (
    *("precision", "recall", "f1", "hit_rate"),
    *("token_f1", "count_proxy", "judge_overall", "context_recall", "tokens"),
)
_COLUMNS = (
    *("retriever", "case", "repeat", "domain", "category", "style", "hop_depth", "question"),
    *(
        "status",
        *(field.name for field in fields(Scores)),
        "tokens",
        "seconds",
        "grade",
        "judge_error",
        "note",
    ),
)


class Report:
    """Scores are worked out from the saved outcomes each time, so a run can be scored again."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def id(self) -> str:
        return self._run.id

    @property
    def folder(self) -> Path:
        return self._run.folder

    @property
    def manifest(self) -> dict[str, Any]:
        return self._run.manifest

    @cached_property
    def retrievers(self) -> dict[str, dict[str, Any]]:
        """For each: its counts, metrics and intervals, also by category, style and depth."""
        manifest, results = self.manifest, self._results
        richness = {name: each["richness"] for name, each in manifest.get("domains", {}).items()}
        costed = set(manifest.get("built_in", [])) - set(OF_TEXT)  # Costs are those of the graph.
        reference = "ckg" if "ckg" in results else next(iter(results), None)
        return {
            name: summarise(
                scored,
                reference=results[reference] if reference not in (None, name) else None,
                baseline=results.get("none") if name != "none" else None,
                richness=richness,
                costs=manifest.get("costs", {}) if name in costed else {},
            )
            for name, scored in results.items()
        }

    @property
    def main_metrics(self) -> list[str]:
        """The leading metrics that at least one retriever has."""
        found = [each["metrics"] for each in self.retrievers.values()]
        return [m for m in self._leading if any(metrics[m] is not None for metrics in found)]

    @property
    def headline(self) -> str:
        """F1 over sets; for recorded prose, token F1."""
        return "f1" if "f1" in self.main_metrics else "token_f1"

    @property
    def breakdowns(self) -> dict[str, str]:
        """The keys under which each retriever's scores are split, with their titles."""
        return {"by_category": "Category", "by_style": "Style", "by_hop_depth": "Hop depth"}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before comparing these figures with others."""
        manifest = self.manifest
        notes = [_NOT_LIKE_FOR_LIKE] if manifest["suite"] == "recorded" else []
        notes += self._unfinished()
        if any(each["token_basis"] == "context tokens" for each in self.retrievers.values()):
            notes.append(
                "Where no model ran, tokens are context tokens: the question and the evidence, "
                f"counted with {manifest.get('tokenizer', 'no tokenizer')}."
            )
        settings = manifest.get("settings", {})
        if any(each["token_basis"] == "model tokens" for each in self.retrievers.values()):
            notes += [f"The model: {settings['model']}."] if settings.get("model") else []
        if settings.get("generate"):
            notes.append("Token F1 scores the generated prose; the other scores, the evidence.")
        for name, each in self.retrievers.items():
            if each["judge_failed"]:
                notes.append(f"The judge failed on {each['judge_failed']} of {name}'s cases.")
        for domain, skipped in manifest.get("skipped", {}).items():
            notes += [
                f"Skipped {category} on {domain}: {why}." for category, why in skipped.items()
            ]
        return notes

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
        return Rows(self._table(), self._columns).to_pandas()

    def write_csv(self, path: str | Path) -> None:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_csv(Path(path), [self._columns, *(list(row.values()) for row in self._table())])

    def write_html(self, path: str | Path) -> None:
        """One page that needs no other file and no network."""
        from kgplatform.bench.reports.page import render

        Path(path).parent.mkdir(parents=True, exist_ok=True)
        page = render(self, self._results)
        Path(path).write_text(page, encoding="utf-8")

    def write_questions(self, path: str | Path) -> None:
        """The run's cases, as a file to edit and to run again."""
        write_cases(Path(path), self._run.cases)

    def _unfinished(self) -> list[str]:
        advice = f"This run is not finished. To go on: kg bench --resume {self.id}"
        return [] if self.manifest["finished"] else [advice]

    @cached_property
    def _results(self) -> dict[str, list[Scored]]:
        return scored_outcomes(self._run)

    @property
    def _leading(self) -> Sequence[str]:
        return _MAIN

    @property
    def _columns(self) -> Sequence[str]:
        return _COLUMNS

    def _table(self) -> Iterator[dict[str, Any]]:
        columns = self._columns
        return ({column: row.get(column) for column in columns} for row in self._rows())

    def _rows(self) -> Iterator[dict[str, Any]]:
        for result in (result for scored in self._results.values() for result in scored):
            everything = vars(result.case) | vars(result.outcome) | asdict(result.scores)
            yield everything | {"tokens": result.tokens, "grade": result.grade}


def scored_outcomes(run: Run) -> dict[str, list[Scored]]:
    """By retriever. A case that was deleted from the run's file is left out."""
    cases = {case.id: case for case in run.cases}
    scored = (score(cases[each.case], each) for each in run.outcomes() if each.case in cases)
    return dict(grouped(scored, lambda result: result.outcome.retriever))
