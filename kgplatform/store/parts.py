"""Reads the parts of a domain that a picture shows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import neo4j
import neo4j.graph

from kgplatform.errors import QueryError
from kgplatform.evidence import Cypher, Edge, Node
from kgplatform.rows import Rows
from kgplatform.store.confinement import confine
from kgplatform.store.domain import Domain
from kgplatform.store.guard import require_read_only
from kgplatform.store.syntax import literal, quoted
from kgplatform.store.templates import statement
from kgplatform.store.values import plain

_TEXT_OR_PARAMETER = re.compile(
    r"""'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|`[^`]*`?|//[^\n]*|/\*.*?(?:\*/|\Z)|\$(\w+)""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Relation:
    """A node's neighbours along edges of one type and direction. `nodes` may be only the first."""

    type: str
    outgoing: bool
    total: int
    nodes: tuple[Node, ...]


@dataclass(frozen=True)
class Matches:
    """A query's rows, and the nodes and edges in them. `nodes` has both ends of every edge."""

    rows: Rows
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()


def categories(domain: Domain) -> dict[str, str]:
    """Their names by code, in the order of the source."""
    query = statement("view/categories", domain.scope.every_node(), domain=domain.name)
    rows = domain.database.scan(query)
    return {str(row["category"]): str(row["name"] or row["category"]) for row in rows}


def properties(domain: Domain, ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    scope = domain.scope
    query = statement("view/nodes", scope.every_node(), domain=domain.name, ids=list(ids))
    return {
        row["id"]: {
            key: plain(value)
            for key, value in scope.own_properties(row["properties"]).items()
            if value is not None
        }
        for row in domain.database.read(query)
    }


def edges_among(domain: Domain, ids: Iterable[str], limit: int) -> list[Edge]:
    slots = domain.scope.every_node() | {"other_id": domain.scope.id("m")}
    query = statement("view/edges", slots, domain=domain.name, ids=list(ids), limit=limit)
    return [Edge(**row) for row in domain.database.read(query)]


def relations(domain: Domain, node_id: str, limit: int) -> list[Relation]:
    """`limit` is the most nodes in each."""
    scope = domain.scope
    slots = {
        "node": scope.node("n"),
        "test": scope.has_id("n", "$id"),
        "contained": scope.contains("m"),
        "name": scope.name("m"),
        "other_id": scope.id("m"),
    }
    query = statement("view/relations", slots, domain=domain.name, id=node_id, limit=limit)
    known = domain.nodes  # A registered graph may have gained nodes since its names were read.
    return [
        Relation(
            row["type"],
            row["outgoing"],
            row["total"],
            tuple(known[each] for each in row["ids"] if each in known),
        )
        for row in domain.database.read(query)
    ]


def match(domain: Domain, query: str, parameters: Mapping[str, Any], limit: int) -> Matches:
    """Run a person's read-only query so that it sees this domain only."""
    scope, database = domain.scope, domain.database
    label = scope.label_expression() if scope.registered else quoted(domain.record.copy)
    written = _written_in(query, {"domain": domain.name, **parameters})
    cypher = Cypher(confine(written, label, "none" if scope.registered else "any").query)
    require_read_only(database, cypher, strict=True)
    with database.session(write=False) as session:
        result = session.run(neo4j.Query(cypher.query, timeout=database.query_seconds))
        columns, records = result.keys(), [list(record) for record in islice(result, limit)]
        truncated = result.peek() is not None
    rows = (dict(zip(columns, plain(record), strict=True)) for record in records)
    return Matches(Rows(rows, columns, truncated=truncated), *_in_our_terms(domain, records))


def _written_in(query: str, parameters: Mapping[str, Any]) -> str:
    """`confine` takes no parameters, since a `$` can also choose a label.

    >>> _written_in("RETURN $a, '$a' // $b", {"a": [1]})
    "RETURN [1], '$a' // $b"
    """

    def value(found: re.Match[str]) -> str:
        if found[1] and found[1] not in parameters:
            raise QueryError(f"The parameter {found[0]} has no value.")
        return literal(parameters[found[1]]) if found[1] else found[0]

    return _TEXT_OR_PARAMETER.sub(value, query)


def _in_our_terms(domain: Domain, records: list[Any]) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
    entities = list(dict.fromkeys(_entities(records)))
    elements = [each.element_id for each in entities if isinstance(each, neo4j.graph.Node)]
    scope = domain.scope
    slots = {"contained": scope.contains("n"), "node": scope.summary("n")}
    query = statement("catalog/elements", slots, domain=domain.name, elements=elements)
    nodes = {row["element"]: scope.to_node(row["node"]) for row in domain.database.read(query)}
    edges = []
    for entity in entities:
        if isinstance(entity, neo4j.graph.Relationship):
            source, target = (None if e is None else nodes.get(e.element_id) for e in entity.nodes)
            edges += [Edge(source.id, entity.type, target.id)] if source and target else []
    return tuple(nodes.values()), tuple(dict.fromkeys(edges))


def _entities(value: Any) -> Iterator[neo4j.graph.Entity]:
    match value:
        case neo4j.graph.Node():
            yield value
        case neo4j.graph.Relationship():
            yield from _entities(list(value.nodes))
            yield value
        case neo4j.graph.Path():
            yield from (*value.nodes, *value.relationships)
        case list() | dict():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _entities(item)
