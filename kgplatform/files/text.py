"""Opens a file as text, however it was compressed and encoded."""

import codecs
import logging
import re
from functools import cache
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.limits import FILE_BYTES
from kgplatform.files.unpacking import read_bytes

log = logging.getLogger(__name__)

_OTHER_FORMATS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf", b"\x89PNG")
_SAVE_AS_TEXT = "Save it as plain UTF-8 text, or give it the ending of its real format."
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_FENCE = re.compile(rb"(\s*)```\w*[ \t]*(?=[\r\n])")
# A file may be opened several times in one load, and should be warned of once.
_warn_once = cache(log.warning)


def suffix_of(path: Path) -> str:
    """Returns the file's ending in lower case, ignoring a final .gz.

    >>> suffix_of(Path("edges.TSV.gz")), stem_of(Path("edges.TSV.gz"))
    ('.tsv', 'edges')
    """
    return _without_gz(path).suffix.lower()


def stem_of(path: Path) -> str:
    return _without_gz(path).stem


def entries_in(folder: Path) -> list[Path]:
    """Lists a folder, leaving out hidden entries and the lock files of Office."""
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$")))


def read_utf8(path: Path, most: int = FILE_BYTES) -> bytes:
    """Returns the file's text as UTF-8, which takes a quarter of the memory of a `StringIO`."""
    data = read_bytes(path, most)
    if data.startswith(_OTHER_FORMATS) or _is_binary(data):
        raise InputError.at(path, None, f"is not a text file. {_SAVE_AS_TEXT}")
    try:
        text = _decode(path, data)
    except UnicodeDecodeError as error:
        message = "has characters in an unknown encoding. Save it as UTF-8."
        raise InputError.at(path, data.count(b"\n", 0, error.start) + 1, message) from error
    if (offset := text.find("\0")) >= 0:
        message = f"has a NUL character, so it is not a text file. {_SAVE_AS_TEXT}"
        raise InputError.at(path, text.count("\n", 0, offset) + 1, message)
    return text.lstrip("\ufeff").removesuffix("\x1a").encode()


def read_text(path: Path, most: int = FILE_BYTES) -> str:
    return _with_plain_line_ends(read_utf8(path, most))


def read_code(path: Path) -> str:
    """Reads JSON or TOML text, without any Markdown code fence around it."""
    return _with_plain_line_ends(strip_fence(read_utf8(path)))


def strip_fence(utf8: bytes) -> bytes:
    r"""Removes the Markdown fence that comes with text copied from a chat. Line numbers stay.

    >>> strip_fence(b"```csv\na,b\n```\n")
    b'\na,b\n'
    """
    if (fence := _FENCE.match(utf8)) and (text := utf8.rstrip()).endswith(b"```"):
        return fence[1] + text[fence.end() : -3]
    return utf8


def _with_plain_line_ends(utf8: bytes) -> str:
    return utf8.decode().replace("\r\n", "\n").replace("\r", "\n")


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _is_binary(data: bytes) -> bool:
    """Whether the start has several control characters, and is not text in UTF-16 or UTF-32."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return False
    start = data[:1024]
    return len(_CONTROL.findall(start.decode(_unmarked_encoding(start), errors="replace"))) > 3


def _unmarked_encoding(data: bytes) -> str:
    start = data[:200]
    if start.count(0) <= len(start) // 3:
        return "utf-8"
    return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"


def _decode(path: Path, data: bytes) -> str:
    # charset-normalizer misreads many Windows-1252 files that have few accents, and some UTF-8.
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if (encoding := _unmarked_encoding(data)) != "utf-8":
        return data.decode(encoding)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        # Text that is partly UTF-8 is damaged; reading it as Windows text would garble the rest.
        if not data.decode(errors="ignore").isascii():
            raise
        line = data.count(b"\n", 0, error.start) + 1
        before = data[max(error.start - 30, 0) : error.start + 1].splitlines()[-1]
        after = data[error.start : error.start + 30].splitlines()[0][1:]
        example = (before + after).decode("cp1252", errors="replace").strip()
        _warn_once(f"{path} is not UTF-8. If line {line} lacks '{example}', save it as UTF-8.")
        return data.decode("cp1252")
