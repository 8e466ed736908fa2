"""Works out a domain's schema: from what is stored, or from a graph that is about to be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime, time
from itertools import product, repeat, zip_longest

from kgplatform.core.graph import Graph, Properties, Value
from kgplatform.core.schema import Label, Pattern, Schema
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement, template
from kgplatform.store.database import Row, Runner
from kgplatform.store.record import DomainRecord, describes_learning_graph

_Types = defaultdict[str, set[str]]

_EDGES_QUICK_TO_SCAN = 50_000
_SCALARS = ((bool, "BOOLEAN"), (int, "INTEGER"), (float, "FLOAT"), (date, "DATE"))


def scan_schema(run: Runner, scope: Scope) -> Schema:
    """The schema of what is stored now."""
    return _schema(_node_shapes(run, scope), _edge_shapes(run, scope), scope)


def rescan(run: Runner, record: DomainRecord) -> tuple[DomainRecord, bool]:
    """The record with the schema as it is now, and whether some node lacks the copy's label.

    The edges of a large domain are read only if its nodes or its counts of edges have changed.
    """
    scope, schema = record.scope, record.schema
    nodes = _node_shapes(run, scope)
    has_strays = not scope.registered and any(record.copy not in row["labels"] for row in nodes)
    labels = _labels(nodes, scope)
    counts = edge_counts(run, record)
    are_same_nodes = [(a.name, a.count) for a in labels] == [
        (a.name, a.count) for a in schema.labels
    ]
    if counts and counts == record.edge_counts and are_same_nodes:
        return replace(record, schema=replace(schema, labels=labels)), has_strays
    schema = _schema(nodes, _edge_shapes(run, scope), scope)
    is_course = (record.learning_graph and not scope.registered) or describes_learning_graph(schema)
    now = replace(record, schema=schema, learning_graph=is_course)
    new_counts = edge_counts(run, now)
    # Counts that moved during the scan would vouch for edges that it did not see.
    is_steady = counts == edge_counts(run, record)
    return replace(now, edge_counts=new_counts if is_steady else []), has_strays


def is_quick_to_scan(edges: int) -> bool:
    return edges <= _EDGES_QUICK_TO_SCAN


def edge_counts(run: Runner, record: DomainRecord) -> list[int]:
    """For a large domain, counts that Neo4j keeps and that a change to its edges moves."""
    if is_quick_to_scan(record.schema.edges):
        return []
    types = ["", *sorted({f":{quoted(pattern.type)}" for pattern in record.schema.patterns})]
    parts = [
        template("catalog/edge_count").fill(label=quoted(label), type=edge_type)
        for label in record.scope.labels or [record.copy]
        for edge_type in types
    ]
    query = "\nUNION ALL\n".join([template("catalog/key_count").fill(), *parts])
    return [row["count"] for row in run(Cypher(query))]


def _node_shapes(run: Runner, scope: Scope) -> list[Row]:
    return run(statement("catalog/node_shapes", scope.every_node(), domain=scope.domain))


def _edge_shapes(run: Runner, scope: Scope) -> list[Row]:
    slots = scope.every_node() | {"other": scope.node("m")}
    return run(statement("catalog/edge_shapes", slots, domain=scope.domain))


def schema_of(graph: Graph, scope: Scope) -> Schema:
    """What `scan_schema` will find once this graph is stored, with no scan of the server."""
    nodes, edges = graph.nodes, graph.edges
    labels = dict(zip(nodes.ids, nodes.labels, strict=True))
    ends = map(labels.get, edges.sources), map(labels.get, edges.targets)
    node_shapes = zip(nodes.labels, _typed_keys(nodes.properties, len(nodes)), strict=True)
    edge_shapes = zip(edges.types, *ends, _typed_keys(edges.properties, len(edges)), strict=True)
    return _schema(
        _counted(node_shapes, "labels", "properties"),
        _counted(edge_shapes, "type", "sources", "targets", "properties"),
        scope,
    )


def _typed_keys(properties: Properties, rows: int) -> Iterator[tuple[tuple[str, str], ...]]:
    if not properties.columns:
        return repeat((), rows)
    columns = (
        [None if value is None else (key, _cypher_type(value)) for value in column]
        for key, column in properties.columns.items()
    )
    return (tuple(filter(None, row)) for row in zip_longest(repeat(None, rows), *columns))


def _cypher_type(value: Value) -> str:
    if isinstance(value, str):
        return "STRING"
    if isinstance(value, list):
        return f"LIST<{_cypher_type(value[0]) if value else 'NOTHING'}>"
    if isinstance(value, datetime):
        return "ZONED DATETIME" if value.tzinfo else "LOCAL DATETIME"
    if isinstance(value, time):
        return "ZONED TIME" if value.tzinfo else "LOCAL TIME"
    return next(name for kind, name in _SCALARS if isinstance(value, kind))


def _counted(shapes: Iterable[tuple[object, ...]], *keys: str) -> list[Row]:
    return [dict(zip(keys, shape, strict=True), count=n) for shape, n in Counter(shapes).items()]


def _schema(nodes: list[Row], edges: list[Row], scope: Scope) -> Schema:
    node_count, edge_count = (sum(row["count"] for row in rows) for rows in (nodes, edges))
    return Schema(node_count, edge_count, _labels(nodes, scope), _patterns(edges, scope))


def _labels(rows: list[Row], scope: Scope) -> tuple[Label, ...]:
    counts: Counter[str] = Counter()
    types: defaultdict[str, _Types] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        for label in scope.own_labels(row["labels"]):
            counts[label] += row["count"]
            for key, value_type in scope.own_properties(dict(row["properties"])).items():
                types[label][key].add(value_type)
    return tuple(Label(label, counts[label], _named(types[label])) for label in sorted(counts))


def _patterns(rows: list[Row], scope: Scope) -> tuple[Pattern, ...]:
    counts: Counter[tuple[str, str, str]] = Counter()
    types: defaultdict[tuple[str, str, str], _Types] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        sources, targets = scope.own_labels(row["sources"]), scope.own_labels(row["targets"])
        for triple in product(sources, [row["type"]], targets):
            counts[triple] += row["count"]
            for key, value_type in row["properties"]:
                types[triple][key].add(value_type)
    return tuple(Pattern(*t, counts[t], _named(types[t])) for t in sorted(counts))


def _named(types: Mapping[str, set[str]]) -> dict[str, str]:
    return {key: " | ".join(sorted(types[key])).replace(" NOT NULL", "") for key in sorted(types)}
