"""Works out which fields hold a node's id, name and labels, and an edge's ends and type."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kgplatform.core.naming import has_first_and_last_name
from kgplatform.files.tables.table import position, spelling
from kgplatform.files.values import as_text, list_items
from kgplatform.formats.columns import Heading

ID_KEYS = ("id", "nodeid", "identifier", "entityid", "uid", "uuid", "key", "conceptid")
NAME_KEYS = ("name", "nodename", "displayname", "entityname", "conceptlabel", "conceptname")
LABEL_KEYS = ("labels", "kind", "type", "nodetype", "entitytype", "nodelabel")
END_KEYS = (
    *(("sourceid", "targetid"), ("source", "target"), ("from", "to"), ("fromid", "toid")),
    *(("startid", "endid"), ("start", "end"), ("src", "dst"), ("subject", "object")),
    *(("head", "tail"), ("sourcenode", "targetnode"), ("fromnode", "tonode")),
    *(("startnode", "endnode"), ("source", "destination"), ("node1", "node2")),
)
EDGE_TYPE_KEYS = (
    *("relation", "relationship", "relationtype", "relationshiptype", "reltype", "edgetype"),
    *("type", "predicate", "metaedge", "rel", "kind", "label"),
)


class NodeRoles(NamedTuple):
    """Positions among a node's fields. Those in `consumed` are not stored as properties."""

    id: int | None
    names: list[int]
    labels: list[int]
    consumed: set[int | None]

    def name_in(self, values: Sequence[object]) -> str:
        return next(filter(None, (as_text(values[index]) for index in self.names)), "")

    def labels_in(self, values: Sequence[object]) -> list[str]:
        return [label for index in self.labels for label in split_labels(values[index])]

    def properties_in(self, keys: Sequence[str], values: Sequence[Any]) -> dict[str, Any]:
        return {key: values[index] for index, key in enumerate(keys) if index not in self.consumed}


class EdgeRoles(NamedTuple):
    source: int | None
    type: int | None
    target: int | None


def node_roles(fields: Sequence[str]) -> NodeRoles:
    headings = [Heading.parse(name) for name in fields]
    keys = ["" if (heading.role or "").endswith("[]") else heading.key for heading in headings]
    marked_id = _marked(headings, "id")
    node_id = position(keys, ID_KEYS) if marked_id is None else marked_id
    name, title, label = (position(keys, k) for k in (NAME_KEYS, ["title"], ["label"]))

    labels = [index for index, heading in enumerate(headings) if heading.role == "label"]
    is_labelled = bool(labels) or any(heading.option("label") for heading in headings)
    if not is_labelled and (typed := position(keys, LABEL_KEYS)) is not None:
        labels = [typed]
    # "label" is a caption to drawing tools and a type to Neo4j: it takes whichever role is free.
    if not (is_labelled or labels) and label is not None and (name, title) != (None, None):
        labels = [label]
    elif name is None:
        name = label

    consumed = {name, *labels}
    if marked_id is None or keys[marked_id] in ("", "id"):
        consumed.add(node_id)  # Like neo4j-admin, keep `personId:ID` as a property as well.
    if title is not None and has_first_and_last_name(keys):
        title = None  # It may be Dr or Sales Manager. The builder chooses, label by label.
    names = [index for index in (name, title) if index is not None]
    return NodeRoles(name if node_id is None else node_id, names, labels, consumed)


def edge_roles(fields: Sequence[str]) -> EdgeRoles:
    headings = [Heading.parse(name) for name in fields]
    keys = [heading.key for heading in headings]

    def find(role: str, spellings: Sequence[str]) -> int | None:
        marked = _marked(headings, role)
        return position(keys, spellings) if marked is None else marked

    # The ends are matched as a pair, since in from,to,source the last is only a property.
    present = set(map(spelling, keys))
    pairs = [pair for pair in END_KEYS if present.issuperset(pair)] or END_KEYS
    return EdgeRoles(
        find("start_id", [source for source, _ in pairs]),
        find("type", EDGE_TYPE_KEYS),
        find("end_id", [target for _, target in pairs]),
    )


def take(fields: dict[str, Any], spellings: Iterable[str]) -> Any:
    """Removes the field with the first of these spellings, and returns its value or None."""
    index = position(list(fields), spellings)
    return None if index is None else fields.pop(list(fields)[index])


def split_labels(value: object) -> list[str]:
    """Reads the labels in one value.

    >>> split_labels("Person;Actor"), split_labels(":Person:Actor"), split_labels("owl:Class")
    (['Person', 'Actor'], ['Person', 'Actor'], ['owl:Class'])
    """
    if isinstance(value, list):
        return [as_text(label) for label in value]
    text = as_text(value)
    if text.startswith("["):
        return [as_text(label) for label in list_items(text)]
    labels = re.split(":" if text.startswith(":") else ";", text)
    return [label.strip() for label in labels if label.strip()]


def join_labels(labels: tuple[str, ...]) -> str:
    """Writes labels as one value, which is JSON if `split_labels` would misread it otherwise."""
    joined = ";".join(labels)
    return json.dumps(labels) if joined.count(";") >= len(labels) or joined[0] in ":[" else joined


def _marked(headings: Sequence[Heading], role: str) -> int | None:
    return next((index for index, heading in enumerate(headings) if heading.role == role), None)
