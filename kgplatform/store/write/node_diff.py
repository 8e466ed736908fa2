"""Works out how a domain's stored nodes must change to match a graph, keeping users' edits."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field

from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, Graph, is_reserved_key
from kgplatform.store.database import Row
from kgplatform.store.read.domain import id_order
from kgplatform.store.write import provenance
from kgplatform.store.write.pairing import Version, pair_nodes, version_of


@dataclass
class NodeChanges:
    """What to write, and what that does to the work that users did by hand.

    `rows` has every node of the graph by id, and `kept` the element id in Neo4j of each node that
    stays, by its new id. `becomes` gives those nodes' new ids by their old ones. `unembedded` has
    the names that need vectors, by id. `is_another_graph` means that most old nodes are gone.
    """

    rows: dict[str, Row] = field(default_factory=dict)
    updated: list[Row] = field(default_factory=list)
    removed: list[Row] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    becomes: dict[str, str] = field(default_factory=dict)
    unembedded: dict[str, str] = field(default_factory=dict)
    altered: int = 0
    is_another_graph: bool = False
    overwritten: list[str] = field(default_factory=list)
    displaced: list[str] = field(default_factory=list)

    @property
    def created(self) -> list[Row]:
        return [row for node_id, row in self.rows.items() if node_id not in self.kept]

    def __len__(self) -> int:
        return len(self.created) + self.altered + len(self.removed)


def node_changes(graph: Graph, stored: Mapping[str, Row], *, keep_vectors: bool) -> NodeChanges:
    changes = NodeChanges()
    for node_id, name, labels, properties in graph.nodes:
        marked = provenance.marked({"name": name, **properties}, labels)
        changes.rows[node_id] = {"labels": labels, "properties": {"id": node_id, **marked}}
        changes.unembedded[node_id] = name
    loaded = {i: old for i, old in stored.items() if "kg_source" in old["properties"]}
    becomes = changes.becomes = (
        pair_nodes(loaded_versions(loaded), versions(graph)) if loaded else {}
    )
    strangers = [i for i, new in becomes.items() if _is_stranger(loaded[i], changes.rows[new])]
    changes.is_another_graph = 2 * (len(becomes) - len(strangers)) < len(loaded)
    if changes.is_another_graph:  # They only share an id, and must not inherit each other's notes.
        for node_id in strangers:
            del becomes[node_id]
    changes.removed = [old for node_id, old in loaded.items() if node_id not in becomes]
    claimed = set(becomes.values())
    for node_id, old in stored.items():
        if node_id in becomes:
            _update(changes, old, changes.rows[becomes[node_id]], keep_vectors)
        elif node_id not in loaded:
            row = changes.rows.get(node_id)
            if row and node_id not in claimed and row["properties"]["name"] == old["name"]:
                _update(changes, old, row, keep_vectors)  # The source now has this node too.
            else:
                _keep_added(changes, old, (changes.rows, stored, changes.kept), keep_vectors)
    return changes


def versions(graph: Graph) -> dict[str, Version]:
    return {
        node_id: version_of(name, labels, properties)
        for node_id, name, labels, properties in sorted(graph.nodes, key=lambda n: id_order(n[0]))
    }


def loaded_versions(loaded: Mapping[str, Row]) -> dict[str, Version]:
    found = {}
    for node_id in sorted(loaded, key=id_order):
        stored = loaded[node_id]["properties"]
        labels, values = provenance.loaded_labels(stored), provenance.loaded_values(stored)
        found[node_id] = version_of(loaded[node_id]["name"], labels, values)
    return found


def _is_stranger(old: Row, row: Row) -> bool:
    """Whether two nodes with one id share neither a name, in any column, nor their other values."""
    before, after = provenance.loaded_values(old["properties"]), row["properties"]
    if old["name"] in after.values() or after["name"] in (old["id"], *before.values()):
        return False
    others = before.keys() - {"name", CATEGORY, CATEGORY_NAME}
    return 2 * sum(before[key] == after.get(key) for key in others) <= max(len(others), 2)


def _update(changes: NodeChanges, old: Row, row: Row, keep_vectors: bool) -> None:
    stored, wanted, labels = old["properties"], row["properties"], row["labels"]
    changes.kept[wanted["id"]] = old["element"]
    update = provenance.update_of(stored, wanted | {"kg_source": "load"})
    if keep_vectors and old["embedded"] and stored.get("kg_name") == wanted["name"]:
        del changes.unembedded[wanted["id"]]
    elif old["embedded"]:
        update["kg_embedding"] = None
    old_labels = list(set(provenance.loaded_labels(stored)) & set(old["labels"]) - set(labels))
    is_relabelled = bool(old_labels) or not set(labels) <= set(old["labels"])
    if update or is_relabelled:
        changes.altered += is_relabelled or not all(map(is_reserved_key, update))
        change = {"labels": labels, "old_labels": old_labels, "properties": update}
        changes.updated.append({"element": old["element"], **change})
        lost = provenance.overwritten(stored, update)
        changes.overwritten += [f"{value} on {old['name']}" for value in lost]


def _keep_added(
    changes: NodeChanges, old: Row, taken: Iterable[Container[str]], keep_vectors: bool
) -> None:
    """Keep a node that was added by hand. If the source now uses its id, it gets another."""
    node_id = old["id"]
    if node_id in changes.rows:
        while any(node_id in ids for ids in taken):
            node_id += "-added"
        change = {"labels": [], "old_labels": [], "properties": {"id": node_id}}
        changes.updated.append({"element": old["element"], **change})
        changes.altered += 1
        changes.displaced.append(f"{old['name']} is now #{node_id}")
    changes.kept[node_id] = old["element"]
    name = str(old["name"] or node_id)
    if not (keep_vectors and old["embedded"] and old["properties"].get("kg_name") == name):
        changes.unembedded[node_id] = name
