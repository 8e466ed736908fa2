"""Commands that bring domains in, describe them and take them out."""

import logging
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kgplatform.cli.options import PATH, domain_option, json_option, knowledge_base
from kgplatform.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from kgplatform.store.write.writer import LoadResult

log = logging.getLogger(__name__)

_no_embeddings = click.option(
    "--no-embeddings", is_flag=True, help="Skip the vectors; search then goes by words."
)
_embedder = click.option("--embedder", metavar="MODEL", help="A sentence-transformers model.")


@click.command("load-domain")
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--name", help="The domain's name, instead of the folder's or the file's.")
@_no_embeddings
@_embedder
@json_option
def load_domain(
    paths: Sequence[Path],
    name: str | None,
    no_embeddings: bool,
    embedder: str | None,
    as_json: bool,
) -> None:
    """Load or reload a graph: a file, a folder, or a folder of domains."""
    results = knowledge_base().load_domain(
        *paths, name=name, embeddings=not no_embeddings, embedder=embedder
    )
    print_loads(results, as_json)


@click.command()
@click.argument("name")
@click.option("--label", "labels", multiple=True, required=True, help="Repeat it for each label.")
@click.option("--id-key", help="The property that identifies a node.")
@click.option("--name-key", help="The property that names a node.")
@_no_embeddings
@_embedder
@json_option
def register(
    name: str,
    labels: Sequence[str],
    id_key: str | None,
    name_key: str | None,
    no_embeddings: bool,
    embedder: str | None,
    as_json: bool,
) -> None:
    """Use a graph that is already in Neo4j as a domain, without a copy."""
    result = knowledge_base().register(
        name,
        labels,
        id_key=id_key,
        name_key=name_key,
        embeddings=not no_embeddings,
        embedder=embedder,
    )
    print_loads([result], as_json)


@click.command()
@click.argument("path", type=PATH)
@json_option
def validate(path: Path, as_json: bool) -> None:
    """Check a graph's files. Exits 1 if they have errors."""
    result = knowledge_base().validate(path)
    if as_json:
        print_json(result.to_dict())
    else:
        for error in result.errors:
            say(f"Error: {error}", fg="red")
        for warning in result.warnings:
            say(f"Warning: {warning}", fg="yellow")
        measures = {k: v for k, v in result.to_dict().items() if isinstance(v, int)}
        say(", ".join(f"{key.replace('_', ' ')}: {count:,}" for key, count in measures.items()))
    if result.errors:
        raise click.ClickException(f"{path} has {len(result.errors):,} error(s).")


@click.command()
@json_option
def domains(as_json: bool) -> None:
    """List the domains."""
    rows = knowledge_base().domains()
    if as_json:
        print_json({"domains": rows})
    elif rows:
        print_table(
            ["Domain", "Nodes", "Edges", "Kind", "Embedder"],
            (
                [r["name"], f"{r['nodes']:,}", f"{r['edges']:,}", r["kind"], r["embedder"]]
                for r in rows
            ),
        )
    else:
        say("No domain is loaded. Try `kg load-domain PATH`, or `kg demo`.")


@click.command()
@click.argument("name", required=False)
@domain_option
@json_option
def show(name: str | None, domain: str | None, as_json: bool) -> None:
    """Describe a domain: its size, sources and categories."""
    shown = knowledge_base().show(name or domain)
    if as_json:
        print_json(shown)
        return
    say(f"{shown['name']}: a {shown['kind']}, {shown['nodes']:,} nodes, {shown['edges']:,} edges")
    say(f"Embedder: {shown['embedder'] or 'none, so search goes by words'}")
    for source in shown["sources"]:
        say(f"Source: {source}")
    if shown["documents"]:
        say(f"Documents: {shown['documents']:,}")
    if shown["extracted"]:
        say(f"What was extracted from them is the domain {shown['extracted']}")
    if shown["categories"]:
        say()
        print_table(["Category", "Name", "Nodes"], (row.values() for row in shown["categories"]))


@click.command()
@click.argument("name", required=False)
@domain_option
@json_option
def schema(name: str | None, domain: str | None, as_json: bool) -> None:
    """Print a domain's labels, relationship patterns, properties and counts."""
    found = knowledge_base().schema(name or domain)
    if as_json:
        print_json(found.to_dict())
        return
    labels = ([each.name, f"{each.count:,}", _typed(each.properties)] for each in found.labels)
    print_table(["Label", "Nodes", "Properties"], labels)
    say()
    patterns = (
        [f"({p.source})-[{p.type}]->({p.target})", f"{p.count:,}", _typed(p.properties)]
        for p in found.patterns
    )
    print_table(["Pattern", "Edges", "Properties"], patterns)


@click.command()
@click.argument("domain")
@click.option("--out", required=True, type=PATH, help="The folder to write to.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["csv", "json", "tables", "graphml"]),
    help="By default csv for a learning graph, and tables for any other.",
)
@click.option("--force", is_flag=True, help="Replace files that are already there.")
@json_option
def export(domain: str, out: Path, format_name: str | None, force: bool, as_json: bool) -> None:
    """Write a domain to a folder that load-domain reads."""
    files = knowledge_base().export(domain, out, format=format_name, overwrite=force)
    if as_json:
        print_json({"files": files})
    else:
        say("\n".join(f"Wrote {file}" for file in files))


@click.command()
@click.argument("domain")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def drop(domain: str, yes: bool, as_json: bool) -> None:
    """Delete a domain. A registered graph itself is left as it is."""
    kb = knowledge_base()
    if not yes:
        if not sys.stdin.isatty():
            raise click.UsageError("There is no terminal to ask in. To drop it, add --yes.")
        shown = kb.show(domain)
        size = f"{shown['kind']}, {shown['nodes']:,} nodes"
        click.confirm(f"Drop {shown['name']} ({size})?", abort=True, err=True)
    name = kb.drop(domain)
    if as_json:
        print_json({"dropped": name})
    else:
        say(f"Dropped {name}.")


def print_loads(results: Sequence["LoadResult"], as_json: bool) -> None:
    for warning in (warning for result in results for warning in result.warnings):
        log.warning("%s", warning)
    if as_json:
        print_json({"domains": [asdict(result) for result in results]})
        return
    rows = [[r.name, r.nodes, r.edges, r.changes, r.embedded] for r in results]
    if len(rows) > 1:
        rows.append([f"{len(rows)} domains", *map(sum, list(zip(*rows, strict=True))[1:])])
    print_table(
        ["Domain", "Nodes", "Edges", "Changes", "Embedded"],
        ([name, *(f"{count:,}" for count in counts)] for name, *counts in rows),
    )


def _typed(properties: Mapping[str, str]) -> str:
    return ", ".join(f"{key}: {kind}" for key, kind in properties.items())


COMMANDS = [load_domain, register, validate, domains, show, schema, export, drop]
