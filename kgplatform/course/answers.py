"""Runs the plans about a student's position and a course's book."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatch
from itertools import pairwise

from kgplatform.core.errors import UsageError
from kgplatform.core.phrases import listed
from kgplatform.core.requirements import NOTHING, choices_in, is_met, named_in
from kgplatform.course.book import Book, book_of
from kgplatform.course.course import Course, course_of, reached, way_back
from kgplatform.course.position import Position
from kgplatform.course.schedule import Schedule
from kgplatform.plan import Among, Anchor, Plan, study
from kgplatform.plan.evidence import Edge, Evidence, to_passage
from kgplatform.store.read.domain import Domain

_MOST_WORDED = 3
_BY_NAMES = "The book has no 'Concepts Covered' lists, so this goes by its headings and its names."


def run(domain: Domain, plan: Plan, limit: int) -> Evidence:
    """The concepts are chosen in memory. The query that is shown fetches them."""
    found = _answer(plan.select, domain.derived(course_of), domain)
    if found.status != "answered":
        return found
    nodes, total = found.nodes[:limit], len(found.nodes)
    ends = dict.fromkeys(end for edge in found.edges for end in (edge.source, edge.target))
    ids = tuple(dict.fromkeys([*(node.id for node in (*nodes, *found.supporting)), *ends]))
    shown = {node.id for node in nodes}
    found = replace(
        found,
        plan=plan,
        nodes=nodes,
        supporting=tuple(domain.nodes[each] for each in ids if each not in shown),
        cypher=domain.run(Plan(Among(ids)), len(ids) + 1).cypher,
        total=total,
        truncated=total > limit,
    )
    if plan.returns == "count":
        return replace(found, value=total, columns=("count",), rows=((total,),))
    if found.value is not None:
        return replace(found, columns=("answer",), rows=((found.value,),))
    if found.literals:
        return replace(found, columns=("chapter",), rows=tuple((c,) for c in found.literals))
    return replace(found, columns=("name",), rows=tuple((node.name,) for node in nodes))


def alternatives_among(edges: Iterable[Edge], domain: Domain) -> str:
    """Says which of an answer's prerequisites are only alternatives."""
    course = domain.derived(course_of)
    sources = dict.fromkeys(edge.source for edge in course.alternatives(edges))
    said = [_needs(course, concept) for concept in list(sources)[:_MOST_WORDED]]
    more = ["Others have alternatives too: `kg plan` chooses."] * (len(sources) > _MOST_WORDED)
    return " ".join([*said, *more])


@singledispatch
def _answer(asked: object, course: Course, domain: Domain) -> Evidence:
    raise NotImplementedError(type(asked).__name__)


@_answer.register
def _remaining(asked: study.Remaining, course: Course, domain: Domain) -> Evidence:
    goals = _ids(course, asked.goals)
    schedule = Schedule(_position(course, asked.student), goals)
    # One goal may itself be left before another.
    needed = {other for each in schedule.lessons for other in (*each.before, *each.beside)}
    left = (e.concept for e in schedule.lessons if e.concept not in goals or e.concept in needed)
    left = (concept for concept in left if [concept] != goals)
    return _found(course, left, schedule.edges, schedule.notes(), about=goals)


@_answer.register
def _startable(asked: study.Startable, course: Course, domain: Domain) -> Evidence:
    position = _position(course, asked.student)
    # What builds on the student's work comes before what anyone could start.
    ready = sorted(position.ready, key=lambda concept: not course.prerequisites(concept))
    pairs = (
        (c, other) for c in ready for other in course.prerequisites(c) if other in position.known
    )
    return _found(course, ready, course.edges(pairs), _companions(position, ready))


@_answer.register
def _ready(asked: study.Ready, course: Course, domain: Domain) -> Evidence:
    position, goals = _position(course, asked.student), _ids(course, asked.goals)
    missing = {goal: lack for goal in goals if (lack := position.missing(goal)) != NOTHING}
    notes = [f"{course.label(g)} still needs {course.worded(m)}." for g, m in missing.items()]
    pairs = [(goal, other) for goal, lack in missing.items() for other in named_in(lack)]
    if not missing:
        pairs = [(g, o) for g in goals for o in course.prerequisites(g) if o in position.known]
        notes = _companions(position, goals)
    return replace(_found(course, (), course.edges(pairs), notes, goals), value=not missing)


@_answer.register
def _reachable(asked: study.Reachable, course: Course, domain: Domain) -> Evidence:
    goals, missed = _ids(course, asked.goals), _ids(course, asked.student.missed)
    closed = course.closed_without(missed)
    for goal in (goal for goal in goals if goal in closed):
        return replace(_why_blocked(course, goal, missed, closed), value=False)
    below = reached(goals, lambda concept: set(course.named[concept]) - closed)
    choosing = [c for c in course.in_order(below) if not closed.isdisjoint(course.named[c])]
    notes = [_needs(course, concept) for concept in choosing[:_MOST_WORDED]]
    return replace(_found(course, (), (), notes, [*goals, *missed]), value=True)


@_answer.register
def _blocked(asked: study.Blocked, course: Course, domain: Domain) -> Evidence:
    missed = _ids(course, asked.student.missed)
    closed = course.closed_without(missed)
    blocked = course.in_order(closed - {*missed, *_ids(course, asked.student.known)})
    pairs = ((c, other) for c in blocked for other in course.named[c] if other in closed)
    return _found(course, blocked, course.edges(pairs), about=missed)


