"""Reads a graph from JSON: a learning graph, or typed nodes and edges."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.graph import CONCEPT, DEPENDS_ON
from kgplatform.files.json import JsonObject, read_json
from kgplatform.files.tables.table import position, spelling
from kgplatform.files.values import as_ids, as_text
from kgplatform.formats import roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.learning import curriculum
from kgplatform.formats.learning.categories import category_names_beside, names_of_groups
from kgplatform.formats.learning.direction import runs_from_prerequisites

_EXPECTED = 'Expected {"nodes": [{"id", "label"}, ...], "edges": [{"from", "to"}, ...]}.'


def read(path: Path) -> ParsedGraph:
    document = read_json(path)
    if isinstance(document, list):
        document = {"nodes": document}
    nodes = _entries(path, document, ("nodes", "concepts"))
    edges = _entries(path, document, ("edges", "links", "relationships", "dependencies"))
    if nodes is None:
        raise InputError.at(path, None, f"has no list of nodes. {_EXPECTED}")
    if edges is None and not any(_has(node, curriculum.DEPENDENCY_KEYS) for node in nodes):
        raise InputError.at(path, None, f"is a list of concepts, with no dependencies. {_EXPECTED}")

    builder = GraphBuilder()
    for node in nodes:
        for key, value in node.items():
            if isinstance(value, Mapping) and spelling(key) in ("id", "label", "name"):
                builder.error(path, node.line, f"'{key}' is an object. Write it as plain text.")
    if _is_learning_graph(nodes, edges or []):
        _add_learning_graph(builder, path, document, nodes, edges or [])
    else:
        _add_typed_graph(builder, path, nodes, edges or [])
    return builder.finish(path)


def _entries(path: Path, document: Any, keys: Iterable[str]) -> list[JsonObject] | None:
    fields = dict(document) if isinstance(document, Mapping) else {}
    found = [entries for key in keys if (entries := _take(fields, [key])) is not None]
    if not found:
        return None
    entries = next(filter(None, found), found[0])  # An empty "edges" may stand beside "links".
    if not isinstance(entries, list) or not all(isinstance(e, JsonObject) for e in entries):
        raise InputError.at(path, None, f"nodes and edges must be lists of objects. {_EXPECTED}")
    return entries


def _has(entry: Mapping[str, Any], keys: Iterable[str]) -> bool:
    return position(list(entry), keys) is not None


def _take(entry: dict[str, Any], keys: Iterable[str]) -> Any:
    index = position(list(entry), keys)
    return None if index is None else entry.pop(list(entry)[index])


def _is_learning_graph(nodes: Sequence[JsonObject], edges: Sequence[JsonObject]) -> bool:
    """It is, unless edges have other types, or nodes have types and no category."""
    type_keys = (*roles.EDGE_TYPE_KEYS, "label")
    types = {spelling(as_text(_take(dict(edge), type_keys))) for edge in edges}
    labels = {as_text(_take(dict(node), roles.LABEL_KEYS)) for node in nodes}
    has_categories = all(_has(node, curriculum.CATEGORY_KEYS) for node in nodes)
    return types <= {"", spelling(DEPENDS_ON)} and (labels <= {"", CONCEPT} or has_categories)


def _add_learning_graph(
    builder: GraphBuilder,
    path: Path,
    document: Mapping[str, Any],
    nodes: Sequence[JsonObject],
    edges: Sequence[JsonObject],
) -> None:
    rests = [dict(node) for node in nodes]
    ids = as_ids([_take(rest, curriculum.ID_KEYS) for rest in rests])
    has_names = any(_has(node, curriculum.NAME_KEYS) for node in nodes)
    concepts = []
    for node, node_id, rest in zip(nodes, ids, rests, strict=True):
        name = as_text(_take(rest, curriculum.NAME_KEYS)) or ("" if has_names else node_id)
        category = as_text(_take(rest, curriculum.CATEGORY_KEYS))
        category_name = as_text(_take(rest, curriculum.CATEGORY_NAME_KEYS))
        dependencies = _take(rest, curriculum.DEPENDENCY_KEYS)
        node_id = node_id if any(ids) else name
        concepts.append(
            curriculum.Concept(
                node.line,
                node_id,
                name,
                category,
                category_name,
                dependencies,
                _with_nested_properties(rest),
            )
        )
    names = names_of_groups(document) | category_names_beside(path)
    curriculum.add_concepts(builder, path, concepts, names)

    links = [_link(edge) for edge in edges]
    # An edge that calls itself DEPENDS_ON has already said which way it runs.
    untyped = [(source, target) for source, edge_type, target, _ in links if not edge_type]
    turned = runs_from_prerequisites(builder, path, document.get("metadata"), ids, untyped)
    for edge, (source, edge_type, target, rest) in zip(edges, links, strict=True):
        source, target = (target, source) if turned and not edge_type else (source, target)
        builder.add_edge(path, edge.line, source, DEPENDS_ON, target, _with_nested_properties(rest))


def _add_typed_graph(
    builder: GraphBuilder, path: Path, nodes: Sequence[JsonObject], edges: Sequence[JsonObject]
) -> None:
    for node in nodes:
        keys, values = list(node), list(node.values())
        found = roles.node_roles(keys)
        rest = _with_nested_properties({keys[i]: values[i] for i in found.others(len(keys))})
        node_id = "" if found.id is None else as_text(values[found.id])
        name = next(filter(None, (as_text(values[i]) for i in found.names)), "")
        name = name or as_text(rest.pop("name", None) or rest.get("title"))
        labels = [label for i in found.labels for label in roles.labels_in(values[i])]
        builder.add_node(path, node.line, node_id, name, labels, rest)
    for edge in edges:
        source, edge_type, target, rest = _link(edge)
        builder.add_edge(path, edge.line, source, edge_type, target, _with_nested_properties(rest))


def _link(edge: JsonObject) -> tuple[str, str, str, dict[str, Any]]:
    keys, rest = list(edge), dict(edge)
    source, edge_type, target = (
        "" if index is None else as_text(rest.pop(keys[index])) for index in roles.edge_roles(keys)
    )
    return source, edge_type, target, rest


def _with_nested_properties(rest: dict[str, Any]) -> dict[str, Any]:
    """Exports often put the properties under a key of that name."""
    nested = rest.get("properties")
    if isinstance(nested, Mapping) and nested.keys() & rest.keys() <= {"properties"}:
        return {key: value for key, value in rest.items() if key != "properties"} | dict(nested)
    return rest
