"""Lays out what is left before some goals: in stages or, under a limit of credits, in terms."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from kgplatform.core.errors import DomainError, UsageError
from kgplatform.core.phrases import listed
from kgplatform.core.requirements import AllOf, Requirement, choices_in, is_met
from kgplatform.course.choosing import cheapest
from kgplatform.course.course import reached
from kgplatform.course.position import Position
from kgplatform.plan.evidence import Edge

_MOST_NAMED = 12


@dataclass(frozen=True)
class Lesson:
    """`before` and `beside` are the prerequisites and co-requisites that the schedule uses."""

    concept: str
    stage: int
    before: tuple[str, ...]
    beside: tuple[str, ...]


class Schedule:
    def __init__(
        self, position: Position, goals: Sequence[str], max_credits: float | None = None
    ) -> None:
        self._position, self._course, self._goals = position, position.course, goals
        self._limit, self._chosen = max_credits, cheapest(position, goals)
        self._order = position.order(self._chosen.concepts)
        stages = list(self._order.stages())
        if max_credits is not None:
            stages = self._terms(stages, max_credits)
        self._stage = {c: number for number, each in enumerate(stages, start=1) for c in each}

    @cached_property
    def lessons(self) -> list[Lesson]:
        """In the order of study. Within a stage, a co-requisite comes before what needs it."""
        course, lessons = self._course, {concept: self._lesson(concept) for concept in self._stage}

        def place(lesson: Lesson) -> tuple[int, ...]:
            concept, is_goal = lesson.concept, lesson.concept in self._goals
            below = reached([concept], lambda c: self._in_stage(lessons[c].beside, lesson.stage))
            first = course.position[course.cycle_of.get(concept, [concept])[0]]
            late = len(below), len(below) > 1 and is_goal
            return lesson.stage, *late, first, is_goal, course.position[concept]

        return sorted(lessons.values(), key=place)

    @property
    def edges(self) -> tuple[Edge, ...]:
        pairs = ((e.concept, other) for e in self.lessons for other in (*e.before, *e.beside))
        return self._course.edges(pairs)

    @property
    def cycles(self) -> list[list[str]]:
        order = [lesson.concept for lesson in self.lessons]
        return [[c for c in order if c in cycle] for cycle in self._course.cycles(order)]

    def notes(self) -> Iterator[str]:
        course = self._course
        for goal in (goal for goal in self._goals if goal in self._position.known):
            yield f"{course.name(goal)} is already mastered."
        for cycle in self.cycles:
            yield _cycle_note([*map(course.name, cycle)])
        for lesson in self.lessons:
            name, needs = course.label(lesson.concept), self._position.needs(lesson.concept)
            for choice in choices_in(needs.whole):
                used = _used(choice, {*lesson.before, *lesson.beside})
                taken = listed([*map(course.label, used)], _MOST_NAMED)
                yield f"{name} needs {course.worded(choice)}: the plan takes {taken}."
        if not self._chosen.is_cheapest:
            yield "There are too many alternatives to try them all, so a cheaper plan may exist."
        if self._limit and (bare := course.in_order(self._stage.keys() - course.credits.keys())):
            yield f"No credits are given for {listed([*map(course.label, bare)])}: counted as 0."

    def _lesson(self, concept: str) -> Lesson:
        stage, needs = self._stage[concept], self._position.needs(concept)
        cycle, lacking = self._course.cycle_of.get(concept, ()), self._position.lacking(concept)

        def used(requirement: Requirement, latest: int) -> tuple[str, ...]:
            earlier = (c for c in lacking if self._stage.get(c, stage + 1) <= latest)
            there = {*earlier, *(c for c in cycle if c in self._stage)}
            return tuple(
                c for c in self._course.in_order(_used(requirement, there)) if c != concept
            )

        return Lesson(concept, stage, used(needs.before, stage - 1), used(needs.beside, stage))

    def _in_stage(self, concepts: Sequence[str], stage: int) -> list[str]:
        return [concept for concept in concepts if self._stage[concept] == stage]

    def _terms(self, stages: Sequence[set[str]], limit: float) -> list[set[str]]:
        """Fill each term, first with what has the longest chain after it."""
        course = self._course
        if limit <= 0:
            raise UsageError("The limit of credits must be more than 0.")
        if not course.credits:
            raise DomainError("No concept has credits. Add a column Credits, and load it again.")
        chain = dict.fromkeys(self._chosen.concepts, 0)
        for concept in (
            concept for stage in reversed(stages) for concept in course.in_order(stage)
        ):
            for other in chain.keys() & self._position.lacking(concept):
                chain[other] = max(chain[other], chain[concept] + 1)

        def credits(concepts: Collection[str]) -> float:
            return round(sum(course.credits.get(concept, 0) for concept in concepts), 6)

        def fill(open_now: set[str]) -> set[str]:
            ranked = sorted(course.in_order(open_now), key=lambda concept: -chain[concept])
            bundles, term = (
                [self._order.bundle(concept, open_now) for concept in ranked],
                set[str](),
            )
            for bundle in bundles:
                term |= bundle if credits(term | bundle) <= limit else set()
            if not term:
                least = min(bundles, key=credits)
                names = listed([*map(course.label, course.in_order(least))])
                raise UsageError(
                    f"One term must hold {names}: {credits(least):g} credits. "
                    f"Raise the limit from {limit:g} to at least that."
                )
            return term

        return list(self._order.stages(fill))


def _used(requirement: Requirement, there: Collection[str]) -> list[str]:
    """The concepts that meet a requirement, with one option of each choice."""
    if isinstance(requirement, str):
        return [requirement]
    parts = [part for part in requirement.parts if is_met(part, there.__contains__)]
    parts = parts if isinstance(requirement, AllOf) else parts[:1]
    return list(dict.fromkeys(concept for part in parts for concept in _used(part, there)))


def _cycle_note(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"{names[0]} depends on itself, which is a cycle."
    return f"{listed(names, _MOST_NAMED)} depend on each other in a cycle: study them together."
