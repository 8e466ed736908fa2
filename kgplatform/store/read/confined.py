"""Runs Cypher that a model or a person wrote: read-only, in one domain, within the time limit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import neo4j
from neo4j import graph

from kgplatform.core.errors import QueryError
from kgplatform.core.rows import Rows
from kgplatform.plan.evidence import Cypher, Edge, Node
from kgplatform.store.cypher.confinement import Confined, LongEdges, as_written, confine
from kgplatform.store.cypher.guard import explain, require_read_only
from kgplatform.store.cypher.lexer import tokenize
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.syntax import inline_parameters, quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database
from kgplatform.store.read.domain import Domain
from kgplatform.store.values import plain

_UNKNOWN_PROPERTY = "01N52"


@dataclass(frozen=True)
class Result:
    """What a model's query gave. Each cell is a flat list of nodes, edges and plain values.

    `table` has the same rows as they are shown: a node is its name, and an edge its type.
    """

    cypher: Cypher
    columns: list[str]
    rows: list[list[list[Any]]]
    total: int
    warnings: list[str]
    table: list[tuple[Any, ...]]


@dataclass(frozen=True)
class Matches:
    """A person's query's rows, and the nodes and edges in them. `nodes` has every edge's ends."""

    rows: Rows
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()


def run(domain: Domain, query: str, limit: int) -> Result:
    """Run a model's query, and warn of the labels, types and properties that the domain lacks.

    Errors and the columns' names speak of the query as it was written.
    """
    label = _label(domain.scope, domain.record.copy)
    try:
        result = _run(domain, query, limit)
    except QueryError as error:
        raise QueryError(as_written(str(error), label)) from error
    return replace(result, columns=[as_written(column, label) for column in result.columns])


def _run(domain: Domain, query: str, limit: int) -> Result:
    # A long edge with no type could pass through our chunks.
    long_edges: LongEdges = "typed" if domain.record.text else "any"
    confined = checked(domain.database, domain.scope, domain.record.copy, Cypher(query), long_edges)
    with domain.database.session(write=False) as session:
        result = session.run(neo4j.Query(confined.query, timeout=domain.database.query_seconds))
        columns, records = list(result.keys()), [list(each) for each in islice(result, limit)]
        total = len(records) + sum(1 for _ in result)
        statuses = result.consume().gql_status_objects
    found = _nodes_and_edges(domain, records)
    rows = [[list(_flattened(value, found)) for value in record] for record in records]
    warnings = _unknown_names(domain, confined)
    warnings += [s.status_description for s in statuses if s.gql_status == _UNKNOWN_PROPERTY]
    table = [tuple(_shown(value, found) for value in record) for record in records]
    return Result(Cypher(confined.query), columns, rows, total, warnings, table)


def match(domain: Domain, query: str, parameters: Mapping[str, Any], limit: int) -> Matches:
    """Run a person's query. Errors and the columns' names speak of it as it was written."""
    written = Cypher(query, {"domain": domain.name, **parameters})
    used = (text for kind, text in tokenize(query) if kind == "parameter")
    if missing := next((name for name in used if name[1:] not in written.parameters), None):
        raise QueryError(f"The parameter {missing} has no value.")
    confined = checked(domain.database, domain.scope, domain.record.copy, written)
    with domain.database.session(write=False) as session:
        result = session.run(neo4j.Query(confined.query, timeout=domain.database.query_seconds))
        columns, records = result.keys(), [list(each) for each in islice(result, limit)]
        truncated = result.peek() is not None
    if not all(column in query for column in columns):  # One is named after a rewritten expression.
        columns = tuple(explain(domain.database, written).keys)
    rows = (dict(zip(columns, plain(record), strict=True)) for record in records)
    found = dict.fromkeys(_nodes_and_edges(domain, records).values())
    return Matches(
        Rows(rows, columns, truncated=truncated),
        tuple(each for each in found if isinstance(each, Node)),
        tuple(each for each in found if isinstance(each, Edge)),
    )


def checked(
    database: Database, scope: Scope, copy: str, written: Cypher, long_edges: LongEdges = "any"
) -> Confined:
    """The query, confined to the domain whose label is `copy`. Raises unless it only reads.

    Its parameters are written in, since a `$` can also choose a label.
    """
    query, label = inline_parameters(written.query, written.parameters), _label(scope, copy)
    # In a registered graph, any long edge could pass through the user's other nodes.
    confined = confine(query, label, "none" if scope.registered else long_edges)
    try:
        require_read_only(database, Cypher(confined.query), strict=True)
    except QueryError as error:
        explain(database, written)  # A mistake fails here too, and is shown in its author's text.
        raise QueryError(as_written(str(error), label)) from error
    return confined


def _label(scope: Scope, copy: str) -> str:
    return scope.label_expression() if scope.registered else quoted(copy)


def _unknown_names(domain: Domain, confined: Confined) -> list[str]:
    """The server knows the labels and types of all domains, so it cannot warn about this one's."""
    schema = domain.record.schema
    labels = confined.labels - {label.name for label in schema.labels}
    types = confined.types - {pattern.type for pattern in schema.patterns}
    return [
        *(f"There is no label {quoted(label)}." for label in sorted(labels)),
        *(f"There is no relationship type {quoted(name)}." for name in sorted(types)),
    ]


def _nodes_and_edges(domain: Domain, records: list[Any]) -> dict[str, Node | Edge]:
    """The domain's nodes and edges that are anywhere in these records, by Neo4j's element id."""
    entities = list(dict.fromkeys(_entities(records)))
    elements = [each.element_id for each in entities if isinstance(each, graph.Node)]
    scope = domain.scope
    slots = {"contained": scope.contains("n"), "node": scope.summary("n")}
    query = statement("catalog/elements", slots, domain=domain.name, elements=elements)
    rows = domain.database.read(query) if elements else []
    nodes = {row["element"]: scope.to_node(row["node"]) for row in rows}
    found: dict[str, Node | Edge] = dict(nodes)
    for edge in (each for each in entities if isinstance(each, graph.Relationship)):
        source, target = (None if end is None else nodes.get(end.element_id) for end in edge.nodes)
        if source and target:
            found[edge.element_id] = Edge(source.id, edge.type, target.id)
    return found


def _entities(values: Iterable[Any]) -> Iterator[graph.Entity]:
    for value in values:
        match value:
            case graph.Node():
                yield value
            case graph.Relationship():
                yield from _entities(value.nodes)
                yield value
            case graph.Path():
                yield from (*value.nodes, *value.relationships)
            case list() | dict():
                yield from _entities(value.values() if isinstance(value, dict) else value)


def _shown(value: Any, found: Mapping[str, Node | Edge]) -> Any:
    match value:
        case graph.Node():
            return getattr(found.get(value.element_id), "name", None)
        case graph.Relationship():
            return value.type
        case graph.Path() | list():
            return [_shown(item, found) for item in getattr(value, "nodes", value)]
    return plain(value)


def _flattened(value: Any, found: Mapping[str, Node | Edge]) -> Iterator[Any]:
    if isinstance(value, graph.Path | list):
        for item in value if isinstance(value, list) else (*value.nodes, *value.relationships):
            yield from _flattened(item, found)
    elif isinstance(value, graph.Entity):
        yield from filter(None, [found.get(value.element_id)])
    elif value is not None:
        yield plain(value)
