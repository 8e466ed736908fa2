"""Reads GraphML as networkx, Gephi, yEd, LightRAG and Neo4j's APOC write it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from kgplatform.core.errors import InputError
from kgplatform.files.tables.table import position
from kgplatform.files.unpacking import read_bytes
from kgplatform.files.values import PARSERS, as_text, parsed, storable
from kgplatform.formats import lightrag, roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph


@dataclass
class _Element:
    """A key, node or edge. `data` has its text by key id."""

    line: int
    attributes: dict[str, str]
    data: dict[str, str] = field(default_factory=dict)


def read(path: Path) -> ParsedGraph:
    document = _Document(path)
    builder = GraphBuilder()
    if lightrag.is_lightrag(
        key.attributes.get("attr.name", "") for key in document.elements["key"]
    ):
        nodes, edges = (
            [
                (e.line, e.attributes, document.values(e, kind, builder))
                for e in document.elements[kind]
            ]
            for kind in ("node", "edge")
        )
        reading = lightrag.read(path, nodes, edges)
        reading.errors += builder.errors
        return reading
    for node in document.elements["node"]:
        _add_node(builder, path, node, document.values(node, "node", builder))
    for edge in document.elements["edge"]:
        values = document.values(edge, "edge", builder)
        edge_type = edge.attributes.get("label", "")
        if not edge_type:
            index = position(list(values), (*roles.EDGE_TYPE_KEYS, "label"))
            edge_type = "" if index is None else as_text(values.pop(list(values)[index]))
        elif values.get("label") == edge_type:
            del values["label"]
        source, target = (edge.attributes.get(end, "").strip() for end in ("source", "target"))
        builder.add_edge(path, edge.line, source, edge_type, target, values)
    return builder.finish(path)


def _add_node(builder: GraphBuilder, path: Path, node: _Element, values: dict[str, Any]) -> None:
    if "labels" in node.attributes:
        values["labels"] = node.attributes["labels"]
    keys = ["id", *values]
    cells = [node.attributes.get("id", "").strip(), *values.values()]
    found = roles.node_roles(keys)
    name = next(filter(None, (as_text(cells[index]) for index in found.names)), "")
    labels = [label for index in found.labels for label in roles.labels_in(cells[index])]
    rest = {keys[index]: cells[index] for index in found.others(len(keys))}
    if as_text(rest.get("id")) == cells[0]:
        rest.pop("id", None)
    builder.add_node(path, node.line, cells[0], name, labels, rest)


class _Document:
    def __init__(self, path: Path) -> None:
        self.elements: dict[str, list[_Element]] = {"key": [], "node": [], "edge": []}
        self._path = path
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
        self._defaults = {
            kind: {
                key_id: key.data["default"]
                for key_id, key in self._keys.items()
                if "default" in key.data and key.attributes.get("for", "all") in (kind, "all")
            }
            for kind in ("node", "edge")
        }

    def values(self, element: _Element, kind: str, builder: GraphBuilder) -> dict[str, Any]:
        values = {}
        for key_id, text in (self._defaults[kind] | element.data).items():
            key = self._keys[key_id].attributes if key_id in self._keys else {}
            name = key.get("attr.name") or ("label" if "yfiles.type" in key else key_id)
            type_name = _type_name(key)
            if type_name == "boolean":
                text = {"1": "true", "0": "false"}.get(text.strip(), text)
            try:
                if text.strip():
                    values[name] = parsed(text.strip(), type_name)
            except ValueError:
                message = f"'{text}' is not of type {type_name}, as the key '{name}' says."
                builder.error(self._path, element.line, f"{message} Correct one of them.")
        return storable(values)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, line = tag.rpartition(" ")[2], self._parser.CurrentLineNumber
        if tag == "hyperedge":
            raise InputError.at(self._path, line, "a hyperedge cannot be stored. Make it a node.")
        if tag in self.elements:
            self._open.append(_Element(line, attributes))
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
