"""What is still to be learned for a goal, in an order that respects every prerequisite."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from kgplatform.plan.evidence import Edge, Node
from kgplatform.teach import plan_formats
from kgplatform.teach.course import Course
from kgplatform.teach.naming import listed


@dataclass(frozen=True)
class Step:
    """`needs` has the ids of its direct prerequisites in the plan. Stages count from 1.

    `label` is its name, with its id if the course has that name twice.
    """

    id: str
    name: str
    label: str
    category: str | None
    stage: int
    is_goal: bool
    needs: tuple[str, ...]
    reason: str


@dataclass(frozen=True, kw_only=True)
class StudyPlan:
    """`mastered` is what the goals need and the student knows. `cycles` holds ids."""

    goals: tuple[Node, ...]
    steps: tuple[Step, ...]
    edges: tuple[Edge, ...]
    mastered: tuple[Node, ...]
    cycles: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]

    @property
    def items(self) -> list[str]:
        """The names in study order, a goal last."""
        return [step.name for step in self.steps]

    @property
    def stages(self) -> list[list[Step]]:
        """The steps of one stage can be studied side by side, save those of a cycle."""
        return [list(steps) for _, steps in groupby(self.steps, key=lambda step: step.stage)]

    def render(self, format: str = "text") -> str:
        """As "text", "markdown", "csv" or "mermaid"."""
        return plan_formats.rendered(self, format)

    def save(self, path: str | Path, format: str | None = None, *, overwrite: bool = False) -> None:
        """Write it in a format; by default, the one that the file's ending stands for."""
        plan_formats.save(self, Path(path), format, overwrite=overwrite)

    def __str__(self) -> str:
        return self.render()

    def to_dict(self) -> dict[str, Any]:
        return {
            "items": self.items,
            "ids": [step.id for step in self.steps],
            "stages": [[step.id for step in stage] for stage in self.stages],
            "steps": [asdict(step) | {"needs": list(step.needs)} for step in self.steps],
            "goals": list(map(asdict, self.goals)),
            "edges": list(map(asdict, self.edges)),
            "mastered": list(map(asdict, self.mastered)),
            "cycles": list(map(list, self.cycles)),
            "notes": list(self.notes),
        }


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
    order = [concept for group in groups for concept in group]

    def step(concept: str) -> Step:
        served = [course.name(other) for other in course.dependents(concept) if other in to_learn]
        reasons = ["A goal."] * (concept in goals) + [f"Needed for {listed(served)}."] * bool(
            served
        )
        return Step(
            concept,
            course.name(concept),
            course.label(concept),
            course.categories.get(concept),
            stage[concept],
            concept in goals,
            tuple(other for other in course.prerequisites(concept) if other in to_learn),
            " ".join(reasons),
        )

    cycles = list(filter(course.is_cycle, groups))
    return StudyPlan(
        goals=tuple(course.concepts[goal] for goal in goals),
        steps=tuple(map(step, order)),
        edges=course.edges_among(order),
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
