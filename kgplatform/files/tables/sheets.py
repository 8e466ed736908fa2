"""Reads the numbered rows of a CSV, TSV, xlsx or parquet file, header or not."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.files import text
from kgplatform.files.spreadsheet import unescape
from kgplatform.files.tables import parquet
from kgplatform.files.values import Row

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

_DELIMITERS = ",;\t|"
_BADLY_QUOTED = (
    "a quoted cell does not end properly. Close its quote just before the next separator, "
    'and write a quote inside a cell twice ("").'
)
_TOO_LONG = f"a cell is over the limit of {limits.CELL_CHARACTERS:,} characters. Is a quote open?"


class Sheet(NamedTuple):
    """A worksheet, a parquet file, or text split at one `delimiter`, whose cells are strings."""

    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None


def sheets_of(path: Path) -> list[Sheet]:
    """Returns each worksheet of a workbook, or a text file once for each possible delimiter."""
    suffix = text.suffix_of(path)
    if suffix == ".xlsx":
        from kgplatform.files.tables.workbook import worksheets  # openpyxl is slow to import.

        return [Sheet(rows.__iter__) for rows in worksheets(path)]
    if suffix == ".parquet":
        return [Sheet(partial(parquet.rows, path))]
    data = text.strip_fence(text.read_utf8(path))
    declared = re.match(rb'"?sep=([,;\t|])"?[,;]*[\r\n]', data)
    if declared:
        data = data[declared.end() - 1 :]
    # The header settles the delimiter. CleverCSV goes by the rows, and splits a lone column at ;.
    delimiters = declared[1].decode() if declared else _DELIMITERS
    return [Sheet(partial(_text_rows, path, data, each), each) for each in delimiters]


def _text_rows(path: Path, data: bytes, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(limits.CELL_CHARACTERS)
    # In TSV a quote is often just a character, as in: "Hello" World.
    literal_quotes = delimiter == "\t" and b'"' in data and not _is_well_quoted(data)
    reader = csv.reader(
        _lines(data),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if literal_quotes else csv.QUOTE_MINIMAL,
    )
    escaped = b"'" in data
    line = 1
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if any(cells) and not (delimiter == "|" and _is_markdown_rule(cells)):
                yield line, list(map(unescape, cells)) if escaped else cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = _TOO_LONG if "field limit" in str(error) else _BADLY_QUOTED
        raise InputError.at(path, line, message) from error


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _is_markdown_rule(cells: list[str]) -> bool:
    return all(re.fullmatch(r"(:?-{2,}:?)?", cell) for cell in cells)


def _is_well_quoted(data: bytes) -> bool:
    try:
        for _ in csv.reader(_lines(data), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
