"""Asks every contender every question, saving each outcome as it comes."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgplatform.answer.asking import ask, failure
from kgplatform.bench import costs
from kgplatform.bench.cases import Case, QuestionSet
from kgplatform.bench.contenders import Contender, contender
from kgplatform.bench.metrics import dag_richness
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.outcomes import Outcome, TokenCounter, observe
from kgplatform.bench.runs import Run
from kgplatform.errors import DomainError, KgError, ModelError, UsageError
from kgplatform.models.tokens import TOKENIZER, token_counter
from kgplatform.progress import progress
from kgplatform.store.catalog import Catalog
from kgplatform.store.domain import Domain

log = logging.getLogger(__name__)

# Far above any gold, so that a score never depends on where a result was cut.
_RESULT_LIMIT = 100_000


def start(
    catalog: Catalog,
    root: Path,
    questions: QuestionSet,
    contenders: Sequence[Contender],
    settings: Mapping[str, Any],
) -> Run:
    loaded = {record.name for record in catalog.records()}
    domains = sorted({case.domain for case in questions.cases} & loaded)
    manifest = {
        "suite": questions.suite,
        "retrievers": [each.name for each in contenders],
        "specs": {each.name: each.spec for each in contenders},
        "built_in": [each.name for each in contenders if each.built_in],
        "settings": dict(settings),
        "skipped": questions.skipped,
        "domains": {name: catalog.read(name, _describe) for name in domains},
        "questions_sha256": hashlib.sha256(repr(questions.cases).encode()).hexdigest(),
        "tokenizer": TOKENIZER,
        "versions": {"server": catalog.database.server_version()},
        "finished": False,
    }
    return Run.create(root, manifest, questions.cases)


def contenders_of(catalog: Catalog, run: Run, given: Sequence[Contender]) -> list[Contender]:
    """Those of a run that is to be resumed, after checking that its data is as it was."""
    for name, described in run.manifest.get("domains", {}).items():
        if catalog.record(name).digest != described["sha256"]:
            raise KgError(f"{name} has changed since the run {run.id} began. Start a new run.")
    by_name = {each.name: each for each in given}
    for name, spec in run.manifest.get("specs", {}).items():
        if name not in by_name and spec is None:
            raise UsageError(f"To resume this run, pass its function '{name}' in `retrievers`.")
    return [
        by_name.get(name) or contender(spec) for name, spec in run.manifest.get("specs", {}).items()
    ]


def finish(catalog: Catalog, run: Run, contenders: Sequence[Contender]) -> None:
    if run.manifest["finished"]:
        return
    settings = run.manifest["settings"]
    done = {(outcome.retriever, outcome.case, outcome.repeat) for outcome in run.outcomes()}
    todo = [
        (each, case, repeat)
        for repeat in range(settings["repeats"])
        for case in run.cases
        for each in contenders
        if (each.name, case.id, repeat) not in done
    ]
    try:
        run.append(_outcomes(catalog, todo, settings["seed"]))
        if settings["costs"]:
            run.update_manifest(costs=costs.measure(catalog, list(run.manifest["domains"])))
    except (KeyboardInterrupt, KgError):
        log.warning("The run is saved so far. To go on: kg bench --resume %s", run.id)
        raise
    run.update_manifest(finished=True)


def _outcomes(
    catalog: Catalog, todo: Sequence[tuple[Contender, Case, int]], seed: int
) -> Iterator[Outcome]:
    count_tokens = _token_counter()
    with progress("Asking", len(todo)) as advance:
        for each, case, repeat in todo:
            try:
                answer = ask(
                    catalog,
                    case.question,
                    case.domain,
                    each.name,
                    each.retriever_for(case),
                    limit=_RESULT_LIMIT,
                    seed=seed + repeat,
                )
                oracle = catalog.open(case.domain).derived(Oracle)
            except DomainError as error:
                answer, oracle = failure(each.name, error), None
            yield observe(each.name, case, repeat, answer, oracle, count_tokens)
            advance(1)


def _token_counter() -> TokenCounter | None:
    try:
        return token_counter()
    except ModelError:
        log.warning("The tokenizer could not be downloaded, so tokens are not measured.")
        return None


def _describe(domain: Domain) -> dict[str, Any]:
    record, degrees = domain.record, domain.derived(Oracle).in_degrees
    nodes, edges = record.schema.nodes, record.schema.edges
    return {
        "nodes": nodes,
        "edges": edges,
        "sha256": record.digest,
        "embedder": record.embedding_model,
        "richness": dag_richness(nodes, edges, sum(not degree for degree in degrees.values())),
    }
