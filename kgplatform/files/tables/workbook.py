"""Reads the numbered rows of each visible sheet of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.files.spreadsheet import unescape
from kgplatform.files.unpacking import open_archive, read_bytes
from kgplatform.files.values import Row, as_cell

_LAST_ROW = 2**20  # Excel's own limit.
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f>[^<]*</f>(<v ?/>|<v></v>)?</c>'
)
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="(\w+:\w+)"')


def worksheets(path: Path) -> list[list[Row]]:
    data = read_bytes(path)
    try:
        archive = open_archive(path, data)
        with warnings.catch_warnings(action="ignore"):  # It warns of styles, which we ignore.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            # A hidden sheet is usually an old version, or the choices of a drop-down list.
            shown = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
            return [_worksheet(path, sheet, archive) for sheet in shown]
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        message = f"is not a readable workbook ({error}). Save it again as .xlsx or as CSV."
        raise InputError.at(path, None, message) from error


def _worksheet(path: Path, sheet: Any, archive: zipfile.ZipFile) -> list[Row]:
    # openpyxl's read-only mode reports neither formulas without a value nor merged cells.
    xml = archive.read(sheet._worksheet_path)
    if cell := _UNCALCULATED.search(xml):
        message = f"the formula in {cell[1].decode()} has no value yet. Open the file and save it."
        raise InputError.at(path, None, message)
    rows = dict(_rows(path, sheet))
    for block in _MERGED.findall(xml):
        _fill_down(rows, block.decode())
    return list(rows.items())


def _rows(path: Path, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        if line > _LAST_ROW:
            raise ValueError(f"it has more than {_LAST_ROW:,} rows")
        if any(value is not None for value in values[limits.COLUMNS :]):
            message = f"is over the limit of {limits.COLUMNS:,} columns. Remove some."
            raise InputError.at(path, line, message)
        cells = [_cell(value) for value in values[: limits.COLUMNS]]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            yield line, cells


def _cell(value: object) -> object:
    if isinstance(value, str):
        return unescape(value.replace("_x000D_", "").strip())
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # A workbook has one kind of number, however it was written.
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return as_cell(value)


def _fill_down(rows: dict[int, list[Any]], block: str) -> None:
    """Copies the value of a cell that is merged over several rows into each of them."""
    column, top, _, bottom = (bound or 0 for bound in range_boundaries(block))
    if not 0 < column <= len(rows.get(top, ())):
        return
    for line in range(top + 1, bottom + 1):
        if (cells := rows.get(line)) is None:
            break
        cells.extend([""] * (column - len(cells)))
        cells[column - 1] = rows[top][column - 1]
