"""What several commands share."""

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


def knowledge_base() -> "KnowledgeBase":
    """One that closes when the command ends."""
    from kgplatform.api import KnowledgeBase

    return click.get_current_context().with_resource(KnowledgeBase())
