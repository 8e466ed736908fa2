"""What is still to be learned for a goal, in an order that respects every prerequisite."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from kgplatform.core.errors import UsageError
from kgplatform.core.phrases import counted, listed
from kgplatform.course.book import Book
from kgplatform.course.course import reached
from kgplatform.course.position import Position
from kgplatform.course.schedule import Lesson, Schedule
from kgplatform.files import saving
from kgplatform.plan.evidence import Edge, Node
from kgplatform.teach import plan_formats
from kgplatform.teach.study_step import StudyStep

_BY_SUFFIX = {".md": "markdown", ".csv": "csv", ".mmd": "mermaid", ".mermaid": "mermaid"}


@dataclass(frozen=True, kw_only=True)
class StudyPlan:
    """`mastered` is what the goals need and the student knows. `cycles` holds ids.

    With `max_credits`, each stage is a term that holds no more than that.
    """

    steps: tuple[StudyStep, ...]
    goals: tuple[Node, ...]
    edges: tuple[Edge, ...]
    mastered: tuple[Node, ...]
    cycles: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]
    max_credits: float | None = None

    @property
    def items(self) -> list[str]:
        """The names in study order, a goal last."""
        return [step.name for step in self.steps]

    @property
    def stages(self) -> list[list[StudyStep]]:
        """The steps by stage. Those of one stage do not need each other, except in a cycle."""
        return [list(steps) for _, steps in groupby(self.steps, key=lambda step: step.stage)]

    def render(self, format: str = "text") -> str:
        """Return the plan as "text", "markdown", "csv" or "mermaid"."""
        goals = listed([goal.name for goal in self.goals])
        outline = plan_formats.Outline(goals, self._size(), self._unit, self.stages, self.notes)
        lines = {
            "text": plan_formats.text(outline),
            "markdown": plan_formats.markdown(outline),
            "csv": plan_formats.csv(outline),
            "mermaid": plan_formats.mermaid(self.steps, self.cycles),
        }
        if format not in lines:
            raise UsageError(f"There is no format '{format}'. Choose from {', '.join(lines)}.")
        return "\n".join(lines[format]) + "\n"

    def save(self, path: str | Path, format: str | None = None, *, overwrite: bool = False) -> None:
        """Write the plan to a file. By default, the file's ending chooses the format."""
        format = format or _BY_SUFFIX.get(Path(path).suffix.lower(), "text")
        # The byte order mark is what makes Excel read UTF-8.
        data = self.render(format).encode("utf-8-sig" if format == "csv" else "utf-8")
        saving.save({Path(path): data}, overwrite=overwrite)

    def __str__(self) -> str:
        return self.render()

    def to_dict(self) -> dict[str, Any]:
        ids = [step.id for step in self.steps]
        stages = [[step.id for step in stage] for stage in self.stages]
        return {"items": self.items, "ids": ids, "stages": stages, **to_jsonable_python(self)}

    @property
    def _unit(self) -> str:
        return "stage" if self.max_credits is None else "term"

    def _size(self) -> str:
        if not self.steps:
            return "nothing is left to learn."
        concepts, stages = (
            counted(len(self.steps), "concept"),
            counted(len(self.stages), self._unit),
        )
        credits = sum(step.credits or 0 for step in self.steps)
        concepts += f" ({credits:g} credit{'s' * (credits != 1)})" * bool(credits)
        mastered = f"; {len(self.mastered):,} already mastered" if self.mastered else ""
        return f"{concepts} to learn, in {stages}{mastered}."


def study_plan(
    position: Position,
    goals: Sequence[str],
    book: Book | None = None,
    max_credits: float | None = None,
    notes: Sequence[str] = (),
) -> StudyPlan:
    course, schedule = position.course, Schedule(position, goals, max_credits)
    serves = defaultdict(list)
    for lesson in schedule.lessons:
        for other in (*lesson.before, *lesson.beside):
            serves[other].append(lesson.concept)

    def step(lesson: Lesson) -> StudyStep:
        concept = lesson.concept
        served = [*map(course.name, course.in_order(serves[concept]))]
        reasons = ["A goal."] * (concept in goals)
        reasons += ["Marked as not mastered."] * (concept in position.failed)
        reasons += [f"Needed for {listed(served)}."] * bool(served)
        beside = [*map(course.name, lesson.beside)]
        reasons += [f"Its co-requisite{'s' * (len(beside) > 1)}: {listed(beside)}."] * bool(beside)
        return StudyStep(
            concept,
            course.name(concept),
            course.label(concept),
            course.categories.get(concept),
            lesson.stage,
            concept in goals,
            lesson.before,
            " ".join(reasons),
            lesson.beside,
            course.credits.get(concept),
            book.reading(concept) if book else None,
        )

    steps = tuple(map(step, schedule.lessons))
    used = position.known.union(each.id for each in steps)
    needed = reached(goals, lambda concept: used.intersection(course.named[concept]))
    return StudyPlan(
        goals=tuple(course.concepts[goal] for goal in goals),
        steps=steps,
        edges=schedule.edges,
        mastered=tuple(course.concepts[each] for each in course.in_order(needed & position.known)),
        cycles=tuple(map(tuple, schedule.cycles)),
        notes=(*notes, *schedule.notes()),
        max_credits=max_credits,
    )
