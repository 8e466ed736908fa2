"""Compares a graph file with the loaded domain, for `kg diff`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from kgplatform.core.errors import DomainError
from kgplatform.core.graph import ALTERNATIVE, Graph, fingerprint
from kgplatform.core.ordering import needs_of
from kgplatform.core.requirements import Requirement, choices_in, marks_of, ordered, worded
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain, id_order, loaded_edges, stored_nodes
from kgplatform.store.write.migration import old_marks
from kgplatform.store.write.node_diff import versions
from kgplatform.store.write.pairing import pair_nodes
from kgplatform.store.write.provenance import loaded_labels, loaded_values


@dataclass(frozen=True)
class NodeChange:
    """`fields` has the old and new value of each that differs: id, name, labels or a property."""

    node: Node
    fields: dict[str, tuple[Any, Any]]


@dataclass(frozen=True)
class EdgeChange:
    source: Node
    type: str
    target: Node
    properties: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Changes:
    """What loading the file would change. An edge whose properties differ is removed and added.

    `warnings` are those that loading the file would give, such as a cycle.
    """

    domain: str
    added: list[Node]
    removed: list[Node]
    changed: list[NodeChange]
    added_edges: list[EdgeChange]
    removed_edges: list[EdgeChange]
    warnings: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        nodes = len(self.added) + len(self.removed) + len(self.changed)
        return nodes + len(self.added_edges) + len(self.removed_edges)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"changes": len(self)}


def loaded_graph(domain: Domain) -> Graph:
    """Read what the last load wrote. Later additions survive a reload, so they are left out."""
    if domain.scope.registered:
        raise DomainError(f"'{domain.name}' is registered, and was not loaded from a file.")
    graph, (on_nodes, on_edges) = Graph(), old_marks(domain.record)
    for row in sorted(stored_nodes(domain.database, domain.scope), key=lambda r: id_order(r["id"])):
        if "kg_source" in (stored := {"kg_loaded": on_nodes} | row["properties"]):
            labels = tuple(each for each in loaded_labels(stored) if each in row["labels"])
            values = {key: v for key, v in loaded_values(stored).items() if key != "name"}
            graph.nodes.append(row["id"], row["name"], labels, values)
    for source, edge_type, bare, others in loaded_edges(domain.database, domain.name):
        for _, target, stored in [*((None, target, {}) for target in bare), *others]:
            values = loaded_values({"kg_loaded": on_edges} | stored)
            graph.edges.append(source, edge_type, target, values)
    return graph


def changes_between(old: Graph, new: Graph, domain: str, warnings: list[str]) -> Changes:
    before, after = _nodes(old), _nodes(new)
    becomes = pair_nodes(versions(old), versions(new))
    old_fields, new_fields = _fields(old), _fields(new)
    for old_id, new_id, key, was, now in _other_choices(old, new, becomes):
        old_fields[old_id][key], new_fields[new_id][key] = was, now
    changed = (
        NodeChange(after[new_id], _differing(old_fields[old_id], new_fields[new_id]))
        for old_id, new_id in becomes.items()
    )
    kept = set(becomes.values())
    return Changes(
        domain=domain,
        added=[node for node in after.values() if node.id not in kept],
        removed=[node for node in before.values() if node.id not in becomes],
        changed=[change for change in changed if change.fields],
        added_edges=list(_edges_lacking(new, after, old, {b: a for a, b in becomes.items()})),
        removed_edges=list(_edges_lacking(old, before, new, becomes)),
        warnings=warnings,
    )


def _nodes(graph: Graph) -> dict[str, Node]:
    return {i: Node(i, name, min(labels, default="Node")) for i, name, labels, _ in graph.nodes}


def _fields(graph: Graph) -> dict[str, dict[str, Any]]:
    return {
        node_id: {**properties, "id": node_id, "name": name, "labels": sorted(labels)}
        for node_id, name, labels, properties in graph.nodes
    }


def _other_choices(
    old: Graph, new: Graph, becomes: Mapping[str, str]
) -> Iterator[tuple[str, str, str, str, str]]:
    """Where a concept's alternatives differ: its two ids, what differs, and both wordings."""
    if not any(ALTERNATIVE in graph.edges.properties.columns for graph in (old, new)):
        return
    before, after = (needs_of(graph.nodes.ids, graph.edges) for graph in (old, new))
    new_names = dict(zip(new.nodes.ids, new.nodes.names, strict=True))
    # A renamed concept goes by its new name on both sides, so that its dependents do not differ.
    old_names = {i: new_names[becomes[i]] if i in becomes else n for i, n, *_ in old.nodes}
    for old_id, new_id in becomes.items():
        one, other = before[old_id], after[new_id]
        kinds = {
            "prerequisites": (one.before, other.before),
            "corequisites": (one.beside, other.beside),
        }
        for key, (was, now) in kinds.items():
            if choices_in(was) or choices_in(now):
                yield old_id, new_id, key, _worded(was, old_names), _worded(now, new_names)


def _worded(requirement: Requirement, names: Mapping[str, str]) -> str:
    return worded(ordered(requirement, names.__getitem__), names.__getitem__)


def _differing(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    pairs = {key: (old.get(key), new.get(key)) for key in sorted({*old, *new})}
    return {key: (a, b) for key, (a, b) in pairs.items() if repr(a) != repr(b)}


def _edges_lacking(
    graph: Graph, nodes: Mapping[str, Node], other: Graph, there: Mapping[str, str]
) -> Iterator[EdgeChange]:
    """Yield the edges of `graph` that `other` lacks. `there` maps node ids to those in `other`."""
    spare: Counter[tuple[str | None, ...]] = Counter(
        (*edge, fingerprint(properties)) for *edge, properties in _unplaced(other)
    )
    for source, edge_type, target, properties in _unplaced(graph):
        key = (there.get(source), edge_type, there.get(target), fingerprint(properties))
        if spare[key]:
            spare[key] -= 1
        else:
            yield EdgeChange(nodes[source], edge_type, nodes[target], properties)


def _unplaced(graph: Graph) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    """A course's edges without their places in choices, which are compared as a whole."""
    is_course = graph.is_learning_graph
    for source, edge_type, target, properties in graph.edges:
        if is_course and marks_of(properties.get(ALTERNATIVE)):
            del properties[ALTERNATIVE]
        yield source, edge_type, target, properties
