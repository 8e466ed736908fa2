"""Writes properties as text with a declared type, for formats that have no types of their own."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time

from kgplatform.core.graph import Properties, Value
from kgplatform.core.temporal import iso_text

_TYPE_NAMES = {bool: "boolean", int: "long", float: "double", date: "date", datetime: "datetime"}


@dataclass(frozen=True, order=True)
class Field:
    """A property key and a type. A key with values of several types has a field for each."""

    key: str
    type: str

    @property
    def heading(self) -> str:
        if self.type.startswith("verbatim"):
            return f"{self.key}:{self.type.replace('verbatim', 'string')}{{quoted:json}}"
        return f"{self.key}:{self.type}"

    @property
    def is_plain(self) -> bool:
        """Whether JSON and GraphML have this type, or that of its items, as one of their own."""
        return self.type.removesuffix("[]") in ("string", "boolean", "long", "double")

    def cell(self, properties: dict[str, Value]) -> object:
        """Returns the value if it has this field's type, as text unless it is a number."""
        value = properties.get(self.key)
        if value is None or _type_name(value) != self.type:
            return None
        if self.type == "verbatim[]" and isinstance(value, list):
            return json.dumps([json.dumps(item) for item in value])
        if self.type == "verbatim":
            return json.dumps(value)
        return value if type(value) in (int, float) else _to_text(value)


def fields_of(properties: Properties) -> list[Field]:
    return sorted(
        {
            Field(key, _type_name(value))
            for key, column in properties.columns.items()
            for value in column
            if value is not None
        }
    )


def _type_name(value: Value) -> str:
    if isinstance(value, str):
        # Readers trim text and skip what is empty, so such text is written inside quotes.
        return "string" if value and value == value.strip() else "verbatim"
    if isinstance(value, list):
        names = set(map(_type_name, value)) or {"string"}
        return f"{max(names)}[]"  # Of string and verbatim, the second holds both.
    if isinstance(value, time):
        return "time" if value.tzinfo else "localtime"
    return _TYPE_NAMES.get(type(value), "string")


def _to_text(value: Value) -> str:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=_to_text)
    if isinstance(value, bool):
        return str(value).lower()
    return iso_text(value) if isinstance(value, date | time) else str(value)
