"""Works out the type of a column of text from all of its values."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from kgplatform.files.dates import read_dates, with_time
from kgplatform.files.values import BOOLEANS, is_no_value, without_decimals

_WHOLE = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(
    r"[+-]?((0|[1-9][0-9]{0,14})(\.[0-9]+)?|\.[0-9]+)([eE][+-][0-9]{1,2})?|-?[1-9]\.[0-9]+E[0-9]{1,2}"
)
_COMMA_DECIMAL = re.compile(r"[+-]?(0|[1-9][0-9]{0,14})(,[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,][0-9]{3})?|0")
_WITH_SEPARATORS = re.compile(r"[+-]?[0-9]+([.,\s][0-9]{3})*([.,][0-9]+)?")
_TELEPHONE = re.compile(r"\+\d{7}")
_VERSION_KEY = re.compile(r"version|release|section|chapter", re.IGNORECASE)


class TypedColumn(NamedTuple):
    """A column's values. `warning` says why they were left as text, and `row` where to look."""

    values: Sequence[Any]
    warning: str | None = None
    row: int | None = None


def typed_column(key: str, cells: Sequence[Any], *, decimal_comma: bool = False) -> TypedColumn:
    """Converts text to numbers, booleans, dates or times, if all of it is one and nothing is lost.

    Gaps may be None or "". Numbers may stand among the text, as they do in SQLite and in
    workbooks. If the column stays as it is, `values` is `cells` itself.

    >>> typed_column("size", ["1", "", 3]).values
    [1, None, 3]
    >>> typed_column("agent", ["007", "8"]).values
    ['007', '8']
    """
    kinds = {type(cell) for cell in cells if cell is not None and cell != ""}
    if kinds == {date, datetime}:  # A workbook gives a date where the time is midnight.
        return TypedColumn([with_time(cell) if cell else None for cell in cells])
    if str in kinds and kinds & {date, datetime}:
        row = next(row for row, cell in enumerate(cells) if cell and isinstance(cell, str))
        message = f"'{cells[row]}' is text among the dates of '{key}'. Make it a date, or clear it."
        return TypedColumn(cells, message, row)
    if not {str} <= kinds <= {str, int, float, bool}:
        return TypedColumn(cells)
    texts = ["" if cell is None else str(cell).strip() for cell in cells]
    different = dict.fromkeys(texts)
    present = [text for text in different if not is_no_value(text)]
    if not present:
        return TypedColumn(cells)

    def converted(values: Mapping[str, object]) -> TypedColumn:
        return TypedColumn([values.get(text) for text in texts])

    def kept(example: str, doubt: str, advice: str = "") -> TypedColumn:
        message = f"'{example}' {doubt}, so all of '{key}' is kept as text. {advice}"
        return TypedColumn(cells, message.strip(), texts.index(example))

    if all(text.lower() in BOOLEANS for text in present):
        return converted({text: BOOLEANS[text.lower()] for text in present})
    if numbers := _numbers(present, len(present) < len(different), decimal_comma):
        if _has_dialling_codes(present):
            return TypedColumn(cells)
        if changed := _changed_by_conversion(key, numbers):
            return kept(changed, f"would read back as {numbers[changed]}")
        return converted(numbers)
    dates = read_dates(key, present)
    if dates.values:
        return converted(dates.values)
    if dates.doubt and dates.example:
        return kept(dates.example, dates.doubt, "Write dates like 2024-12-31.")
    stray = _stray_among_numbers(present)
    return kept(stray, "is not a plain number") if stray else TypedColumn(cells)


def has_unclear_separator(cells: Sequence[str]) -> bool:
    """Whether the separator in cells like 1,234 could mark either thousands or decimals."""
    present = set(cells) - {""}
    return all(map(_MAYBE_THOUSANDS.fullmatch, present)) and not all(map(_WHOLE.fullmatch, present))


def _numbers(texts: Collection[str], has_gaps: bool, decimal_comma: bool) -> Mapping[str, float]:
    # pandas writes whole numbers as 3.0 once their column has a gap.
    if all(_WHOLE.fullmatch(without_decimals(text) if has_gaps else text) for text in texts):
        return {text: int(without_decimals(text)) for text in texts}
    if all(map(_DECIMAL.fullmatch, texts)) or (
        decimal_comma and all(map(_COMMA_DECIMAL.fullmatch, texts))
    ):
        return {text: float(text.replace(",", ".")) for text in texts}
    return {}


def _has_dialling_codes(texts: Collection[str]) -> bool:
    """A plus is a sign where other numbers have a minus. Elsewhere it belongs to the text."""
    signs = {text[0] for text in texts}
    return "+" in signs and ("-" not in signs or any(map(_TELEPHONE.match, texts)))


def _changed_by_conversion(key: str, numbers: Mapping[str, float]) -> str | None:
    """Returns a text that says more than its number does: 1.10 beside 1.9, or too many digits.

    Zeros at the end say nothing where every fraction is as long, as in the prices 1.50 and 2.25.
    """
    fractions = {}
    for text, number in numbers.items():
        if isinstance(number, float) and text != repr(number):
            exact = Decimal(text.replace(",", "."))
            digits = len(exact.as_tuple().digits)
            if exact not in (Decimal(repr(number)), Decimal(f"{number:.{digits}g}")):
                return text
        if fraction := re.search(r"[.,](\d*[1-9]\d*)$", text):
            fractions[text] = fraction[1]
    if len(set(map(len, fractions.values()))) == 1 and not _VERSION_KEY.search(key):
        return None
    return next((text for text, fraction in fractions.items() if fraction.endswith("0")), None)


def _stray_among_numbers(texts: Collection[str]) -> str | None:
    """Returns the first text that is no plain number, if most of the column is numbers."""
    numeric = sum(bool(_DECIMAL.fullmatch(t) or _WITH_SEPARATORS.fullmatch(t)) for t in texts)
    if 2 * numeric < len(texts):
        return None
    return next((text for text in texts if not _DECIMAL.fullmatch(text)), None)
