"""Reads a file's bytes, and refuses a file that is too large before it is in memory."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

from kgplatform.core import limits
from kgplatform.core.errors import InputError
from kgplatform.core.limits import MB

_GZIP = b"\x1f\x8b"
_ENOUGH_TO_TELL = 16_384


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    """Returns the file's content, decompressed if it is gzip. `most` is the size limit."""
    try:
        _require_small(path, path.stat().st_size, most)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else _read_pipe(path, file, most)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}.") from error
    return _gunzip(path, data, most) if data.startswith(_GZIP) else data


def first_bytes(path: Path) -> bytes:
    """Returns enough of a file to tell its kind, or nothing of a pipe, which can be read once."""
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as file:
            start = file.read(_ENOUGH_TO_TELL)
        if start.startswith(_GZIP):
            return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, _ENOUGH_TO_TELL)
    except (OSError, zlib.error):  # Reading the whole file says what is wrong.
        return b""
    return start


def open_archive(path: Path, data: bytes) -> zipfile.ZipFile:
    """Opens an Office file. Its stated sizes can be trusted: `zipfile` reads no further."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    require_unpackable(path, len(data), sum(part.file_size for part in archive.infolist()))
    return archive


def require_unpackable(
    path: Path, packed: int, unpacked: int, most: int = limits.FILE_BYTES
) -> None:
    if unpacked > most:
        raise InputError.at(
            path, None, f"unpacks to over the limit of {most // MB:,} MB. Split it."
        )
    if unpacked > max(limits.ANY_RATIO_BYTES, limits.PACKING_RATIO * packed):
        message = (
            f"unpacks to over the limit of {limits.PACKING_RATIO} times its size. "
            "If it is meant to, save it uncompressed, as CSV or text."
        )
        raise InputError.at(path, None, message)


def _require_small(path: Path, size: int, most: int) -> None:
    if size > most:
        raise InputError.at(path, None, f"is over the limit of {most // MB:,} MB. Split it.")


def _read_pipe(path: Path, file: BinaryIO, most: int) -> bytes:
    """Checks the size while reading, since a pipe has none beforehand."""
    data = io.BytesIO()
    while data.write(file.read(MB)):
        _require_small(path, data.tell(), most)
    return data.getvalue()


def _gunzip(path: Path, data: bytes, most: int) -> bytes:
    try:
        # The size that gzip states may be false, so measure first, and keep nothing.
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while file.read(MB):
                require_unpackable(path, len(data), file.tell(), most)
            file.rewind()
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError.at(path, None, "the gzip data is damaged. Compress it again.") from error
