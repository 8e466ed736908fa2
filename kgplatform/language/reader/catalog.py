"""Everything in a domain that a question can speak of, with its words and its values."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from kgplatform.core.graph import (
    ALTERNATIVE,
    CATEGORY_NAME,
    CONCEPT,
    COREQUISITE,
    DEPENDS_ON,
    STRICT,
    is_credits,
)
from kgplatform.core.schema import Label, Pattern, Schema
from kgplatform.core.vocabulary import Vocabulary, merged
from kgplatform.plan.tree import OPPOSITE, Direction
from kgplatform.store.read.domain import Domain
from kgplatform.store.read.property_values import aliases, distinct_values

Kind: TypeAlias = Literal["label", "edge", "text", "number", "date", "time", "flag", "list"]
# As `distinct_values` returns them.
Values: TypeAlias = Mapping[tuple[object, str], Sequence[Any]]

# The trait of the label whose nodes a student can master.
TEACHABLE = "teachable"

_KINDS: dict[str, Kind] = {
    "LIST": "list",
    "STRING": "text",
    "INTEGER": "number",
    "FLOAT": "number",
    "DATE": "date",
    "TIME": "time",
    "BOOLEAN": "flag",
}
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_FEW_VALUES = 3
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Hop:
    """One edge to follow, and the label that it arrives at."""

    edge: "Item"
    direction: Direction

    @property
    def arrival(self) -> "Item":
        return self.edge.ends[self.direction != "in"]

    @property
    def reversed(self) -> "Hop":
        return Hop(self.edge, OPPOSITE[self.direction])

    @property
    def spelt_out(self) -> "list[Hop]":
        """This hop or, if it is along a vocabulary's path, the real hops of that."""
        hops = self.edge.hops
        return ([h.reversed for h in hops[::-1]] if self.direction == "in" else list(hops)) or [
            self
        ]


