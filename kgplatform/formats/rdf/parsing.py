"""Parses RDF with rdflib, which is never left to fetch anything from the network or the disk."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.parsers import expat
from xml.sax import SAXParseException

import rdflib
from rdflib.plugins.parsers.jsonld import to_rdf
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.store import Store

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.core.graph import Scalar
from kgplatform.files.json import JsonObject, read_json
from kgplatform.files.text import read_code
from kgplatform.files.unpacking import read_bytes
from kgplatform.formats.builder import GraphBuilder
from kgplatform.formats.rdf.terms import BLANK, Literal, Term, Triple

# Relative IRIs are resolved against this and not the file's path, so that the file can move.
_BASE = "http://relative.invalid/"
# JSON-LD drops every key that its context lacks, unless there is a vocabulary.
_OWN_VOCABULARY = {"@vocab": _BASE}
_SCHEMA_ORG = re.compile(r"https?://(www\.)?schema\.org(/|/docs/jsonldcontext\.json(ld)?)?")
_SCHEMA_ORG_CONTEXT = {"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}
_NAMES = {"xml": "RDF/XML", "nt": "N-Triples", "nquads": "N-Quads", "json-ld": "JSON-LD"}
_NAMES |= {"turtle": "Turtle", "trig": "TriG", "trix": "TriX"}


class _Triples(Store):
    """Keeps what the parser finds in the file's order, without the indexes of rdflib's stores."""

    context_aware = graph_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[Triple, None] = {}
        self.prefixes: dict[str, str] = {}
        self.graphs: set[str] = set()
        self.ill_typed: list[str] = []
        self.count = 0

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        term: Term = self._literal(value) if isinstance(value, rdflib.Literal) else _id(value)
        self.found[_id(subject), _id(predicate), term] = None
        self.graphs.add(str(context.identifier))
        self.count += 1

    def bind(self, prefix: str, namespace: rdflib.URIRef, override: bool = True) -> None:
        self.prefixes[str(namespace)] = prefix

    def add_graph(self, graph: rdflib.Graph) -> None:
        pass

    def remove_graph(self, graph: rdflib.Graph) -> None:
        pass

    def _literal(self, literal: rdflib.Literal) -> Literal:
        text, value = str(literal), literal.value
        text.encode()  # An escape may have made a lone surrogate, which cannot be stored.
        typed: Scalar = text
        if literal.ill_typed:
            self.ill_typed.append(text)
        elif literal.datatype == rdflib.XSD.gYear:
            typed = int(text) if re.fullmatch(r"-?[0-9]{4}", text) else text
        elif isinstance(value, Decimal):
            typed = float(value) if Decimal(repr(float(value))) == value else text
        elif isinstance(value, int | float | date) and literal.datatype != rdflib.XSD.gYearMonth:
            typed = value
        return Literal(typed, (literal.language or "").lower())


def triples_in(
    path: Path, syntax: str, builder: GraphBuilder
) -> tuple[list[Triple], dict[str, str]]:
    """Returns a file's triples, and the prefix that it gives to each namespace."""
    store, source = _Triples(), _source(path, syntax)
    try:
        with _literals_as_written():
            graph = rdflib.Graph(store, identifier=_BASE, bind_namespaces="none")
            if syntax == "json-ld":
                to_rdf(source, rdflib.ConjunctiveGraph(store, _BASE), _BASE, _OWN_VOCABULARY, 1.1)
            else:
                graph.parse(data=source, format=syntax, publicID=_BASE)
    except Exception as error:  # rdflib's parsers raise errors of every kind on bad input.
        line, reason = _fault(error, source if syntax in ("nt", "nquads") else "", store.count)
        message = f"this is not valid {_NAMES[syntax]}: {reason[:200]}. Correct it there."
        raise InputError.at(path, line, message) from error
    if len(store.graphs) > 1:
        message = f"its {len(store.graphs):,} graphs are loaded as one, without their names."
        builder.warn(path, None, message)
    if store.ill_typed:
        count, first = len(store.ill_typed), store.ill_typed[0][:60]
        message = f"{count:,} value(s), such as '{first}', are not of their datatype."
        builder.warn(path, None, f"{message} They are kept as text.")
    return list(store.found), store.prefixes


