"""Tells whether a mark is a pass: a yes or a no, a percentage, a fraction or a letter."""

import re
from collections.abc import Iterable
from typing import Literal

from kgplatform.core.errors import UsageError

PASS_MARK = 70.0
DONE = ("done", "mastered", "completed", "complete", "known", "learned")

Scale = Literal["percent", "fraction", "mixed"]

_YES = {
    "x",
    "y",
    "yes",
    "true",
    "pass",
    "passed",
    "p",
    "\N{CHECK MARK}",
    "\N{HEAVY CHECK MARK}",
    *DONE,
}
_NO = {"n", "no", "false", "fail", "failed", "incomplete", "in progress", "missing"}
_NO |= {"\N{BALLOT X}", *(f"not {word}" for word in (*DONE, "yet", "started", "passed"))}
_SILENT = {"", "-", "--", "\u2013", "\u2014", "?", "n/a", "na", "#n/a", "nan", "none", "null"}
_SILENT |= {"ex", "excused", "exempt", "absent", "abs", "pending"}
# The lowest percentage of each letter, on the usual American scale.
_LETTERS = {"a": 90, "b": 80, "c": 70, "d": 60, "e": 0, "f": 0}
_SIGNS = {"-": 0, "": 3, "+": 7}
_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
_SCORE = re.compile(rf"{_NUMBER}\s*(?:(%)|(?:/|of|out of)\s*{_NUMBER})?")
_MOST_FRACTION, _MOST_PERCENT = 1.5, 150  # With extra credit.


class MarkError(ValueError):
    pass


def checked_pass_mark(percent: float) -> float:
    if not 1 <= percent <= 100:
        raise UsageError(
            f"The pass mark is a percentage from 1 to 100, such as 70, not {percent:g}."
        )
    return percent


def is_mark(cell: object) -> bool:
    text = _text(cell)
    return (
        text in _YES
        or text in _NO
        or text in _SILENT
        or bool(_SCORE.fullmatch(text) or _letter(text))
    )


def is_silent(cell: object) -> bool:
    return _text(cell) in _SILENT


def bare_number(cell: object) -> float | None:
    score = _SCORE.fullmatch(_text(cell))
    return _number(score[1]) if score and not (score[2] or score[3]) else None


def scale_of(cells: Iterable[object]) -> Scale | None:
    """What a column's bare numbers are. It is None if they are only 0 and 1, which suit both."""
    numbers = {number for number in map(bare_number, cells) if number is not None} - {0, 1}
    if not numbers:
        return None
    if max(numbers) <= _MOST_FRACTION:
        return "fraction"
    return "mixed" if min(numbers) < 1 else "percent"


def passes(
    cell: object, pass_mark: float, scale: Scale | None, out_of: float | None
) -> bool | None:
    """None if the cell says nothing. A bare number is `out_of` so many, or else on its `scale`.

    >>> [passes(cell, 70, "percent", None) for cell in ("70", "13/20", "B-", "no", "", "69,9%")]
    [True, False, True, False, None, False]
    """
    text = _text(cell)
    if text in _SILENT or text in _YES or text in _NO:
        return None if text in _SILENT else text in _YES
    if letter := _letter(text):
        return _LETTERS[letter[1]] + _SIGNS[letter[2]] >= pass_mark
    if not (score := _SCORE.fullmatch(text)):
        advice = "Write yes, no, 85%, 0.85 or 17/20, or leave it empty."
        raise MarkError(f"'{cell}' is neither yes nor no, nor a score. {advice}")
    points, whole = (
        _number(score[1]),
        100 if score[2] else _number(score[3]) if score[3] else out_of,
    )
    if whole is None and scale == "mixed" and 0 < points <= 1:
        advice = "Write each with % or as 17/20, or add a column Out of."
        raise MarkError(f"'{cell}' may be a fraction, but its column has larger numbers. {advice}")
    whole = (100 if scale in ("percent", "mixed") else 1) if whole is None else whole
    if not whole or 100 * points > _MOST_PERCENT * whole:
        raise MarkError(f"'{cell}' is too high for a mark out of {whole:g}. Write it as 17/20.")
    return round(100 * points / whole, 9) >= pass_mark


def _text(cell: object) -> str:
    return str(cell).strip().casefold()


def _letter(text: str) -> re.Match[str] | None:
    return re.fullmatch(r"([a-f])([+-]?)", text)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
