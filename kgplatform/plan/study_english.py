"""Words the plans about a student's position and a course's book."""

from collections.abc import Sequence

from kgplatform.core.phrases import listed
from kgplatform.plan.study import (
    Blocked,
    Covered,
    Reachable,
    Ready,
    Remaining,
    Required,
    Startable,
    Student,
    Taught,
)
from kgplatform.plan.tree import Anchor, describe


@describe.register
def visit_remaining(left: Remaining) -> str:
    return f"the concepts left before {_names(left.goals)}, {_given(left.student)}"


@describe.register
def visit_startable(open_now: Startable) -> str:
    return f"the concepts that can be started {_given(open_now.student)}"


@describe.register
def visit_ready(ready: Ready) -> str:
    return f"whether {_names(ready.goals)} can be started {_given(ready.student)}"


@describe.register
def visit_reachable(way: Reachable) -> str:
    return f"whether {_names(way.goals)} can be learned {_given(way.student)}"


@describe.register
def visit_blocked(blocked: Blocked) -> str:
    return f"the concepts that cannot be learned {_given(blocked.student)}"


@describe.register
def visit_required(pair: Required) -> str:
    directly = "directly " * pair.is_direct
    return f"whether {pair.prerequisite} is {directly}required before {pair.concept}"


@describe.register
def visit_taught(taught: Taught) -> str:
    return f"where {taught.concept} is taught"


@describe.register
def visit_covered(covered: Covered) -> str:
    is_numbered = isinstance(covered.chapter, int)
    return f"the concepts of {'chapter' if is_numbered else 'the chapter on'} {covered.chapter}"


def _names(anchors: Sequence[Anchor]) -> str:
    return listed([*map(str, anchors)], most=len(anchors))


def _given(student: Student) -> str:
    known = [f"with {_names(student.known)} mastered"] * bool(student.known)
    missed = [f"without {_names(student.missed)}"] * bool(student.missed)
    return " but ".join([*known, *missed]) or "with nothing mastered"
