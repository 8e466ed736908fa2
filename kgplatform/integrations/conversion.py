"""Graphs to and from networkx and py2neo. Those that come in obey the same rules as files."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.core.errors import MissingExtraError, UsageError
from kgplatform.core.graph import Graph, is_reserved_key, is_reserved_label
from kgplatform.files.values import as_text
from kgplatform.formats.builder import GraphBuilder, ParsedGraph

if TYPE_CHECKING:
    import networkx as nx

# These start with an underscore, as in `cypher`'s rows, since a graph may have a `type` property.
_LABELS = "_labels"
_TYPE = "_type"


def to_networkx(graph: Graph, name: str) -> "nx.MultiDiGraph[str]":
    import networkx as nx

    result: nx.MultiDiGraph[str] = nx.MultiDiGraph(name=name)
    result.add_nodes_from(
        (node_id, {"name": node_name, _LABELS: list(labels), **properties})
        for node_id, node_name, labels, properties in graph.nodes
    )
    result.add_edges_from(
        (source, target, {_TYPE: edge_type, **properties})
        for source, edge_type, target, properties in graph.edges
    )
    return result


def from_networkx(graph: "nx.Graph[Any]", label: str, edge_type: str) -> ParsedGraph:
    builder, origin = GraphBuilder(), Path("the networkx graph")
    for key, attributes in graph.nodes(data=True):
        rest = _native(attributes)
        labels = rest.pop(_LABELS, None) or label
        name = as_text(rest.pop("name", None))
        labels = [labels] if isinstance(labels, str) else map(as_text, labels)
        builder.add_node(origin, None, as_text(key), name, labels, rest)
    for source, target, attributes in graph.edges(data=True):
        rest = _native(attributes)
        own_type = as_text(rest.pop(_TYPE, None)) or edge_type
        builder.add_edge(origin, None, as_text(source), own_type, as_text(target), rest)
    return builder.finish(origin)


def to_py2neo(graph: Graph) -> Any:
    py2neo = _py2neo()
    nodes, edges = {}, []
    for node_id, name, labels, properties in graph.nodes:
        nodes[node_id] = py2neo.Node(*labels)
        nodes[node_id].update({"id": node_id, "name": name, **properties})
    for source, edge_type, target, properties in graph.edges:
        edges.append(py2neo.Relationship(nodes[source], edge_type, nodes[target]))
        edges[-1].update(properties)
    return py2neo.Subgraph(nodes.values(), edges)


def from_py2neo(subgraph: Any) -> ParsedGraph:
    if not isinstance(subgraph, _py2neo().Subgraph):
        raise UsageError("Give a py2neo Subgraph, such as `graph.run(query).to_subgraph()`.")
    builder, origin, ids = GraphBuilder(), Path("the py2neo subgraph"), {}
    for node in subgraph.nodes:
        rest = _without_bookkeeping(node)
        if node.has_label("Kg"):
            rest.pop("domain", None)
        name = as_text(rest.pop("name", None))
        ids[node] = as_text(rest.pop("id", node.identity)) or name
        labels = [label for label in node.labels if not is_reserved_label(label)]
        builder.add_node(origin, None, ids[node], name, labels, rest)
    for edge in subgraph.relationships:
        source, target, rest = ids[edge.start_node], ids[edge.end_node], _without_bookkeeping(edge)
        builder.add_edge(origin, None, source, type(edge).__name__, target, rest)
    return builder.finish(origin)


def _py2neo() -> Any:
    try:
        import py2neo
    except ImportError as error:
        raise MissingExtraError("Converting py2neo's subgraphs", "py2neo") from error
    return py2neo


def _without_bookkeeping(entity: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in _native(entity).items() if not is_reserved_key(key)}


def _native(attributes: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key): _native_value(value) for key, value in attributes.items()}


def _native_value(value: Any) -> Any:
    """Convert numpy's numbers and py2neo's dates to Python's own."""
    if isinstance(value, list | tuple):
        return list(map(_native_value, value))
    convert = getattr(value, "tolist", None) or getattr(value, "to_native", None)
    return convert() if convert else value
