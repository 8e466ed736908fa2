"""Reads RDF, with OWL and SKOS, as a property graph. Only `parsing.py` needs rdflib."""

import re
from pathlib import Path

from kgplatform.core.errors import MissingExtraError
from kgplatform.files.text import suffix_of
from kgplatform.files.unpacking import first_bytes
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.format import Format, GraphFiles
from kgplatform.formats.rdf.mapping import add_triples
from kgplatform.formats.rdf.terms import local_name

# rdflib's name for the syntax. Files with the last endings are in XML or Turtle.
_SYNTAXES = {
    ".ttl": "turtle",
    ".n3": "turtle",
    ".trig": "trig",
    ".nt": "nt",
    ".nq": "nquads",
    ".jsonld": "json-ld",
    ".trix": "trix",
    **dict.fromkeys([".owl", ".rdf", ".rdfs", ".skos"], "turtle"),
}
_RDF_XML = re.compile(rb"<([\w.-]+:)?RDF\s")
_ANY_XML = re.compile(rb"[\s\x80-\xff]*<([?!]|[\w:.-]+\s)")
_TURTLE = re.compile(rb"(?im)^\W*?@?prefix\s+[\w.-]*:\s*<")


def read_as(path: Path, syntax: str) -> ParsedGraph:
    try:
        from kgplatform.formats.rdf.parsing import triples_in
    except ImportError as error:
        raise MissingExtraError(f"Reading {path}, which is RDF,", "rdf") from error
    builder = GraphBuilder()
    add_triples(builder, path, *triples_in(path, syntax, builder))
    builder.type_texts(path)
    parsed = builder.finish(path)
    nodes = parsed.graph.nodes
    for row in parsed.unnamed:  # The builder's last resort is the id, which here is a whole IRI.
        nodes.names[row] = nodes.names[row].replace(nodes.ids[row], local_name(nodes.ids[row]))
    return parsed


def is_json_ld(document: object) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    keys = set(first) if isinstance(first, dict) else set()
    return bool(keys & {"@context", "@graph", "@id"}) and not keys & {"nodes", "concepts"}


def _syntax_of(path: Path) -> str | None:
    suffix, start = suffix_of(path), first_bytes(path).replace(b"\0", b"")  # It may be UTF-16.
    syntax = _SYNTAXES.get(suffix)
    if _ANY_XML.match(start):
        if b"<TriX" in start:
            return "trix"
        return "xml" if syntax or (_RDF_XML.search(start) and b"<graphml" not in start) else None
    return syntax or ("turtle" if suffix in ("", ".txt") and _TURTLE.search(start) else None)


def _read(files: GraphFiles) -> ParsedGraph:
    return read_as(files.paths[0], _syntax_of(files.paths[0]) or "turtle")


FORMAT = Format(
    "RDF",
    recognises=lambda files: _syntax_of(files.paths[0]) is not None,
    read=_read,
    suffixes=tuple(_SYNTAXES),
)
