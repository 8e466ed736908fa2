"""Carries out the teaching requests of `KnowledgeBase`: reads their files, then the domain."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.limits import require_short
from kgplatform.core.phrases import listed
from kgplatform.course.book import book_of
from kgplatform.course.course import course_of
from kgplatform.models.session import Session
from kgplatform.retrievers.facts import FactList
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import key_of
from kgplatform.store.text.corpus import Corpus
from kgplatform.teach.analysis import Analysis, analyze
from kgplatform.teach.changes import Changes, changes_between, loaded_graph
from kgplatform.teach.class_report import ClassReport, class_report
from kgplatform.teach.concept_resolver import ConceptResolver
from kgplatform.teach.grade_book import read_grade_book
from kgplatform.teach.marks import checked_pass_mark
from kgplatform.teach.mastered_file import one_students, read_mastered
from kgplatform.teach.matching import DomainMatcher
from kgplatform.teach.recommendation import Recommendation, recommend
from kgplatform.teach.strategies import Student, strategy_named
from kgplatform.teach.study_plan import StudyPlan, study_plan
from kgplatform.teach.text_checks import check_text
from kgplatform.teach.tutor import facts_for, with_reply

if TYPE_CHECKING:
    from kgplatform.formats.format import ReadOptions

# Gives, for each concept that a student has a mark in, whether it is mastered. The latest is last.
Mastered = Callable[[ConceptResolver], dict[str, bool]]


def mastered_from(
    names: Sequence[str], file: str | Path | None, pass_mark: float, student: str | None
) -> Mastered:
    """Read the file now, so that a bad one starts no server, and resolve the names later."""
    checked_pass_mark(pass_mark)
    if file is None and student:
        raise UsageError("--student chooses from a file of marks. Add --mastered-file.")
    path = None if file is None else Path(file).expanduser()
    marks = read_mastered(path, pass_mark) if path else []

    def resolved(resolver: ConceptResolver) -> dict[str, bool]:
        filed = one_students(resolver.passed(marks), student, path) if path else {}
        return filed | dict.fromkeys(resolver.concepts(names), True)

    return resolved


def plan_for(
    catalog: Catalog,
    domain: str | None,
    goals: Sequence[str],
    mastered: Mastered,
    max_credits: float | None,
) -> StudyPlan:
    if not goals:
        raise UsageError("A study plan needs a goal.")

    def work(stored: Domain) -> StudyPlan:
        names, course = ConceptResolver(stored), stored.derived(course_of)
        wanted, student = names.concepts(goals), Student.marked(course, mastered(names))
        book = stored.derived(book_of)
        return study_plan(student.position, wanted, book, max_credits, names.notes)

    return catalog.read(domain, work)


def report_on_class(
    catalog: Catalog, domain: str | None, file: str | Path, pass_mark: float
) -> ClassReport:
    book = read_grade_book(Path(file).expanduser(), checked_pass_mark(pass_mark))

    def work(stored: Domain) -> ClassReport:
        names = ConceptResolver(stored)
        marks = names.passed(book)
        if not any(marks.values()) and names.notes:
            found = listed([f"'{name}'" for table in book for name in table.names])
            message = f"names no concept of {stored.name}, only {found}. Check the domain."
            raise InputError.at(book[0].path, None, message)
        return class_report(stored.name, stored.derived(course_of), marks, names.notes)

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
        student = Student.marked(stored.derived(course_of), mastered(names), asked)
        found = recommend(student, DomainMatcher(stored), strategy, k, names.notes)
        return found, facts_for(found, stored) if tutor and found.suggestions else None

    found, facts = catalog.read(domain, work)
    # The model is called outside the read, which runs again if the domain changes meanwhile.
    return with_reply(found, asked, facts, tutor) if facts and tutor else found


def analysis_of(catalog: Catalog, domain: str | None, top: int) -> Analysis:
    if top < 1:
        raise UsageError("top must be 1 or more.")

    def work(stored: Domain) -> Analysis:
        course, chunks = stored.derived(course_of), stored.derived(Corpus).chunks
        return analyze(course, top, check_text(course, stored.derived(book_of), chunks))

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
