"""Reads right answers from the graph with the queries in cypher/gold/, and never with a plan."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from kgplatform.bench.cases import Triple
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.templates import template
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain, id_order

_HUB_SHARE = 0.2


class GoldQueries:
    """Builds and runs the gold queries on one domain. No retriever uses these queries."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        scope = domain.scope
        self._usual_slots = {
            **scope.every_node(),
            "name": scope.name("n"),
            "other": scope.node("m"),
            "other_id": scope.id("m"),
            **{end: scope.node(end) for end in "ab"},
            **{f"is_{end}": scope.has_id(end, f"${end}") for end in "ab"},
            **{f"{variable}_id": scope.id(variable) for variable in ("a", "source", "target")},
            "where": "",
        }

    def query(self, name: str, slots: dict[str, str] | None = None, /, **parameters: Any) -> Cypher:
        chosen = template(f"gold/{name}")
        values = self._usual_slots | (slots or {})
        query = chosen.fill(**{slot: values[slot] for slot in chosen.slots})
        return Cypher(query, {"domain": self.domain.name, **parameters})

    def rows(self, cypher: Cypher) -> list[Row]:
        return self.domain.database.scan(cypher)

    def ids(self, cypher: Cypher) -> list[str]:
        return sorted((str(row["id"]) for row in self.rows(cypher)), key=id_order)

    def names(self, ids: Iterable[str]) -> dict[str, str]:
        return {node_id: self.domain.nodes[node_id].name for node_id in ids}

    def is_unique(self, node_id: str) -> bool:
        """Whether a question can name this node without also naming another."""
        node = self.domain.nodes.get(node_id)
        return node is not None and self._name_counts[node.name.casefold()] == 1

    def real_edges(self, edges: Sequence[Triple]) -> int:
        """How many of these edges are in the graph."""
        scope = self.domain.scope
        slots = {"is_a": scope.has_id("a", "edge[0]"), "is_b": scope.has_id("b", "edge[2]")}
        cypher = self.query("real_edges", slots, edges=[list(edge) for edge in edges])
        return int(self.rows(cypher)[0]["value"]) if edges else 0

    @cached_property
    def in_degrees(self) -> dict[str, int]:
        return {str(row["id"]): row["degree"] for row in self.rows(self.query("in_degrees"))}

    @cached_property
    def hubs(self) -> set[str]:
        """The top fifth of the nodes by in-degree."""
        ranked = sorted(self.in_degrees, key=lambda i: (-self.in_degrees[i], id_order(i)))
        return {i for i in ranked[: round(len(ranked) * _HUB_SHARE)] if self.in_degrees[i]}

    @cached_property
    def hub_names(self) -> set[str]:
        return set(self.names(self.hubs & self.domain.nodes.keys()).values())

    @cached_property
    def _name_counts(self) -> Counter[str]:
        return Counter(node.name.casefold() for node in self.domain.nodes.values())
