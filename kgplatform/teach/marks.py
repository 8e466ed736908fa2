"""Tells whether a mark is a pass: a yes or a no, a percentage, a fraction or a letter."""

import re
from collections.abc import Collection, Iterable
from typing import Literal

from kgplatform.core.errors import UsageError

PASS_MARK = 70.0
DONE = ("done", "mastered", "completed", "complete", "known", "learned")

# What bare numbers are. Among percentages, 1 is "unclear" in a column of only ones and zeros.
Scale = Literal["percent", "fraction", "unclear"]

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
_SILENT |= {"ex", "excused", "exempt", "absent", "abs", "pending", "needs grading"}
# The lowest percentage of each letter, on the usual American scale.
_LETTERS = {"a": 90, "b": 80, "c": 70, "d": 60, "e": 0, "f": 0}
_SIGNS = {"-": 0, "": 3, "+": 7}
_NUMBER = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
_SCORE = re.compile(rf"{_NUMBER}\s*(?:(%)|(?:/|of|out of)\s*{_NUMBER})?")
_MAXIMUM = re.compile(
    r"(?:/|\bout of|\bmax\.?)\s*(\d+)\)?$|\((\d+) ?(?:pts|points|marks)\)$|\[total pts: ([\d.]+)",
    re.IGNORECASE,
)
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


def numbers_in(cells: Iterable[object]) -> set[float]:
    return {number for number in map(bare_number, set(cells)) if number is not None}


def are_verdicts(cells: Collection[object]) -> bool:
    """Whether these different cells can hardly be anything but marks."""
    words = set(map(_text, cells))
    scores = {word for word in words if _SCORE.fullmatch(word) and bare_number(word) is None}
    is_of_marks = words - scores <= _YES | _NO | _SILENT | {"0", "1"}
    return is_of_marks and bool(scores or words & _NO or (words & _YES and words - _YES))


def is_percent_heading(heading: str) -> bool:
    return bool(re.search(r"%|\bpct\b|^percent(age)?$|\(percent(age)?\)", heading, re.IGNORECASE))


def maximum_in(heading: str) -> str:
    """
    >>> maximum_in("Limits (/20)"), maximum_in("Limits")
    ('20', '')
    """
    stated = _MAXIMUM.search(heading)
    return "".join(filter(None, stated.groups())) if stated else ""


def scale_of(own: set[float], everywhere: set[float], heading: str) -> Scale:
    """From the bare numbers of a column, and those of all the columns of marks."""
    if max(everywhere | own, default=0) <= _MOST_FRACTION:
        has_a_fraction = any(0 < number < 1 for number in own)
        return "percent" if is_percent_heading(heading) and not has_a_fraction else "fraction"
    return "unclear" if own <= {0, 1} and not is_percent_heading(heading) else "percent"


def passes(cell: object, maximum: object, scale: Scale, pass_mark: float) -> bool | None:
    """None if the cell says nothing. A bare number is out of the `maximum`, if that is not empty.

    >>> [passes(cell, "", "percent", 70) for cell in ("70", "13/20", "B-", "no", "", "69,9%")]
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
    points = _number(score[1])
    whole = 100 if score[2] else _whole(score[3] or maximum, points, scale)
    if whole and 100 * points > _MOST_PERCENT * whole:
        raise MarkError(f"'{cell}' is too high for a mark out of {whole:g}. Write it as 17/20.")
    return round(100 * points / whole, 9) >= pass_mark if whole else None


def _whole(maximum: object, points: float, scale: Scale) -> float:
    if not is_silent(maximum):
        if not (stated := re.fullmatch(rf"{_NUMBER}\s*(pts|points|marks)?", _text(maximum))):
            raise MarkError(f"its maximum, '{maximum}', is no number. Correct that.")
        return _number(stated[1])
    if scale != "fraction" and (0 < points < 1 or (points == 1 and scale == "unclear")):
        advice = "Write each with % or as 17/20, or add a column or row Out of."
        raise MarkError(f"'{points:g}' may be a fraction, but other marks are larger. {advice}")
    return 1 if scale == "fraction" else 100


def _text(cell: object) -> str:
    return str(cell).strip().casefold()


def _letter(text: str) -> re.Match[str] | None:
    return re.fullmatch(r"([a-f])([+-]?)", text)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
