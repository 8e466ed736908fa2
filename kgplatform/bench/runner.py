"""Runs any suite, saving each result as it comes, and resumes a run that was interrupted."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from kgplatform.bench.runs import Record, Run, find_run
from kgplatform.bench.settings import RunSettings
from kgplatform.bench.suites import suite_named, suite_of
from kgplatform.bench.suites.base import Job, Setup, Task
from kgplatform.core.errors import KgError
from kgplatform.core.progress import progress

log = logging.getLogger(__name__)


def start(root: Path, setup: Setup, **options: Any) -> Run:
    """Make a new run in the folder `root`. The `options` are fields of `RunSettings`."""
    settings = RunSettings.from_options(setup.models.default, **options)
    job = suite_named(setup.suite).prepare(replace(setup, settings=settings))
    manifest = {"suite": setup.suite, "asked_domains": list(setup.domains), **job.manifest}
    manifest |= {"settings": asdict(settings), "finished": False}
    return _complete(Run.create(root, manifest, job.cases), job, job.tasks)


def resume(root: Path, setup: Setup, reference: str | Path) -> Run:
    """Do the tasks that a saved run has no result for, with the settings that it began with."""
    run = find_run(root, reference)
    for name, described in run.manifest.get("domains", {}).items():
        if setup.catalog.record(name).digest != described["sha256"]:
            raise KgError(f"{name} has changed since the run {run.id} began. Start a new run.")
    if run.manifest["finished"]:
        return run
    suite = suite_of(run)
    done = {(result.retriever, result.case_id, result.repeat) for result in suite.results(run)}
    job = suite.prepare(setup.resuming(run, done))
    return _complete(run, job, [task for task in job.tasks if task.key not in done])


def _complete(run: Run, job: Job, tasks: Sequence[Task]) -> Run:
    try:
        with job.around(run):
            run.append(_perform(tasks, job.threads, job.activity))
    except (KeyboardInterrupt, KgError):
        log.warning("The run is saved so far. To go on: kg bench --resume %s", run.id)
        raise
    run.update_manifest(finished=True, questions=len({task.case_id for task in job.tasks}))
    return run


def _perform(tasks: Sequence[Task], threads: int, activity: str) -> Iterator[Record]:
    pool = ThreadPoolExecutor(threads)
    each = pool.map if threads > 1 else map
    try:
        with progress(activity, len(tasks)) as advance:
            for record in each(lambda task: task.perform(), tasks):
                yield record
                advance(1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
