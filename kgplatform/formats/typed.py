"""Properties as text with a declared type, for the formats that have no types of their own."""

import json
from dataclasses import dataclass
from datetime import date, datetime

from kgplatform.core.graph import Properties, Value

_TYPE_NAMES = {bool: "boolean", int: "long", float: "double", date: "date", datetime: "datetime"}


@dataclass(frozen=True, order=True)
class Field:
    """A key that holds several types is one field for each."""

    key: str
    type: str

    @property
    def heading(self) -> str:
        return f"{self.key}:{self.type}"

    def cell(self, properties: dict[str, Value]) -> object:
        """The value if it has this field's type, else None. Numbers stay numbers."""
        value = properties.get(self.key)
        if value is None or type_name(value) != self.type:
            return None
        return value if type(value) in (int, float) else as_text(value)


def fields_of(properties: Properties) -> list[Field]:
    return sorted(
        {
            Field(key, type_name(value))
            for key, column in properties.columns.items()
            for value in column
            if value is not None
        }
    )


def type_name(value: Value) -> str:
    if isinstance(value, list):
        return f"{type_name(value[0]) if value else 'string'}[]"
    return _TYPE_NAMES.get(type(value), "string")


def as_text(value: Value) -> str:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if isinstance(value, date) else str(value)
