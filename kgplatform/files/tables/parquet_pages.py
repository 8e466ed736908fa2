"""Measures a parquet file from the headers of its pages, without unpacking any of them.

pyarrow does not show these headers, and it aborts the process if it is asked for the damaged
metadata of a column. The numbers below are the field ids of parquet-format's parquet.thrift.
"""

import io
from collections.abc import Iterator
from typing import Any

_ROW_GROUPS, _COLUMNS, _COLUMN_METADATA = 4, 1, 3
_PACKED_SIZE, _FIRST_DATA_PAGE, _DICTIONARY_PAGE = 7, 9, 11
_PAGE_UNPACKED_SIZE, _PAGE_PACKED_SIZE, _DATA_PAGE, _DATA_PAGE_V2, _VALUES = 2, 3, 5, 8, 1
_BYTES_PER_VALUE = 8


def rising_sizes(data: bytes, widths: list[int]) -> Iterator[int]:
    """Yields the unpacked size of the pages so far, given each column's fixed width in bytes.

    A run of equal values, or of nulls, takes a few bytes in the file however long it is. So
    every value is counted, in lists too. Damage raises LookupError, TypeError or ValueError.
    """
    file, size = io.BytesIO(data), 0
    file.seek(len(data) - 8 - int.from_bytes(data[-8:-4], "little"))
    for group in _struct(file)[_ROW_GROUPS]:
        for column, width in zip(group[_COLUMNS], widths, strict=True):
            for page in _page_headers(file, column[_COLUMN_METADATA]):
                values = (page.get(_DATA_PAGE) or page.get(_DATA_PAGE_V2) or {_VALUES: 0})[_VALUES]
                size += max(page[_PAGE_UNPACKED_SIZE], values * max(width, _BYTES_PER_VALUE), 1)
                yield size


def _page_headers(file: io.BytesIO, column: Any) -> Iterator[Any]:
    offsets = (column[_FIRST_DATA_PAGE], _DICTIONARY_PAGE in column and column[_DICTIONARY_PAGE])
    end = file.seek(min(filter(None, offsets), default=0)) + column[_PACKED_SIZE]
    while file.tell() < end:
        header = _struct(file)
        file.seek(max(header[_PAGE_PACKED_SIZE], 0), io.SEEK_CUR)
        yield header


def _struct(file: io.BytesIO) -> dict[int, Any]:
    """Reads a structure in Thrift's compact protocol, as its fields by id."""
    fields, field_id = {}, 0
    while head := file.read(1)[0]:
        step, kind = divmod(head, 16)
        field_id = field_id + step if step else _integer(file)
        fields[field_id] = kind == 1 if kind in (1, 2) else _value(file, kind)
    return fields


def _value(file: io.BytesIO, kind: int) -> Any:
    match kind:
        case 1 | 2 | 3:  # A boolean in a list, or a byte.
            return file.read(1)[0]
        case 4 | 5 | 6:
            return _integer(file)
        case 7 | 8:  # A double, or a string. Neither is needed.
            return file.seek(8 if kind == 7 else _unsigned(file), io.SEEK_CUR)
        case 9 | 10:
            count, item_kind = divmod(file.read(1)[0], 16)
            count = _unsigned(file) if count == 15 else count
            if count > len(file.getvalue()):
                raise ValueError("a list is longer than the file")
            return [_value(file, item_kind) for _ in range(count)]
        case 12:
            return _struct(file)
    raise ValueError("a header is damaged")


def _unsigned(file: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = file.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number


def _integer(file: io.BytesIO) -> int:
    zigzag = _unsigned(file)
    return (zigzag >> 1) ^ -(zigzag & 1)
