"""Opens a file as text, however it was compressed and encoded."""

import codecs
import io
import logging
import re
from functools import cache
from pathlib import Path
from typing import TextIO

from kgplatform.core.errors import InputError
from kgplatform.core.limits import FILE_BYTES
from kgplatform.files.unpacking import read_bytes

log = logging.getLogger(__name__)

_OTHER_FORMATS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf", b"\x89PNG")
_SAVE_AS_TEXT = "Save it as plain UTF-8 text, or give it the ending of its real format."
_FENCE = re.compile(rb"(\s*)```\w*[ \t]*(?=[\r\n])")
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


def entries_in(folder: Path) -> list[Path]:
    """Its files and folders, less hidden ones and the lock files of Office."""
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))


def read_utf8(path: Path, most: int = FILE_BYTES) -> bytes:
    """The file's text as UTF-8, which for large files takes a quarter of the room of a buffer."""
    data = read_bytes(path, most)
    if data.startswith(_OTHER_FORMATS):
        raise InputError.at(path, None, f"is not a text file. {_SAVE_AS_TEXT}")
    try:
        text = data.decode(_encoding(path, data))
    except UnicodeDecodeError as error:
        raise _undecodable(path, data, error.start) from error
    if (offset := text.find("\0")) >= 0:
        message = f"has a NUL character, so it is not a text file. {_SAVE_AS_TEXT}"
        raise InputError.at(path, text.count("\n", 0, offset) + 1, message)
    return text.lstrip("\ufeff").removesuffix("\x1a").encode()


def read_text(path: Path, most: int = FILE_BYTES) -> str:
    return _with_plain_line_ends(read_utf8(path, most))


def read_code(path: Path) -> str:
    """JSON or TOML."""
    return _with_plain_line_ends(unfenced(read_utf8(path)))


def unfenced(utf8: bytes) -> bytes:
    r"""Less the code fence that comes along when a file is copied from a chat. Lines stay put.

    >>> unfenced(b"```csv\na,b\n```\n")
    b'\na,b\n'
    """
    if (fence := _FENCE.match(utf8)) and (text := utf8.rstrip()).endswith(b"```"):
        return fence[1] + text[fence.end() : -3]
    return utf8


def lines_of(utf8: bytes) -> TextIO:
    return io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")


def _with_plain_line_ends(utf8: bytes) -> str:
    return utf8.decode().replace("\r\n", "\n").replace("\r", "\n")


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
        before = data[max(error.start - 30, 0) : error.start + 1].splitlines()[-1]
        after = data[error.start : error.start + 30].splitlines()[0][1:]
        example = (before + after).decode("cp1252", errors="replace").strip()
        _warn_once(f"{path} is not UTF-8. If line {line + 1} lacks '{example}', save it as UTF-8.")
        return "cp1252"
    return "utf-8"


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def _undecodable(path: Path, data: bytes, offset: int) -> InputError:
    line = data.count(b"\n", 0, offset) + 1
    return InputError.at(path, line, "has characters in an unknown encoding. Save it as UTF-8.")
