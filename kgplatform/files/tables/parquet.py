"""Reads the rows of a parquet file, with its column names as row 0."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError, MissingExtraError
from kgplatform.files.tables.parquet_pages import rising_sizes
from kgplatform.files.unpacking import read_bytes, require_unpackable
from kgplatform.files.values import Row, as_cell

_DAMAGE = (
    OSError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
)


def rows(path: Path) -> Iterator[Row]:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise MissingExtraError(f"Reading {path}", "parquet") from error
    data = read_bytes(path)
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.py_buffer(data))
        yield 0, list(file.schema_arrow.names)
        for size in _unpacked_sizes(data, file.metadata):
            require_unpackable(path, len(data), size)
        batches = ([column.to_pylist() for column in b.columns] for b in file.iter_batches())
        records = (record for columns in batches for record in zip(*columns, strict=True))
        for line, values in enumerate(records, start=1):
            yield line, [as_cell(value) for value in values]
    except (*_DAMAGE, pyarrow.ArrowException) as error:
        message = f"is not readable parquet ({error}). Save it again."
        raise InputError.at(path, None, message) from error


def _unpacked_sizes(data: bytes, metadata: Any) -> Iterator[int]:
    """Yields rising lower bounds on the unpacked size, so the caller can stop at a large one.

    Parquet stores a repeated value once, so its own sizes say little about a table's.
    """
    import pyarrow.parquet

    yield metadata.num_rows * metadata.num_columns
    yield from rising_sizes(data, [column.length for column in metadata.schema])
    # The pages are now known to be small. Texts are measured without expanding their dictionary.
    texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    size = 0
    # pyarrow would expand that of an extension type, such as JSON, so it is not shown the types.
    untyped = pyarrow.py_buffer(data.replace(b"ARROW:schema", b"ARROW:hidden"))
    file = pyarrow.parquet.ParquetFile(
        untyped, read_dictionary=texts, arrow_extensions_enabled=False
    )
    for batch in file.iter_batches():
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