@dataclass(eq=False, repr=False)
class Item:
    """A label, the edges of one type between two labels, or a property of either, its `owner`.

    A label's `values` are its nodes' names. `traits` are what the model is told of the item beside
    its words. A vocabulary's path is an edge with `hops`, and its measure a number with `factors`.
    A foreign key's `link` is its edge, if every row has one.
    """

    kind: Kind
    name: str
    words: list[str]
    owner: "Item | None" = None
    ends: tuple["Item", ...] = ()
    values: Sequence[Any] = ()
    traits: set[str] = field(default_factory=set)
    hops: tuple[Hop, ...] = ()
    factors: tuple[str, ...] = ()
    link: "Item | None" = None
    has_names: bool = False
    count: int = 0

    @property
    def holder(self) -> "Item":
        """The label or edge that this is, or that it is a property of."""
        return self.owner or self

    @property
    def is_identity(self) -> bool:
        """Whether it is a property whose values name the nodes, one each."""
        return self.owner is not None and {"naming", "unique"} <= self.traits

    def __repr__(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


class Catalog:
    """`aliases` maps a stored value or name to other ways to write it.

    `tables` is the mapping of a graph that was loaded from tables, which says what its keys are.
    """

    def __init__(
        self,
        schema: Schema,
        values: Values,
        vocabulary: Vocabulary,
        tables: Mapping[str, Any] | None = None,
    ) -> None:
        self.aliases = vocabulary.values
        starts = {(pattern.source, pattern.type) for pattern in schema.patterns}
        is_course = starts - {(CONCEPT, COREQUISITE)} == {(CONCEPT, DEPENDS_ON)}
        self.kind = "course" if is_course else "tables" if tables else "graph"
        self.items: list[Item] = []
        self.labels = {label.name: self._add_label(label, values) for label in schema.labels}
        self.edges = [self._add_edge(pattern, values) for pattern in schema.patterns]
        for table in (tables or {}).values():
            self._mark_keys(table)
        if is_course:
            self._mark_course()
        self._learn(vocabulary)

    def properties(self, owner: Item) -> dict[str, Item]:
        return {item.name: item for item in self.items if item.owner is owner}

    def hops(self, label: Item, edge_type: str, direction: str, arrival: str) -> Iterator[Hop]:
        for edge in self.edges:
            hop = Hop(edge, "in" if direction == "in" else "out")
            fits = edge.name == edge_type and edge.ends[direction == "in"] is label
            if fits and hop.arrival.name == arrival:
                yield hop

    def _add_label(self, label: Label, values: Values) -> Item:
        item = Item("label", label.name, [spaced(label.name)], count=label.count)
        properties = self._add(item, label.name, label, values)
        names = values.get((label.name, ""), ())
        # A name that was made from one property is that property's value, and not listed twice.
        naming = [each for each in properties if _holds_most(each.values, names)]
        item.values = () if naming else names
        for each in naming:
            each.traits.add("naming")
        item.has_names = bool(names) and not names[0].startswith(f"{label.name} ")
        if item.has_names and not naming:
            item.traits.add("naming")
        if len(names) >= _NEARLY_ALL * label.count:
            item.traits.add("unique")
        return item

    def _add_edge(self, pattern: Pattern, values: Values) -> Item:
        ends = (self.labels[pattern.source], self.labels[pattern.target])
        item = Item("edge", pattern.type, [spaced(pattern.type)], ends=ends, count=pattern.count)
        self._add(item, (pattern.source, pattern.type, pattern.target), pattern, values)
        return item

    def _add(self, owner: Item, place: object, of: Label | Pattern, values: Values) -> list[Item]:
        properties = []
        for key, stored_as in of.properties.items():
            if kind := next((_KINDS[each] for each in _KINDS if each in stored_as), None):
                item = Item(kind, key, [spaced(key)], owner, values=values.get((place, key), ()))
                if len(item.values) >= _NEARLY_ALL * of.count:
                    item.traits.add("unique")
                elif len(item.values) <= _FEW_VALUES:
                    item.traits.add("few values")
                properties.append(item)
        self.items += [owner, *properties]
        return properties

    def _mark_keys(self, table: Mapping[str, Any]) -> None:
        """A foreign key's column lends its words to its edge: `host_city` says more than CITY."""

        def keys(columns: Sequence[str]) -> list[str]:
            return [table.get("rename", {}).get(column, column) for column in columns]

        links = table.get("links", ())
        foreign = [key for link in links for key in keys(link["columns"])]
        for edge in self.edges:
            if edge.name == table.get("edge"):
                # A join table's two keys only repeat those of its ends.
                self.items = [i for i in self.items if i.owner is not edge or i.name not in foreign]
        if label := self.labels.get(table.get("label", "")):
            roles = {"key": table.get("key", ()), "naming": table.get("name", ())}
            for key, item in self.properties(label).items():
                item.traits |= {role for role, columns in roles.items() if key in keys(columns)}
                item.traits |= {"unique"} if keys(roles["key"]) == [key] else set()
                item.traits |= {"foreign key"} if key in foreign else set()
            for link in links:
                for edge in self.edges:
                    if edge.name == link.get("type") and edge.ends[0] is label:
                        edge.words += map(spaced, link["columns"])
                        column = self.properties(label).get(keys(link["columns"])[0])
                        if column and len(link["columns"]) == 1 and edge.count == label.count:
                            column.link = edge

    def _mark_course(self) -> None:
        """Where the concepts have alternatives, co-requisites or credits, they are courses."""
        concept = self.labels[CONCEPT]
        concept.traits.add(TEACHABLE)
        names = [item.name for item in self.items]
        if {ALTERNATIVE, COREQUISITE} & {*names} or any(map(is_credits, names)):
            concept.words += ["course", "class"]
        for edge in (edge for edge in self.edges if edge.name == COREQUISITE):
            edge.words += ["co requisite", "coreq"]
        self.items = [
            item
            for item in self.items
            if item.holder.kind != "edge" or item.name not in (ALTERNATIVE, STRICT)
        ]

    def _learn(self, vocabulary: Vocabulary) -> None:
        for item in self.items:
            item.words += vocabulary.words.get(item.name, ())
            item.words += vocabulary.words.get(repr(item), ()) if item.owner else ()
            if item.kind == "edge" and item.name in vocabulary.symmetric:
                item.traits.add("symmetric")
        for path in vocabulary.paths:
            hops: list[Hop] = []
            start = label = self.labels.get(path.start)
            for step in path.steps:
                hop = next(self.hops(label, *step), None) if label else None
                hops += [hop] if hop else []
                label = hop.arrival if hop else None
            if start and label:
                words, ends = list(path.words), (start, label)
                self.items.append(Item("edge", words[0], words, ends=ends, hops=tuple(hops)))
        for measure in vocabulary.measures:
            if label := self.labels.get(measure.label):
                words = list(measure.words)
                self.items.append(Item("number", words[0], words, label, factors=measure.factors))


def catalog_of(domain: Domain, vocabulary: Vocabulary) -> Catalog:
    """Reads a stored domain's values. Its aliases and its categories' names join the vocabulary."""
    schema, others = domain.record.schema, defaultdict[str, tuple[str, ...]](tuple)
    for node_id, alias in aliases(domain):
        others[domain.nodes[node_id].name] += (alias,)
    if domain.record.learning_graph:
        for row in (row for row in domain.categories if row["name"]):
            others[str(row["category"])] += (row["name"],)
    if domain.record.learning_graph and all(each.type != DEPENDS_ON for each in schema.patterns):
        unused = Pattern(CONCEPT, DEPENDS_ON, CONCEPT, 0, {})
        schema = replace(schema, patterns=(*schema.patterns, unused))
    tables = json.loads(domain.record.mapping or "{}").get("tables")
    vocabulary = merged([vocabulary, Vocabulary(values=others)])
    catalog = Catalog(schema, distinct_values(domain), vocabulary, tables)
    if domain.record.learning_graph:
        catalog.items = [item for item in catalog.items if item.name != CATEGORY_NAME]
    return catalog


def spaced(name: str) -> str:
    """
    >>> spaced("BillingPostalCode"), spaced("HAS_ORIGIN"), spaced("FacID")
    ('billing postal code', 'has origin', 'fac id')
    """
    return " ".join(_NAME_PART.findall(name)).lower() or name


def _holds_most(values: Sequence[Any], names: Sequence[str]) -> bool:
    return bool(names) and len(set(names).intersection(values)) >= _NEARLY_ALL * len(names)
