"""Chooses a format that can hold the graph, and writes it."""

import logging
from pathlib import Path

from kgplatform.core.errors import DomainError, KgError, UsageError
from kgplatform.core.graph import Graph, NodeColumns, source_key
from kgplatform.files.saving import publishing
from kgplatform.files.values import as_text
from kgplatform.files.vocabulary import FILE_NAME
from kgplatform.formats.builder import IDENTITY_KEYS
from kgplatform.formats.learning.table import fits_csv
from kgplatform.formats.registry import FORMATS
from kgplatform.store.read.domain import Domain

log = logging.getLogger(__name__)


def exported_graph(domain: Domain) -> Graph:
    """Returns the domain's graph, and warns if the domain has text, which is not exported."""
    record, graph = domain.record, domain.graph()
    if record.text and not len(graph.nodes):
        raise DomainError(
            f"{record.name} has documents but no graph, and only a graph is exported. "
            "Make one with `kg ingest PATH --extract`."
        )
    if record.text:
        apart = f" Its extracted graph is the domain {record.companion}." * bool(record.companion)
        log.warning("An export holds the graph, and not the text of %s.%s", record.name, apart)
    _free_identity_keys(graph.nodes)
    if odd := [text for text in (*graph.nodes.ids, *graph.nodes.names) if text != as_text(text)]:
        message = (
            "%d id(s) or name(s), such as %r, will lose their odd spaces when they are loaded."
        )
        log.warning(message, len(odd), odd[0])
    return graph


def _free_identity_keys(nodes: NodeColumns) -> None:
    """A registered node's own `id`, `name` or `domain` becomes `source_...`, as it would in a load.

    One that only repeats the node's id or name is left out.
    """
    columns, identity = nodes.properties.columns, {"id": nodes.ids, "name": nodes.names}
    for key in [key for key in IDENTITY_KEYS if key in columns]:
        values = columns.pop(key)
        if key in identity:
            pairs = zip(values, identity[key], strict=False)
            values = [None if str(value) == own else value for value, own in pairs]
        if any(value is not None for value in values):
            columns[source_key(key, columns)] = values


def export(
    graph: Graph,
    folder: Path,
    format_name: str | None,
    *,
    overwrite: bool,
    vocabulary: str | None = None,
) -> list[Path]:
    writable = {each.exporter.name: (each, each.exporter) for each in FORMATS if each.exporter}
    format_name = format_name or ("csv" if fits_csv(graph) else "tables")
    if format_name not in writable:
        names = ", ".join(sorted(writable))
        raise UsageError(f"There is no format '{format_name}'. Choose from {names}.")
    chosen, exporter = writable[format_name]
    if not exporter.can_hold(graph):
        raise KgError(
            f"{chosen.description} cannot hold all of this domain. "
            "Use --format tables or --format graphml."
        )
    with publishing(folder, overwrite=overwrite) as (scratch, files):
        exporter.write(graph, scratch)
        if vocabulary:
            (scratch / FILE_NAME).write_text(vocabulary, encoding="utf-8")
    if vocabulary:
        log.info("To load its words too, add --vocabulary %s", folder / FILE_NAME)
    for other in exporter.outranked_by:
        if (folder / other).exists():
            log.warning("Loading %s will read its %s, and not this export.", folder, other)
    return files
