"""Commands that add documents to a domain, list them and take them out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.output import print_json, print_table, print_usage, say, warn
from kgplatform.core.errors import KgError

if TYPE_CHECKING:
    from kgplatform.documents.ingestion import IngestResult


def ingest(
    paths: Annotated[list[Path], Argument(help="The files, or folders of them.")],
    domain: Annotated[str | None, options.domain(help="The domain, made if it is new.")] = None,
    extract: Annotated[bool, options.llm("--extract", help="Find entities and facts.")] = False,
    ontology: Annotated[
        Path | None, options.llm(help="Extract only this file's types and relations.")
    ] = None,
    chunks: Annotated[
        Literal["nodes", "side"] | None,
        Option(help="Link chunks to their entities (the default), or keep them on the side."),
    ] = None,
    chunk_tokens: Annotated[
        int | None, options.count(help="The most tokens in a chunk. By default 512.")
    ] = None,
    overlap: Annotated[int | None, Option(help="Tokens of overlap. By default 50.")] = None,
    reader: Annotated[
        Literal["light", "docling"] | None, Option(help="What reads PDF and DOCX files.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="Leave out files or folders, such as 'quiz*'. Repeatable."),
    ] = None,
    no_embeddings: options.NoEmbeddings = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only read the files and estimate.")] = False,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    as_json: options.Json = False,
) -> None:
    """Add Markdown, text, HTML, DOCX and PDF files to a domain."""
    result = knowledge_base(model, max_cost).ingest(
        paths,
        domain,
        extract=extract,
        ontology=ontology,
        chunks=chunks,
        chunk_tokens=chunk_tokens,
        overlap=overlap,
        reader=reader,
        exclude=exclude or None,
        embeddings=not no_embeddings,
        dry_run=dry_run,
    )
    warn(result.failed)
    if as_json:
        print_json(result.to_dict())
    elif result.documents:
        _print_ingest(result, dry_run=dry_run)
    if not result.documents:
        raise KgError("No document could be read.")


def documents(domain: options.Domain = None, as_json: options.Json = False) -> None:
    """List a domain's documents."""
    rows = knowledge_base().documents(domain)
    if as_json:
        print_json({"documents": rows})
    elif rows:
        print_table(["Document", "Chunks", "Path"], (row.values() for row in rows))
    else:
        say("It has no documents. Add some with `kg ingest`.")


def remove(
    names: Annotated[list[str], Argument(metavar="document", help="A name or a path.")],
    domain: options.Domain = None,
    as_json: options.Json = False,
) -> None:
    """Take out documents, with the facts that only they state."""
    removed = knowledge_base().remove(names, domain)
    if as_json:
        print_json({"removed": removed})
    else:
        say("\n".join(f"Removed {name}" for name in removed))


def _print_ingest(result: "IngestResult", *, dry_run: bool) -> None:
    columns = ["documents", "changed", "chunks", *["embedded"] * (not dry_run)]
    columns += ["extracted", "entities", "relations", "communities"] * bool(result.entities)
    counts = [f"{getattr(result, column):,}" for column in columns] + [f"{len(result.failed):,}"]
    print_table(["Domain", *map(str.title, columns), "Failed"], [[result.domain, *counts]])
    for name in result.removed:
        why = "which has left its folder or is now excluded"
        say(f"{'Would remove' if dry_run else 'Removed'} {name}, {why}.")
    if dry_run and result.estimate:
        say(f"Extracting would take {result.estimate}.")
    print_usage(result.usage)
    if any(failure.chunk for failure in result.failed):
        say("To try again what the model failed on, run the same command.")
