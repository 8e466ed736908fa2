"""One concept of a study plan."""

from dataclasses import dataclass

from kgplatform.course.book import Reading


@dataclass(frozen=True)
class StudyStep:
    """`needs` has the ids of its prerequisites in the plan, and `corequisites` of those.

    `label` is its name, with its id if the course has that name twice. Stages count from 1.
    """

    id: str
    name: str
    label: str
    category: str | None
    stage: int
    is_goal: bool
    needs: tuple[str, ...]
    reason: str
    corequisites: tuple[str, ...] = ()
    credits: float | None = None
    reading: Reading | None = None
