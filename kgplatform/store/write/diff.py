"""The first step of a load: works out what must change for a stored domain to match a graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import Graph, Value, fingerprint
from kgplatform.core.progress import progress
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.database import Database, Row
from kgplatform.store.read.domain import stored_edges, stored_nodes
from kgplatform.store.record import DomainRecord
from kgplatform.store.values import plain

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The rows of a graph's edge columns, by source and type.
EdgeGroups = dict[tuple[str, str], list[int]]


class Embeds(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]": ...


@dataclass(frozen=True)
class Load:
    """A graph to store as a domain. For a registered scope, the graph is its side nodes."""

    scope: Scope
    graph: Graph
    embedder: Embeds | None = None
    sources: list[str] = field(default_factory=list)


@dataclass
class NodeChanges:
    """`kept` and `removed` map ids to Neo4j's element ids. `unembedded` maps ids to names.

    `taken_over` has the ids of nodes added by hand that the source now uses for another name.
    """

    created: list[Row] = field(default_factory=list)
    updated: list[Row] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    removed: dict[str, str] = field(default_factory=dict)
    unembedded: dict[str, str] = field(default_factory=dict)
    renamed: int = 0
    taken_over: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.created) + len(self.updated) + len(self.removed)


@dataclass
class EdgeChanges:
    """`removed` has target ids by source and type."""

    created: EdgeGroups
    removed: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(map(len, self.created.values())) + sum(map(len, self.removed.values()))


@dataclass
class Diff:
    """How a load differs from the `old` domain. The step that embeds fills in the last fields.

    With `new_model`, the stored vectors are another embedder's, and none of them can be kept.
    """

    load: Load
    old: DomainRecord | None
    nodes: NodeChanges
    edges: EdgeChanges
    new_model: bool
    vector_size: int | None
    vectors: "dict[str, NDArray[np.float32]]" = field(default_factory=dict)

    @property
    def changes(self) -> int:
        return len(self.nodes) + len(self.edges)


def diff_of(database: Database, load: Load, old: DomainRecord | None) -> Diff:
    if old and old.scope.registered != load.scope.registered:
        kind = "registered" if old.scope.registered else "loaded"
        raise DomainError(
            f"'{old.name}' is already a {kind} domain. "
            f"Choose another name, or run `kg drop {old.name}` first."
        )
    if old:  # The name keeps the letter case that it was first given.
        load = replace(load, scope=replace(load.scope, domain=old.name))
    embedder = load.embedder
    new_model = bool(old and embedder and old.embedding_model not in (None, embedder.name))
    with progress(f"Comparing {load.scope.domain}"):
        nodes = node_changes(database, load.graph, old, keep_vectors=not new_model)
        edges = edge_changes(database, load.graph, old)
    return Diff(load, old, nodes, edges, new_model, old.embedding_size if old else None)


def node_changes(
    database: Database, graph: Graph, record: DomainRecord | None, *, keep_vectors: bool
) -> NodeChanges:
    changes = NodeChanges()
    stored = {r["id"]: r for r in stored_nodes(database, Scope(record.name))} if record else {}
    for node_id, name, labels, properties in graph.nodes:
        wanted = {"id": node_id, "name": name, **properties}
        old = stored.pop(node_id, None)
        if not (old and keep_vectors and old["embedded"] and old["name"] == name):
            changes.unembedded[node_id] = name
        if record is None or old is None:
            changes.created.append({"labels": labels, "properties": wanted})
            continue
        changes.kept[node_id] = old["element"]
        if old["name"] != name:
            changes.renamed += 1
            changes.taken_over += [] if "kg_source" in old["properties"] else [node_id]
        if update := _update(old, labels, wanted, record):
            changes.updated.append(update)
    for node_id, old in stored.items():
        if "kg_source" in old["properties"]:
            changes.removed[node_id] = old["element"]
            continue
        changes.kept[node_id] = old["element"]
        if not (keep_vectors and old["embedded"]):
            changes.unembedded[node_id] = str(old["name"] or node_id)
    return changes


def _update(
    old: Row, labels: tuple[str, ...], wanted: Mapping[str, Value], record: DomainRecord
) -> Row | None:
    stored = plain(old["properties"])
    properties: dict[str, Any] = {key: None for key in record.loaded.node_keys if key in stored}
    properties |= wanted
    old_labels = (set(old["labels"]) & set(record.loaded.labels)) - set(labels)
    if (
        "kg_source" in stored
        and not old_labels
        and set(labels) <= set(old["labels"])
        and fingerprint(properties) == fingerprint({key: stored.get(key) for key in properties})
    ):
        return None
    if old["name"] != wanted["name"]:
        properties["kg_embedding"] = None
    return {"labels": labels, "old_labels": list(old_labels), "properties": properties}


def edge_groups(graph: Graph) -> EdgeGroups:
    groups: EdgeGroups = defaultdict(list)
    for row, group in enumerate(zip(graph.edges.sources, graph.edges.types, strict=True)):
        groups[group].append(row)
    return groups


def edge_changes(database: Database, graph: Graph, record: DomainRecord | None) -> EdgeChanges:
    changes = EdgeChanges(edge_groups(graph))
    if record is None:
        return changes
    keys, targets = set(record.loaded.edge_keys), graph.edges.targets
    are_bare = not (keys or graph.edges.properties.columns)
    for source, edge_type, stored in stored_edges(
        database, Scope(record.name), only_loaded=True, with_properties=bool(keys)
    ):
        rows = changes.created.pop((source, edge_type), [])
        if are_bare and {targets[row] for row in rows} == {target for target, _ in stored}:
            continue
        wanted = {(targets[row], fingerprint(graph.edges.properties.of(row))) for row in rows}
        present = {
            (target, fingerprint({key: properties[key] for key in keys & properties.keys()}))
            for target, properties in stored
        }
        # Parallel edges have no identity of their own, so they are replaced together.
        differing = {target for target, _ in wanted ^ present}
        if created := [row for row in rows if targets[row] in differing]:
            changes.created[source, edge_type] = created
        if removed := differing & {target for target, _ in present}:
            changes.removed[source, edge_type] = list(removed)
    return changes
