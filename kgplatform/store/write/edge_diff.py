"""Works out how a domain's loaded edges must change to match a graph, keeping users' edits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kgplatform.core.graph import Graph, fingerprint, is_reserved_key
from kgplatform.store.database import Row
from kgplatform.store.write import provenance

# The rows of a graph's edge columns, by source and type.
EdgeGroups = dict[tuple[str, str], list[int]]


class StoredEdge(NamedTuple):
    element: str
    properties: dict[str, Any]


@dataclass
class EdgeChanges:
    """What to write, and what that does to the work that users did by hand.

    Edges with no properties are deleted by their ends, as rows of `removed_bare`. Any other is in
    `updated` by its element id, with None if it is to go. `origins` has the element id that each
    row of a parallel edge continues, or "" if it is new.
    """

    created: EdgeGroups
    removed_bare: list[Row] = field(default_factory=list)
    updated: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    origins: dict[int, str] = field(default_factory=dict)
    altered: int = 0
    overwritten: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, self.created.values())) + self.altered


def edge_groups(graph: Graph) -> EdgeGroups:
    groups: EdgeGroups = defaultdict(list)
    for row, group in enumerate(zip(graph.edges.sources, graph.edges.types, strict=True)):
        groups[group].append(row)
    return groups


def edge_changes(
    graph: Graph, stored: Iterable[Any], nodes: Mapping[str, Row], becomes: Mapping[str, str]
) -> EdgeChanges:
    """`stored` has the items of catalog/loaded_edges, and `nodes` the stored nodes by id."""
    changes, edges = EdgeChanges(edge_groups(graph)), graph.edges
    for source, edge_type, bare, others in stored:
        group = becomes.get(source, ""), edge_type
        rows = changes.created.pop(group, [])
        is_plain = not (
            others or any(map(edges.properties.of, rows if edges.properties.columns else ()))
        )
        targets = [edges.targets[row] for row in rows]
        if (
            is_plain
            and len(bare) == len(set(targets)) == len(targets)
            and set(map(becomes.get, bare)) == set(targets)
        ):
            continue
        wanted, present = (
            defaultdict[str, list[int]](list),
            defaultdict[str, list[StoredEdge]](list),
        )
        for row, target in zip(rows, targets, strict=True):
            wanted[target].append(row)
        for element, target, properties in others:
            present[target].append(StoredEdge(element, properties))
        counts, created, emptied = Counter(bare), [], []
        for target in dict.fromkeys([*counts, *present]):
            if target in nodes and source in nodes:  # Or someone has changed an id meanwhile.
                title = f"{nodes[source]['name']} -{edge_type}-> {nodes[target]['name']}"
                parallel = _Parallel(changes, graph, wanted.pop(becomes.get(target, ""), []), title)
                if not parallel.pair(present[target], counts[target]):
                    emptied.append(nodes[target]["element"])
                created += parallel.unpaired()
        if created := sorted([*created, *(row for rows in wanted.values() for row in rows)]):
            changes.created[group] = created
        if emptied:
            ends = {"source": nodes[source]["element"], "targets": emptied}
            changes.removed_bare.append({"type": edge_type, **ends})
    return changes


class _Parallel:
    """Pairs the stored edges of one type between two nodes with the source's rows for them."""

    def __init__(self, changes: EdgeChanges, graph: Graph, rows: list[int], title: str) -> None:
        self._changes, self._title = changes, title
        self._are_several = False
        self._values = {row: graph.edges.properties.of(row) for row in rows}

    def pair(self, stored: list[StoredEdge], bare: int) -> bool:
        """Returns whether the `bare` edges, which have no properties, may all stay."""
        changes, alike = self._changes, defaultdict(list)
        self._are_several = max(len(self._values), len(stored) + bare) > 1
        for row, values in reversed(self._values.items()):
            alike[fingerprint(values)].append(row)
            changes.origins |= {row: ""} if self._are_several else {}
        differing = []
        for edge in sorted(stored, key=lambda edge: not provenance.added_keys(edge.properties)):
            if rows := alike[fingerprint(provenance.loaded_values(edge.properties))]:
                self._update(edge, rows.pop())
            else:
                differing.append(edge)
        if keeps_bare := bare <= len(alike[""]):
            for row in alike[""][:bare]:
                del self._values[row]
        else:
            changes.altered += bare
        for edge in differing:
            self._update_or_remove(edge)
        return keeps_bare

    def unpaired(self) -> list[int]:
        return list(self._values)

    def _update_or_remove(self, edge: StoredEdge) -> None:
        """An edge with a user's work on it continues as the row that is most like it."""
        stored = edge.properties
        work = provenance.added_keys(stored) or ["edited values"] * provenance.was_edited(stored)
        if work and self._values:
            likeness = {
                row: sum(stored.get(k) == v for k, v in values.items())
                for row, values in self._values.items()
            }
            self._update(edge, max(likeness, key=likeness.__getitem__))
            return
        self._changes.updated[edge.element] = None
        self._changes.altered += 1
        self._changes.lost += [f"{', '.join(work)} on {self._title}"] if work else []

    def _update(self, edge: StoredEdge, row: int) -> None:
        changes = self._changes
        changes.origins |= {row: edge.element} if self._are_several else {}
        wanted = provenance.marked(self._values.pop(row))
        if update := provenance.update_of(edge.properties, wanted):
            changes.updated[edge.element] = update
            changes.altered += not all(map(is_reserved_key, update))
            lost = provenance.overwritten(edge.properties, update)
            changes.overwritten += [f"{value} on {self._title}" for value in lost]
