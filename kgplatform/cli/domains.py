"""Commands that load domains, describe them, export them and drop them."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, confirm

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.mappings import print_mapping
from kgplatform.cli.output import print_json, print_table, say, shown, warn
from kgplatform.core.errors import KgError, UsageError
from kgplatform.core.phrases import counted

if TYPE_CHECKING:
    from kgplatform.store.write.writer import LoadResult

Embedder = Annotated[str | None, Option(help="A sentence-transformers model to embed with.")]
Vocabulary = Annotated[Path | None, Option(help="A file of your own words, to keep with it.")]


def load_domain(
    paths: Annotated[list[str], Argument(help="Files, folders, or databases' URLs.")],
    name: Annotated[str | None, Option(help="The domain's name, if not that of the path.")] = None,
    no_embeddings: options.NoEmbeddings = False,
    embedder: Embedder = None,
    replace: Annotated[
        bool, Option("--replace", help="Go ahead, even if that destroys a graph or hand edits.")
    ] = False,
    name_key: options.NameKey = None,
    mapping: options.MappingFile = None,
    save_mapping: options.SaveMapping = None,
    force: options.Force = False,
    vocabulary: Vocabulary = None,
    as_json: options.Json = False,
) -> None:
    """Load or reload graphs from files or databases."""
    try:
        results = knowledge_base().load_domain(
            *paths,
            name=name,
            embeddings=not no_embeddings,
            embedder=embedder,
            replace=replace,
            name_key=name_key,
            mapping=mapping,
            save_mapping=save_mapping,
            overwrite=force,
            vocabulary=vocabulary,
        )
    except KeyboardInterrupt as interrupt:
        if not hasattr(interrupt, "__notes__"):  # Once writing has begun, the loader adds a note.
            interrupt.add_note("The load was not stored: nothing has changed.")
        raise
    print_loads(results, as_json)


def register(
    name: Annotated[str, Argument(help="The new domain's name.")],
    labels: Annotated[list[str], Option("--label", help="A label of its nodes. Repeatable.")],
    id_key: Annotated[str | None, Option(help="The property that identifies a node.")] = None,
    name_key: Annotated[str | None, Option(help="The property that names a node.")] = None,
    no_embeddings: options.NoEmbeddings = False,
    embedder: Embedder = None,
    vocabulary: Vocabulary = None,
    as_json: options.Json = False,
) -> None:
    """Use a graph already in Neo4j as a domain, without a copy."""
    result = knowledge_base().register(
        name,
        labels,
        id_key=id_key,
        name_key=name_key,
        embeddings=not no_embeddings,
        embedder=embedder,
        vocabulary=vocabulary,
    )
    print_loads([result], as_json)


def validate(
    path: options.Place,
    name_key: options.NameKey = None,
    mapping: options.MappingFile = None,
    save_mapping: options.SaveMapping = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Check a graph's files, or a database. Exits 1 if they have errors."""
    result = knowledge_base().validate(
        path, name_key=name_key, mapping=mapping, save_mapping=save_mapping, overwrite=force
    )
    if as_json:
        print_json(result.to_dict())
    else:
        if result.mapping:
            print_mapping(shown(path), result.mapping)
        for error in result.errors:
            say(f"Error: {error}", fg="red")
        for warning in result.warnings:
            say(f"Warning: {warning}", fg="yellow")
        measures = {k: v for k, v in result.to_dict().items() if isinstance(v, int)}
        say(", ".join(f"{key.replace('_', ' ')}: {count:,}" for key, count in measures.items()))
    if result.errors:
        raise KgError(f"{shown(path)} has {len(result.errors):,} error(s).")


def domains(as_json: options.Json = False) -> None:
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


def show(
    name: options.OptionalDomainArgument = None,
    domain: options.Domain = None,
    as_json: options.Json = False,
) -> None:
    """Describe a domain: its size, sources and categories."""
    shown = knowledge_base().show(name or domain)
    if as_json:
        print_json(shown)
        return
    size = f"{counted(shown['nodes'], 'node')}, {counted(shown['edges'], 'edge')}"
    say(f"{shown['name']}: a {shown['kind']}, {size}")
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


def schema(
    name: options.OptionalDomainArgument = None,
    domain: options.Domain = None,
    as_json: options.Json = False,
) -> None:
    """Print a domain's labels, patterns, properties and counts."""
    found = knowledge_base().schema(name or domain)
    if as_json:
        print_json(found.to_dict())
        return
    labels = ([each.name, f"{each.count:,}", _with_types(each.properties)] for each in found.labels)
    print_table(["Label", "Nodes", "Properties"], labels)
    say()
    patterns = (
        [f"({p.source})-[{p.type}]->({p.target})", f"{p.count:,}", _with_types(p.properties)]
        for p in found.patterns
    )
    print_table(["Pattern", "Edges", "Properties"], patterns)


def export(
    domain: options.DomainArgument,
    out: options.OutFolder,
    format: Annotated[
        Literal["csv", "json", "tables", "graphml"] | None,
        Option(help="By default csv for a learning graph, and tables for any other."),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write a domain to a folder that load-domain reads."""
    files = knowledge_base().export(domain, out, format=format, overwrite=force)
    if as_json:
        print_json({"files": files})
    else:
        say("\n".join(f"Wrote {file}" for file in files))


def drop(
    domain: options.DomainArgument, yes: options.Yes = False, as_json: options.Json = False
) -> None:
    """Delete a domain. A registered graph itself is left as it is."""
    kb = knowledge_base()
    if not yes:
        if not sys.stdin.isatty():
            raise UsageError("There is no terminal to ask in. To drop it, add --yes.")
        shown = kb.show(domain)
        size = f"{shown['kind']}, {shown['nodes']:,} nodes"
        confirm(f"Drop {shown['name']} ({size})?", abort=True, err=True)
    name = kb.drop(domain)
    if as_json:
        print_json({"dropped": name})
    else:
        say(f"Dropped {name}.")


def print_loads(results: Sequence["LoadResult"], as_json: bool) -> None:
    warn(warning for result in results for warning in result.warnings)
    if as_json:
        fields = (asdict(result).items() for result in results)
        print_json({"domains": [{k: v for k, v in each if v is not None} for each in fields]})
        return
    for result in results:
        if result.mapping:
            print_mapping(result.name, result.mapping)
    rows = [[r.name, r.nodes, r.edges, r.changes, r.embedded] for r in results]
    if len(rows) > 1:
        rows.append([f"{len(rows)} domains", *map(sum, list(zip(*rows, strict=True))[1:])])
    print_table(
        ["Domain", "Nodes", "Edges", "Changes", "Embedded"],
        ([name, *(f"{count:,}" for count in counts)] for name, *counts in rows),
    )


def _with_types(properties: Mapping[str, str]) -> str:
    return ", ".join(f"{key}: {kind}" for key, kind in properties.items())
