"""Builds new learning graphs."""

from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.api.connection import Connection, PathLike
from kgplatform.errors import KgError, UsageError

if TYPE_CHECKING:
    from kgplatform.author.course.generation import Generation


class Authoring(Connection):
    def generate(
        self,
        course: PathLike,
        out: PathLike | None = None,
        *,
        concepts: int = 200,
        min_score: int = 0,
        dry_run: bool = False,
        overwrite: bool = False,
    ) -> "Generation":
        """Have the model draft a learning graph from a course description. It needs no server.

        `out` is by default a folder named after the course. The same call resumes a run that was
        interrupted. A dry run only scores the description and estimates the cost.
        """
        from kgplatform.author.course import generation
        from kgplatform.author.course.concepts import FEWEST_CONCEPTS
        from kgplatform.author.course.description import Description

        if concepts < FEWEST_CONCEPTS:
            raise UsageError(f"A learning graph needs at least {FEWEST_CONCEPTS} concepts.")
        description = Description.read(Path(course).expanduser())
        session = None
        if self._settings.model.name or not dry_run:
            session = self._model("Generating a graph", "kg generate COURSE.md --dry-run")
        appraisal = generation.appraise(description, concepts, session)
        if appraisal.score < min_score:
            heading = f"The description scores {appraisal.score}, which is under --min-score."
            raise KgError("\n  ".join([heading, *appraisal.suggestions]))
        if dry_run or session is None:
            return appraisal
        folder = Path(out or description.slug).expanduser()
        return generation.generate(description, concepts, session, folder, overwrite=overwrite)
