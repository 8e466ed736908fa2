"""Runs, scores and compares benchmarks."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.api.connection import PathLike, several
from kgplatform.api.domains import Domains
from kgplatform.bundled import DEFAULT_SAMPLE
from kgplatform.models.model import no_model
from kgplatform.rows import Rows

if TYPE_CHECKING:
    from kgplatform.bench.comparison import Comparison
    from kgplatform.bench.contenders import OwnRetriever
    from kgplatform.bench.report import Report

log = logging.getLogger(__name__)


class Benchmarks(Domains):
    def bench(
        self,
        domains: str | Sequence[str] = (),
        *,
        retrievers: "str | OwnRetriever | Sequence[PathLike | OwnRetriever]" = (),
        suite: str | None = None,
        questions: PathLike | None = None,
        resume: PathLike | None = None,
        **settings: Any,
    ) -> "Report":
        """Score retrievers on generated questions or on a file of them, and save the run.

        A retriever is a name, a function, "FILE.py:FUNCTION", or a file of predictions. `settings`
        are `limit`, `per_category`, `repeats`, `seed`, `costs`, `generate`, `coach`, `judge`,
        `rephrase`, `natural_evidence` and `relevance_filter`. `judge=True` means the usual model.
        """
        from kgplatform.bench import benchmark, contenders, report, runs
        from kgplatform.bench.settings import RunSettings

        chosen = contenders.contenders(several(retrievers))
        bench = benchmark.Benchmark(self._catalog, self._runs, self._model_named, self._budget)
        if resume:
            return report.Report(bench.resume(runs.find_run(self._runs, resume), chosen))
        model = self._settings.model.name
        if settings.get("judge") is True:
            if model is None:
                raise no_model("--judge")
            settings["judge"] = model
        source = None if questions is None else str(questions)
        fixed = RunSettings(model=model, questions=source, **settings)
        run = bench.start(chosen, several(domains), self._default_bench_domain, suite, fixed)
        return report.Report(run)

    def score(self, recorded: PathLike) -> "Report":
        """Score answers that another system recorded as prose. It needs no server."""
        from kgplatform.bench.recorded import import_recorded
        from kgplatform.bench.report import Report

        return Report(import_recorded(self._runs, Path(recorded)))

    def report(self, run: PathLike | None = None) -> "Report":
        """Score a saved run again: the latest, or one named by its id or folder."""
        from kgplatform.bench.report import Report
        from kgplatform.bench.runs import find_run

        return Report(find_run(self._runs, run))

    def runs(self) -> Rows:
        from kgplatform.bench.runs import saved_runs

        columns = ["suite", "retrievers", "questions", "finished"]
        rows = ({"run": r.id} | {c: r.manifest[c] for c in columns} for r in saved_runs(self._runs))
        return Rows(rows, ["run", *columns])

    def compare(self, first: str, second: str) -> "Comparison":
        """A paired comparison. Each side is "RUN", or "RUN:RETRIEVER" if the run has several."""
        from kgplatform.bench.comparison import compare

        return compare(self._runs, first, second)

    def _default_bench_domain(self) -> str:
        if not self._catalog.records():
            log.warning("No domain is loaded, so the sample %s is used.", DEFAULT_SAMPLE.name)
            self.load_domain(DEFAULT_SAMPLE)
        return self._chosen(None)
