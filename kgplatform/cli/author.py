"""Commands that build new learning graphs."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.output import print_json, print_table, say, warn

build = Typer(
    name="build", help="Build a learning graph from data, with no model.", no_args_is_help=True
)


def generate(
    course: Annotated[Path, Argument(help="The file that describes the course.")],
    out: Annotated[Path | None, Option(help="By default, a folder named as the course.")] = None,
    concepts: Annotated[int, Option(help="How many concepts to ask for.")] = 200,
    batch_size: Annotated[
        int, options.count(help="Concepts in a call for prerequisites. Try 1 for a small model.")
    ] = 20,
    min_score: Annotated[
        int, options.count(min=0, max=100, help="Exit 1 if the description scores less.")
    ] = 0,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show score and cost.")] = False,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Have a model draft a learning graph from a course description.

    If it is interrupted, the same command goes on from where it stopped.
    """
    result = knowledge_base(model, max_cost).generate(
        course,
        out,
        concepts=concepts,
        batch_size=batch_size,
        min_score=min_score,
        dry_run=dry_run,
        overwrite=force,
    )
    warn(result.warnings)
    if as_json:
        print_json(result.to_dict())
    elif dry_run:
        rows = ([each.name, each.points, each.out_of, each.suggestion] for each in result.rubric)
        print_table(["Criterion", "Points", "Of", "Suggestion"], rows)
        say(f"\nThe description scores {result.score} of 100.\nEstimate: {result.estimate}.")
    else:
        say(f"{result.nodes:,} concepts and {result.edges:,} dependencies; {result.usage}.")
        _print_files(result.files)


@build.command()
def clinicaltrials(
    out: options.OutFolder,
    saved: Annotated[
        list[Path] | None, Option("--from", help="A saved reply or a folder. Repeatable.")
    ] = None,
    condition: Annotated[str | None, Option(help="Search for a condition or disease.")] = None,
    intervention: Annotated[str | None, Option(help="Search for a drug or treatment.")] = None,
    term: Annotated[str | None, Option(help="Search for any other terms.")] = None,
    status: Annotated[list[str] | None, Option(help="Such as recruiting. Repeatable.")] = None,
    limit: Annotated[
        int | None, options.count(help="The most studies to fetch. By default 1000.")
    ] = None,
    api_url: Annotated[str | None, Option(help="A mirror of clinicaltrials.gov/api/v2.")] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Build a learning graph and a prose corpus from ClinicalTrials.gov."""
    result = knowledge_base().build_clinicaltrials(
        out,
        saved=saved or (),
        condition=condition,
        intervention=intervention,
        term=term,
        status=status or (),
        limit=limit,
        api_url=api_url,
        overwrite=force,
    )
    warn(result.warnings)
    if as_json:
        print_json(result.to_dict())
        return
    counts = ", ".join(f"{count:,} {code}" for code, count in result.categories.items())
    say(f"{result.nodes:,} concepts ({counts}) and {result.edges:,} dependencies.")
    _print_files(result.files)


def _print_files(files: Sequence[Path]) -> None:
    folder = files[0].parent
    say("\n".join(f"Wrote {file}" for file in files if file.parent == folder))
    for parent, count in Counter(file.parent for file in files if file.parent != folder).items():
        say(f"Wrote {count:,} files in {parent}")
    say(f"To load it: kg load-domain {shlex.quote(str(folder))}", dim=True)
