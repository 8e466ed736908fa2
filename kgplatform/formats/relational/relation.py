"""A table as it was read from a database or a file, and the matching of rows by their keys."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from kgplatform.core.errors import Problem
from kgplatform.files.values import as_text, is_no_value, without_decimals
from kgplatform.formats.relational.mapping import Link

Key = tuple[str, ...]

_NUMBER = re.compile(r"\s*[+-]?\d{1,30}(\.\d{0,30})?\s*")


@dataclass
class Relation:
    """A table's columns, with None for a gap, and the keys that its database declares.

    Attributes:
        lines: The line of each row, if the table is in a file.
        delimiter: What separates the cells, if that file is text.
        ignores_case: Whether its database takes 'abc' and 'ABC' for the same key.
    """

    name: str
    path: Path
    columns: dict[str, list[Any]]
    key: tuple[str, ...] = ()
    links: list[Link] = field(default_factory=list)
    lines: list[int] | None = None
    delimiter: str | None = None
    ignores_case: bool = False
    _indexes: dict[tuple[str, ...], dict[Key, list[int]]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def has(self, columns: Sequence[str]) -> bool:
        return all(column in self.columns for column in columns)

    def problem(self, message: str, row: int | None = None) -> Problem:
        line = self.lines[row] if self.lines and row is not None else None
        return Problem(self.path, line, f"in the table '{self.name}', {message}")

    def keys(self, columns: Sequence[str]) -> list[Key | None]:
        """Returns each row's values of these columns as text, or None if one is missing."""
        spell = _file_key if self.lines is not None else key_text
        rows = zip(*(map(spell, self.columns[column]) for column in columns), strict=True)
        return [None if None in row else row for row in rows]

    def index(self, columns: tuple[str, ...]) -> dict[Key, list[int]]:
        """Returns the rows that have each value of these columns."""
        if columns not in self._indexes:
            rows = defaultdict(list)
            for row, key in enumerate(self.keys(columns)):
                if key is not None:
                    rows[key].append(row)
            self._indexes[columns] = dict(rows)
        return self._indexes[columns]

    def is_unique(self, columns: tuple[str, ...]) -> bool:
        """Whether every row has a value of its own in these columns."""
        return len(self.index(columns)) == self.size

    def references(self, columns: tuple[str, ...]) -> dict[Key, list[int]]:
        """Returns `index`, without values such as NULL or N/A that only mark a gap."""
        return {k: rows for k, rows in self.index(columns).items() if not any(map(is_no_value, k))}

    def rows_with(self, columns: tuple[str, ...], key: Key) -> list[int]:
        """Finds the rows that a foreign key means. As in SQL, the text '07' means the number 7."""
        index = self.index(columns)
        if rows := index.get(key):
            return rows
        if self.ignores_case:
            return self._folded_index(columns).get(tuple(map(str.casefold, key)), [])
        rows = index.get(tuple(map(_plain_number, key)), [])
        return [r for r in rows if not all(isinstance(self.columns[c][r], str) for c in columns)]

    def _folded_index(self, columns: tuple[str, ...]) -> dict[Key, list[int]]:
        if (name := ("", *columns)) not in self._indexes:
            folded = self._indexes[name] = {}
            for key, rows in self.index(columns).items():
                folded.setdefault(tuple(map(str.casefold, key)), []).extend(rows)
        return self._indexes[name]


def key_text(value: object) -> str | None:
    """Spells a value so that equal keys are equal text, whatever their types.

    >>> key_text(7), key_text(7.0), key_text(Decimal("7.00")), key_text(b"\\x07")
    ('7', '7', '7', '0x07')
    """
    match value:
        case str() | None:
            return value
        case bytes():
            return f"0x{value.hex()}"
        case float() | Decimal():
            text = f"{Decimal(str(value)):f}"
            return text.rstrip("0").rstrip(".") if "." in text else text
    return str(value)


def _file_key(value: object) -> str | None:
    """Files differ in how they write accents, and a column with a gap may have 7 as 7.0."""
    return without_decimals(as_text(value)) if isinstance(value, str) else key_text(value)


def _plain_number(text: str) -> str:
    return key_text(Decimal(text)) or text if _NUMBER.fullmatch(text) else text
