"""Chooses a format that can hold the graph, and writes it."""

import logging
import re
from pathlib import Path

from kgplatform.core.errors import DomainError, KgError, UsageError
from kgplatform.core.graph import Graph
from kgplatform.files.saving import publishing
from kgplatform.formats import writers
from kgplatform.formats.typed import fields_of
from kgplatform.store.read.domain import Domain

log = logging.getLogger(__name__)

_LOADED_FIRST = {
    "csv": (),
    "json": ("learning-graph.csv",),
    "tables": ("learning-graph.csv", "learning-graph.json"),
    "graphml": ("learning-graph.csv", "learning-graph.json", "nodes.csv"),
}
FORMATS = {
    "csv": writers.learning_csv,
    "json": writers.learning_json,
    "tables": writers.tables,
    "graphml": writers.graphml,
}


def exported_graph(domain: Domain) -> Graph:
    """An export holds no text, which must not come as a surprise."""
    record, graph = domain.record, domain.graph()
    if record.text and not len(graph.nodes):
        raise DomainError(
            f"{record.name} has documents but no graph, and only a graph is exported. "
            "Make one with `kg ingest PATH --extract`."
        )
    if record.text:
        apart = f" Its extracted graph is the domain {record.companion}." * bool(record.companion)
        log.warning("An export holds the graph, and not the text of %s.%s", record.name, apart)
    return graph


def export(graph: Graph, folder: Path, format_name: str | None, *, overwrite: bool) -> list[Path]:
    format_name = format_name or ("csv" if _fits_csv(graph) else "tables")
    if format_name not in FORMATS:
        raise UsageError(f"There is no format '{format_name}'. Choose from {', '.join(FORMATS)}.")
    if not {"csv": _fits_csv(graph), "json": _fits_json(graph)}.get(format_name, True):
        raise KgError(
            f"Learning-graph {format_name.upper()} cannot hold all of this domain. "
            "Use --format tables or --format graphml."
        )
    with publishing(folder, overwrite=overwrite) as (scratch, files):
        FORMATS[format_name](graph, scratch)
    for other in _LOADED_FIRST[format_name]:
        if (folder / other).exists():
            log.warning("Loading %s will read its %s, and not this export.", folder, other)
    return files


def _fits_json(graph: Graph) -> bool:
    fields = fields_of(graph.nodes.properties) + fields_of(graph.edges.properties)
    return graph.is_learning_graph and not any(field.type.startswith("date") for field in fields)


def _fits_csv(graph: Graph) -> bool:
    plain_ids = not any(re.search(r"[|\n]", node_id) for node_id in graph.nodes.ids)
    return graph.is_learning_graph and plain_ids and not graph.edges.properties.columns
