"""Commands that build new learning graphs."""

import logging
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from kgplatform.cli.options import COUNT, PATH, json_option, knowledge_base
from kgplatform.cli.output import print_json, print_table, say

log = logging.getLogger(__name__)

_force_option = click.option(
    "--force", "overwrite", is_flag=True, help="Replace files that are already there."
)


@click.command()
@click.argument("course", type=PATH)
@click.option("--out", type=PATH, help="The folder to write.  [default: named after the course]")
@click.option("--concepts", type=int, default=200, show_default=True, help="How many to ask for.")
@click.option(
    "--batch-size",
    type=COUNT,
    default=20,
    show_default=True,
    help="How many concepts' prerequisites to ask for in a call. Try 1 for a small model.",
)
@click.option(
    "--min-score", type=click.IntRange(0, 100), default=0, help="Exit 1 if the score is below this."
)
@click.option("--dry-run", is_flag=True, help="Only score the description and estimate the cost.")
@click.option("--model", help="anthropic:MODEL or openai:MODEL, instead of KG_MODEL.")
@click.option("--max-cost", type=click.FloatRange(min=0), help="The most dollars to spend.")
@_force_option
@json_option
def generate(model: str | None, max_cost: float | None, as_json: bool, **options: Any) -> None:
    """Have a model draft a learning graph from a course description.

    If it is interrupted, the same command goes on from where it stopped.
    """
    result = knowledge_base(model, max_cost).generate(**options)
    for warning in result.warnings:
        log.warning("%s", warning)
    if as_json:
        print_json(result.to_dict())
    elif options["dry_run"]:
        rows = ([each.name, each.points, each.out_of, each.suggestion] for each in result.rubric)
        print_table(["Criterion", "Points", "Of", "Suggestion"], rows)
        say(f"\nThe description scores {result.score} of 100.\nEstimate: {result.estimate}.")
    else:
        say(f"{result.nodes:,} concepts and {result.edges:,} dependencies; {result.usage}.")
        _say_written(result.files)


@click.group()
def build() -> None:
    """Build a learning graph from structured data, with no model."""


@build.command()
@click.option(
    "--from", "saved", type=PATH, multiple=True, help="A saved reply, or a folder. Repeatable."
)
@click.option("--condition", help="Search for a condition or disease.")
@click.option("--intervention", help="Search for a drug or other intervention.")
@click.option("--term", help="Search for any other terms.")
@click.option("--status", multiple=True, help="Such as completed or recruiting. Repeatable.")
@click.option("--limit", type=COUNT, help="The most studies to fetch.  [default: 1000]")
@click.option("--api-url", help="A mirror of https://clinicaltrials.gov/api/v2.")
@click.option("--out", type=PATH, required=True, help="The folder to write.")
@_force_option
@json_option
def clinicaltrials(as_json: bool, **options: Any) -> None:
    """Build a learning graph and a prose corpus from ClinicalTrials.gov."""
    result = knowledge_base().build_clinicaltrials(**options)
    for warning in result.warnings:
        log.warning("%s", warning)
    if as_json:
        print_json(result.to_dict())
        return
    counts = ", ".join(f"{count:,} {code}" for code, count in result.categories.items())
    say(f"{result.nodes:,} concepts ({counts}) and {result.edges:,} dependencies.")
    _say_written(result.files)


def _say_written(files: Sequence[Path]) -> None:
    folder = files[0].parent
    say("\n".join(f"Wrote {file}" for file in files if file.parent == folder))
    for parent, count in Counter(file.parent for file in files if file.parent != folder).items():
        say(f"Wrote {count:,} files in {parent}")
    say(f"To load it: kg load-domain {shlex.quote(str(folder))}", dim=True)


COMMANDS: list[click.Command] = [generate, build]
