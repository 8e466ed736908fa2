"""Runs Cypher that a model wrote: read-only, in one domain, and within the time limit."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import neo4j
import neo4j.graph

from kgplatform.evidence import Cypher, Edge, Node
from kgplatform.store.confinement import Confined, confine
from kgplatform.store.domain import Domain
from kgplatform.store.guard import require_read_only
from kgplatform.store.syntax import quoted
from kgplatform.store.templates import statement
from kgplatform.store.values import plain

_UNKNOWN_PROPERTY = "01N52"


@dataclass(frozen=True)
class Result:
    """Each cell is flattened to a list of nodes, edges and plain values."""

    cypher: Cypher
    columns: list[str]
    rows: list[list[list[Any]]]
    total: int
    warnings: list[str]


def run(domain: Domain, query: str, limit: int) -> Result:
    scope, database = domain.scope, domain.database
    label = scope.label_expression() if scope.registered else quoted(domain.record.copy)
    # A long edge could pass through the user's other nodes, or with no type through our chunks.
    confined = confine(
        query, label, "none" if scope.registered else "typed" if domain.record.text else "any"
    )
    cypher = Cypher(confined.query)
    require_read_only(database, cypher, strict=True)
    with database.session(write=False) as session:
        result = session.run(neo4j.Query(cypher.query, timeout=database.query_seconds))
        columns = list(result.keys())
        records = list(islice(result, limit))
        total = len(records) + sum(1 for _ in result)
        statuses = result.consume().gql_status_objects
    cells = [[list(_flattened(value)) for value in record] for record in records]
    nodes = _nodes_by_element(domain, [value for row in cells for cell in row for value in cell])
    rows = [[_ours(cell, nodes) for cell in row] for row in cells]
    warnings = [s.status_description for s in statuses if s.gql_status == _UNKNOWN_PROPERTY]
    return Result(cypher, columns, rows, total, _unknown_names(domain, confined) + warnings)


def _unknown_names(domain: Domain, confined: Confined) -> list[str]:
    """The server knows the labels and types of all domains, so it cannot warn about this one's."""
    schema = domain.record.schema
    labels = confined.labels - {label.name for label in schema.labels}
    types = confined.types - {pattern.type for pattern in schema.patterns}
    return [
        *(f"There is no label {quoted(label)}." for label in sorted(labels)),
        *(f"There is no relationship type {quoted(name)}." for name in sorted(types)),
    ]


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, neo4j.graph.Path):
        yield from (*value.nodes, *value.relationships)
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item)
    elif value is not None:
        yield value


def _ends(edge: neo4j.graph.Relationship) -> list[str]:
    return [end.element_id for end in edge.nodes if end is not None]


def _nodes_by_element(domain: Domain, values: list[Any]) -> dict[str, Node]:
    elements = {v.element_id for v in values if isinstance(v, neo4j.graph.Node)}
    elements |= {e for v in values if isinstance(v, neo4j.graph.Relationship) for e in _ends(v)}
    scope = domain.scope
    slots = {"contained": scope.contains("n"), "node": scope.summary("n")}
    query = statement("catalog/elements", slots, domain=domain.name, elements=list(elements))
    rows = domain.database.read(query) if elements else []
    return {row["element"]: scope.to_node(row["node"]) for row in rows}


def _ours(cell: list[Any], nodes: dict[str, Node]) -> list[Any]:
    converted: list[Any] = []
    for value in cell:
        if isinstance(value, neo4j.graph.Node):
            converted += [nodes[value.element_id]] if value.element_id in nodes else []
        elif not isinstance(value, neo4j.graph.Relationship):
            converted.append(plain(value))
        elif all(end in nodes for end in _ends(value)):
            source, target = (nodes[end].id for end in _ends(value))
            converted.append(Edge(source, value.type, target))
    return converted
