"""Reads the rows of a parquet file, with its column names as row 0."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError, MissingExtraError
from kgplatform.files.unpacking import read_bytes, require_unpackable
from kgplatform.files.values import Row, as_cell


def rows(path: Path) -> Iterator[Row]:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise MissingExtraError(f"Reading {path}", "parquet") from error
    data = pyarrow.py_buffer(read_bytes(path))
    try:
        file = pyarrow.parquet.ParquetFile(data)
        yield 0, list(file.schema_arrow.names)
        for size in _unpacked_sizes(data, file.metadata):
            require_unpackable(path, len(data), size)
        batches = ([column.to_pylist() for column in b.columns] for b in file.iter_batches())
        records = (record for columns in batches for record in zip(*columns, strict=True))
        for line, values in enumerate(records, start=1):
            yield line, [as_cell(value) for value in values]
    except (OSError, LookupError, ValueError, OverflowError, pyarrow.ArrowException) as error:
        message = f"is not readable parquet ({error}). Save it again."
        raise InputError.at(path, None, message) from error


def _unpacked_sizes(data: Any, metadata: Any) -> Iterator[int]:
    """Yields rising lower bounds on the unpacked size, so the caller can stop at a large one.

    Parquet stores a repeated value once, so its own sizes say little about a table's.
    """
    import pyarrow.parquet

    # Each column's own metadata is not read: if that is damaged, pyarrow aborts the process.
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    yield sum(max(group.total_byte_size, group.num_rows * group.num_columns) for group in groups)
    texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    size = 0
    for batch in pyarrow.parquet.ParquetFile(data, read_dictionary=texts).iter_batches():
        size += sum(map(_size, batch.columns))
        yield size


def _size(array: Any) -> int:
    import pyarrow.compute

    if isinstance(array, pyarrow.DictionaryArray):
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return int(lengths.sum().as_py() or 0)
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_size, array.flatten()))
    if isinstance(array, pyarrow.MapArray):
        return _size(array.values)
    return _size(array.flatten()) if hasattr(array, "flatten") else int(array.nbytes)
