"""Reads a user's own words for labels, relationship types and properties."""

import re
import tomllib
from pathlib import Path

from kgplatform.errors import InputError
from kgplatform.ingest.text import read_text

_FIX = 'Write a line for each name, like: WORKS_AT = ["employed by", "on the staff of"]'


def read_synonyms(path: Path | None) -> tuple[tuple[str, str], ...]:
    """Pairs of a name in the schema and a phrase that means it."""
    if path is None:
        return ()
    text = read_text(path)
    try:
        entries = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        number = int(line[1]) if line else len(text.splitlines())
        raise InputError.at(path, number, f"is not valid TOML. {_FIX}") from error
    pairs = []
    for name, value in entries.items():
        for phrase in value if isinstance(value, list) else [value]:
            if not isinstance(phrase, str) or not phrase.strip():
                number = text.count("\n", 0, max(text.find(name), 0)) + 1
                raise InputError.at(path, number, f"gives {name} no list of phrases. {_FIX}")
            pairs.append((name, phrase.strip()))
    return tuple(pairs)
