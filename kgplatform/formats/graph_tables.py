"""Reads a property graph from tables of nodes and tables of edges."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.files.tables.table import Table, TableFile, position
from kgplatform.files.text import stem_of
from kgplatform.files.values import as_ids, as_text
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.columns import Heading, property_rows
from kgplatform.formats.roles import (
    EDGE_TYPE_KEYS,
    EdgeRoles,
    NodeRoles,
    edge_roles,
    labels_in,
    node_roles,
)

NODE_FILE = re.compile(r"(?:nodes?|vertices)(?:[-_. ](.+))?|(.+)[-_. ]nodes", re.IGNORECASE)
EDGE_FILE = re.compile(
    r"(?:edges?|edgelist|links|rels|relations|relationships)(?:[-_. ](.+))?"
    r"|(.+)[-_. ](?:edges|relationships)",
    re.IGNORECASE,
)

_NODE_HEADER = "A table of nodes starts with id,name,type or with :ID,name,:LABEL."
_EDGE_HEADER = "A table of edges starts with source,type,target or with :START_ID,:TYPE,:END_ID."


def read(paths: Sequence[Path]) -> ParsedGraph:
    node_tables, edge_tables = _tables(paths)
    builder = GraphBuilder()
    # neo4j-admin lets each id space count from 1. Only then does the space join the id.
    qualified = _spaces_share_ids(node_tables)
    for table in node_tables:
        _add_nodes(builder, table, qualified, named_by_file=len(node_tables) > 1)
    for table in edge_tables:
        _add_edges(builder, table, qualified, named_by_file=len(edge_tables + node_tables) > 2)
    if not edge_tables:
        builder.warn(paths[0], None, f"has no edges.csv beside it, so no edges. {_EDGE_HEADER}")
    return builder.finish(paths[0])


def is_edge_header(cells: list[str]) -> bool:
    found = edge_roles(cells)
    marks_an_id = any(Heading.parse(cell).role == "id" for cell in cells)
    return found.source is not None and found.target is not None and not marks_an_id


def is_marked_header(cells: list[str]) -> bool:
    return any(Heading.parse(cell).role in ("id", "start_id") for cell in cells)


def _is_node_header(cells: list[str]) -> bool:
    return node_roles(cells).id is not None


def _tables(paths: Sequence[Path]) -> tuple[list[Table], list[Table]]:
    node_tables, edge_tables = [], []
    for path in paths:
        file, stem = TableFile(path), stem_of(path)
        if EDGE_FILE.fullmatch(stem):
            edge_tables += _required(file.tables(is_edge_header), file, _EDGE_HEADER)
        elif NODE_FILE.fullmatch(stem):
            node_tables += _required(file.tables(_is_node_header), file, _NODE_HEADER)
        else:
            tables = file.tables(lambda cells: is_edge_header(cells) or _is_node_header(cells))
            for table in _required(tables, file, _NODE_HEADER):
                (edge_tables if is_edge_header(table.header) else node_tables).append(table)
    if not node_tables:
        message = f"has edges, but there is no nodes.csv beside it. {_NODE_HEADER}"
        raise InputError.at(paths[0], None, message)
    return node_tables, edge_tables


def _required(tables: list[Table], file: TableFile, expected: str) -> list[Table]:
    if not tables:
        raise file.unrecognised(expected)
    return tables


def _add_nodes(builder: GraphBuilder, table: Table, qualified: bool, named_by_file: bool) -> None:
    found = _node_roles_in(table)
    id_column = found.id or 0
    fallback = _space(table, id_column) or (named_by_file and _subject(table, NODE_FILE)) or ""
    builder.report(table, id_column)
    ids = _qualify(
        as_ids(table.columns[id_column]), _space(table, id_column) if qualified else None
    )
    properties = property_rows(table, table.other_columns(found.consumed), builder)
    untyped = []
    for row, (line, node_id, values) in enumerate(zip(table.lines, ids, properties, strict=True)):
        name = next(filter(None, (as_text(table.columns[i][row]) for i in found.names)), "")
        labels = [label for i in found.labels for label in labels_in(table.columns[i][row])]
        if found.labels and not labels and not fallback:
            untyped.append(line)
        builder.add_node(table.path, line, node_id, name, labels or [fallback], values)
    if untyped:
        message = f"{len(untyped)} row(s) have no type, this one first, and get the label Node."
        builder.warn(table.path, untyped[0], message)


def _add_edges(builder: GraphBuilder, table: Table, qualified: bool, named_by_file: bool) -> None:
    found = _edge_roles_in(table)
    sources, targets = (
        _qualify(
            map(as_text, table.columns[end or 0]), _space(table, end or 0) if qualified else None
        )
        for end in (found.source, found.target)
    )
    fallback = _subject(table, EDGE_FILE) if named_by_file else ""
    types = repeat(fallback) if found.type is None else map(as_text, table.columns[found.type])
    properties = property_rows(table, table.other_columns(found), builder)
    builder.report(table)
    for line, source, edge_type, target, values in zip(
        table.lines, sources, types, targets, properties, strict=False
    ):
        if found.type is not None and not edge_type:
            builder.error(table.path, line, "the edge has no type. Fill it in.")
        builder.add_edge(table.path, line, source, edge_type, target, values)


def _node_roles_in(table: Table) -> NodeRoles:
    """A column called label names the nodes, unless it has the same few values throughout."""
    found, column = node_roles(table.header), position(table.header, ["label"])
    if found.labels or column is None or found.id == column:
        return found
    values = [as_text(cell) for cell in table.columns[column] if cell != ""]
    is_type = 0 < 2 * len(set(values)) <= len(values)
    return found._replace(names=[], labels=[column]) if is_type else found


def _edge_roles_in(table: Table) -> EdgeRoles:
    """In Gephi's tables, Type says whether an edge has an arrow, and Label or Kind what it is."""
    found = edge_roles(table.header)
    if found.type is None or table.header[found.type] != "Type":
        return found
    if not set(map(str, table.columns[found.type])) <= {"Directed", "Undirected", "Mixed"}:
        return found
    named = (position(table.header, [key]) for key in (*EDGE_TYPE_KEYS, "label"))
    full = (i for i in named if i not in (None, found.type) and "" not in table.columns[i or 0])
    return found._replace(type=next(full, found.type))


def _subject(table: Table, file_name: re.Pattern[str]) -> str:
    """`Person` for nodes_Person.csv, and `people` for people.csv."""
    stem = stem_of(table.path)
    match = file_name.fullmatch(stem)
    subject = (match[1] or match[2] or "") if match else stem
    return "" if subject.isdigit() else subject


def _space(table: Table, column: int) -> str | None:
    return Heading.parse(table.header[column]).id_space


def _qualify(ids: Iterable[str], space: str | None) -> Iterable[str]:
    return (node_id and f"{space}:{node_id}" for node_id in ids) if space else ids


def _spaces_share_ids(tables: Sequence[Table]) -> bool:
    spaces: dict[str, str | None] = {}
    for table in tables:
        column = node_roles(table.header).id or 0
        space = _space(table, column)
        if any(spaces.setdefault(i, space) != space for i in as_ids(table.columns[column])):
            return True
    return False
