"""Reads files of questions: JSON lines, a JSON list, a table, or text with one on each line."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.files.json import JsonObject, json_values
from kgplatform.files.tables import sheets
from kgplatform.files.tables.table import Table, TableFile, position, spelling
from kgplatform.files.text import entries_in, read_code, suffix_of
from kgplatform.files.values import as_text, is_no_value, parse_list, without_decimals

SUFFIXES = (".jsonl", ".ndjson", ".json", *sheets.SUFFIXES)

_EXPECTED = "A table of questions starts with domain,question,expect."
_QUESTION_KEYS = ("question", "query", "questiontext", "questions")
_ALIASES = {
    **dict.fromkeys(["expected", "expectedanswer", "expectedanswers"], "expect"),
    **dict.fromkeys(["domainname", "domains"], "domain"),
}
_ANSWER_KEYS = ("expect", "groundtruth")
_LIST_KEYS = ("mastered", "rows", "rowswithties", "ids", "idswithties")
_YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([,\s][0-9]{3})+")


@dataclass(frozen=True)
class Entry:
    """One question's record. The keys of `fields` are in lower case, without `_` or spaces."""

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
        return next(filter(None, (as_text(self.fields.get(key)) for key in keys)), None)

    def error(self, message: str) -> InputError:
        return InputError.at(self.path, self.line, message)


def read_entries(path: Path) -> list[Entry]:
    if suffix_of(path) in sheets.SUFFIXES:
        return _table_entries(TableFile(path))
    text = read_code(path)
    if suffix_of(path) != ".txt" or text.lstrip().startswith(("{", "[")):
        return [
            Entry(path, each.line, {_key(key): value for key, value in each.items()})
            for each in _objects(path, text)
        ]
    if (file := TableFile(path)).has(_is_header):  # Excel's "Unicode text" is a table.
        return _table_entries(file)
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return [Entry(path, number, {"question": line}) for number, line in lines if line]


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := [entry for entry in entries_in(path) if suffix_of(entry) in SUFFIXES]:
        return files
    raise InputError.at(path, None, f"holds no file of questions ({', '.join(SUFFIXES)}).")


def _key(name: str) -> str:
    return _ALIASES.get(spelling(name), spelling(name))


def _objects(path: Path, text: str) -> Iterator[JsonObject]:
    for line, value in json_values(path, text):
        if isinstance(value, dict) and isinstance(value.get("questions"), list):
            value = value["questions"]
        for each in value if isinstance(value, list) else [value]:
            if not isinstance(each, JsonObject):
                raise InputError.at(path, line, 'expected an object, such as {"question": "..."}.')
            yield each


def _is_header(cells: list[str]) -> bool:
    return position(cells, _QUESTION_KEYS) is not None


def _table_entries(file: TableFile) -> list[Entry]:
    tables = file.require_tables(_is_header, _EXPECTED)
    return [entry for table in tables for entry in _entries_of(table)]


def _entries_of(table: Table) -> Iterator[Entry]:
    table.require_sound()
    keys = list(map(_key, table.header))
    for key in {*keys} & {*_QUESTION_KEYS, *_ANSWER_KEYS, "domain"}:
        if keys.count(key) > 1:
            message = f"two columns are called '{key}'. Rename or remove one."
            raise InputError.at(table.path, table.header_line, message)
    for line, *cells in zip(table.lines, *table.columns, strict=True):
        yield Entry(table.path, line, dict(zip(keys, map(_field, keys, cells), strict=True)))


def _field(key: str, cell: Any) -> Any:
    if not isinstance(cell, str) or key in _QUESTION_KEYS:
        return cell
    if key in _ANSWER_KEYS:
        return _answer(cell, names_only=key == "groundtruth")
    if key in _LIST_KEYS and (items := parse_list(cell)) is not None:
        return items
    return without_decimals(cell)


def _answer(cell: str, *, names_only: bool) -> Any:
    """Parses a cell as a list, a number, yes or no, or names. None means: expect no answer."""
    if (items := parse_list(cell)) is not None:
        return items
    if not names_only:
        if is_no_value(cell):
            return None
        if cell.lower() in _YES_OR_NO:
            return _YES_OR_NO[cell.lower()]
        try:
            return json.loads(re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell)
        except (ValueError, RecursionError):
            pass
    return [name.strip() for name in re.split(r"[|\n]", cell) if name.strip()]
