"""Sets out what a plan found as columns and rows."""

from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

from kgplatform.core.graph import is_reserved_key
from kgplatform.core.temporal import iso_text
from kgplatform.plan import Aggregate, Table
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.table import is_node
from kgplatform.plan.table_english import headings
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.database import Row
from kgplatform.store.values import plain


def cell(value: Any) -> Any:
    match value:
        case datetime():
            return iso_text(value)
        case date() | time():
            return value.isoformat()
        case list():
            return list(map(cell, value))
    return value


def of_table(table: Table, scope: Scope, found: list[Row]) -> Evidence:
    are_nodes = list(map(is_node, table.columns))
    rows = tuple(
        tuple(
            scope.to_node(value).name if is_named else cell(plain(value))
            for is_named, value in zip(are_nodes, row["cells"], strict=True)
        )
        for row in found
    )
    evidence = Evidence(columns=headings(table), rows=rows)
    if any(are_nodes):
        nodes = (scope.to_node(row["cells"][are_nodes.index(True)]) for row in found)
        return replace(evidence, nodes=tuple(dict.fromkeys(nodes)))
    if len(table.columns) > 1:
        return evidence
    values = [value for (value,) in rows if value is not None]
    only = values[0] if len(rows) == len(values) == 1 else None
    if isinstance(table.columns[0], Aggregate):
        return replace(evidence, value=only)
    number = only if isinstance(only, int | float) else None
    return replace(evidence, value=number, literals=tuple(map(str, values)))


def with_node_rows(evidence: Evidence) -> Evidence:
    """A row for each node: its name, and any properties that were fetched."""
    rows = [((node.name,), evidence.details.get(node.id, {})) for node in evidence.nodes]
    return _with_rows(evidence, ("name",), rows)


def with_edge_rows(evidence: Evidence, scope: Scope, found: list[Row]) -> Evidence:
    """A row for each edge, so that parallel edges keep their own properties."""
    rows = []
    for row in found:
        source, target = (scope.to_node(end).name for end in row["ends"])
        rows.append(((source, row["type"], target), plain(row.get("details", {}))))
    return _with_rows(evidence, ("source", "type", "target"), rows)


def _with_rows(
    evidence: Evidence, columns: tuple[str, ...], rows: list[tuple[Any, Any]]
) -> Evidence:
    keys = sorted({key for _, details in rows for key in details if not is_reserved_key(key)})
    return replace(
        evidence,
        columns=(*columns, *keys),
        rows=tuple((*names, *(cell(details.get(key)) for key in keys)) for names, details in rows),
    )
