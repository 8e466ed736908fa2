"""Reads ordinary tables from CSV, TSV and parquet files, and from the sheets of a workbook."""

import io
import warnings
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.tables.table import Table, TableFile
from kgplatform.files.text import stem_of, suffix_of
from kgplatform.files.unpacking import read_bytes
from kgplatform.formats.relational.mapping import Mapping
from kgplatform.formats.relational.relation import Relation


def read_files(paths: Sequence[Path], mapping: Mapping, problems: list[Problem]) -> list[Relation]:
    relations: dict[str, Relation] = {}
    for path in paths:
        for relation in _relations_in(path, mapping, problems):
            if (other := relations.setdefault(relation.name, relation)) is not relation:
                message = f"has a table '{relation.name}', as {other.path.name} does. Rename one."
                raise InputError.at(path, None, message)
    return list(relations.values())


def headers_in(file: TableFile) -> list[list[str]]:
    """Returns the header of each sheet, which is empty if the sheet is. A text file has one."""
    starts: list[list[list[str]]] = []
    file.headerless(starts.append)
    starts = [[row for row in rows if not _is_comment(row)] for rows in starts]
    if suffix_of(file.path) in (".xlsx", ".parquet"):
        return list(map(_below_titles, starts))
    # There is one start for each delimiter. The right one splits the first row, unless a title.
    widest = max((rows[0] if rows else [] for rows in starts), key=_filled)
    return [widest if _filled(widest) > 1 else max(map(_below_titles, starts), key=_filled)]


def tables_in(file: TableFile) -> dict[str, Table]:
    """Reads a file's tables, by the name of their sheet, or of the file if it has only one."""
    headers = headers_in(file)
    if sum(map(bool, headers)) < 2:
        return {stem_of(file.path): table for table in file.tables(headers.__contains__)}
    names = (name for name, header in zip(_sheet_names(file.path), headers, strict=True) if header)
    return dict(zip(names, file.tables(headers.__contains__), strict=True))


def _below_titles(rows: list[list[str]]) -> list[str]:
    """Returns the first row, or the first after any that have one cell above a wider table."""
    body = list(dropwhile(lambda row: _filled(row) < 2, rows))
    is_table = len(body) > 1 and 2 * sum(_filled(row) > 1 for row in body) > len(body)
    return body[0] if is_table else rows[0] if rows else []


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_comment(row: list[str]) -> bool:
    return _filled(row) == 1 and row[0].startswith("# ")


def _sheet_names(path: Path) -> list[str]:
    import openpyxl  # It is slow to import.

    with warnings.catch_warnings(action="ignore"):  # It warns of styles, which we ignore.
        sheets = openpyxl.load_workbook(io.BytesIO(read_bytes(path)), read_only=True).worksheets
    return [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]


def _relations_in(path: Path, mapping: Mapping, problems: list[Problem]) -> Iterator[Relation]:
    if suffix_of(path) != ".xlsx" and mapping.of(stem_of(path)).skip:
        yield Relation(stem_of(path), path, {})
        return
    file = TableFile(path)
    if not (tables := tables_in(file)):
        problems += file.unrecognised("It was skipped.").problems
    for name, table in tables.items():
        if mapping.of(name).skip:
            yield Relation(name, path, {})
            continue
        if table.problems:
            raise InputError(table.problems)
        problems += table.warnings
        yield Relation(name, path, _columns(table), lines=table.lines, delimiter=table.delimiter)


def _columns(table: Table) -> dict[str, list[object]]:
    columns: dict[str, list[object]] = {}
    for index in table.other_columns([]):
        name = table.header[index] if table.has_name(index) else f"column_{index + 1}"
        if name in columns:
            message = f"two columns are called '{name}'. Rename or remove one."
            raise InputError.at(table.path, table.header_line, message)
        columns[name] = [None if cell == "" else cell for cell in table.columns[index]]
    return columns
