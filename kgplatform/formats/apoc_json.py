"""Reads what Neo4j's apoc.export.json writes, in any jsonFormat, for a database or a query."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kgplatform.files.json import JsonObject
from kgplatform.files.values import as_text
from kgplatform.formats import roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph

_NODE_FIELDS = {"type", "id", "labels", "properties"}
_RELATIONSHIP_FIELDS = {"type", "id", "label", "properties", "start", "end"}


class Export:
    """The nodes and relationships in some JSON values, wherever they are.

    The layouts differ only in the lists and objects around the same records. A query's rows
    have them under the names of its columns, and in its paths.
    """

    def __init__(self, values: Iterable[Any]) -> None:
        self._nodes: list[JsonObject] = []
        self._relationships: list[JsonObject] = []
        self._other_columns: dict[str, int] = {}
        self._has_other_records = False
        for value in values:
            self._collect(value)

    @property
    def is_recognised(self) -> bool:
        has_only_nodes = self._nodes and not self._other_columns
        return not self._has_other_records and bool(self._relationships or has_only_nodes)

    def read(self, path: Path) -> ParsedGraph:
        builder = GraphBuilder()
        # A relationship repeats its two nodes, which a query may not have returned by themselves.
        ends = [each[end] for each in self._relationships for end in ("start", "end")]
        first: dict[str, JsonObject] = {}
        for node in self._nodes:
            known = first.setdefault(_id(node), node)
            if known is node or known != node:
                _add_node(builder, path, node)
        for end in ends:
            if _is_node(end) and first.setdefault(_id(end), end) is end:
                _add_node(builder, path, end)
        seen: dict[str, JsonObject] = {}
        for each in self._relationships:
            known = seen.setdefault(_id(each), each) if "id" in each else each
            if known is each or known != each:
                edge = _id(each["start"]), as_text(each["label"]), _id(each["end"])
                builder.add_edge(path, each.line, *edge, each.get("properties") or {})
        for key, line in list(self._other_columns.items())[:1]:
            message = f"'{key}' is no node or relationship, so such values were left out."
            builder.warn(path, line, message)
        builder.type_texts(path)
        return builder.finish(path)

    def _collect(self, value: Any) -> None:
        if isinstance(value, list):
            for item in value:
                self._collect(item)
        elif not isinstance(value, JsonObject):
            return
        elif value.get("type") == "node" and _is_node(value):
            self._nodes.append(value)
        elif value.get("type") == "relationship" and _is_relationship(value):
            self._relationships.append(value)
        elif value.get("type") in ("node", "relationship"):
            self._has_other_records = True
        else:
            for key, item in value.items():
                if isinstance(item, list | dict):
                    self._collect(item)
                elif item is not None and not (key == "length" and "rels" in value):
                    self._other_columns.setdefault(key, value.line)


def _is_node(record: Any) -> bool:
    return isinstance(record, JsonObject) and "id" in record and _has_only(record, _NODE_FIELDS)


def _is_relationship(record: JsonObject) -> bool:
    return record.keys() >= {"label", "start", "end"} and _has_only(record, _RELATIONSHIP_FIELDS)


def _has_only(record: JsonObject, fields: set[str]) -> bool:
    return record.keys() <= fields and isinstance(record.get("properties") or {}, dict)


def _id(record: Any) -> str:
    return as_text(record.get("id") if isinstance(record, dict) else record)


def _add_node(builder: GraphBuilder, path: Path, node: JsonObject) -> None:
    properties = dict(node.get("properties") or {})
    name = properties.pop("name") if isinstance(properties.get("name"), str) else ""
    labels = roles.split_labels(node.get("labels"))
    builder.add_node(path, node.line, _id(node), name, labels, properties)
