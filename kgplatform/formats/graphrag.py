"""Reads the parquet or CSV tables that Microsoft GraphRAG writes, in any of its layouts."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.text import IMPORTED, Community
from kgplatform.files.tables import parquet
from kgplatform.files.tables.table import TableFile
from kgplatform.files.values import Row, as_text, without_decimals
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.extracted import ExtractedGraph
from kgplatform.formats.format import Format, GraphFiles

log = logging.getLogger(__name__)

_TABLES = (
    *("entities", "relationships", "text_units", "documents"),
    *("communities", "community_reports", "nodes"),
)
_TEXTS = ("title", "type", "text", "summary", "full_content", "document_id")
_LISTS = ("text_unit_ids", "document_ids", "entity_ids")
_OLD_PREFIX = "create_final_"
_SUFFIXES = (".parquet", ".csv")
_LINE = "line in the file"
_RUN = "[0-9]" * 8 + "-" + "[0-9]" * 6

_Row = dict[str, Any]


def project_of(folder: Path) -> Path:
    """Returns the project's folder, given its output/, output/<run> or output/<run>/artifacts.

    >>> project_of(Path("/carol/output/20240812-215728/artifacts")).name
    'carol'
    """
    if folder.name == "artifacts":
        folder = folder.parent
    if folder.parent.name == "output" and folder.match(_RUN):
        folder = folder.parent
    return folder.parent if folder.name == "output" else folder


def _tables_under(folder: Path) -> list[Path]:
    """Returns the tables in a folder or its output. Of several runs, it takes the latest."""
    for place in (folder, folder / "output", folder / "artifacts", folder / "output/artifacts"):
        if tables := _tables_in(place):
            return tables
    # Before 0.4, each run had a folder that was named after its time.
    runs = [*folder.glob(f"{_RUN}/artifacts"), *folder.glob(f"output/{_RUN}/artifacts")]
    found = list(filter(None, map(_tables_in, sorted(runs))))
    if len(runs) > 1 and found:
        message = "Took %s, the latest finished run of %d. To load another, give its folder."
        log.warning(message, found[-1][0].parent, len(runs))
    return found[-1] if found else []


def _tables_in(folder: Path) -> list[Path]:
    for suffix in _SUFFIXES:
        for prefix in ("", _OLD_PREFIX):
            files = [folder / f"{prefix}{table}{suffix}" for table in _TABLES]
            if files[0].is_file() and files[1].is_file() and _is_graphrag(files[0]):
                return [file for file in files if file.is_file()]
    return []


def _tables_with(path: Path) -> list[Path]:
    is_named = path.suffix in _SUFFIXES and path.stem.removeprefix(_OLD_PREFIX) in _TABLES
    tables = _tables_in(path.parent) if is_named else []
    return tables if path.stem in (table.stem for table in tables) else []


def read(files: GraphFiles) -> ParsedGraph:
    paths = {file.stem.removeprefix(_OLD_PREFIX): file for file in files.paths}
    tables = defaultdict(list, {name: list(_rows(path)) for name, path in paths.items()})
    graph = ExtractedGraph(GraphBuilder())
    titles = {row.get("id"): row.get("title") for row in tables["documents"]}
    for row in tables["text_units"]:
        document = row.get("document_id") or next(iter(row.get("document_ids") or ()), None)
        graph.add_chunk(str(row.get("id")), titles.get(document) or "text", row.get("text", ""))
    for row in tables["entities"]:
        name = str(row.get("title") or row.get("name") or "")
        graph.add_entity(
            (paths["entities"], row[_LINE]),
            str(row.get("id") or name),
            name,
            row.get("type", ""),
            row.get("text_unit_ids") or (),
            {"description": row.get("description")},
        )
    for row in tables["relationships"]:
        graph.add_relationship(
            (paths["relationships"], row[_LINE]),
            [str(row.get("source", "")), str(row.get("target", ""))],
            row.get("text_unit_ids") or (),
            {"description": row.get("description"), "weight": row.get("weight")},
        )
    return graph.finish(paths["entities"], _communities(tables, graph.ids_by_name))


def _is_graphrag(entities: Path) -> bool:
    """Checks the columns, since other graphs have tables with these names too."""
    try:
        if entities.suffix == ".csv":
            return TableFile(entities).has(lambda cells: "text_unit_ids" in cells)
        _, header = next(parquet.rows(entities))
    except InputError:
        return entities.suffix != ".csv"  # Reading it says what is wrong.
    return "text_unit_ids" in header


def _csv_rows(path: Path) -> Iterator[Row]:
    """Yields the header and the rows, with the lists and numbers that parquet would have."""
    file = TableFile(path)
    if not file.has(bool):
        yield 0, []  # A table with no rows is written with no header either.
        return
    table = file.require_tables(lambda cells: "id" in cells, "GraphRAG's tables have an id.")[0]
    table.require_sound()
    yield 0, table.header
    for line, *cells in zip(table.lines, *table.columns, strict=True):
        for index, (key, cell) in enumerate(zip(table.header, cells, strict=True)):
            if key in _LISTS:
                # Python prints ['a', 'b']. NumPy prints ['a' 'b'], and ... for over 1,000 items.
                items = re.findall(r"""[^][\s,'"]+""", cell)
                cells[index] = [item for item in items if item != "..."]
                if "..." in items:
                    log.warning("%s, line %d: '%s' was cut short when written.", path, line, key)
            elif key == "weight" and re.fullmatch(r"[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?", cell):
                cells[index] = float(cell)
        yield line, cells


def _rows(path: Path) -> Iterator[_Row]:
    rows = _csv_rows(path) if path.suffix == ".csv" else parquet.rows(path)
    _, header = next(rows)
    for line, cells in rows:
        row = dict(zip(header, cells, strict=True))
        for key, cell in row.items():
            if cell != "" and not _has_expected_type(key, cell):
                message = f"'{key}' does not hold what GraphRAG writes there. Run its index again."
                raise InputError.at(path, line, message)
        yield row | {_LINE: line}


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
            parent=_parent_id(row),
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
    return without_decimals(as_text(row.get("community", row.get("id"))))


def _parent_id(row: _Row) -> str | None:
    parent = without_decimals(as_text(row.get("parent")))
    return None if parent in ("-1", "") else f"community-{parent}"


FORMAT = Format(
    "GraphRAG's output",
    recognises=lambda files: bool(_tables_with(files.paths[0])),
    read=read,
    find_in_folder=lambda folder, files: _tables_under(folder),
    find_with_file=lambda file, given: _tables_with(file),
)
