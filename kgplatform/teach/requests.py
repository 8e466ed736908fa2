"""Carries out the teaching requests of `KnowledgeBase`: reads their files, then the domain."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.limits import require_short
from kgplatform.models.session import Session
from kgplatform.retrievers.facts import FactList
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import key_of
from kgplatform.store.text.corpus import Corpus
from kgplatform.teach.analysis import Analysis, analyze
from kgplatform.teach.changes import Changes, changes_between, loaded_graph
from kgplatform.teach.concept_resolver import ConceptResolver
from kgplatform.teach.course import course_of
from kgplatform.teach.early_use import early_uses
from kgplatform.teach.mastered_file import read_mastered
from kgplatform.teach.matching import DomainMatcher
from kgplatform.teach.recommendation import Recommendation, recommend
from kgplatform.teach.strategies import Student, strategy_named
from kgplatform.teach.study_plan import StudyPlan, study_plan
from kgplatform.teach.tutor import facts_for, with_reply

if TYPE_CHECKING:
    from kgplatform.formats.format import ReadOptions

Mastered = Callable[[ConceptResolver], list[str]]


def mastered_from(names: Sequence[str], file: str | Path | None) -> Mastered:
    """Read the file now, so that a bad one starts no server, and resolve the names later."""
    if file is None:
        return lambda resolver: resolver.concepts(names)
    lines = read_mastered(path := Path(file).expanduser())
    return lambda resolver: [*resolver.concepts_in(lines, path), *resolver.concepts(names)]


def plan_for(
    catalog: Catalog, domain: str | None, goals: Sequence[str], mastered: Mastered
) -> StudyPlan:
    if not goals:
        raise UsageError("A study plan needs a goal.")

    def work(stored: Domain) -> StudyPlan:
        names, course = ConceptResolver(stored), stored.derived(course_of)
        return study_plan(course, names.concepts(goals), mastered(names), names.notes)

    return catalog.read(domain, work)


def recommendation_for(
    catalog: Catalog,
    domain: str | None,
    mastered: Mastered,
    question: str,
    strategy: str,
    k: int,
    tutor: Session | None,
) -> Recommendation:
    strategy_named(strategy)  # A mistyped name should start no server.
    require_short(question)
    asked = question.strip()

    def work(stored: Domain) -> tuple[Recommendation, FactList | None]:
        names = ConceptResolver(stored)
        student = Student(stored.derived(course_of), mastered(names), asked)
        found = recommend(student, DomainMatcher(stored), strategy, k, names.notes)
        return found, facts_for(found, stored) if tutor and found.suggestions else None

    found, facts = catalog.read(domain, work)
    # The model is called outside the read, which runs again if the domain changes meanwhile.
    return with_reply(found, asked, facts, tutor) if facts and tutor else found


def analysis_of(catalog: Catalog, domain: str | None, top: int) -> Analysis:
    if top < 1:
        raise UsageError("top must be 1 or more.")

    def work(stored: Domain) -> Analysis:
        course = stored.derived(course_of)
        return analyze(course, top, early_uses(course, stored.derived(Corpus).chunks))

    return catalog.read(domain, work)


def changes_from(
    catalog: Catalog, domain: str | None, place: str | Path, options: "ReadOptions", is_first: bool
) -> Changes:
    """With `is_first`, no server has been set up, so none is started for a file with errors."""
    from kgplatform.formats import inputs, validation

    source, *others = inputs.find_inputs([place], mapped=bool(options.mapping))
    if others:
        raise UsageError(f"{place} holds {len(others) + 1} domains. Give the files of one.")
    records = [] if is_first else catalog.records()
    named = (each for each in records if each.key == key_of(domain or source.name))
    record = next(named, records[0] if domain is None and len(records) == 1 else None)
    parsed = source.read(options.after(record))
    if parsed.errors:
        raise InputError(parsed.errors)
    name, old = catalog.read(record.name if record else domain, lambda d: (d.name, loaded_graph(d)))
    return changes_between(old, parsed.graph, name, validation.load_warnings(parsed))
