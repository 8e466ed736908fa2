"""Turns the driver's types into plain Python."""

from typing import Any

import neo4j.graph
import neo4j.spatial
import neo4j.time
import neo4j.vector

from kgplatform.core.graph import is_reserved_key, is_reserved_label
from kgplatform.core.temporal import standard, standard_time


def plain(value: Any) -> Any:
    """Nodes and edges become dicts, without our bookkeeping."""
    match value:
        case str():  # By far the commonest.
            return value
        case neo4j.graph.Node():
            labels = sorted(label for label in value.labels if not is_reserved_label(label))
            return {**_properties(value), "_labels": labels or sorted(value.labels)}
        case neo4j.graph.Relationship():
            return {**_properties(value), "_type": value.type}
        case neo4j.graph.Path():
            hops = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(element for hop in hops for element in hop)])
        case neo4j.time.DateTime():  # In the readers' form, to equal what was loaded.
            return standard(value.to_native())
        case neo4j.time.Date() | neo4j.vector.Vector():
            return value.to_native()
        case neo4j.time.Time():
            return standard_time(value.to_native())
        case neo4j.time.Duration():
            return value.iso_format()
        case list() | neo4j.spatial.Point():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case bytes() | bytearray():
            return list(value)
    return value


def _properties(entity: neo4j.graph.Entity) -> dict[str, Any]:
    return {key: plain(value) for key, value in entity.items() if not is_reserved_key(key)}
