"""Writes GraphML, and reads it as networkx, Gephi, yEd, LightRAG and Neo4j's APOC write it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from kgplatform.core.errors import InputError, KgError
from kgplatform.core.graph import Graph, Properties, Value
from kgplatform.files.text import suffix_of
from kgplatform.files.unpacking import read_bytes
from kgplatform.files.values import PARSERS, as_text, parse_as, storable
from kgplatform.formats import lightrag, roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.format import Exporter, Format, GraphFiles
from kgplatform.formats.typed import Field, fields_of

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Element(NamedTuple):
    """A key, node or edge. `data` maps the id of a key to the text of its value."""

    line: int
    attributes: dict[str, str]
    data: dict[str, str]


def read(files: GraphFiles) -> ParsedGraph:
    path, builder = files.paths[0], GraphBuilder()
    reader = _Reader(path, builder)
    nodes, edges = reader.records("node"), reader.records("edge")
    if lightrag.is_lightrag(key.attributes.get("attr.name", "") for key in reader.elements["key"]):
        return lightrag.read(builder, path, nodes, edges)
    _add_nodes(builder, path, nodes)
    for line, attributes, values in edges:
        edge_type = attributes.get("label", "")
        if not edge_type:
            edge_type = as_text(roles.take(values, roles.EDGE_TYPE_KEYS))
        elif values.get("label") == edge_type:
            del values["label"]
        source, target = (attributes.get(end, "").strip() for end in ("source", "target"))
        builder.add_edge(path, line, source, edge_type, target, values)
    return builder.finish(path)


def _add_nodes(builder: GraphBuilder, path: Path, nodes: lightrag.Elements) -> None:
    for line, attributes, values in nodes:
        if "labels" in attributes:
            values["labels"] = attributes["labels"]
        node_id = attributes.get("id", "").strip()
        keys, cells = ["id", *values], [node_id, *values.values()]
        found = roles.node_roles(keys)
        rest = found.properties_in(keys, cells)
        if as_text(rest.get("id")) == node_id:
            rest.pop("id", None)
        builder.add_node(path, line, node_id, found.name_in(cells), found.labels_in(cells), rest)


class _Reader:
    """Parses the file with expat, which gives each element's line and builds no tree."""

    def __init__(self, path: Path, builder: GraphBuilder) -> None:
        self.elements: dict[str, list[_Element]] = {"key": [], "node": [], "edge": []}
        self._path, self._builder = path, builder
        self._open: list[_Element] = []
        self._collecting: str | None = None
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        try:
            parser.Parse(read_bytes(path), True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            message = f"this is not valid XML: {error}. Correct it there."
            raise InputError.at(path, parser.CurrentLineNumber, message) from error
        self._keys = {key.attributes.get("id", ""): key for key in self.elements["key"]}

    def records(self, kind: str) -> lightrag.Elements:
        """Yields the line, the attributes and the typed data of each node, or of each edge."""
        defaults = {
            key_id: key.data["default"]
            for key_id, key in self._keys.items()
            if "default" in key.data and key.attributes.get("for", "all") in (kind, "all")
        }
        for each in self.elements[kind]:
            yield each.line, each.attributes, self._values(each.line, defaults | each.data)

    def _values(self, line: int, data: dict[str, str]) -> dict[str, Any]:
        values = {}
        for key_id, text in data.items():
            key = self._keys[key_id].attributes if key_id in self._keys else {}
            name = key.get("attr.name") or ("label" if "yfiles.type" in key else key_id)
            type_name = _type_name(key)
            if type_name == "boolean":
                text = {"1": "true", "0": "false"}.get(text.strip(), text)
            try:
                if text.strip():
                    values[name] = parse_as(text.strip(), type_name)
            except ValueError:
                message = f"'{text}' is not of type {type_name}, as the key '{name}' says."
                self._builder.error(self._path, line, f"{message} Correct one of them.")
        return storable(values)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, line = tag.rpartition(" ")[2], self._parser.CurrentLineNumber
        if tag == "hyperedge":
            raise InputError.at(self._path, line, "a hyperedge cannot be stored. Make it a node.")
        if tag in self.elements:
            self._open.append(_Element(line, attributes, {}))
            self.elements[tag].append(self._open[-1])
        elif tag in ("data", "default") and self._open:
            self._collecting = attributes.get("key", tag)

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(" ")[2]
        if tag in self.elements:
            self._open.pop()
        if tag in ("data", "default", *self.elements):
            self._collecting = None

    def _text(self, text: str) -> None:
        if self._collecting:
            data = self._open[-1].data
            data[self._collecting] = data.get(self._collecting, "") + text

    def _refuse_entity(self, *_: object) -> None:
        message = "declares an XML entity, which is not allowed. Remove the DOCTYPE."
        raise InputError.at(self._path, self._parser.CurrentLineNumber, message)


def _type_name(key: dict[str, str]) -> str:
    # GraphML has no lists or dates: attr.list is APOC's addition, and attr.temporal is ours.
    name = key.get("attr.temporal") or key.get("attr.list") or key.get("attr.type", "string")
    return (name if name in PARSERS else "string") + ("[]" if "attr.list" in key else "")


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
    for kind, name in (("node", "name"), ("node", "labels"), ("edge", "label")):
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
    if field.type.endswith("[]"):
        return f'attr.type="string" attr.list="{field.type.removesuffix("[]")}"'
    if field.type.startswith("date"):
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
    recognises=lambda files: suffix_of(files.paths[0]) in (".graphml", ".xml"),
    read=read,
    suffixes=(".graphml",),
    find_in_folder=lambda folder, files: list(folder.glob(lightrag.GRAPH_FILE)),
    find_with_file=lambda file, given: [file] if file.name == lightrag.GRAPH_FILE else [],
    exporter=Exporter(
        "graphml", write, outranked_by=("learning-graph.csv", "learning-graph.json", "nodes.csv")
    ),
)
