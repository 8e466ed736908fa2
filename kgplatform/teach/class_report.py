"""What each student of a class can do next, and where the class is stuck."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kgplatform.core.errors import UsageError
from kgplatform.core.requirements import is_met
from kgplatform.course.course import Course, reached
from kgplatform.course.position import Position
from kgplatform.files import saving
from kgplatform.files.spreadsheet import csv_bytes
from kgplatform.teach.strategies import Student, by_structure


@dataclass(frozen=True)
class StudentReport:
    """`mastered` includes what that implies. `gaps` are the earliest concepts that hold them up."""

    name: str
    mastered: list[str]
    next: list[str]
    gaps: list[str]


@dataclass(frozen=True)
class Gap:
    """A concept that is an earliest gap of so many `students`, and that `leads_to` so many more."""

    id: str
    name: str
    students: int
    leads_to: int
    who: list[str]


@dataclass(frozen=True, kw_only=True)
class ClassReport:
    """`mastery` has, for each concept that the marks say anything of, the share that knows it."""

    domain: str
    students: list[StudentReport]
    stuck: list[Gap]
    mastery: dict[str, float]
    notes: list[str]
    course: Course = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "students": [dict(vars(student)) for student in self.students],
            "stuck": [dict(vars(gap)) for gap in self.stuck],
            "notes": self.notes,
        }

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a table with a row for each student, or a page, by the file's ending."""
        path = Path(path).expanduser()
        if path.suffix.lower() == ".csv":
            rows = (
                [each.name, len(each.mastered), " | ".join(each.gaps), " | ".join(each.next)]
                for each in self.students
            )
            data = csv_bytes([["Student", "Mastered", "Stuck on", "Next"], *rows])
        elif path.suffix.lower() in (".html", ".htm"):
            from kgplatform.teach.class_page import class_page

            tables = self.to_dict()
            parts = self.domain, self.course, self.mastery, tables["stuck"], tables["students"]
            data = class_page(*parts).encode()
        else:
            raise UsageError(f"Name the file .csv or .html, and not '{path.name}'.")
        saving.save({path: data}, overwrite=overwrite)


def class_report(
    domain: str,
    course: Course,
    marks: Mapping[str, Mapping[str, bool]],
    notes: Sequence[str] = (),
) -> ClassReport:
    """`marks` says, for each student and concept, whether it was passed."""
    labels = {concept: course.label(concept) for concept in course.concepts}
    assessed = {concept for own in marks.values() for concept in own}
    has_failures = not all(all(own.values()) for own in marks.values())
    reports, stuck, knowing = [], defaultdict(list), Counter[str]()
    for name, own in marks.items():
        student = Student.marked(course, own)
        position = student.position
        # In a book of ticks alone, the only sign of trouble is a tick that others have.
        troubles = student.failed if has_failures else assessed - position.known
        gaps = _earliest(position, troubles, assessed)
        for concept in gaps:
            stuck[concept].append(name)
        knowing.update(position.known)
        mastered = [label for concept, label in labels.items() if concept in position.known]
        upcoming = dict.fromkeys(
            [*filter(position.ready.__contains__, gaps), *by_structure(student)]
        )
        reports.append(
            StudentReport(name, mastered, *([labels[c] for c in each] for each in (upcoming, gaps)))
        )
    ranked = sorted(course.in_order(stuck), key=lambda c: (-len(stuck[c]), -course.reach[c]))
    return ClassReport(
        domain=domain,
        students=reports,
        stuck=[Gap(c, labels[c], len(stuck[c]), course.reach[c], stuck[c]) for c in ranked],
        mastery={c: knowing[c] / len(marks) for c in course.in_order({*knowing, *assessed})},
        notes=list(notes),
        course=course,
    )


def _earliest(position: Position, troubles: Iterable[str], assessed: set[str]) -> list[str]:
    """Trace troubles back to the assessed concepts that no other such gap has to come before."""
    course, gaps = position.course, assessed - position.known
    closed = course.closed_without(gaps)

    def is_first(concept: str) -> bool:
        cycle = course.cycle_of.get(concept, ())
        return is_met(course.needs[concept].before, lambda c: c not in closed or c in cycle)

    return course.in_order(filter(is_first, gaps & reached(troubles, position.unsound_below)))
