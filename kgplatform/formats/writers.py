"""One function for each format. Each writes into an empty folder."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from kgplatform.core.errors import KgError
from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, Graph, Properties, Value
from kgplatform.files.saving import write_json
from kgplatform.files.spreadsheet import write_csv
from kgplatform.formats.learning.table import GRAPH_FILE, HEADER
from kgplatform.formats.typed import Field, fields_of

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def learning_csv(graph: Graph, folder: Path) -> None:
    prerequisites = defaultdict(list)
    for source, _, target, _ in graph.edges:
        prerequisites[source].append(target)
    usual = (Field(CATEGORY, "string"), Field(CATEGORY_NAME, "string"))
    fields = [field for field in fields_of(graph.nodes.properties) if field not in usual]
    named = usual[1:] if CATEGORY_NAME in graph.nodes.properties.columns else ()
    header = [*HEADER, *["CategoryName"] * len(named), *(field.heading for field in fields)]
    rows = (
        [
            node_id,
            name,
            "|".join(sorted(prerequisites[node_id], key=lambda i: (len(i), i))),
            *(field.cell(properties) for field in (usual[0], *named, *fields)),
        ]
        for node_id, name, _, properties in graph.nodes
    )
    write_csv(folder / GRAPH_FILE, chain([header], rows))


def learning_json(graph: Graph, folder: Path) -> None:
    nodes, groups = [], {}
    for node_id, name, _, properties in graph.nodes:
        group = (
            {"group": properties.pop(CATEGORY)} if isinstance(properties.get(CATEGORY), str) else {}
        )
        if group and CATEGORY_NAME in properties:
            groups[str(group["group"])] = {"classifierName": properties[CATEGORY_NAME]}
        nodes.append({"id": _json_id(node_id), "label": name, **group, **_nested(properties)})
    document = {
        "metadata": {"edge_direction": "dependent_to_prerequisite"},
        "groups": groups,
        "nodes": nodes,
        "edges": [
            {"from": _json_id(a), "to": _json_id(b), **_nested(p)} for a, _, b, p in graph.edges
        ],
    }
    write_json(folder / "learning-graph.json", document)


def tables(graph: Graph, folder: Path) -> None:
    """In the header style of neo4j-admin import, which declares the types."""
    fields = fields_of(graph.nodes.properties)
    header = ["id:ID", "name", ":LABEL", *(field.heading for field in fields)]
    nodes = (
        [node_id, name, _joined(labels), *(field.cell(properties) for field in fields)]
        for node_id, name, labels, properties in graph.nodes
    )
    write_csv(folder / "nodes.csv", chain([header], nodes))
    fields = fields_of(graph.edges.properties)
    header = [":START_ID", ":TYPE", ":END_ID", *(field.heading for field in fields)]
    edges = ([*edge, *(field.cell(props) for field in fields)] for *edge, props in graph.edges)
    write_csv(folder / "edges.csv", chain([header], edges))


def graphml(graph: Graph, folder: Path) -> None:
    if "labels" in graph.nodes.properties.columns:
        raise KgError("In GraphML, a property called 'labels' would be the labels. Export tables.")
    with (folder / "graph.graphml").open("w", encoding="utf-8", newline="") as file:
        for line in _graphml_lines(graph):
            if _NOT_IN_XML.search(line):
                raise KgError(f"XML cannot hold the control character in {line!r}. Export tables.")
            file.write(f"{line}\n")


def _graphml_lines(graph: Graph) -> Iterator[str]:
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
        data = _data("name", name) + _data("labels", _joined(labels)) + _all(node_keys, properties)
        yield f"<node id={quoteattr(node_id)}>{data}</node>"
    for source, edge_type, target, properties in graph.edges:
        ends = f"source={quoteattr(source)} target={quoteattr(target)} label={quoteattr(edge_type)}"
        yield f"<edge {ends}>{_data('label', edge_type)}{_all(edge_keys, properties)}</edge>"
    yield "</graph>\n</graphml>"


def _keys(prefix: str, properties: Properties) -> dict[str, Field]:
    return {f"{prefix}{number}": field for number, field in enumerate(fields_of(properties))}


def _type(field: Field) -> str:
    if field.type.endswith("[]"):
        return f'attr.type="string" attr.list="{field.type.removesuffix("[]")}"'
    if field.type.startswith("date"):
        return f'attr.type="string" attr.temporal="{field.type}"'
    return f'attr.type="{field.type}"'


def _all(keys: dict[str, Field], properties: dict[str, Value]) -> str:
    cells = ((key, field.cell(properties)) for key, field in keys.items())
    return "".join(_data(key, str(cell)) for key, cell in cells if cell is not None)


def _data(key: str, text: str) -> str:
    escaped = escape(text, {"\r": "&#13;"})
    return f'<data key="{key}">{escaped}</data>'


def _joined(labels: tuple[str, ...]) -> str:
    joined = ";".join(labels)
    return json.dumps(labels) if joined.count(";") >= len(labels) or joined[0] in ":[" else joined


def _nested(properties: dict[str, Value]) -> dict[str, object]:
    """Apart, so that a property called `label` or `from` is not read as that field."""
    return {"properties": properties} if properties else {}


def _json_id(node_id: str) -> int | str:
    return int(node_id) if re.fullmatch(r"0|[1-9][0-9]{0,14}", node_id) else node_id
