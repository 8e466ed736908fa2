"""Commands that build new learning graphs."""

import logging
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from kgplatform.cli.options import PATH, json_option, knowledge_base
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


def _say_written(files: Sequence[Path]) -> None:
    say("\n".join(f"Wrote {file}" for file in files))
    say(f"To load it: kg load-domain {shlex.quote(str(files[0].parent))}", dim=True)


COMMANDS: list[click.Command] = [generate]
