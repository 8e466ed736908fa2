"""One use of a table in a query, as a node or an edge of a pattern."""

from collections.abc import Mapping
from typing import Any

from kgplatform.language.reader.catalog import Catalog, Hop, Item
from kgplatform.language.reader.sketch import Term, Variable
from training.pattern import Link, Pattern, UnusableError


class Row:
    """`ends` are the two nodes of a join table's row."""

    def __init__(
        self, name: str, tables: Mapping[str, Any], catalog: Catalog, pattern: Pattern
    ) -> None:
        self._tables = {key.lower(): table for key, table in tables.items()}
        self._catalog, self._pattern = catalog, pattern
        self._table = self._tables.get(name.lower(), {})
        self._keys = {k["columns"][0].lower(): k for k in self._table.get("links", ())}
        self._followed: dict[str, Variable] = {}
        self.link_names: list[Variable] = []
        self.ends: list[Variable] = []
        self.is_node = "edge" not in self._table
        if self.is_node:
            self.item = self._label(name)
            self.variable = pattern.node(self.item)
            return
        first, second = (self._label(key["to"]) for key in self._keys.values())
        link = self._extend(pattern.node(first), self._table["edge"], second)
        self.item, self.variable, self.ends = link.hop.edge, link.name, [link.start, link.end]
        self._followed = dict(zip(self._keys, self.ends, strict=True))

    @property
    def targets(self) -> list[Variable]:
        return list(self._followed.values())

    def has(self, column: str) -> bool:
        return column.lower() in self._keys or bool(self._property(self.item, self._table, column))

    def term(self, column: str) -> Term:
        """A foreign key that has been followed is the key of the node that it leads to."""
        if node := self._followed.get(column.lower()):
            key = self._keys[column.lower()]
            table = self._tables[key["to"].lower()]
            item = self._property(node.label, table, (key.get("key") or table["key"])[0])
        else:
            node, item = self.variable, self._property(self.item, self._table, column)
        if item is None:
            raise UnusableError("a column that the graph lacks")
        return Term(node, item)

    def join(self, column: str, other: "Row", other_column: str) -> None:
        for ours in self._meanings(column):
            for theirs in other._meanings(other_column):
                if ours[0] is theirs[0]:
                    self._pattern.merge(self._node(*ours[1:]), other._node(*theirs[1:]))
                    return
        raise UnusableError("a join on columns that are no keys")

    def _meanings(self, column: str) -> list[tuple[Item, str]]:
        """The labels that a column identifies: its own row's, or that of a foreign key's target."""
        own = [(self.item, "")] if self.is_node else []
        if key := self._keys.get(column.lower()):
            is_own_key = [each.lower() for each in self._table.get("key", ())] == [column.lower()]
            return [*(own if is_own_key else []), (self._label(key["to"]), column.lower())]
        return own

    def _node(self, column: str) -> Variable:
        if column and column not in self._followed:
            key = self._keys[column]
            link = self._extend(self.variable, key.get("type", ""), self._label(key["to"]))
            self._followed[column] = link.end
        return self._followed.get(column, self.variable)

    def _extend(self, start: Variable, edge_type: str, end: Item) -> Link:
        hop: Hop | None = next(self._catalog.hops(start.label, edge_type, "out", end.name), None)
        if hop is None:
            raise UnusableError("an edge that the graph lacks")
        link = self._pattern.extend(start, hop)
        self.link_names.append(link.name)
        return link

    def _label(self, table: str) -> Item:
        label = self._catalog.labels.get(self._tables.get(table.lower(), {}).get("label"))
        if label is None:
            raise UnusableError("a table that the graph lacks")
        return label

    def _property(self, owner: Item, table: Mapping[str, Any], column: str) -> Item | None:
        renamed = {old.lower(): new.lower() for old, new in table.get("rename", {}).items()}
        by_key = {key.lower(): item for key, item in self._catalog.properties(owner).items()}
        return by_key.get(renamed.get(column.lower(), column.lower()))
