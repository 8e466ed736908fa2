"""Opens a file as text, however it was compressed and encoded."""

import codecs
import gzip
import io
import logging
import zlib
from functools import cache
from pathlib import Path
from typing import TextIO

from kgplatform.errors import InputError

log = logging.getLogger(__name__)

MAX_BYTES = 2**30

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def suffix_of(path: Path) -> str:
    """
    >>> suffix_of(Path("edges.TSV.gz")), stem_of(Path("edges.TSV.gz"))
    ('.tsv', 'edges')
    """
    return _without_gz(path).suffix.lower()


def stem_of(path: Path) -> str:
    return _without_gz(path).stem


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            zipped = file.peek(2)[:2] == b"\x1f\x8b"
            data = (gzip.GzipFile(fileobj=file) if zipped else file).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError.at(path, None, "the gzip data is damaged. Compress it again.") from error
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError.at(path, None, f"holds more than {MAX_BYTES // 2**20} MB. Split it.")
    return data


def read_utf8(path: Path) -> bytes:
    """The file's text as UTF-8, which for large files takes a quarter of the room of a buffer."""
    data = read_bytes(path)
    encoding = _encoding(path, data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _undecodable(path, data, error.start) from error
    if "\0" in text:
        raise InputError.at(path, None, "is not a text file. Save it as CSV UTF-8 or as JSON.")
    return text.lstrip("\ufeff").removesuffix("\x1a").encode()


def lines_of(utf8: bytes) -> TextIO:
    return io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")


def read_text(path: Path) -> str:
    return read_utf8(path).decode().replace("\r\n", "\n").replace("\r", "\n")


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _encoding(path: Path, data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) // 3:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError as error:
        # Text that is partly UTF-8 is damaged; reading it as Windows text would garble the rest.
        if not data.decode(errors="ignore").isascii():
            raise _undecodable(path, data, error.start) from error
        line = data.count(b"\n", 0, error.start)
        example = data.split(b"\n")[line].decode("cp1252", errors="replace").strip()[:80]
        _warn_once(f"{path} is not UTF-8. If line {line + 1} is not '{example}', save it as UTF-8.")
        return "cp1252"
    return "utf-8"


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def _undecodable(path: Path, data: bytes, offset: int) -> InputError:
    line = data.count(b"\n", 0, offset) + 1
    return InputError.at(path, line, "has characters in an unknown encoding. Save it as UTF-8.")
