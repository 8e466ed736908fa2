"""Where a student stands in a course: what they know, what they lack, and what they can start."""

from collections.abc import Iterable
from functools import cached_property

from kgplatform.core.ordering import Needs, Order
from kgplatform.core.requirements import (
    NOTHING,
    Requirement,
    all_of,
    is_met,
    named_in,
    replaced,
)
from kgplatform.course.course import Course, reached, way_back


class Position:
    """Mastering a concept implies what it requires, but no alternative and nothing `failed`."""

    def __init__(
        self, course: Course, mastered: Iterable[str] = (), failed: Iterable[str] = ()
    ) -> None:
        self.course, self.failed = course, set(failed)
        self.known = reached(mastered, course.required.__getitem__) - self.failed
        self._needs: dict[str, Needs] = {}

    @cached_property
    def unknown(self) -> list[str]:
        return [concept for concept in self.course.concepts if concept not in self.known]

    def needs(self, concept: str) -> Needs:
        """What the concept still needs."""
        if concept not in self._needs:
            self._needs[concept] = self.course.needs[concept].replaced(self.lack)
        return self._needs[concept]

    def lack(self, concept: str) -> Requirement:
        """What is to be learned to have a concept: itself, or what was failed beneath it."""
        if concept in self._sound:
            return NOTHING
        return all_of(self.course.in_order(self._beneath(concept) - self.known))

    def lacking(self, concept: str) -> list[str]:
        """The concepts that would help to meet what this one still needs."""
        return self.course.in_order(named_in(self.needs(concept).whole))

    def missing(self, concept: str) -> Requirement:
        """What keeps the student from starting the concept, or the cycle that it is in."""
        cycle = self.course.cycle_of.get(concept, [concept])
        own = (self.needs(member) for member in cycle if member not in self.known)
        outside = (needs.replaced(lambda c: NOTHING if c in cycle else c) for needs in own)
        return all_of(
            part
            for needs in outside
            for part in (needs.before, needs.replaced(self._unless_ready).beside)
        )

    @cached_property
    def ready(self) -> list[str]:
        """The unknown concepts that can be started now, some of them only with a co-requisite."""
        course, sound = self.course, self._sound

        def is_open(concept: str) -> bool:
            if sound.issuperset(course.named[concept]):
                return True
            if not (cycle := course.cycle_of.get(concept)):
                return is_met(course.needs[concept].before, sound.__contains__)
            members = (member for member in cycle if member not in self.known)
            return all(is_met(self.needs(m).before, cycle.__contains__) for m in members)

        candidates = list(filter(is_open, self.unknown))
        if all(course.needs[concept].beside == NOTHING for concept in candidates):
            return candidates
        return course.in_order(next(self.order(candidates).stages(), ()))

    def order(self, concepts: Iterable[str]) -> Order:
        """The order of study, if nothing but these concepts is to be learned."""
        return Order({concept: self.needs(concept) for concept in concepts}, self.course.cycle_of)

    def path_up(self, concept: str, goal: str) -> list[str]:
        """A shortest chain of edges from a concept that is lacking up to the goal."""
        return way_back(concept, [goal], self.unsound_below)

    def unsound_below(self, concept: str) -> list[str]:
        """What the concept directly needs that is unknown, or rests on something failed."""
        course, sound = self.course, self._sound
        if concept not in course.with_choices:
            return [other for other in course.named[concept] if other not in sound]
        left = replaced(course.needs[concept].whole, lambda c: NOTHING if c in sound else c)
        return course.in_order(named_in(left))

    def _unless_ready(self, concept: str) -> Requirement:
        return NOTHING if concept in self.ready else concept

    @cached_property
    def _sound(self) -> set[str]:
        """What is known, and rests on nothing that was failed."""
        above = self.course.required_for
        return self.known - reached(self.failed, lambda c: self.known.intersection(above[c]))

    def _beneath(self, concept: str) -> set[str]:
        below = self.course.required
        return reached([concept], lambda c: set(below[c]) - self._sound if c in self.known else ())
