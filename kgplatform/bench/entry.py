"""Runs, scores and compares benchmarks."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.core.bundled import DEFAULT_SAMPLE
from kgplatform.core.rows import Rows
from kgplatform.loading import Loader
from kgplatform.models.model import Model, no_model
from kgplatform.models.pool import ModelPool
from kgplatform.models.session import Session
from kgplatform.store.catalog import Catalog

if TYPE_CHECKING:
    from kgplatform.bench.reports.comparison import Comparison
    from kgplatform.bench.reports.report import Report
    from kgplatform.bench.runs import Run
    from kgplatform.bench.settings import RunSettings
    from kgplatform.bench.studies import Setup

log = logging.getLogger(__name__)


class Benchmarks:
    def __init__(self, catalog: Catalog, folder: Path, models: ModelPool, loader: Loader) -> None:
        self._catalog, self._runs, self._models, self._loader = catalog, folder, models, loader
        self._budget = models.budget

    def _model_named(self, name: str) -> Model:
        return self._models.named(name).checked()

    def bench(
        self,
        domains: Sequence[str] = (),
        *,
        retrievers: "Sequence[Any]" = (),
        suite: str | None = None,
        questions: str | Path | None = None,
        resume: str | Path | None = None,
        **settings: Any,
    ) -> "Report":
        """Score retrievers on generated questions or on a file of them, and save the run.

        A retriever is a name, a function, "FILE.py:FUNCTION", or a file of predictions. `settings`
        are `limit`, `per_category`, `repeats`, `seed`, `costs`, `generate`, `coach`, `judge`,
        `rephrase`, `natural_evidence` and `relevance_filter`. `judge=True` means the usual model.
        """
        from kgplatform.bench import benchmark, contenders, runs, studies, suites
        from kgplatform.bench.settings import RunSettings

        bench = benchmark.Benchmark(self._catalog, self._runs, self._model_named, self._budget)
        if resume:
            run = runs.find_run(self._runs, resume)
            if run.manifest["suite"] in suites.studies():
                return _report(self._resume_study(run))
            return _report(bench.resume(run, contenders.contenders(list(retrievers))))
        model = self._models.default
        if settings.get("judge") is True:
            if model is None:
                raise no_model("--judge")
            settings["judge"] = model
        source = None if questions is None else str(questions)
        fixed = RunSettings(model=model, questions=source, **settings)
        if suite and (study := suites.studies().get(suite)):
            setup = self._setup(list(domains), study.chosen(list(retrievers)), fixed)
            return _report(studies.start(self._runs, suite, study, setup))
        chosen = contenders.contenders(list(retrievers))
        return _report(bench.start(chosen, list(domains), self._default_bench_domain, suite, fixed))

    def score(self, recorded: str | Path) -> "Report":
        """Score answers that another system recorded as prose. It needs no server."""
        from kgplatform.bench.recorded import import_recorded

        return _report(import_recorded(self._runs, Path(recorded)))

    def report(self, run: str | Path | None = None) -> "Report":
        """Score a saved run again: the latest, or one named by its id or folder."""
        from kgplatform.bench.runs import find_run

        return _report(find_run(self._runs, run))

    def runs(self) -> Rows:
        from kgplatform.bench.runs import saved_runs

        columns = ["suite", "retrievers", "questions", "finished"]
        rows = ({"run": r.id} | {c: r.manifest[c] for c in columns} for r in saved_runs(self._runs))
        return Rows(rows, ["run", *columns])

    def compare(self, first: str, second: str) -> "Comparison":
        """A paired comparison. Each side is "RUN", or "RUN:RETRIEVER" if the run has several."""
        from kgplatform.bench.reports.comparison import compare

        return compare(self._runs, first, second)

    def _setup(self, domains: list[str], contenders: list[str], settings: "RunSettings") -> "Setup":
        from kgplatform.bench.studies import Setup

        return Setup(
            catalog=self._catalog,
            domains=domains,
            default_domain=self._default_bench_domain,
            contenders=contenders,
            settings=settings,
            session=lambda name: Session(self._model_named(name), self._budget),
        )

    def _resume_study(self, run: "Run") -> "Run":
        from kgplatform.bench import studies, suites
        from kgplatform.bench.settings import RunSettings

        manifest = run.manifest
        if manifest["finished"]:
            return run
        settings = RunSettings(**manifest["settings"])
        setup = self._setup(manifest["asked_domains"], manifest["retrievers"], settings)
        done = frozenset((trial.contender, trial.case) for trial in studies.saved_trials(run))
        study = suites.studies()[manifest["suite"]]
        return studies.finish(run, study.trials(replace(setup, done=done)))

    def _default_bench_domain(self) -> str:
        if not self._catalog.records():
            log.warning("No domain is loaded, so the sample %s is used.", DEFAULT_SAMPLE.name)
            self._loader.load_files([DEFAULT_SAMPLE], None)
        return self._catalog.chosen(None)


def _report(run: "Run") -> "Report":
    from kgplatform.bench.reports.report import Report
    from kgplatform.bench.reports.study_report import StudyReport
    from kgplatform.bench.suites import studies

    study = studies().get(run.manifest["suite"])
    return StudyReport(run, study) if study else Report(run)
