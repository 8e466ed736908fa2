"""What a suite is: what the runner gives it, what it gives back, and how a report reads it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kgplatform.bench.cases import Case
from kgplatform.bench.metrics.base import CaseResult, Metric
from kgplatform.bench.runs import Record, Run
from kgplatform.bench.settings import RunSettings
from kgplatform.core.errors import UsageError
from kgplatform.loading import Loader
from kgplatform.models.pool import ModelPool
from kgplatform.models.session import Session
from kgplatform.store.catalog import Catalog


class Task(NamedTuple):
    """One retriever on one case. `perform` does the work, and returns the record to save."""

    retriever: str
    case_id: str
    perform: Callable[[], Record]
    repeat: int = 0

    @property
    def key(self) -> tuple[str, str, int]:
        return self.retriever, self.case_id, self.repeat


@dataclass(frozen=True)
class Setup:
    """What the user asked for, and what a suite may use to do it.

    When a run is resumed, `resumed` is that run and `done` has the keys of its finished tasks.
    """

    catalog: Catalog
    models: ModelPool
    loader: Loader
    suite: str | None
    domains: Sequence[str]
    retrievers: Sequence[Any]
    settings: RunSettings = field(default_factory=RunSettings)
    resumed: Run | None = None
    done: Set[tuple[str, str, int]] = frozenset()

    def resuming(self, run: Run, done: Set[tuple[str, str, int]]) -> "Setup":
        domains = run.manifest.get("asked_domains", [])
        return replace(self, domains=domains, settings=run.settings, resumed=run, done=done)

    def default_domain(self) -> str:
        """The only domain that is loaded. If there is none, a sample is loaded first."""
        self.loader.load_sample_if_empty()
        return self.catalog.chosen(None)

    def chosen_from(self, choices: Collection[str]) -> list[str]:
        """The retrievers to run, for a suite that has a fixed set of them. By default, all."""
        names = self.resumed.manifest["retrievers"] if self.resumed else self.retrievers
        chosen = list(dict.fromkeys(map(str, names or choices)))
        if unknown := [name for name in chosen if name not in choices]:
            known = ", ".join(choices)
            raise UsageError(f"This suite has no '{unknown[0]}'. Choose from: {known}.")
        return chosen

    def session(self, model: str, sample: int = 0) -> Session:
        return Session(self.models.named(model).checked(), self.models.budget, sample)


@dataclass(frozen=True)
class Job:
    """All the tasks of a run, finished or not, and what to save with them.

    `manifest` must list the "retrievers". The tasks are performed inside the context `around`.
    """

    tasks: Sequence[Task]
    manifest: Mapping[str, Any]
    activity: str
    cases: Sequence[Case] = ()
    threads: int = 1
    around: Callable[[Run], AbstractContextManager[object]] = nullcontext


class Suite(ABC):
    """A kind of benchmark. By default its tasks score themselves, and return a `CaseResult`.

    Each of the `headlines` is a score that gets an interval, and the first that was measured
    leads the report. `columns` fixes the columns of the table of results.
    """

    metrics: Mapping[str, Metric]
    headlines: Sequence[str]
    columns: Sequence[str] = ()

    @abstractmethod
    def prepare(self, setup: Setup) -> Job:
        """Check the setup and list the tasks. Nothing is saved if this raises."""

    def notes(self, run: Run, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        """What a reader must know about the figures, given each retriever's summary."""
        return []

    def results(self, run: Run) -> Sequence[CaseResult]:
        return run.records(CaseResult.from_dict)

    def describe(self, results: Sequence[Any]) -> dict[str, Any]:
        """Fields to add to the summary of one retriever's results."""
        return {}