def _id(resource: Any) -> str:
    if isinstance(resource, rdflib.Literal):
        raise ValueError(f"the value '{resource}' stands where only an IRI can")
    resource.encode()
    text = str(resource)
    return BLANK + text if isinstance(resource, rdflib.BNode) else text.removeprefix(_BASE) or "#"


def _source(path: Path, syntax: str) -> Any:
    if syntax == "json-ld":
        return _with_contexts_inline(path, read_json(path))
    if syntax not in ("xml", "trix"):
        return read_code(path) + "\n"
    data = read_bytes(path)
    _check_xml(path, data)
    return data


@contextmanager
def _literals_as_written() -> Iterator[None]:
    """rdflib would turn the boolean "yes" into false, and log a traceback for each odd value."""
    log = logging.getLogger("rdflib.term")
    before = rdflib.NORMALIZE_LITERALS, log.disabled
    rdflib.NORMALIZE_LITERALS, log.disabled = False, True
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        rdflib.NORMALIZE_LITERALS, log.disabled = before


def _fault(error: Exception, statements: str, parsed: int) -> tuple[int | None, str]:
    """Returns the line and the cause of an error. `statements` is a text with one to a line."""
    if isinstance(error, SAXParseException):
        return error.getLineNumber(), error.getMessage()
    if isinstance(error, BadSyntax):
        # Its own count of lines runs ahead, as it counts some of them twice.
        before = error._str.decode().rstrip()[: error._i if error._i >= 0 else None]
        return before.count("\n") + 1, str(error._why)
    if place := re.search(r":(\d+):\d+: (.*)", str(error)):
        return int(place[1]), place[2]
    lines = enumerate(statements.split("\n"), start=1)
    numbers = [number for number, line in lines if line.strip()[:1] not in ("", "#")]
    reason = "it ends too early" if isinstance(error, IndexError) else str(error)
    return next(iter(numbers[parsed:]), None), " ".join(reason.split())


def _with_contexts_inline(path: Path, value: Any, context_line: int | None = None) -> Any:
    """Replaces the address of schema.org's context, and refuses that of any other."""
    if isinstance(value, list):
        return [_with_contexts_inline(path, item, context_line) for item in value]
    if isinstance(value, JsonObject):
        if "@import" in value:
            raise _remote_context(path, value.line, value["@import"])
        return {
            key: _with_contexts_inline(path, item, value.line if key == "@context" else None)
            for key, item in value.items()
            if key != "@context" or item not in ({}, [])  # rdflib would take these for null.
        }
    if context_line and value is None:
        return [None, _OWN_VOCABULARY]
    if not (context_line and isinstance(value, str)):
        return value
    if _SCHEMA_ORG.fullmatch(value):
        return _SCHEMA_ORG_CONTEXT
    raise _remote_context(path, context_line, value)


def _remote_context(path: Path, line: int, address: object) -> InputError:
    message = f"its context is in '{address}', and nothing is fetched. Paste that context in here."
    return InputError.at(path, line, message)


def _check_xml(path: Path, data: bytes) -> None:
    """Allows only the short entities with which ontologies abbreviate their namespaces."""
    parser = expat.ParserCreate(namespace_separator=" ")
    sizes: dict[str, int] = {}

    def refuse(message: str) -> None:
        raise InputError.at(path, parser.CurrentLineNumber, message)

    def doctype(name: str, address: str | None, *_: object) -> None:
        if address:
            refuse(f"its DOCTYPE is in '{address}', and nothing is fetched. Paste it in here.")

    def entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        longest = limits.NAME_CHARACTERS
        used = re.findall(r"&(?!amp;|lt;|gt;|quot;|apos;|#)([^;]+);", value or "")
        sizes[name] = len(value or "") + sum(sizes.get(each, longest) for each in used)
        if value is None or is_parameter or sizes[name] > longest:
            refuse(f"the XML entity '{name}' is not a short text. Write out what it stands for.")

    def root(tag: str, attributes: object) -> None:
        parser.StartElementHandler = None
        if tag.endswith("/owl# Ontology"):
            refuse("is OWL/XML. Open it in Protégé, and save it as Turtle or RDF/XML.")

    parser.StartDoctypeDeclHandler, parser.EntityDeclHandler = doctype, entity
    parser.StartElementHandler = root
    with suppress(expat.ExpatError, LookupError, ValueError):  # rdflib reports these.
        parser.Parse(data, True)
