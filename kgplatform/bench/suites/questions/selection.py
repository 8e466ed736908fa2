"""Decides which questions a run asks: those of a file, or ones generated for each domain."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from kgplatform.bench.cases import T1, T2, T3, T4, T5, Case, QuestionSet
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.question_files import read_cases
from kgplatform.bench.suites import ckg, structural
from kgplatform.bench.suites.base import Setup
from kgplatform.core.errors import DomainError, UsageError
from kgplatform.core.progress import progress
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import key_of

log = logging.getLogger(__name__)

# A generator takes one domain's gold queries, a seed, and the number of cases for each category.
Generate = Callable[[GoldQueries, int, int | None], QuestionSet]
Transform = Callable[[GoldQueries, Sequence[Case]], QuestionSet]


def select(
    setup: Setup, generate: Generate | None, transform: Transform | None
) -> tuple[str, QuestionSet]:
    """The name of the suite, as the run will record it, and the questions."""
    catalog, settings, domains = setup.catalog, setup.settings, setup.domains
    given: list[Case] = []
    if settings.questions:
        given = _from_files(catalog, Path(settings.questions), domains)
        if transform is None:
            return _suite_resembling(given), QuestionSet(given)
        domains = [case.domain for case in given]
    records = {r.key: r for r in map(catalog.record, domains or [setup.default_domain()])}.values()
    is_ckg = all(record.learning_graph for record in records)
    name = setup.suite or ("ckg" if is_ckg else "structural")
    generator = generate or (ckg.generate if is_ckg else structural.generate)

    def questions_of(domain: Domain) -> QuestionSet:
        queries = domain.derived(GoldQueries)
        own = QuestionSet([case for case in given if case.domain == domain.name])
        found = own if own.cases else generator(queries, settings.seed, settings.per_category)
        if transform is None:
            return found
        return transform(queries, [c for c in found.cases if c.gold.nodes or c.gold.edges])

    questions = QuestionSet()
    with progress("Writing questions", len(records)) as advance:
        for record in records:
            part = catalog.read(record.name, questions_of)
            questions.cases += part.cases
            questions.skipped |= part.skipped
            questions.copies += part.copies
            advance(1)
    if not questions.cases:
        raise DomainError(f"No question of the {name} suite can be made from this graph.")
    return name, questions


def _suite_resembling(cases: Sequence[Case]) -> str:
    categories = {case.category for case in cases}
    if categories <= {T1, T2, T3, T4, T5}:
        return "ckg"
    return "structural" if categories <= set(structural.CATEGORIES) else "questions"


def _from_files(catalog: Catalog, path: Path, domains: Sequence[str]) -> list[Case]:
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
    return cases


def _warn_of_unknown_names(domain: Domain, cases: list[Case]) -> None:
    """A misspelt name would otherwise count against every retriever, unnoticed."""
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
