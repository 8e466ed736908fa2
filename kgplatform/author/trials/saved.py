"""Reads studies from saved replies: a page of a search, one study, or a list of either."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.files.json import json_values
from kgplatform.files.text import entries_in, read_code, suffix_of

log = logging.getLogger(__name__)

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_NOT_A_REPLY = (
    "is not a reply of the ClinicalTrials.gov API v2. "
    'Expected JSON like {"studies": [...]} or {"protocolSection": {...}}.'
)


def read_studies(paths: Iterable[Path]) -> Iterator[Any]:
    """The studies in these files, and in the JSON files of these folders."""
    for path in paths:
        if not path.is_dir():
            if (studies := _studies_in(path)) is None:
                raise InputError.at(path, None, _NOT_A_REPLY)
            yield from studies
            continue
        for file in entries_in(path):
            if suffix_of(file) in _SUFFIXES:
                if (studies := _studies_in(file)) is None:
                    log.warning("Skipped %s: it holds no studies.", file)
                yield from studies or []


def _studies_in(path: Path) -> list[Any] | None:
    text = read_code(path)
    if not text.lstrip().startswith(("{", "[")):
        return None
    values = [each for value in _values(path, text) for each in _listed(value)]
    replies = [value for value in values if isinstance(value, dict)]
    if values and not any("studies" in each or "protocolSection" in each for each in replies):
        return None
    if replies and replies[-1].get("nextPageToken"):
        log.info("%s is one page of a longer search.", path)
    return [study for reply in replies for study in _listed(reply.get("studies", reply) or [])]


def _values(path: Path, text: str) -> list[Any]:
    """One JSON value, or several in a row, as appending pages to a file leaves them."""
    decoder = json.JSONDecoder(strict=False)
    values: list[Any] = []
    position = len(text) - len(text.lstrip())
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            # This parser is slower and stricter, but its error names the line and the fix.
            return [value for _, value in json_values(path, text)]
        values.append(value)
        while text[position : position + 1].isspace():
            position += 1
    return values


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
