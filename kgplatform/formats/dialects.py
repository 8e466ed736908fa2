"""Turns Gremlin CSV and APOC's single-file CSV into tables with the headers of neo4j-admin."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.tables.table import Table
from kgplatform.formats.columns import Heading

_GREMLIN_NODE = {"~id": ":ID", "~label": ":LABEL"}
_GREMLIN_EDGE = {"~id": "id:string", "~label": ":TYPE", "~from": ":START_ID", "~to": ":END_ID"}
_GREMLIN_PROPERTY = re.compile(r"(.*[^\\]):(\w+)(?:\((?:single|set)\))?(\[\])?", re.IGNORECASE)
_APOC = {
    "_id": ":ID",
    "_labels": ":LABEL",
    "_start": ":START_ID",
    "_end": ":END_ID",
    "_type": ":TYPE",
}


def is_gremlin(header: Sequence[str]) -> bool:
    return any(cell.lower() in ("~id", "~from") for cell in header)


def is_apoc(header: Sequence[str]) -> bool:
    return _APOC.keys() <= set(map(_key, header))


def is_dialect(header: Sequence[str]) -> bool:
    return is_gremlin(header) or is_apoc(header)


def standard_tables(table: Table) -> list[Table]:
    return _from_apoc(table) if is_apoc(table.header) else [_from_gremlin(table)]


def _from_gremlin(table: Table) -> Table:
    """Follows the "Gremlin load data format" of Amazon Neptune."""
    table = replace(table, header=[n.lower() if n.startswith("~") else n for n in table.header])
    is_edges = "~from" in table.header or "~to" in table.header
    system = _GREMLIN_EDGE if is_edges else _GREMLIN_NODE
    if is_edges and not {"~from", "~to"} <= set(table.header):
        message = "a Gremlin table of edges needs both ~from and ~to. Add the missing column."
        raise InputError.at(table.path, table.header_line, message)
    columns = [
        (system[name], cells) if name in system else _gremlin_property(name, cells)
        for name, cells in zip(table.header, table.columns, strict=True)
    ]
    if is_edges and any(name not in system and _key(name) == "id" for name in table.header):
        columns = [(f"edge_{n}" if n is system["~id"] else n, cells) for n, cells in columns]
    if "~label" not in table.header:
        columns.append((system["~label"], ["edge" if is_edges else "vertex"] * len(table.lines)))
    return replace(table, header=[name for name, _ in columns], columns=[c for _, c in columns])


def _gremlin_property(name: str, cells: list[Any]) -> tuple[str, list[Any]]:
    if not (match := _GREMLIN_PROPERTY.fullmatch(name)):
        return name.replace("\\:", ":"), cells
    key, kind, brackets = match[1].replace("\\:", ":"), match[2].lower(), match[3] or ""
    if kind == "string" and brackets:
        items = (re.split(r"(?<!\\);", str(cell)) if cell != "" else None for cell in cells)
        cells = [[item.replace("\\;", ";") for item in each] if each else "" for each in items]
    if kind in ("date", "datetime") and any(":" in str(cell) for cell in cells):
        return f"{key}:datetime{brackets}{{timezone:UTC}}", cells
    return f"{key}:{'boolean' if kind == 'bool' else kind}{brackets}", cells


def _from_apoc(table: Table) -> list[Table]:
    """Splits the file of `apoc.export.csv.all`, in which a row is a node or an edge."""
    # With `useTypes`, a header may give a list the type of its items, so the values decide.
    keys = [_key(name) for name in table.header]
    ids, starts, ends = (table.columns[keys.index(key)] for key in ("_id", "_start", "_end"))
    is_edge = [start != "" or end != "" for start, end in zip(starts, ends, strict=True)]
    parts = []
    for system, wanted in ((("_id", "_labels"), False), (("_start", "_end", "_type"), True)):
        rows = [row for row, kind in enumerate(is_edge) if kind == wanted]
        # Nodes and edges may each have a column of the same name, which the other leaves empty.
        indexes = [
            index
            for index, (key, cells) in enumerate(zip(keys, table.columns, strict=True))
            if key in system or (key not in _APOC and any(cells[row] != "" for row in rows))
        ]
        parts.append(
            replace(
                table,
                header=[_APOC.get(keys[index], keys[index]) for index in indexes],
                lines=[table.lines[row] for row in rows],
                columns=[_with_lists([table.columns[i][row] for row in rows]) for i in indexes],
            )
        )
    nodes, edges = parts
    message = "the row is both a node and an edge. Leave either _id, or _start and _end, empty."
    both = (
        line for line, i, edge in zip(table.lines, ids, is_edge, strict=True) if edge and i != ""
    )
    problems = [Problem(table.path, line, message) for line in both]
    return [nodes, replace(edges, problems=problems, warnings=[], damaged=[])]


def _with_lists(cells: list[Any]) -> list[Any]:
    """Reads a column as lists if all of it is JSON arrays, which is how APOC writes them."""
    if not all(str(cell).startswith("[") for cell in cells if cell != ""):
        return cells
    try:
        return [cell and json.loads(cell) for cell in cells]
    except (ValueError, TypeError, RecursionError):
        return cells


def _key(name: str) -> str:
    key = Heading.parse(name).key
    return key.lower() if key.lower() in _APOC else key
