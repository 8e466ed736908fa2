"""Suites that score something other than a retriever's answers. Each runs its own trials."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from kgplatform.bench.runs import Run
from kgplatform.bench.settings import RunSettings
from kgplatform.core.errors import UsageError
from kgplatform.models.session import Session
from kgplatform.store.catalog import Catalog


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One contender on one case. A score of None was not measured.

    Trials of one `group` are not independent, and are drawn together for intervals. `parts` gives
    the trial's place in each breakdown, and `detail` what was expected and what was returned.
    """

    contender: str
    case: str
    scores: Mapping[str, float | None]
    group: str | None = None
    parts: Mapping[str, str] = field(default_factory=dict)
    detail: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What a study may use. `session` takes a model's name, and `done` has (contender, case)."""

    catalog: Catalog
    domains: Sequence[str]
    default_domain: Callable[[], str]
    contenders: Sequence[str]
    settings: RunSettings
    session: Callable[[str], Session]
    done: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Study:
    """`trials` checks its setup when called, and then yields the trials that are not done.

    `metrics` sums trials up. `shown` are the metrics to print; the first is the headline, and must
    be a mean of the score of that name.
    """

    contenders: tuple[str, ...]
    trials: Callable[[Setup], Iterator[Trial]]
    metrics: Callable[[Sequence[Trial]], dict[str, float | None]]
    shown: tuple[str, ...]
    notes: Callable[[RunSettings], list[str]]

    def chosen(self, names: Iterable[object]) -> list[str]:
        chosen = list(dict.fromkeys(map(str, names))) or list(self.contenders)
        if unknown := [name for name in chosen if name not in self.contenders]:
            choices = ", ".join(self.contenders)
            raise UsageError(f"This suite has no '{unknown[0]}'. Choose from: {choices}.")
        return chosen


def start(root: Path, suite: str, study: Study, setup: Setup) -> Run:
    trials = study.trials(setup)
    manifest = {
        "suite": suite,
        "retrievers": list(setup.contenders),
        "asked_domains": list(setup.domains),
        "settings": asdict(setup.settings),
        "finished": False,
    }
    return finish(Run.create(root, manifest, []), trials)


def finish(run: Run, trials: Iterable[Trial]) -> Run:
    run.append_records(map(asdict, trials))
    run.update_manifest(finished=True, questions=len({trial.case for trial in saved_trials(run)}))
    return run


def saved_trials(run: Run) -> list[Trial]:
    return run.records(lambda fields: Trial(**fields))
