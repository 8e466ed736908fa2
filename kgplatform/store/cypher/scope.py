"""Says in Cypher which nodes are a domain's, whether we loaded them or only registered them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from kgplatform.core.graph import is_reserved_key, is_reserved_label
from kgplatform.plan.evidence import Node
from kgplatform.store.cypher.syntax import literal, quoted

# A label, and in order of preference the keys whose values, joined by spaces, name its nodes.
Naming = tuple[str, tuple[tuple[str, ...], ...]]


@dataclass(frozen=True)
class Scope:
    """A domain's nodes: those we loaded or, with `labels`, the user's own that have one of them.

    With no `id_key`, Neo4j's element id serves. A node is named as `namings` says for its label, or
    else by that label and its id. Without `namings`, the first of `name_keys` that it has names it.
    """

    domain: str
    labels: tuple[str, ...] = ()
    id_key: str | None = "id"
    name_keys: tuple[str, ...] = ("name",)
    namings: tuple[Naming, ...] = ()

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Scope":
        namings = tuple(
            (label, tuple(map(tuple, order))) for label, order in stored.get("namings", ())
        )
        labels, name_keys = tuple(stored["labels"]), tuple(stored["name_keys"])
        return cls(stored["domain"], labels, stored["id_key"], name_keys, namings)

    @property
    def registered(self) -> bool:
        return bool(self.labels)

    def node(self, variable: str, label: str | None = None) -> str:
        """A node pattern that matches only this domain. It needs the parameter $domain."""
        narrowed = f"&{quoted(label)}" if label else ""
        if self.registered:
            return f"({variable}:{self.label_expression()}{narrowed})"
        return f"({variable}:Kg{narrowed} {{domain: $domain}})"

    def contains(self, variable: str) -> str:
        if self.registered:
            return f"{variable}:{self.label_expression()}"
        return f"{variable}:Kg AND {variable}.domain = $domain"

    def id(self, variable: str) -> str:
        """A node's id as text."""
        if self.id_key is None:
            return f"elementId({variable})"
        key = f"{variable}.{quoted(self.id_key)}"
        return f"toString({key})" if self.registered else key

    def name(self, variable: str) -> str:
        if not self.registered:
            return f"{variable}.name"
        if not self.namings:
            return _first_of(variable, [(key,) for key in self.name_keys], self.id(variable))
        # An element id ends with the number that Neo4j Browser shows.
        key = self.id(variable) if self.id_key else f"last(split(elementId({variable}), ':'))"
        names = {
            label: _first_of(variable, order, f"{literal(f'{label} ')} + {key}")
            for label, order in self.namings
        }
        if len(names) == 1:
            return next(iter(names.values()))
        cases = (f"WHEN {variable}:{quoted(label)} THEN {name}" for label, name in names.items())
        return f"CASE {' '.join(cases)} END"

    def has_id(self, variable: str, parameter: str) -> str:
        """A test for one id, in a form that an index on the id key can answer."""
        if self.registered and self.id_key:
            key = f"{variable}.{quoted(self.id_key)}"
            forms = f"[{parameter}, toFloatOrNull({parameter}), toIntegerOrNull({parameter})]"
            return f"{key} IN {forms} AND toString({key}) = {parameter}"
        return f"{self.id(variable)} = {parameter}"

    def has_any_id(self, variable: str, parameter: str) -> str:
        """The same, for a list of ids."""
        test = f"{self.id(variable)} IN {parameter}"
        if self.registered and self.id_key:
            forms = f"{parameter} + toFloatList({parameter}) + toIntegerList({parameter})"
            return f"{variable}.{quoted(self.id_key)} IN {forms} AND {test}"
        return test

    def summary(self, variable: str) -> str:
        """The map that `to_node` reads."""
        if self.registered:
            fields = f"id: {self.id(variable)}, name: {self.name(variable)}"
            return f"{{{fields}, labels: labels({variable})}}"
        return f"{variable} {{.id, .name, labels: labels({variable})}}"

    def every_node(self) -> dict[str, str]:
        """The slots of a template that scans the domain."""
        return {"node": self.node("n"), "id": self.id("n")}

    def own_labels(self, labels: Iterable[str]) -> list[str]:
        """A stored node's labels, without those that the store adds."""
        return sorted(label for label in labels if not is_reserved_label(label))

    def own_properties(self, properties: Mapping[str, Any]) -> dict[str, Any]:
        """A stored node's properties, without its identity and those that the store adds."""
        identity = () if self.registered else ("domain", "id", "name")
        return {
            key: value
            for key, value in sorted(properties.items())
            if key not in identity and not is_reserved_key(key)
        }

    def to_node(self, summary: Mapping[str, Any]) -> Node:
        labels = self.own_labels(summary["labels"])
        chosen = [label for label in labels if label in self.labels] or labels or ["Node"]
        return Node(str(summary["id"]), str(summary["name"] or summary["id"]), chosen[0])

    def label_expression(self) -> str:
        """The label expression that matches the nodes of a registered scope."""
        return f"({'|'.join(map(quoted, self.labels))})&!Kg"


def _first_of(variable: str, order: Iterable[tuple[str, ...]], last_resort: str) -> str:
    choices = (
        " + ' ' + ".join(f"toStringOrNull({variable}.{quoted(key)})" for key in keys)
        for keys in order
    )
    return f"coalesce({', '.join([*choices, last_resort])})"
