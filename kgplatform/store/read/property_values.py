"""Reads what is in a domain's properties that a question may use: aliases and values."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.read.domain import Domain
from kgplatform.store.values import plain

_ALIAS_KEY = re.compile(
    r"alias(es)?|synonyms?|aka|alsoknownas|acronyms?|abbr(eviations?)?|nicknames?"
    r"|(alt|alternat(iv)?e|other|short)(names?|labels?)"
)
MOST_TEXTS = 200_000
LONGEST_TEXT = 120
_MOST_NUMBERS = 2_000


def aliases(domain: Domain) -> Iterator[tuple[str, str]]:
    """Pairs of a node's id and another name for it."""
    keys = sorted(key for key in _text_keys(domain) if _is_alias(key))
    query = statement("catalog/aliases", domain.scope.every_node(), domain=domain.name, keys=keys)
    for row in domain.database.scan(query) if keys else []:
        for value in row["value"] if isinstance(row["value"], list) else [row["value"]]:
            names = (name.strip() for name in re.split(r"[|;]|, ", str(value)))
            yield from ((str(row["id"]), name) for name in names if name)


def distinct_values(domain: Domain) -> dict[tuple[object, str], list[Any]]:
    """The values of each property, by its key and its label or (source, type, target).

    A label's names are under the key "". Long texts are left out, and numbers are only sampled.
    """
    scope, schema = domain.scope, domain.record.schema
    found: dict[tuple[object, str], list[Any]] = {}

    def read(place: object, pattern: str, value: str, kinds: Mapping[str, str]) -> None:
        texts = [key for key, kind in kinds.items() if "STRING" in kind]
        for keys, most in ((texts, MOST_TEXTS), (sorted(kinds.keys() - texts), _MOST_NUMBERS)):
            limits = {"keys": keys, "most": most, "longest": LONGEST_TEXT}
            slots = {"pattern": pattern, "value": value}
            query = statement("catalog/distinct_values", slots, domain=domain.name, **limits)
            for row in domain.database.scan(query) if keys else []:
                found[place, row["key"]] = plain(row["values"])

    for label in schema.labels:
        value = f"CASE key WHEN '' THEN {scope.name('x')} ELSE x[key] END"
        read(label.name, scope.node("x", label.name), value, {"": "STRING", **label.properties})
    for each in schema.patterns:
        start, end = scope.node("a", each.source), scope.node("b", each.target)
        pattern = f"{start}-[x:{quoted(each.type)}]->{end}"
        read((each.source, each.type, each.target), pattern, "x[key]", each.properties)
    return found


def _text_keys(domain: Domain) -> set[str]:
    labels = domain.record.schema.labels
    keys = {key for label in labels for key, kind in label.properties.items() if "STRING" in kind}
    return keys - {*domain.scope.name_keys, domain.scope.id_key}


def _is_alias(key: str) -> bool:
    return bool(_ALIAS_KEY.fullmatch(re.sub(r"[\W_]", "", key.lower())))
