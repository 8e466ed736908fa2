"""Gives cells and JSON values the types that Neo4j can store."""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from kgplatform.core.graph import Scalar, Value
from kgplatform.core.temporal import parse_datetime, standard, standard_time

Row = tuple[int, list[Any]]

_WHOLE_AS_FLOAT = re.compile(r"([+-]?[0-9]{1,18})[.,]0+")
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "<na>", "-"}
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\ufeff")
BOOLEANS = {"true": True, "false": False}
_INTEGER_LIMIT = 2**63
_LONGEST_PRINTED_LIST = 100_000
# NumPy prints ['a' 'b'], which Python would read as ['ab'].
_BETWEEN_TEXTS = re.compile(r"""(?<=['"])\s+(?=['"])""")


class Verbatim(str):
    """Text that keeps the spaces around it, and is a value even when empty, as in a database."""

    __slots__ = ()


def _verbatim(text: str) -> Verbatim:
    """Reads text that an export has written as a JSON string."""
    if not text.startswith('"'):
        raise ValueError(text)
    return Verbatim(json.loads(text).encode().decode())  # A lone surrogate cannot be stored.


def _boolean(text: str) -> bool:
    if text.lower() not in BOOLEANS:
        raise ValueError(text)
    return BOOLEANS[text.lower()]


def _integer(text: str) -> int:
    number = int(without_decimals(text))
    if not -_INTEGER_LIMIT <= number < _INTEGER_LIMIT:
        raise ValueError(text)
    return number


# The type names of neo4j-admin import and GraphML, and one of ours. Those for `str` stay text.
PARSERS: dict[str, Callable[[str], Scalar]] = {
    **dict.fromkeys(["int", "long", "short", "byte", "integer"], _integer),
    **dict.fromkeys(["float", "double"], float),
    **dict.fromkeys(["datetime", "localdatetime"], parse_datetime),
    **dict.fromkeys(["time", "localtime"], time.fromisoformat),
    **dict.fromkeys(["string", "char", "duration", "point"], str),
    "boolean": _boolean,
    "verbatim": _verbatim,
    "date": date.fromisoformat,
}


def without_decimals(text: str) -> str:
    """Removes the `.0` that spreadsheets add to a whole number.

    >>> without_decimals("3.0"), without_decimals("3.10")
    ('3', '3.10')
    """
    whole = _WHOLE_AS_FLOAT.fullmatch(text)
    return whole[1] if whole else text


def as_text(value: object) -> str:
    """Returns an id, name or type as text, even if the file stored it as a number."""
    if isinstance(value, str):
        return (value if value.isascii() else normal(value)).strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value != value else str(value)


def normal(text: str) -> str:
    r"""Composes accents and removes invisible characters, so that look-alikes are equal.

    >>> normal("Cafe\u0301\xa0Noir\u200b") == "Caf\xe9 Noir"
    True
    """
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE))


def as_cell(value: object) -> object:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None or value != value else value


def is_no_value(text: str) -> bool:
    """Whether the text is empty, or a marker for a missing value such as NA or null."""
    return not text or text.lower() in _NO_VALUE


def as_ids(cells: Sequence[object]) -> list[str]:
    """Returns a column of ids as text. If all are whole numbers, any `.0` is removed."""
    texts = [as_text(cell) for cell in cells]
    bare = [without_decimals(text) for text in texts]
    return bare if all(text.lstrip("-").isdigit() for text in bare if text) else texts


def parse_as(text: str, type_name: str) -> Value:
    """Parses text as a type such as `int` or `string[]`, or raises ValueError."""
    parse = PARSERS[type_name.removesuffix("[]")]
    if not type_name.endswith("[]"):
        return parse(text)
    return [parse(str(item).strip()) for item in list_items(text)]


def list_items(text: str) -> list[Any]:
    """Splits a cell that holds a list literal, or items between semicolons as in neo4j-admin."""
    items = parse_list(text)
    return text.split(";") if items is None else items


def parse_list(text: str) -> list[Any] | None:
    """Parses a list as JSON or Python prints one. Returns None for any other text.

    >>> parse_list("['Sets, Maps', 2]"), parse_list("[citation needed]")
    (['Sets, Maps', 2], None)
    """
    if not (text.startswith("[") and text.endswith("]")):
        return None
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        items = _printed_list(text)
    return items if isinstance(items, list) else None


def _printed_list(text: str) -> object:
    if len(text) > _LONGEST_PRINTED_LIST:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of unknown escapes.
            return ast.literal_eval(_BETWEEN_TEXTS.sub(",", text))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def storable(values: Mapping[str, Any], prefix: str = "") -> dict[str, Value]:
    """Converts properties for Neo4j: empty ones are dropped, and nested ones are flattened.

    >>> storable({"evidence": {"url": "u"}, "note": "", "mixed": [1, "a"]})
    {'evidence_url': 'u', 'mixed': '[1, "a"]'}
    """
    result: dict[str, Value] = {}
    for key, value in values.items():
        if isinstance(value, Mapping):
            flat = storable(value, f"{prefix}{key}_")
            clash = any(name.removeprefix(prefix) in values for name in flat)
            result |= {f"{prefix}{key}": _json(value)} if clash else flat
        elif isinstance(value, list | tuple):
            result[f"{prefix}{key}"] = _list(value)
        elif (scalar := _scalar(value)) is not None:
            result[f"{prefix}{key}"] = scalar
    return result


def _scalar(value: object) -> Scalar | None:
    match value:
        case None | Verbatim():
            return value
        case str():
            return value.strip() or None
        case Decimal() if value.is_finite() and Decimal(repr(float(value))) != value:
            is_long = value == value.to_integral_value() and abs(value) < _INTEGER_LIMIT
            return int(value) if is_long else str(value)  # A float would drop digits.
        case float() | Decimal():
            return None if math.isnan(value) else float(value)
        case int():
            return value if -_INTEGER_LIMIT <= value < _INTEGER_LIMIT else str(value)
        case datetime():
            return standard(value)
        case time():
            return standard_time(value)
        case date():
            return value
    return str(value)


def _list(values: Sequence[object]) -> Value:
    """Neo4j's lists hold one type and no gaps; any other is kept as JSON text."""
    items = [None if isinstance(v, Mapping | list) else _scalar(v) for v in values]
    types = set(map(type, items))
    if types == {int, float}:
        return [float(item) for item in items if isinstance(item, int | float)]
    if len(types) > 1 or None in items:
        return _json(values)
    return [item for item in items if item is not None]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
