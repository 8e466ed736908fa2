"""The numbered rows of a CSV, TSV, xlsx or parquet file, before any is taken as the header."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from kgplatform.errors import InputError, MissingExtraError
from kgplatform.ingest import text
from kgplatform.spreadsheet import unguarded

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

_DELIMITERS = ",;\t|"
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>')
_LONGEST_CELL = 2**24

Row = tuple[int, list[Any]]


class Sheet(NamedTuple):
    """One way to read a file. If it has a `delimiter`, every cell is text."""

    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None


def sheets_of(path: Path) -> list[Sheet]:
    """Each worksheet of a workbook; or a text file, read with each likely delimiter."""
    suffix = text.suffix_of(path)
    if suffix == ".xlsx":
        return _worksheets(path)
    if suffix == ".parquet":
        return [parquet(path)]
    data = text.read_utf8(path)
    declared = re.match(rb'"?sep=([,;\t|])"?[,;]*[\r\n]', data)
    delimiters = declared[1].decode() if declared else _DELIMITERS
    return [Sheet(partial(_delimited, path, data, each), each) for each in delimiters]


def _delimited(path: Path, data: bytes, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    # In TSV a quote is often just a character, as in: "Hello" World.
    literal_quotes = delimiter == "\t" and b'"' in data and not _is_well_quoted(data)
    reader = csv.reader(
        text.lines_of(data),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if literal_quotes else csv.QUOTE_MINIMAL,
    )
    guarded = b"'" in data
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield line, [unguarded(cell) for cell in cells] if guarded else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError.at(
            path,
            line,
            "a quoted cell does not end properly. Close its quote just before the next "
            'separator, and write a quote inside a cell twice ("").',
        ) from error


def _is_well_quoted(data: bytes) -> bool:
    try:
        for _ in csv.reader(text.lines_of(data), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def _worksheets(path: Path) -> list[Sheet]:
    import openpyxl

    data = io.BytesIO(text.read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > text.MAX_BYTES:
            raise ValueError("it unpacks to more than the size limit")
        _require_calculated(zipfile.ZipFile(data))
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            workbook = openpyxl.load_workbook(data, read_only=True, data_only=True)
            sheets = [list(_worksheet_rows(sheet)) for sheet in workbook.worksheets]
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        message = f"is not a readable workbook ({error}). Save it again as .xlsx or as CSV."
        raise InputError.at(path, None, message) from error
    return [Sheet(rows.__iter__) for rows in sheets]


def _require_calculated(workbook: zipfile.ZipFile) -> None:
    """A formula that no spreadsheet has worked out yet would read as an empty cell."""
    for name in workbook.namelist():
        if name.startswith("xl/worksheets/") and (
            cell := _UNCALCULATED.search(workbook.read(name))
        ):
            raise ValueError(f"the formula in {cell[1].decode()} has no value yet")


def _worksheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        cells = [_worksheet_cell(value) for value in values]
        if any(cell != "" for cell in cells):
            yield line, cells


def _worksheet_cell(value: object) -> object:
    is_plain_date = isinstance(value, datetime) and value.time() == time()
    return value.date() if isinstance(value, datetime) and is_plain_date else _cell(value)


def parquet(path: Path) -> Sheet:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise MissingExtraError(f"Reading {path}", "parquet") from error

    def rows() -> Iterator[Row]:
        try:
            file = pyarrow.parquet.ParquetFile(path)
            yield 0, list(file.schema_arrow.names)
            batches = (zip(*b.to_pydict().values(), strict=True) for b in file.iter_batches())
            for line, values in enumerate((row for batch in batches for row in batch), start=1):
                yield line, [_cell(value) for value in values]
        except (OSError, ValueError, pyarrow.ArrowException) as error:
            raise InputError.at(path, None, f"is not readable parquet: {error}") from error

    return Sheet(rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None or value != value else value
