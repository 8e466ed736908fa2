"""Writes CSV in which no text runs as a spreadsheet formula, and undoes that escaping."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# Where the list separator is a semicolon, Excel starts a new cell at each one, quoted or not.
_CELL_START = r"(?:^|(?<=;))"
# Leading apostrophes are matched too, so that escaping can always be undone exactly.
_FORMULA = r"(?='* *[=+\-@\t\r\uff1d\uff0b\uff0d\uff20])"
_UNESCAPED, _ESCAPE = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Yields each row as CSV, with an apostrophe before any text that would run as a formula."""
    line = io.StringIO()
    writer = csv.writer(line)  # It quotes both \r and \n only if they are its line end.
    for row in rows:
        writer.writerow(_UNESCAPED.sub("'", c) if isinstance(c, str) else c for c in row)
        yield line.getvalue().removesuffix("\r\n")
        line.seek(0)
        line.truncate()


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.write_bytes(csv_bytes(rows))


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = "".join(f"{line}\r\n" for line in csv_lines(rows))
    # Excel needs the byte order mark to read UTF-8. Other programs trip on it, so ASCII has none.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def unescape(cell: str) -> str:
    """Removes the apostrophes that `csv_lines` adds.

    >>> unescape("'=SUM(A1)"), unescape("'tis")
    ('=SUM(A1)', "'tis")
    """
    return _ESCAPE.sub("", cell) if "'" in cell else cell
