"""The types and relations that an extraction is bound to, from a JSON or TOML file."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.files.json import read_json
from kgplatform.files.tables.table import spelling
from kgplatform.files.text import read_code, suffix_of
from kgplatform.files.toml import parse_toml
from kgplatform.files.values import as_text

_TYPES = ("types", "entities", "entitytypes", "concepts", "classes", "nodetypes")
_RELATIONS = ("relations", "relationships", "relationtypes", "relationshiptypes", "properties")
_EXAMPLE = (
    'Write it like {"types": ["Person", "City"], '
    '"relations": [{"name": "BORN_IN", "source": "Person", "target": "City"}]}'
)


@dataclass(frozen=True)
class Predicate:
    """`source` and `target` are types, or empty if any will do."""

    name: str
    source: str = ""
    target: str = ""

    def __str__(self) -> str:
        ends = f"({self.source or 'any'}, {self.target or 'any'})"
        return self.name + (ends if self.source or self.target else "")


@dataclass(frozen=True)
class Ontology:
    types: tuple[str, ...]
    predicates: tuple[Predicate, ...]


def read_ontology(path: Path) -> Ontology:
    document = _document(path)
    types = [_entry(path, each).name for each in _listed(path, document, _TYPES)]
    predicates = [_entry(path, each) for each in _listed(path, document, _RELATIONS)]
    if not predicates:
        raise InputError.at(path, None, f"names no relation. {_EXAMPLE}")
    # A type has one spelling: the first that the file gives it.
    spelt: dict[str, str] = {}
    for name in [*types, *(end for each in predicates for end in (each.source, each.target))]:
        spelt.setdefault(name.casefold(), name)
    bound = (
        Predicate(each.name, spelt[each.source.casefold()], spelt[each.target.casefold()])
        for each in predicates
    )
    return Ontology(tuple(filter(None, spelt.values())), tuple(dict.fromkeys(bound)))


def _document(path: Path) -> Any:
    if suffix_of(path) == ".json":
        return read_json(path)
    if suffix_of(path) != ".toml":
        raise InputError.at(path, None, f"is not .json or .toml. {_EXAMPLE}")
    return parse_toml(path, read_code(path))


def _listed(path: Path, document: Any, keys: tuple[str, ...]) -> list[Any]:
    value = _first(document, keys) if isinstance(document, Mapping) else None
    if not isinstance(value, list | None):
        raise InputError.at(path, None, f"'{keys[0]}' is not a list. {_EXAMPLE}")
    return value or []


def _entry(path: Path, entry: Any) -> Predicate:
    fields = entry if isinstance(entry, Mapping) else {"name": entry}
    name, source, target = (
        _first(fields, keys) or ""
        for keys in (("name", "label"), ("source", "domain", "from"), ("target", "range", "to"))
    )
    if not all(isinstance(text, str) for text in (name, source, target)) or not name.strip():
        message = f"the entry {reprlib.repr(entry)} needs a name, and types as text. {_EXAMPLE}"
        raise InputError.at(path, getattr(entry, "line", None), message)
    return Predicate(*map(as_text, (name, source, target)))


def _first(fields: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    spelt = {spelling(key): value for key, value in fields.items()}
    return next((spelt[key] for key in keys if key in spelt), None)
