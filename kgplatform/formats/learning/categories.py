"""Finds the full names of category codes in the files beside a learning graph."""

import logging
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.files.json import read_json
from kgplatform.files.tables.table import position
from kgplatform.files.text import read_text, stem_of

log = logging.getLogger(__name__)

_HEADING = re.compile(r"^#+ +(?:\d+\. *)?(.+?) +\((\w+)\) *$", re.MULTILINE)


def category_names_beside(graph_file: Path) -> dict[str, str]:
    """Maps category codes to names. Where the files disagree, the last one listed here wins."""
    readers: dict[str, Callable[[Path], dict[str, str]]] = {
        "concept-taxonomy.md": _from_markdown,
        f"{stem_of(graph_file)}.json": lambda path: names_of_groups(read_json(path)),
        "taxonomy-names.json": lambda path: _names(read_json(path)),
    }
    names: dict[str, str] = {}
    for filename, read in readers.items():
        path = graph_file.with_name(filename)
        if path.is_file() and path != graph_file:
            try:
                names |= read(path)
            except InputError as error:
                log.warning("No category names were taken from %s", error)
    return names


def names_of_groups(document: Any) -> dict[str, str]:
    """Returns the category names in the `groups` of a learning graph's JSON."""
    return _names(document.get("groups")) if isinstance(document, Mapping) else {}


def _names(entries: Any) -> dict[str, str]:
    names = {}
    for code, entry in entries.items() if isinstance(entries, Mapping) else []:
        if isinstance(entry, Mapping):
            entry = entry.get("classifierName") or entry.get("name") or entry.get("label")
        if isinstance(entry, str):
            names[code] = entry
    return names


def _from_markdown(path: Path) -> dict[str, str]:
    """Reads headings like `### 1. Limits (LIMIT)`, and tables with a code and a name column."""
    text = read_text(path)
    names = {code: name for name, code in _HEADING.findall(text)}
    code_column = name_column = None
    for line in text.splitlines():
        cells = [cell.strip(" *`") for cell in line.strip().strip("|").split("|")]
        if len(cells) < 2:
            code_column = None
        elif code_column is None or name_column is None:
            code_column = position(cells, ("taxonomyid", "code", "id", "abbreviation"))
            name_column = position(cells, ("categoryname", "category", "name"))
        elif len(cells) > max(code_column, name_column) and cells[code_column].strip("-:"):
            names[cells[code_column]] = cells[name_column]
    return names
