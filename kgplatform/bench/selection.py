"""Decides which questions a benchmark asks."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from kgplatform.bench.cases import T1, T2, T3, T4, T5, Case, QuestionSet
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.question_files import read_cases
from kgplatform.bench.settings import RunSettings
from kgplatform.bench.suites import ckg, robustness, structural, studies
from kgplatform.core.errors import DomainError, UsageError
from kgplatform.core.progress import progress
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import key_of

log = logging.getLogger(__name__)

_GENERATED = {
    "ckg": ckg.generate,
    "structural": structural.generate,
    "false-premise": robustness.false_premises,
}
# These rework answerable questions: the user's own, or else generated ones.
_REWORKED = {"abstention": robustness.abstention, "saturation": robustness.saturation}

AGAINST_NONE = ("false-premise", *_REWORKED)


def check(suite: str | None) -> None:
    if suite not in (None, *_GENERATED, *_REWORKED):
        choices = ", ".join([*_GENERATED, *_REWORKED, *studies()])
        raise UsageError(f"There is no suite '{suite}'. Choose from: {choices}.")


def select(
    catalog: Catalog,
    domains: Sequence[str],
    default_domain: Callable[[], str],
    suite: str | None,
    settings: RunSettings,
) -> QuestionSet:
    given: list[Case] = []
    if settings.questions:
        from_files = _from_files(catalog, Path(settings.questions), domains)
        if suite not in _REWORKED:
            return from_files
        given = from_files.cases
        domains = [case.domain for case in given]
    names = dict.fromkeys(domains or [default_domain()])
    records = {record.key: record for record in map(catalog.record, names)}.values()
    others = [record.name for record in records if not record.learning_graph]
    if suite == "ckg" and others:
        raise UsageError(f"{others[0]} is not a learning graph. Use --suite structural for it.")
    questions = QuestionSet(suite or ("structural" if others else "ckg"))

    def generate(domain: Domain) -> QuestionSet:
        oracle, seed, count = domain.derived(Oracle), settings.seed, settings.per_category
        if questions.suite in _GENERATED:
            return _GENERATED[questions.suite](oracle, seed, count)
        own = [case for case in given if case.domain == domain.name]
        cases = own or robustness.answerable(oracle, seed, count)
        return _REWORKED[questions.suite](
            oracle, [c for c in cases if c.gold.nodes or c.gold.edges]
        )

    with progress("Writing questions", len(records)) as advance:
        for record in records:
            part = catalog.read(record.name, generate)
            questions.cases += part.cases
            questions.skipped |= part.skipped
            questions.copies += part.copies
            advance(1)
    if not questions.cases:
        raise DomainError(
            f"No question of the {questions.suite} suite can be made from this graph."
        )
    return questions


def _from_files(catalog: Catalog, path: Path, domains: Sequence[str]) -> QuestionSet:
    """`domains` picks among the file's domains, or says which one a single-domain file is about."""
    cases = read_cases(path, domains[0] if len(domains) == 1 else None)
    if domains:
        cases = _restricted(cases, [catalog.record(domain).name for domain in domains], path)
    loaded = {record.key: record.name for record in catalog.records()}
    missing = sorted({case.domain for case in cases if key_of(case.domain) not in loaded})
    if all(case.domain in missing for case in cases):
        raise DomainError(
            f"The questions are about {', '.join(missing[:5])}{' and more' * (len(missing) > 5)}, "
            "which is not loaded. Load it with `kg load-domain`, or name its domain with -d."
        )
    if missing:
        log.warning(
            "Not loaded, so their questions count as failed: %s. Use -d to leave them out.",
            ", ".join(missing),
        )
    cases = [replace(case, domain=loaded.get(key_of(case.domain), case.domain)) for case in cases]
    for name in {case.domain for case in cases} - set(missing):
        _warn_of_unknown_names(catalog.open(name), [case for case in cases if case.domain == name])
    is_ckg = all(case.category in (T1, T2, T3, T4, T5) for case in cases)
    is_structural = all(case.category in structural.CATEGORIES for case in cases)
    return QuestionSet("ckg" if is_ckg else "structural" if is_structural else "questions", cases)


def _warn_of_unknown_names(domain: Domain, cases: list[Case]) -> None:
    """A slip in a file would otherwise count against every retriever, unnoticed."""
    known = {node.name for node in domain.nodes.values()}
    named = ((c.id, name) for c in cases if c.gold.by_name for name in c.gold.nodes or ())
    if unknown := [(case, name) for case, name in named if name not in known]:
        log.warning(
            "%s expected name(s) are not in %s, such as '%s' in %s. "
            "Spell names as the domain does, and in a table put | between them.",
            *(len(unknown), domain.name, unknown[0][1], unknown[0][0]),
        )


def _restricted(cases: list[Case], domains: list[str], path: Path) -> list[Case]:
    keys = set(map(key_of, domains))
    if chosen := [case for case in cases if key_of(case.domain) in keys]:
        return chosen
    if len(domains) == 1 and len({key_of(case.domain) for case in cases}) == 1:
        log.warning("The questions name %s, and are asked of %s.", cases[0].domain, domains[0])
        return [replace(case, domain=domains[0]) for case in cases]
    raise UsageError(f"{path} has no question about {', '.join(domains)}.")
