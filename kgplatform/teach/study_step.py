"""One concept of a study plan."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudyStep:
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
