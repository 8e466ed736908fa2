"""Builds new learning graphs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.api.connection import Connection, PathLike, several
from kgplatform.errors import KgError, UsageError

if TYPE_CHECKING:
    from kgplatform.author.course.generation import Generation
    from kgplatform.author.trials.build import Build


class Authoring(Connection):
    def generate(
        self,
        course: PathLike,
        out: PathLike | None = None,
        *,
        concepts: int = 200,
        batch_size: int = 20,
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
        if batch_size < 1:
            raise UsageError("--batch-size must be at least 1.")
        description = Description.read(Path(course).expanduser())
        commission = generation.Commission(description, concepts, batch_size)
        session = None
        if self._settings.model.name or not dry_run:
            session = self._model("Generating a graph", "kg generate COURSE.md --dry-run")
        appraisal = generation.appraise(commission, session)
        if appraisal.score < min_score:
            heading = f"The description scores {appraisal.score}, which is under --min-score."
            raise KgError("\n  ".join([heading, *appraisal.suggestions]))
        if dry_run or session is None:
            return appraisal
        folder = Path(out or description.slug).expanduser()
        return generation.generate(commission, session, folder, overwrite=overwrite)

    def build_clinicaltrials(
        self,
        out: PathLike,
        *,
        saved: PathLike | Sequence[PathLike] = (),
        condition: str | None = None,
        intervention: str | None = None,
        term: str | None = None,
        status: str | Sequence[str] = (),
        limit: int | None = None,
        api_url: str | None = None,
        overwrite: bool = False,
    ) -> "Build":
        """Write a learning graph and a corpus from ClinicalTrials.gov, with no model or server.

        The studies come either from `saved` replies or from a search. `limit` is the most to fetch.
        """
        from kgplatform.author.trials import registry
        from kgplatform.author.trials.build import build
        from kgplatform.author.trials.saved import read_studies

        statuses = [each for listed in several(status) for each in listed.split(",")]
        search = registry.Search(condition, intervention, term, statuses)
        files = [Path(each).expanduser() for each in several(saved)]
        if bool(files) == bool(search.parameters()) or (files and limit):
            raise UsageError(
                "Give either saved replies with --from, or a search with --condition, "
                "--intervention, --term, --status and --limit."
            )
        if limit is not None and limit < 1:
            raise UsageError("--limit must be at least 1.")
        if files:
            studies, total = list(read_studies(files)), None
        else:
            studies, total = registry.fetch_studies(
                search, limit or registry.DEFAULT_LIMIT, api_url or registry.API_URL
            )
        result = build(studies, Path(out).expanduser(), keep_studies=not files, overwrite=overwrite)
        if total and total > len(studies):
            result.warnings.append(
                f"The search matches {total:,} studies, and {len(studies):,} were fetched, in no "
                "particular order. Narrow it, or raise --limit."
            )
        return result
