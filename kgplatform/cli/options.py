"""The arguments and options that several commands share, and the names that Tab offers."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kgplatform.core.errors import KgError
from kgplatform.core.settings import Settings


def domain_names() -> list[str]:
    """List the loaded domains if the server is running. A key press must not start it."""
    from kgplatform.api import KnowledgeBase

    try:
        with KnowledgeBase() as kb:
            is_running = Settings.from_environment().own_server or kb.server.status().running
            return [row["name"] for row in kb.domains()] if is_running else []
    except KgError:
        return []


def retriever_names() -> list[str]:
    from kgplatform.retrievers.registry import RETRIEVERS

    return list(RETRIEVERS)


def _json_here_or_before(context: typer.Context, value: bool) -> bool:
    """Make `kg --json COMMAND` mean the same as `kg COMMAND --json`."""
    return value or context.find_root().params["as_json"]


# Each of these is `Option` with some of its arguments filled in.
count = partial(Option, min=1, metavar="N")
domain = partial(Option, "-d", "--domain", autocompletion=domain_names)
llm = partial(Option, rich_help_panel="Language model")

Json = Annotated[
    bool, Option("--json", callback=_json_here_or_before, help="Print only JSON on stdout.")
]
Domain = Annotated[str | None, domain(help="The domain, if several are loaded.")]
DomainArgument = Annotated[str, Argument(autocompletion=domain_names, help="The domain's name.")]
OptionalDomainArgument = Annotated[
    str | None, Argument(autocompletion=domain_names, help="The domain, in place of --domain.")
]
OutFolder = Annotated[Path, Option(help="The folder to write to.")]
Force = Annotated[bool, Option("--force", help="Replace files that are already there.")]
Yes = Annotated[bool, Option("-y", "--yes", help="Do not ask first.")]
NoEmbeddings = Annotated[
    bool, Option("--no-embeddings", help="Skip the vectors; search then goes by words.")
]
Model = Annotated[
    str | None, llm(help="local, anthropic:MODEL or openai:MODEL, instead of KG_MODEL.")
]
MaxCost = Annotated[float | None, llm(min=0, metavar="USD", help="The most to spend.")]
NaturalEvidence = Annotated[
    bool, llm("--natural-evidence", help="Show the model edges as sentences.")
]
NoRelevanceFilter = Annotated[
    bool, llm("--no-relevance-filter", help="Let kg-agent keep every node it visits.")
]
Place = Annotated[str, Argument(help="A file, a folder or a database's URL.")]
NameKey = Annotated[str | None, Option(help="The column or property that names a node.")]
MappingFile = Annotated[Path | None, Option(help="A file that says what each table becomes.")]
SaveMapping = Annotated[Path | None, Option(help="Write the tables' mapping to this file.")]
