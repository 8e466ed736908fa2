"""Writes GraphML, and reads it as networkx, TinkerPop, Gephi, yEd, LightRAG and APOC do."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from kgplatform.core.errors import KgError
from kgplatform.core.graph import Graph, Properties, Value
from kgplatform.files.text import suffix_of
from kgplatform.files.unpacking import first_bytes
from kgplatform.files.values import as_text
from kgplatform.formats import lightrag, roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.format import Exporter, Format, GraphFiles
from kgplatform.formats.graphml_document import Document, Element
from kgplatform.formats.typed import Field, fields_of

_OWN_KEYS = {"name": "node", "labels": "node", "label": "edge"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(files: GraphFiles) -> ParsedGraph:
    path, builder = files.paths[0], GraphBuilder()
    document = Document(path, builder)
    nodes, edges = document.records("node"), document.records("edge")
    is_export = document.key_ids[: len(_OWN_KEYS)] == list(_OWN_KEYS)
    if not is_export and lightrag.is_lightrag(document.key_names):
        return lightrag.read(builder, path, nodes, edges)
    for node, values in nodes:
        node_id = node.attributes.get("id", "").strip()
        builder.add_node(path, node.line, node_id, *_node(node, values, document.is_drawing))
    for edge, values in edges:
        source, target = (edge.attributes.get(end, "").strip() for end in ("source", "target"))
        edge_type = _take_edge_type(edge, values)
        builder.add_edge(path, edge.line, source, edge_type, target, values)
    # Many tools write dates and numbers as strings. In our own exports, a string is meant as one.
    if not is_export:
        builder.type_texts(path)
    return builder.finish(path)


def _node(
    node: Element, values: dict[str, Any], is_drawing: bool
) -> tuple[str, list[str], dict[str, Any]]:
    """Returns the node's name, labels and properties."""
    node_id = node.attributes.get("id", "").strip()
    if "labels" in node.attributes:
        values["labels"] = node.attributes["labels"]
    elif "labelV" in values and "labels" not in values:
        values["labels"] = as_text(values.pop("labelV")).split("::")
    keys, cells = ["id", *values], [node_id, *values.values()]
    found = roles.node_roles(keys)
    name, rest = found.name_in(cells), found.properties_in(keys, cells)
    if as_text(rest.get("id")) == node_id:
        rest.pop("id", None)
    if is_drawing:
        captions = [caption for caption in node.captions if caption != node_id]
        name = name or next(iter(captions + node.captions), "")
        _keep_captions(rest, captions, name)
        if node.group is not None and node.group.captions:
            rest.setdefault("group", node.group.captions[0])
    return name, found.labels_in(cells), rest


def _take_edge_type(edge: Element, values: dict[str, Any]) -> str:
    if not (edge_type := edge.attributes.get("label", "")):
        stated = values.pop("labelE", None) or roles.take(values, roles.EDGE_TYPE_KEYS)
        edge_type = as_text(stated) or as_text(next(iter(edge.captions), ""))
    _keep_captions(values, edge.captions, edge_type)
    return edge_type


def _keep_captions(properties: dict[str, Any], captions: list[str], used: str) -> None:
    if others := [caption for caption in captions if as_text(caption) != as_text(used)]:
        properties.setdefault("caption", "\n".join(others))


def _recognises(files: GraphFiles) -> bool:
    path = files.paths[0]
    is_named = suffix_of(path) in (".graphml", ".graphmlz", ".xml")
    return is_named or bool(re.match(rb"(?s)\W*<(.*<)?graphml[\s>]", first_bytes(path)))


def write(graph: Graph, folder: Path) -> None:
    if "labels" in graph.nodes.properties.columns:
        raise KgError("In GraphML, a property called 'labels' would be the labels. Export tables.")
    with (folder / "graph.graphml").open("w", encoding="utf-8", newline="") as file:
        for line in _lines(graph):
            if _NOT_IN_XML.search(line):
                raise KgError(f"XML cannot hold the control character in {line!r}. Export tables.")
            file.write(f"{line}\n")


def _lines(graph: Graph) -> Iterator[str]:
    node_keys, edge_keys = _keys("n", graph.nodes.properties), _keys("e", graph.edges.properties)
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for name, kind in _OWN_KEYS.items():
        yield f'<key id="{name}" for="{kind}" attr.name="{name}" attr.type="string"/>'
    for kind, keys in (("node", node_keys), ("edge", edge_keys)):
        for key, field in keys.items():
            yield f'<key id="{key}" for="{kind}" attr.name={quoteattr(field.key)} {_type(field)}/>'
    yield '<graph edgedefault="directed">'
    for node_id, name, labels, properties in graph.nodes:
        data = _data("name", name) + _data("labels", roles.join_labels(labels))
        yield f"<node id={quoteattr(node_id)}>{data}{_all_data(node_keys, properties)}</node>"
    for source, edge_type, target, properties in graph.edges:
        ends = f"source={quoteattr(source)} target={quoteattr(target)} label={quoteattr(edge_type)}"
        yield f"<edge {ends}>{_data('label', edge_type)}{_all_data(edge_keys, properties)}</edge>"
    yield "</graph>\n</graphml>"


def _keys(prefix: str, properties: Properties) -> dict[str, Field]:
    return {f"{prefix}{number}": field for number, field in enumerate(fields_of(properties))}


def _type(field: Field) -> str:
    if field.type.startswith("verbatim"):
        return (
            _type(Field(field.key, field.type.replace("verbatim", "string")))
            + ' attr.quoted="json"'
        )
    if field.type.endswith("[]"):
        return f'attr.type="string" attr.list="{field.type.removesuffix("[]")}"'
    if not field.is_plain:
        return f'attr.type="string" attr.temporal="{field.type}"'
    return f'attr.type="{field.type}"'


def _all_data(keys: dict[str, Field], properties: dict[str, Value]) -> str:
    cells = ((key, field.cell(properties)) for key, field in keys.items())
    return "".join(_data(key, str(cell)) for key, cell in cells if cell is not None)


def _data(key: str, text: str) -> str:
    escaped = escape(text, {"\r": "&#13;"})
    return f'<data key="{key}">{escaped}</data>'


FORMAT = Format(
    "GraphML",
    recognises=_recognises,
    read=read,
    suffixes=(".graphml", ".graphmlz"),
    find_in_folder=lambda folder, files: list(folder.glob(lightrag.GRAPH_FILE)),
    find_with_file=lambda file, given: [file] if file.name == lightrag.GRAPH_FILE else [],
    exporter=Exporter(
        "graphml", write, outranked_by=("learning-graph.csv", "learning-graph.json", "nodes.csv")
    ),
)
