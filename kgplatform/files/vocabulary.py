"""Reads a vocabulary file: a user's own words for a domain, in TOML. See docs/vocabulary.md."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from kgplatform.core.errors import InputError, Problem
from kgplatform.core.misfits import misfits
from kgplatform.core.schema import Schema
from kgplatform.core.vocabulary import SLOT, Measure, NamedPath, PinnedQuestion, Vocabulary, merged
from kgplatform.files.text import read_code
from kgplatform.files.toml import parse_toml

FILE_NAME = "vocabulary.toml"

_EXAMPLE = 'WORKS_AT = ["employed by", "on the staff of"]'
_FIX = f"Write each line like {_EXAMPLE}, with quotes around a key that has a dot or a space."
_NODE = r"\(([^()]+)\)"
_STEP = re.compile(rf"\s*(<?)-\[([^\[\]]+)\]-(>?)\s*{_NODE}")


class Entry(NamedTuple):
    """One `key = value` of a file, and what it adds to the vocabulary."""

    section: str
    key: str
    adds: Vocabulary


@dataclass(frozen=True)
class VocabularyFile:
    """A file's text, which is what a domain stores, and its entries."""

    path: Path
    text: str
    entries: tuple[Entry, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "VocabularyFile":
        return cls.parse(path, read_code(path))

    @classmethod
    def stored(cls, text: str | None) -> "VocabularyFile":
        return cls.parse(Path(FILE_NAME), text or "")

    @classmethod
    def parse(cls, path: Path, text: str) -> "VocabularyFile":
        entries, problems = [], []
        settings = parse_toml(path, text, _FIX)
        for section, key, value in _flattened(settings):
            try:
                entries.append(Entry(section, key, _SECTIONS.get(section, _words)(key, value)))
            except ValueError as error:
                problems.append(Problem(path, _line_of(text, section, key), str(error)))
        if problems:
            raise InputError(problems)
        return cls(path, text, tuple(entries))

    def fitting(self, schema: Schema) -> Vocabulary:
        """The vocabulary without the entries that name something that the schema lacks."""
        return merged(e.adds for e in self.entries if not any(misfits(e.adds, schema)))

    def problems(self, check: Callable[[Vocabulary], Iterator[str]]) -> list[Problem]:
        """What `check` says of each entry, with the entry's line."""
        return [
            Problem(self.path, _line_of(self.text, entry.section, entry.key), message)
            for entry in self.entries
            for message in check(entry.adds)
        ]


def read_vocabulary(path: Path) -> Vocabulary:
    """All that a file says, unchecked against any schema."""
    return merged(entry.adds for entry in VocabularyFile.read(path).entries)


def _flattened(settings: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Yields sections, keys and values. TOML reads an unquoted `Person.age` as a table."""
    for name, value in settings.items():
        section = name if name in _SECTIONS and isinstance(value, dict) else ""
        for key, inner in value.items() if section else [(name, value)]:
            if isinstance(inner, dict):
                yield from ((section, f"{key}.{part}", each) for part, each in inner.items())
            else:
                yield section, key, inner


def _line_of(text: str, section: str, key: str) -> int | None:
    """tomllib keeps no positions, so the key is looked for, or else the start of a dotted one."""
    header = re.search(rf"^[ \t]*\[+\s*{section}\s*\]", text, re.MULTILINE)
    first, _, last = map(re.escape, key.partition("."))
    for name in (re.escape(key), last or first, first):
        line = re.compile(rf"""^[ \t\["']*{name}["' \t]*[=\].]""", re.MULTILINE)
        if found := line.search(text, header.start() if header else 0):
            return text.count("\n", 0, found.start()) + 1
    return text.count("\n", 0, header.start()) + 1 if header else None


def _phrases(key: str, value: Any) -> tuple[str, ...]:
    phrases = value if isinstance(value, list) else [value]
    if not all(isinstance(phrase, str) and phrase.strip() for phrase in phrases):
        raise ValueError(f"gives {key} no list of phrases. Write it like: {_EXAMPLE}")
    return tuple(phrase.strip() for phrase in phrases)


def _words(key: str, value: Any) -> Vocabulary:
    return Vocabulary(words={key: _phrases(key, value)})


def _values(key: str, value: Any) -> Vocabulary:
    return Vocabulary(values={key: _phrases(key, value)})


def _relationships(key: str, value: Any) -> Vocabulary:
    if key != "symmetric":
        raise ValueError(
            f"[relationships] takes only symmetric = [...]. Move {key} above the first section."
        )
    return Vocabulary(symmetric=_phrases(key, value))


def _path(key: str, value: Any) -> Vocabulary:
    start = re.fullmatch(rf"{_NODE}(?:{_STEP.pattern})+", key.strip())
    hops = _STEP.findall(key)
    if not start or any(bool(left) == bool(right) for left, _, right, _ in hops):
        raise ValueError(
            f"'{key}' is not a path. Give every label, type and direction, like: "
            '"(Customer)-[PLACED]->(Order)<-[PART_OF]-(Item)" = ["bought"]'
        )
    steps = tuple((_bare(name), "in" if left else "out", _bare(end)) for left, name, _, end in hops)
    return Vocabulary(paths=(NamedPath(_phrases(key, value), _bare(start[1]), steps),))


def _measure(key: str, value: Any) -> Vocabulary:
    label, _, product = key.partition(".")
    factors = tuple(_bare(each.strip().removeprefix(f"{label}.")) for each in product.split("*"))
    if not all(factors):
        raise ValueError(
            f"'{key}' is not a measure. Give a label and its properties, like: "
            '"Item.price * quantity" = ["revenue"]'
        )
    return Vocabulary(measures=(Measure(_phrases(key, value), _bare(label), factors),))


def _question(key: str, value: Any) -> Vocabulary:
    if not (isinstance(value, str) and value.strip()):
        raise ValueError(f"gives '{key}' no query. Write it like: \"Who is {{Person}}?\" = '...'")
    parts = SLOT.split(key)
    wording, slots = parts[::2], parts[1::2]
    if re.search("[{}]", "".join(wording)) or len(set(slots)) < len(slots):
        raise ValueError(f"'{key}' needs one word for each slot, like {{Person}} and {{Person2}}.")
    if not all(re.search(r"\w", each) for each in ["".join(wording), *wording[1:-1]]):
        raise ValueError(f"'{key}' needs words of its own, and a word between any two slots.")
    return Vocabulary(questions=(PinnedQuestion(key, value.strip()),))


def _bare(name: str) -> str:
    """A name without the colon and the backticks that Cypher would give it."""
    return name.strip(" :`")


_SECTIONS: dict[str, Callable[[str, Any], Vocabulary]] = {
    "relationships": _relationships,
    "values": _values,
    "paths": _path,
    "measures": _measure,
    "questions": _question,
}
