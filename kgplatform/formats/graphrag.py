"""Reads the parquet tables that Microsoft GraphRAG writes, in any of its layouts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.text import IMPORTED, Community
from kgplatform.files.tables import parquet
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.extracted import ExtractedGraph
from kgplatform.formats.format import Format, GraphFiles

_TABLES = (
    *("entities", "relationships", "text_units", "documents"),
    *("communities", "community_reports", "nodes"),
)
_TEXTS = ("title", "type", "text", "summary", "full_content", "document_id")
_LISTS = ("text_unit_ids", "document_ids", "entity_ids")
_OLD_PREFIX = "create_final_"

_Row = dict[str, Any]


def _tables_in(folder: Path) -> list[Path]:
    """Returns GraphRAG's tables, if they are in the folder or in its subfolder `output`."""
    for place in (folder, folder / "output"):
        for prefix in ("", _OLD_PREFIX):
            files = [place / f"{prefix}{table}.parquet" for table in _TABLES]
            if files[0].is_file() and files[1].is_file() and _is_graphrag(files[0]):
                return [file for file in files if file.is_file()]
    return []


def _tables_with(path: Path) -> list[Path]:
    tables = _tables_in(path.parent) if path.suffix == ".parquet" else []
    return tables if path in tables else []


def read(files: GraphFiles) -> ParsedGraph:
    paths = {file.stem.removeprefix(_OLD_PREFIX): file for file in files.paths}
    tables = defaultdict(list, {name: list(_rows(path)) for name, path in paths.items()})
    graph = ExtractedGraph(GraphBuilder())
    titles = {row.get("id"): row.get("title") for row in tables["documents"]}
    for row in tables["text_units"]:
        document = row.get("document_id") or next(iter(row.get("document_ids") or ()), None)
        graph.add_chunk(str(row.get("id")), titles.get(document) or "text", row.get("text", ""))
    for number, row in enumerate(tables["entities"], start=1):
        name = str(row.get("title") or row.get("name") or "")
        graph.add_entity(
            (paths["entities"], number),
            str(row.get("id") or name),
            name,
            row.get("type", ""),
            row.get("text_unit_ids") or (),
            {"description": row.get("description")},
        )
    for number, row in enumerate(tables["relationships"], start=1):
        graph.add_relationship(
            (paths["relationships"], number),
            [str(row.get("source", "")), str(row.get("target", ""))],
            row.get("text_unit_ids") or (),
            {"description": row.get("description"), "weight": row.get("weight")},
        )
    return graph.finish(paths["entities"], _communities(tables, graph.ids_by_name))


def _is_graphrag(entities: Path) -> bool:
    """Checks the columns, since other graphs have tables with these names too."""
    try:
        _, header = next(parquet.rows(entities))
    except InputError:
        return True  # Reading it says what is wrong.
    return "text_unit_ids" in header


def _rows(path: Path) -> Iterator[_Row]:
    rows = parquet.rows(path)
    _, header = next(rows)
    for line, cells in rows:
        row = dict(zip(header, cells, strict=True))
        for key, cell in row.items():
            if cell != "" and not _has_expected_type(key, cell):
                message = f"'{key}' does not hold what GraphRAG writes there. Run its index again."
                raise InputError.at(path, line, message)
        yield row


def _has_expected_type(key: str, cell: object) -> bool:
    if key in _LISTS:
        return isinstance(cell, list) and all(isinstance(item, str) for item in cell)
    if key == "level":
        return isinstance(cell, int) or str(cell).removesuffix(".0").isdecimal()
    return isinstance(cell, str) if key in _TEXTS else key != "id" or isinstance(cell, str | int)


def _communities(tables: Mapping[str, list[_Row]], ids: Mapping[str, str]) -> list[Community]:
    members = {_community_id(row): row.get("entity_ids") or [] for row in tables["communities"]}
    # Before 1.0, only the table of nodes says who is in a community.
    for row in tables["nodes"] if not any(members.values()) else ():
        members.setdefault(_community_id(row), []).append(row.get("id"))
    ends = (row.get(end) for row in tables["relationships"] for end in ("source", "target"))
    degrees = Counter(ids.get(str(name)) for name in ends)
    return [
        Community(
            id=f"community-{_community_id(row)}",
            level=int(float(row.get("level") or 0)),
            parent=None if row.get("parent", -1) in (-1, "") else f"community-{row['parent']}",
            members=sorted(
                map(str, members.get(_community_id(row), ())), key=lambda m: -degrees[m]
            ),
            title=row.get("title", ""),
            summary=row.get("summary", ""),
            report=row.get("full_content", ""),
            written_by=IMPORTED,
        )
        for row in tables["community_reports"]
    ]


def _community_id(row: _Row) -> str:
    return str(row.get("community", row.get("id")))


FORMAT = Format(
    "GraphRAG's output",
    recognises=lambda files: bool(_tables_with(files.paths[0])),
    read=read,
    find_in_folder=lambda folder, files: _tables_in(folder),
    find_with_file=lambda file, given: _tables_with(file),
)
