"""Commands that add documents to a domain, list them and take them out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgplatform.cli.options import COUNT, PATH, domain_option, json_option, knowledge_base
from kgplatform.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from kgplatform.documents.ingestion import IngestResult

log = logging.getLogger(__name__)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("-d", "--domain", help="It is made if it is new.")
@click.option("--extract", is_flag=True, help="The model finds entities and relations.")
@click.option("--ontology", type=PATH, help="Extract only this file's types and relations.")
@click.option(
    "--chunks",
    type=click.Choice(["nodes", "side"]),
    help="Link chunks to their entities, or keep them on the side.  [default: nodes]",
)
@click.option("--chunk-tokens", type=COUNT, help="The most tokens in a chunk.  [default: 512]")
@click.option("--overlap", type=int, help="Tokens that neighbouring chunks share.  [default: 50]")
@click.option("--reader", type=click.Choice(["light", "docling"]), help="For PDF and DOCX.")
@click.option("--no-embeddings", "embeddings", flag_value=False, default=True, help="Skip vectors.")
@click.option("--dry-run", is_flag=True, help="Read the files and estimate; store nothing.")
@click.option("--max-cost", type=click.FloatRange(min=0), help="The most dollars to spend.")
@click.option("--model", help="anthropic:MODEL or openai:MODEL, instead of KG_MODEL.")
@json_option
def ingest(
    paths: Sequence[Path], model: str | None, max_cost: float | None, as_json: bool, **options: Any
) -> None:
    """Add Markdown, text, HTML, DOCX and PDF files, or folders of them, to a domain."""
    result = knowledge_base(model, max_cost).ingest(paths, **options)
    for failure in result.failed:
        log.warning("%s", failure)
    if as_json:
        print_json(result.to_dict())
    elif result.documents:
        _print_ingest(result, dry_run=options["dry_run"])
    if not result.documents:
        raise click.ClickException("No document could be read.")


@click.command()
@domain_option
@json_option
def documents(domain: str | None, as_json: bool) -> None:
    """List a domain's documents."""
    rows = knowledge_base().documents(domain)
    if as_json:
        print_json({"documents": rows})
    elif rows:
        print_table(["Document", "Chunks", "Path"], (row.values() for row in rows))
    else:
        say("It has no documents. Add some with `kg ingest`.")


@click.command()
@click.argument("names", metavar="DOCUMENT...", nargs=-1, required=True)
@domain_option
@json_option
def remove(names: Sequence[str], domain: str | None, as_json: bool) -> None:
    """Take documents out of a domain, with the facts that only they state."""
    removed = knowledge_base().remove(names, domain)
    if as_json:
        print_json({"removed": removed})
    else:
        say("\n".join(f"Removed {name}" for name in removed))


def _print_ingest(result: "IngestResult", *, dry_run: bool) -> None:
    columns = ["documents", "changed", "chunks", *["embedded"] * (not dry_run)]
    columns += ["extracted", "entities", "relations", "communities"] * bool(result.entities)
    counts = [f"{getattr(result, column):,}" for column in columns]
    failed = f"{len(result.failed):,}"
    print_table(["Domain", *map(str.title, columns), "Failed"], [[result.domain, *counts, failed]])
    for name in result.removed:
        say(f"{'Would remove' if dry_run else 'Removed'} {name}, which has left its folder.")
    if dry_run and result.estimate:
        say(f"Extracting would take {result.estimate}.")
    if tokens := result.usage.input_tokens + result.usage.output_tokens:
        cost = result.usage.cost_usd
        say(f"{tokens:,} tokens, {'price unknown' if cost is None else f'${cost:.4f}'}", dim=True)
    if any(failure.chunk for failure in result.failed):
        say("To try again what the model failed on, run the same command.")


COMMANDS = [ingest, documents, remove]