@_answer.register
def _required(asked: study.Required, course: Course, domain: Domain) -> Evidence:
    concept, other = _ids(course, (asked.concept, asked.prerequisite))
    closed = {other} if asked.is_direct else course.closed_without([other])
    if concept != other and not is_met(course.needs[concept].before, lambda c: c not in closed):
        return replace(_why_blocked(course, concept, [other], closed), value=True)
    path = way_back(other, [concept], course.named.__getitem__)
    notes = [_needs(course, each) for each in path[1:] if _has_a_choice(course, each)]
    edges = course.edges(pairwise(reversed(path)))
    return replace(_found(course, (), edges, notes[:_MOST_WORDED], [concept, other]), value=False)


@_answer.register
def _taught(asked: study.Taught, course: Course, domain: Domain) -> Evidence:
    book, (concept,) = domain.derived(book_of), _ids(course, [asked.concept])
    if not book.chapters:
        return _no_book(domain)
    if not (chapters := book.teaching(concept)):
        named_in_text = listed([str(each) for each, _ in book.mentions[concept].most_common()])
        note = f"No chapter {'lists' if book.has_lists else 'names'} {asked.concept}."
        note += f" It is mentioned in {named_in_text}." * bool(named_in_text)
        return Evidence(status="not_found", note=note)
    chunk = book.section(concept, chapters[0])
    place = f'"{chunk.title}" in {chunk.source}' if chunk else chapters[0].chunks[0].source
    passages = (to_passage(chunk),) if chunk else ()
    found = _found(course, (), (), [f"See {place}.", *_method(book)], [concept])
    return replace(found, literals=tuple(map(str, chapters)), passages=passages)


@_answer.register
def _covered(asked: study.Covered, course: Course, domain: Domain) -> Evidence:
    book, wanted = domain.derived(book_of), asked.chapter
    if not book.chapters:
        return _no_book(domain)
    numbered = [chapter for chapter in book.chapters if chapter.number == wanted]
    found = book.titled(wanted) if isinstance(wanted, str) else numbered
    if len(found) > 1:
        note = f"'{wanted}' is in the titles of {len(found)} chapters."
        titles = tuple(map(str, found))
        return Evidence(status="ambiguous", note=note, candidates=titles, unclear=str(wanted))
    if not found:
        span = f"{book.chapters[0].number} to {book.chapters[-1].number}"
        return Evidence(
            status="not_found", note=f"The book has no chapter '{wanted}', only {span}."
        )
    chapter = found[0]
    if not (concepts := book.covered(chapter)):
        return Evidence(status="not_found", note=f"{chapter} lists no concept of the course.")
    notes = [f"That is {chapter}, in {chapter.chunks[0].source}.", *_method(book)]
    if strangers := book.strangers.get(chapter):
        notes.append(f"It also lists {listed(strangers)}, which the course does not have.")
    return _found(course, concepts, (), notes)


def _found(
    course: Course,
    concepts: Iterable[str],
    edges: Sequence[Edge],
    notes: Iterable[str] = (),
    about: Iterable[str] = (),
) -> Evidence:
    return Evidence(
        nodes=tuple(course.concepts[concept] for concept in concepts),
        supporting=tuple(course.concepts[concept] for concept in about),
        edges=tuple(edges),
        note=" ".join(notes),
    )


def _why_blocked(course: Course, goal: str, missed: Sequence[str], closed: set[str]) -> Evidence:
    """A shortest chain from the goal to something missed, with no way around any of its edges."""

    def unmet(concept: str) -> list[str]:
        return course.in_order(named_in(course.needs[concept].within(closed).whole))

    paths = (way_back(concept, [goal], unmet)[::-1] for concept in missed)
    path = min(filter(None, paths), key=len, default=[goal])
    chain = ", which needs ".join(map(course.label, path[1:]))
    notes = [f"{course.label(goal)} needs {chain}."] * bool(chain)
    notes += ["No alternative avoids that."] * any(
        other not in course.required[concept] for concept, other in pairwise(path)
    )
    return _found(course, (), course.edges(pairwise(path)), notes, path)


def _companions(position: Position, concepts: Iterable[str]) -> list[str]:
    course, besides = position.course, ((c, position.needs(c).beside) for c in concepts)
    return [f"Take {course.worded(b)} with {course.label(c)}." for c, b in besides if b != NOTHING]


def _has_a_choice(course: Course, concept: str) -> bool:
    needs = course.needs[concept]
    return bool(choices_in(needs.before)) or needs.beside != NOTHING


def _needs(course: Course, concept: str) -> str:
    return f"{course.label(concept)} needs {course.requirement(concept)}."


def _method(book: Book) -> list[str]:
    return [] if book.has_lists else [_BY_NAMES]


def _no_book(domain: Domain) -> Evidence:
    note = f"{domain.name} has no book. Add its chapters with `kg ingest PATH -d {domain.name}`."
    return Evidence(status="not_found", note=note)


def _position(course: Course, student: study.Student) -> Position:
    return Position(course, _ids(course, student.known), _ids(course, student.missed))


def _ids(course: Course, anchors: Iterable[Anchor]) -> list[str]:
    for anchor in anchors:
        if anchor.id not in course.concepts:
            raise UsageError(f"{anchor} is no concept of the course.")
    return [anchor.id for anchor in anchors]
