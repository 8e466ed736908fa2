"""Reads a user's own words for labels, relationship types and properties."""

from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.files.text import read_code
from kgplatform.files.toml import parse_toml

_FIX = 'Write a line for each name, like: WORKS_AT = ["employed by", "on the staff of"]'


def read_synonyms(path: Path | None) -> tuple[tuple[str, str], ...]:
    """Returns pairs of a name in the schema and a phrase that means it."""
    if path is None:
        return ()
    text = read_code(path)
    pairs = []
    for name, value in parse_toml(path, text, _FIX).items():
        for phrase in value if isinstance(value, list) else [value]:
            if not isinstance(phrase, str) or not phrase.strip():
                number = text.count("\n", 0, max(text.find(name), 0)) + 1
                raise InputError.at(path, number, f"gives {name} no list of phrases. {_FIX}")
            pairs.append((name, phrase.strip()))
    return tuple(pairs)
