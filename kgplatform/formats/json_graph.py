"""Reads JSON with a learning graph or with typed nodes and edges, and writes a learning graph."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.graph import (
    CATEGORY,
    CATEGORY_NAME,
    CONCEPT,
    COREQUISITE,
    COURSE_TYPES,
    DEPENDS_ON,
    Graph,
    Value,
)
from kgplatform.files.json import JsonObject, json_values, only_value
from kgplatform.files.saving import write_json
from kgplatform.files.tables.table import position, spelling
from kgplatform.files.text import read_code, suffix_of
from kgplatform.files.values import as_ids, as_text
from kgplatform.formats import apoc_json, rdf, roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.format import Exporter, Format, GraphFiles
from kgplatform.formats.learning import curriculum
from kgplatform.formats.learning.categories import category_names_beside, names_of_groups
from kgplatform.formats.learning.direction import runs_from_prerequisites
from kgplatform.formats.typed import fields_of

_NODE_LISTS = ("nodes", "concepts")
_RECORD_KINDS = ("node", "vertex", "entity", "edge", "relation", "relationship", "link")
_DIRECTION = {"edge_direction": "dependent_to_prerequisite"}
_OWN_METADATA = _DIRECTION | {"exported_by": "kgplatform"}
_EXPECTED = 'Expected {"nodes": [{"id", "label"}, ...], "edges": [{"from", "to"}, ...]}.'


def read(files: GraphFiles) -> ParsedGraph:
    path = files.paths[0]
    values = list(json_values(path, read_code(path)))
    if (export := apoc_json.Export(value for _, value in values)).is_recognised:
        return export.read(path)
    document = _from_lines([value for _, value in values]) or only_value(path, values)
    if rdf.is_json_ld(document):
        return rdf.read_as(path, "json-ld")
    if isinstance(document, list):
        document = {"nodes": document}
    nodes = _entries(path, document, _NODE_LISTS)
    edges = _entries(path, document, ("edges", "links", "relationships", "dependencies"))
    if nodes is None:
        raise InputError.at(path, None, f"has no list of nodes. {_EXPECTED}")
    if edges is None and not any(_has(node, curriculum.DEPENDENCY_KEYS) for node in nodes):
        raise InputError.at(path, None, f"is a list of concepts, with no dependencies. {_EXPECTED}")

    builder = GraphBuilder()
    builder.merges_repeats = True
    for node in nodes:
        for key, value in node.items():
            if isinstance(value, Mapping) and spelling(key) in ("id", "label", "name"):
                builder.error(path, node.line, f"'{key}' is an object. Write it as plain text.")
    if _is_learning_graph(nodes, edges or []):
        _add_learning_graph(builder, path, document, nodes, edges or [])
    else:
        _add_typed_graph(builder, path, nodes, edges or [])
    if not _is_export(document):
        builder.type_texts(path)
    return builder.finish(path)


def _is_export(document: Mapping[str, Any]) -> bool:
    """In our own exports a string is meant as one. The earlier ones state only their direction."""
    return document.get("metadata") in (_OWN_METADATA, _DIRECTION)


def _from_lines(values: list[Any]) -> dict[str, list[JsonObject]] | None:
    """Sorts JSON lines into nodes and edges. An edge is a line with a source and a target."""
    if len(values) < 2 or not all(
        isinstance(value, JsonObject) and not _has(value, _NODE_LISTS) for value in values
    ):
        return None
    if all(value.get("type") in _RECORD_KINDS for value in values):
        for value in values:
            del value["type"]
    document: dict[str, list[JsonObject]] = {"nodes": []}
    for value in values:
        source, _, target = roles.edge_roles(list(value))
        document.setdefault("nodes" if None in (source, target) else "edges", []).append(value)
    return document


def _entries(path: Path, document: Any, keys: Iterable[str]) -> list[JsonObject] | None:
    fields = dict(document) if isinstance(document, Mapping) else {}
    found = [entries for key in keys if (entries := roles.take(fields, [key])) is not None]
    if not found:
        return None
    entries = next(filter(None, found), found[0])  # An empty "edges" may stand beside "links".
    if not isinstance(entries, list) or not all(isinstance(e, JsonObject) for e in entries):
        raise InputError.at(path, None, f"nodes and edges must be lists of objects. {_EXPECTED}")
    return entries


def _has(entry: Mapping[str, Any], keys: Iterable[str]) -> bool:
    return position(list(entry), keys) is not None


def _is_learning_graph(nodes: Sequence[JsonObject], edges: Sequence[JsonObject]) -> bool:
    """A graph is a learning graph unless edges have types, or nodes have types and no category."""
    types = {spelling(as_text(roles.take(dict(edge), roles.EDGE_TYPE_KEYS))) for edge in edges}
    labels = {as_text(roles.take(dict(node), roles.LABEL_KEYS)) for node in nodes}
    has_categories = all(_has(node, curriculum.CATEGORY_KEYS) for node in nodes)
    is_typed = bool(types - {"", *map(spelling, COURSE_TYPES)})
    return not is_typed and (labels <= {"", CONCEPT} or has_categories)


def _add_learning_graph(
    builder: GraphBuilder,
    path: Path,
    document: Mapping[str, Any],
    nodes: Sequence[JsonObject],
    edges: Sequence[JsonObject],
) -> None:
    rests = [dict(node) for node in nodes]
    cells = [roles.take(rest, curriculum.ID_KEYS) for rest in rests]
    ids = list(map(as_text, cells)) if _is_export(document) else as_ids(cells)
    has_ids, has_names = any(ids), any(_has(node, curriculum.NAME_KEYS) for node in nodes)
    concepts = []
    for node, node_id, rest in zip(nodes, ids, rests, strict=True):
        name = as_text(roles.take(rest, curriculum.NAME_KEYS)) or ("" if has_names else node_id)
        category = as_text(roles.take(rest, curriculum.CATEGORY_KEYS))
        category_name = as_text(roles.take(rest, curriculum.CATEGORY_NAME_KEYS))
        dependencies = roles.take(rest, curriculum.DEPENDENCY_KEYS)
        node_id = node_id if has_ids else name
        fields = (node_id, name, category, category_name, dependencies, _unnested(rest))
        concepts.append(curriculum.ConceptRecord(node.line, *fields))
    names = names_of_groups(document) | category_names_beside(path)
    curriculum.add_concepts(builder, path, concepts, names)

    links = [_split_edge(edge) for edge in edges]
    # An edge that calls itself DEPENDS_ON has already said which way it runs.
    untyped = [(source, target) for source, edge_type, target, _ in links if not edge_type]
    turned = runs_from_prerequisites(builder, path, document.get("metadata"), ids, untyped)
    for edge, (source, edge_type, target, rest) in zip(edges, links, strict=True):
        source, target = (target, source) if turned and not edge_type else (source, target)
        edge_type = COREQUISITE if spelling(edge_type) == spelling(COREQUISITE) else DEPENDS_ON
        builder.add_edge(path, edge.line, source, edge_type, target, rest)


def _add_typed_graph(
    builder: GraphBuilder, path: Path, nodes: Sequence[JsonObject], edges: Sequence[JsonObject]
) -> None:
    for node in nodes:
        keys, values = list(node), list(node.values())
        found = roles.node_roles(keys)
        rest = _unnested(found.properties_in(keys, values))
        node_id = "" if found.id is None else as_text(values[found.id])
        name = found.name_in(values) or as_text(rest.pop("name", None))
        builder.add_node(path, node.line, node_id, name, found.labels_in(values), rest)
    for edge in edges:
        builder.add_edge(path, edge.line, *_split_edge(edge))


def _split_edge(edge: JsonObject) -> tuple[str, str, str, dict[str, Any]]:
    keys, rest = list(edge), dict(edge)
    source, edge_type, target = (
        "" if index is None else as_text(rest.pop(keys[index])) for index in roles.edge_roles(keys)
    )
    return source, edge_type, target, _unnested(rest)


def _unnested(rest: dict[str, Any]) -> dict[str, Any]:
    """Lifts out the properties that exports often put under the key "properties"."""
    nested = rest.get("properties")
    if isinstance(nested, Mapping) and nested.keys() & rest.keys() <= {"properties"}:
        return {key: value for key, value in rest.items() if key != "properties"} | dict(nested)
    return rest


def write(graph: Graph, folder: Path) -> None:
    nodes, groups = [], {}
    for node_id, name, _, properties in graph.nodes:
        node: dict[str, object] = {"id": _json_id(node_id), "label": name}
        if isinstance(category := properties.get(CATEGORY), str):
            node["group"] = properties.pop(CATEGORY)
            if CATEGORY_NAME in properties:
                groups[category] = {"classifierName": properties[CATEGORY_NAME]}
        nodes.append(node | _nested(properties))
    document = {
        "metadata": _OWN_METADATA,
        "groups": groups,
        "nodes": nodes,
        "edges": [
            {"from": _json_id(source), "to": _json_id(target)}
            | ({} if edge_type == DEPENDS_ON else {"type": edge_type})
            | _nested(properties)
            for source, edge_type, target, properties in graph.edges
        ],
    }
    write_json(folder / "learning-graph.json", document)


def _can_hold(graph: Graph) -> bool:
    fields = fields_of(graph.nodes.properties) + fields_of(graph.edges.properties)
    is_plain = all(field.is_plain for field in fields)
    return graph.is_learning_graph and is_plain and not graph.edges.has_repeats()


def _nested(properties: dict[str, Value]) -> dict[str, object]:
    """Nests the properties, so that one called `label` or `from` is not read as that field."""
    return {"properties": properties} if properties else {}


def _json_id(node_id: str) -> int | str:
    return int(node_id) if re.fullmatch(r"0|[1-9][0-9]{0,14}", node_id) else node_id


FORMAT = Format(
    "Learning-graph JSON",
    recognises=lambda files: suffix_of(files.paths[0]) in (".json", ".jsonl", ".ndjson"),
    read=read,
    suffixes=(".json",),
    exporter=Exporter("json", write, _can_hold, outranked_by=("learning-graph.csv",)),
)
