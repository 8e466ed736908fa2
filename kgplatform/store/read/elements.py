"""Reads chosen nodes with their properties, neighbours and edges, for pictures and cards."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kgplatform.plan.evidence import Edge, Node
from kgplatform.store.cypher.templates import statement
from kgplatform.store.read.domain import Domain
from kgplatform.store.values import plain


@dataclass(frozen=True)
class Relation:
    """A node's neighbours along edges of one type and direction. `nodes` may be only the first."""

    type: str
    outgoing: bool
    total: int
    nodes: tuple[Node, ...]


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
