"""Describes a graph that is already in the user's database, without touching it."""

from collections.abc import Sequence

from kgplatform.core.errors import DomainError, UsageError
from kgplatform.core.graph import Graph, is_reserved_label
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Row
from kgplatform.store.read.domain import unpaged

_SIDE_LABELS = ("KgName",)
_USUAL_NAME_KEYS = ("name", "title", "label")


def scope_of(
    database: Database, name: str, labels: Sequence[str], id_key: str | None, name_key: str | None
) -> Scope:
    if not labels or any(not label or is_reserved_label(label) for label in labels):
        raise UsageError("Name at least one label of your own graph, such as --label Person.")
    for label in labels:
        if not _count_key(database, [label], "id")["nodes"]:
            raise DomainError(
                f"No node of yours has the label '{label}' (letter case counts; nodes that "
                "kgplatform loaded do not). `kg cypher 'CALL db.labels()'` lists the labels."
            )
    if name_key and not _count_key(database, labels, name_key)["with_key"]:
        raise DomainError(f"None of these nodes has a property '{name_key}'. Check --name-key.")

    ids = _count_key(database, labels, id_key or "id")
    identifies = ids["distinct_values"] == ids["nodes"]
    if id_key and not identifies:
        raise DomainError(
            f"'{id_key}' does not identify these nodes: {ids['nodes']:,} nodes have "
            f"{ids['distinct_values']:,} distinct values of it. Choose another --id-key, "
            "or leave it out to use Neo4j's element ids."
        )
    name_keys = dict.fromkeys(filter(None, [name_key, *_USUAL_NAME_KEYS]))
    return Scope(name, tuple(labels), (id_key or "id") if identifies else None, tuple(name_keys))


def side_nodes(database: Database, scope: Scope) -> Graph:
    """One node of ours for each registered node, to hold its name in our indexes."""
    graph = Graph()
    slots = scope.every_node() | {"name": scope.name("n")}
    for row in unpaged(database.stream(statement("catalog/names", slots))):
        graph.nodes.append(row["id"], row["name"], _SIDE_LABELS, {})
    return graph


def _count_key(database: Database, labels: Sequence[str], key: str) -> Row:
    pattern = Scope("", tuple(labels)).node("n")
    return database.scan(statement("catalog/id_check", {"node": pattern}, key=key))[0]
