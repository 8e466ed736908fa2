"""Reads the text in a domain's properties that a question may use: aliases, and short values."""

import re
from collections.abc import Iterator

from kgplatform.store.cypher.templates import statement
from kgplatform.store.read.domain import Domain

_ALIAS_KEY = re.compile(
    r"alias(es)?|synonyms?|aka|alsoknownas|acronyms?|abbr(eviations?)?|nicknames?"
    r"|(alt|alternat(iv)?e|other|short)(names?|labels?)"
)
_MOST_VALUES = 300
_LONGEST_VALUE = 40


def aliases(domain: Domain) -> Iterator[tuple[str, str]]:
    """Pairs of a node's id and another name for it."""
    keys = sorted(key for key in _text_keys(domain) if _is_alias(key))
    query = statement("catalog/aliases", domain.scope.every_node(), domain=domain.name, keys=keys)
    for row in domain.database.scan(query) if keys else []:
        for value in row["value"] if isinstance(row["value"], list) else [row["value"]]:
            names = (name.strip() for name in re.split(r"[|;]|, ", str(value)))
            yield from ((str(row["id"]), name) for name in names if name)


def short_values(domain: Domain) -> Iterator[tuple[str, str]]:
    """Pairs of a key and a value, for the keys that have few values, such as a status."""
    keys = sorted(key for key in _text_keys(domain) if not _is_alias(key))
    query = statement(
        "catalog/short_values",
        domain.scope.every_node(),
        domain=domain.name,
        keys=keys,
        longest=_LONGEST_VALUE,
        most=_MOST_VALUES,
    )
    for row in domain.database.scan(query) if keys else []:
        yield from ((row["key"], value) for value in row["values"])


def _text_keys(domain: Domain) -> set[str]:
    labels = domain.record.schema.labels
    keys = {key for label in labels for key, kind in label.properties.items() if "STRING" in kind}
    return keys - {*domain.scope.name_keys, domain.scope.id_key}


def _is_alias(key: str) -> bool:
    return bool(_ALIAS_KEY.fullmatch(re.sub(r"[\W_]", "", key.lower())))
