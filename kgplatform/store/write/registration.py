"""Describes a graph that is already in the user's database, without touching it."""

import logging
from collections.abc import Sequence

from kgplatform.core.errors import DomainError, UsageError
from kgplatform.core.graph import Graph, is_reserved_label
from kgplatform.core.naming import alike_names, are_words, naming_order
from kgplatform.store.cypher.scope import Naming, Scope
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Database, Row
from kgplatform.store.read.domain import unpaged

log = logging.getLogger(__name__)

_NODES_SAMPLED = 2_000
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
    id_key = (id_key or "id") if identifies else None
    namings = tuple(_naming(database, label, id_key, name_key) for label in dict.fromkeys(labels))
    return Scope(name, tuple(labels), id_key, tuple(name_keys), namings)


def side_nodes(database: Database, scope: Scope) -> Graph:
    """One node of ours for each registered node, to hold its name in our indexes."""
    graph, labels = Graph(), []
    slots = scope.every_node() | {"name": scope.name("n")}
    for row in unpaged(database.stream(statement("catalog/names", slots))):
        graph.nodes.append(row["id"], row["name"], _SIDE_LABELS, {})
        labels.append([scope.to_node(row).type])
    for warning in alike_names(labels, graph.nodes.names):
        log.warning("%s: %s", scope.domain, warning)
    return graph


def _naming(database: Database, label: str, id_key: str | None, name_key: str | None) -> Naming:
    """Chooses the keys that name a label's nodes, from a sample of them."""
    slots = {"node": Scope("", (label,)).node("n")}
    sample = database.scan(statement("catalog/name_sample", slots, limit=_NODES_SAMPLED))
    nodes = [dict(row["texts"]) for row in sample]
    keys = sorted({key for node in nodes for key in node} - {id_key})
    ids = [node.get(id_key, "") for node in nodes]
    chosen = naming_order(label, ids, {key: [node.get(key) for node in nodes] for key in keys})
    # A node that has only one of a first and a last name is named by that.
    order: list[tuple[str, ...]] = [(name_key or "name",), ("name",)]
    order += [choice for keys in chosen for choice in (keys, *zip(keys, strict=True))]
    order += zip(_USUAL_NAME_KEYS, strict=True)
    if id_key and are_words(ids):
        order.append((id_key,))
    return label, tuple(dict.fromkeys(order))


def _count_key(database: Database, labels: Sequence[str], key: str) -> Row:
    pattern = Scope("", tuple(labels)).node("n")
    return database.scan(statement("catalog/id_check", {"node": pattern}, key=key))[0]
