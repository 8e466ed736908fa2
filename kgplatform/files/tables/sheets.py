"""The numbered rows of a CSV, TSV, xlsx or parquet file, before any is taken as the header."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.files import text
from kgplatform.files.spreadsheet import unguarded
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
    """One way to read a file. If it has a `delimiter`, every cell is text."""

    rows: Callable[[], Iterator[Row]]
    delimiter: str | None = None


def sheets_of(path: Path) -> list[Sheet]:
    """Each worksheet of a workbook; or a text file, read with each likely delimiter."""
    suffix = text.suffix_of(path)
    if suffix == ".xlsx":
        from kgplatform.files.tables.workbook import worksheets  # openpyxl is slow to import.

        return [Sheet(rows.__iter__) for rows in worksheets(path)]
    if suffix == ".parquet":
        return [Sheet(partial(parquet.rows, path))]
    data = text.unfenced(text.read_utf8(path))
    declared = re.match(rb'"?sep=([,;\t|])"?[,;]*[\r\n]', data)
    delimiters = declared[1].decode() if declared else _DELIMITERS
    if declared:
        data = data[declared.end() - 1 :]
    return [Sheet(partial(_delimited, path, data, each), each) for each in delimiters]


def _delimited(path: Path, data: bytes, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(limits.CELL_CHARACTERS)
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
            cells = list(map(str.strip, cells))
            if any(cells) and not (delimiter == "|" and _is_rule(cells)):
                yield line, list(map(unguarded, cells)) if guarded else cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = _TOO_LONG if "field limit" in str(error) else _BADLY_QUOTED
        raise InputError.at(path, line, message) from error


def _is_rule(cells: list[str]) -> bool:
    """The line under the header of a Markdown table."""
    return all(re.fullmatch(r"(:?-{2,}:?)?", cell) for cell in cells)


def _is_well_quoted(data: bytes) -> bool:
    try:
        for _ in csv.reader(text.lines_of(data), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
