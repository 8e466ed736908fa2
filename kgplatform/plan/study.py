"""The plans that only a course has: those about a student's position, and about its book."""

from dataclasses import dataclass

from kgplatform.plan.tree import Anchor, Worded


class Study(Worded):
    """It is worked out on the whole course, as a study plan is, and not by one query."""


@dataclass(frozen=True)
class Student:
    """`missed` concepts were failed or skipped, whatever the `known` ones imply."""

    known: tuple[Anchor, ...] = ()
    missed: tuple[Anchor, ...] = ()


@dataclass(frozen=True)
class Remaining(Study):
    """The concepts of the student's study plan, without its goals."""

    goals: tuple[Anchor, ...]
    student: Student


@dataclass(frozen=True)
class Startable(Study):
    """The concepts that the student can start now."""

    student: Student


@dataclass(frozen=True)
class Ready(Study):
    """Whether the student can start each of the goals now."""

    goals: tuple[Anchor, ...]
    student: Student


@dataclass(frozen=True)
class Reachable(Study):
    """Whether the goals can be learned without what the student has missed."""

    goals: tuple[Anchor, ...]
    student: Student


@dataclass(frozen=True)
class Blocked(Study):
    """The concepts that cannot be learned without what the student has missed."""

    student: Student


@dataclass(frozen=True)
class Required(Study):
    """Whether the prerequisite must come before the concept, with no alternative to it."""

    concept: Anchor
    prerequisite: Anchor
    is_direct: bool = False


@dataclass(frozen=True)
class Taught(Study):
    """The chapters that teach a concept."""

    concept: Anchor


@dataclass(frozen=True)
class Covered(Study):
    """The concepts of a chapter, which is given by its number or by words of its title."""

    chapter: int | str
