"""Carries out the teaching requests of `KnowledgeBase`: reads their files, then the domain."""

from collections.abc import Callable, Sequence
from pathlib import Path

from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.limits import require_short
from kgplatform.models.session import Session
from kgplatform.retrievers.facts import FactList
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain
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


def changes_from(catalog: Catalog, domain: str | None, path: Path) -> Changes:
    from kgplatform.formats import sources, validation

    source, *others = sources.find_sources([path])
    if others:
        raise UsageError(f"{path} holds {len(others) + 1} domains. Give the files of one.")
    parsed = source.read()
    if parsed.errors:
        raise InputError(parsed.errors)
    if domain is None and catalog.find(source.name):
        domain = source.name
    name, old = catalog.read(domain, lambda stored: (stored.name, loaded_graph(stored)))
    return changes_between(old, parsed.graph, name, validation.load_warnings(parsed))
