"""What several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from kgplatform.api import KnowledgeBase

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(min=1)

json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=lambda context, _, value: value or context.meta.get("json", False),
    help="Print JSON, and nothing else, on stdout.",
)
domain_option = click.option("-d", "--domain", help="May be left out if only one is loaded.")


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--no-relevance-filter",
            "relevance_filter",
            flag_value=False,
            default=True,
            help="Let kg-agent keep every node that it visits.",
        ),
        click.option("--natural-evidence", is_flag=True, help="Show the model fuller sentences."),
        click.option("--max-cost", type=click.FloatRange(min=0), help="The most dollars to spend."),
        click.option("--model", help="anthropic:MODEL or openai:MODEL, instead of KG_MODEL."),
    ):
        command = option(command)
    return command


def knowledge_base(model: str | None = None, max_cost: float | None = None) -> "KnowledgeBase":
    """One that closes when the command ends."""
    from kgplatform.api import KnowledgeBase

    return click.get_current_context().with_resource(KnowledgeBase(model=model, max_cost=max_cost))
