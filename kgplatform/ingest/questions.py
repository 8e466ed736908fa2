"""Reads files of questions: JSON lines, a JSON list, or a table."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgplatform.errors import InputError
from kgplatform.ingest import sheets
from kgplatform.ingest.json_text import read_json_lines
from kgplatform.ingest.table import TableFile, position, spelling
from kgplatform.ingest.text import suffix_of

SUFFIXES = (".jsonl", ".ndjson", ".json", *sheets.SUFFIXES)

_QUESTION_KEYS = ("question", "query")


@dataclass(frozen=True)
class Entry:
    """One line of a file. The keys of `fields` are in lower case, without `_` or spaces."""

    path: Path
    line: int
    fields: Mapping[str, Any]

    @property
    def question(self) -> str:
        text = next((self.fields[key] for key in _QUESTION_KEYS if key in self.fields), None)
        if not isinstance(text, str) or not text.strip():
            raise self.error('has no question. Add "question": "...".')
        return text

    def text(self, *keys: str) -> str | None:
        values = (self.fields.get(key) for key in keys)
        return next((str(value) for value in values if value not in (None, "")), None)

    def error(self, message: str) -> InputError:
        return InputError.at(self.path, self.line, message)


def read_entries(path: Path) -> list[Entry]:
    if suffix_of(path) in sheets.SUFFIXES:
        return _table_entries(path)
    return [
        Entry(path, each.line, {spelling(key): value for key, value in each.items()})
        for each in read_json_lines(path)
    ]


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = (entry for entry in path.iterdir() if not entry.name.startswith((".", "~$")))
    if files := sorted(entry for entry in visible if suffix_of(entry) in SUFFIXES):
        return files
    raise InputError.at(path, None, f"holds no file of questions ({', '.join(SUFFIXES)}).")


def _table_entries(path: Path) -> list[Entry]:
    file = TableFile(path)
    tables = file.tables(lambda cells: position(cells, _QUESTION_KEYS) is not None)
    if not tables:
        raise file.unrecognised("A table of questions starts with domain,question,expect.")
    if problems := [problem for table in tables for problem in table.problems]:
        raise InputError(problems)
    return [
        Entry(path, line, dict(map(_field, table.header, cells)))
        for table in tables
        for line, *cells in zip(table.lines, *table.columns, strict=True)
    ]


def _field(heading: str, cell: Any) -> tuple[str, Any]:
    """A cell that holds an answer is JSON, or names with | between them, or empty to decline."""
    key = spelling(heading)
    if key not in ("expect", "groundtruth") or not isinstance(cell, str):
        return key, cell
    try:
        return key, json.loads(
            cell.lower() if cell.lower() in ("true", "false") else cell or "null"
        )
    except (ValueError, RecursionError):
        return key, [name.strip() for name in cell.split("|")]
