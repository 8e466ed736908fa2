"""CSV that a spreadsheet shows as text, and the way back."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

# Leading apostrophes are matched too, so that guarding can always be undone exactly.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_text(rows: Iterable[Iterable[object]], line_end: str = "\n") -> str:
    """The rows as `write_csv` writes them, less the byte order mark."""
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows([_guarded(c) for c in row] for row in rows)
    return text.getvalue()


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Write rows, with an apostrophe before any text that would run as a formula."""
    text = csv_text(rows, "\r\n")
    # Excel needs the byte order mark to read UTF-8. Other programs trip on it, so ASCII has none.
    path.write_text(text, encoding="utf-8" if text.isascii() else "utf-8-sig", newline="")


def unguarded(cell: str) -> str:
    """
    >>> unguarded("'=SUM(A1)"), unguarded("'tis")
    ('=SUM(A1)', "'tis")
    """
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
