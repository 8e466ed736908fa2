"""Decides which traces a run uses: the user's own, a textbook's, or ones made from the graph."""

import logging
import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from kgplatform.bench.cases import grouped, interleaved
from kgplatform.bench.settings import QUESTIONS_FOR_A_MODEL, RunSettings
from kgplatform.bench.suites.next_concept import traces
from kgplatform.bench.suites.next_concept.textbook import is_textbook, read_textbook
from kgplatform.bench.suites.next_concept.traces import Trace
from kgplatform.core.errors import DomainError, InputError, Problem, UsageError
from kgplatform.course.course import course_of
from kgplatform.files.questions import Entry, files_in, read_entries
from kgplatform.store.catalog import Catalog
from kgplatform.store.read.domain import Domain
from kgplatform.store.record import key_of
from kgplatform.teach.concept_resolver import ConceptResolver

log = logging.getLogger(__name__)


def select(catalog: Catalog, domains: Sequence[str], settings: RunSettings) -> list[Trace]:
    """The traces, shuffled and taken from each domain in turn, so that any prefix is fair."""
    names = list(dict.fromkeys(catalog.record(domain).name for domain in domains))
    found = list(_traces(catalog, names, settings))
    if not found:
        raise UsageError(f"{settings.questions} has no trace for {', '.join(names) or 'a domain'}.")
    chance, by_domain = random.Random(settings.seed), []
    for of_domain in grouped(found, lambda trace: trace.domain).values():
        groups = [chance.sample(g, len(g)) for g in grouped(of_domain, lambda t: t.group).values()]
        by_domain.append(chance.sample(groups, len(groups)))
    calls_model = settings.generate or settings.judge
    limit = settings.limit or (QUESTIONS_FOR_A_MODEL if calls_model else None)
    return list(chain.from_iterable(interleaved(by_domain)))[:limit]


def _traces(catalog: Catalog, names: list[str], settings: RunSettings) -> Iterator[Trace]:
    if settings.questions is None:
        count = settings.per_category or traces.CONCEPTS_ASKED
        for name in names:
            course = catalog.read(name, lambda domain: domain.derived(course_of))
            yield from traces.from_numbering(course, name, count, settings.seed)
        return
    path = Path(settings.questions).expanduser()
    books = _textbooks(catalog, path, names)
    if books is None:
        yield from _user_traces(catalog, path, names)
        return
    for name, folder in books.items():
        course = catalog.read(name, lambda domain: domain.derived(course_of))
        try:
            order, asked = read_textbook(folder, course)
        except InputError as error:
            if names or len(books) == 1:
                raise
            log.warning("Skipped %s", error)
        else:
            yield from traces.from_questions(course, name, order, asked, settings.seed)


def _textbooks(catalog: Catalog, path: Path, names: list[str]) -> dict[str, Path] | None:
    """The book of each domain, if the path is a book or a folder of them."""
    if is_textbook(path):
        return dict.fromkeys(names or [catalog.record(path.resolve().name).name], path)
    books = {key_of(folder.name): folder for folder in path.glob("*") if is_textbook(folder)}
    if not books:
        return None
    if lacking := [name for name in names if key_of(name) not in books]:
        raise UsageError(f"{path} has no textbook called {lacking[0]}. Give the book's own folder.")
    wanted = names or [record.name for record in catalog.records()]
    return {name: books[key_of(name)] for name in wanted if key_of(name) in books}


def _user_traces(catalog: Catalog, path: Path, names: list[str]) -> list[Trace]:
    entries = [entry for file in files_in(path) for entry in read_entries(file)]
    loaded = names or [record.name for record in catalog.records()]
    found, problems = [], []
    for number, entry in enumerate(entries, start=1):
        name = entry.text("domain") or (loaded[0] if len(loaded) == 1 else None)
        try:
            if name is None:
                raise DomainError('names no domain. Add "domain": "...", or give one with -d.')
            if not names or key_of(name) in map(key_of, names):
                found.append(_user_trace(entry, str(number), catalog.open(name)))
        except DomainError as error:
            problems.append(Problem(entry.path, entry.line, str(error)))
    if problems:
        raise InputError(problems)
    return found


def _user_trace(entry: Entry, trace_id: str, domain: Domain) -> Trace:
    resolver = ConceptResolver(domain)

    def concepts(key: str) -> list[str]:
        value = entry.fields.get(key)
        texts = value if isinstance(value, list) else str("" if value is None else value).split("|")
        return resolver.concepts(str(text) for text in texts if str(text).strip())

    mastered, expected, about = concepts("mastered"), concepts("expect"), concepts("about")
    if len(about) > 1 or not (expected or about):
        raise DomainError(
            'needs "expect", the right next concept or a list of them; or "about", the one '
            "concept that the question is about."
        )
    question = (entry.text("question", "query") or "").strip()
    return Trace(
        id=f"{domain.name}/{trace_id}",
        group=f"{domain.name}/{question or trace_id}",
        domain=domain.name,
        origin="your own",
        question=question,
        mastered=mastered,
        expected=expected or traces.next_steps(domain.derived(course_of), about[0], mastered),
        subject=about[0] if about else None,
    )
