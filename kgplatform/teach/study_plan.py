"""What is still to be learned for a goal, in an order that respects every prerequisite."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from kgplatform.core.errors import UsageError
from kgplatform.core.graph import DEPENDS_ON
from kgplatform.core.phrases import counted, listed
from kgplatform.files import saving
from kgplatform.plan.evidence import Edge, Node
from kgplatform.teach import plan_formats
from kgplatform.teach.course import Course
from kgplatform.teach.study_step import StudyStep

_BY_SUFFIX = {".md": "markdown", ".csv": "csv", ".mmd": "mermaid", ".mermaid": "mermaid"}


@dataclass(frozen=True, kw_only=True)
class StudyPlan:
    """`mastered` is what the goals need and the student knows. `cycles` holds ids."""

    steps: tuple[StudyStep, ...]
    goals: tuple[Node, ...]
    edges: tuple[Edge, ...]
    mastered: tuple[Node, ...]
    cycles: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]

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
        outline = listed([goal.name for goal in self.goals]), self._size(), self.stages, self.notes
        lines = {
            "text": plan_formats.text(*outline),
            "markdown": plan_formats.markdown(*outline),
            "csv": plan_formats.csv(self.steps),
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

    def _size(self) -> str:
        if not self.steps:
            return "nothing is left to learn."
        concepts, stages = counted(len(self.steps), "concept"), counted(len(self.stages), "stage")
        mastered = f"; {len(self.mastered):,} already mastered" if self.mastered else ""
        return f"{concepts} to learn, in {stages}{mastered}."


def study_plan(
    course: Course, goals: Sequence[str], mastered: Sequence[str], notes: Sequence[str] = ()
) -> StudyPlan:
    known, needed = course.with_prerequisites(mastered), course.with_prerequisites(goals)
    to_learn = needed - known
    groups = [group for group in course.groups if group[0] in to_learn]
    stage: dict[str, int] = {}
    for group in groups:
        before = (stage[other] for other in course.missing(group[0], known))
        stage.update(dict.fromkeys(group, max(before, default=0) + 1))
    groups.sort(key=lambda group: (stage[group[0]], course.position[group[0]]))
    groups = [sorted(group, key=goals.__contains__) for group in groups]

    def step(concept: str) -> StudyStep:
        served = [course.name(other) for other in course.dependents(concept) if other in to_learn]
        reasons = ["A goal."] if concept in goals else []
        reasons += [f"Needed for {listed(served)}."] if served else []
        return StudyStep(
            concept,
            course.name(concept),
            course.label(concept),
            course.categories.get(concept),
            stage[concept],
            concept in goals,
            tuple(other for other in course.prerequisites(concept) if other in to_learn),
            " ".join(reasons),
        )

    steps = tuple(step(concept) for group in groups for concept in group)
    cycles = list(filter(course.is_cycle, groups))
    return StudyPlan(
        goals=tuple(course.concepts[goal] for goal in goals),
        steps=steps,
        edges=tuple(Edge(each.id, DEPENDS_ON, other) for each in steps for other in each.needs),
        mastered=tuple(course.concepts[concept] for concept in course.in_order(needed & known)),
        cycles=tuple(map(tuple, cycles)),
        notes=(
            *notes,
            *(f"{course.name(goal)} is already mastered." for goal in goals if goal in known),
            *(_cycle_note([course.name(concept) for concept in cycle]) for cycle in cycles),
        ),
    )


def _cycle_note(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"{names[0]} depends on itself, which is a cycle."
    return f"{listed(names, most=12)} depend on each other in a cycle: study them together."
