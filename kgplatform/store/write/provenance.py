"""Marks what a load wrote on each node and edge, so that a reload can tell it from users' edits.

`kg_loaded` lists the keys that came from the source, and the labels, each with a colon before it.
`kg_digest` is a checksum of those values, which shows whether anyone has changed one since.
"""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

from kgplatform.core.graph import fingerprint, is_reserved_key
from kgplatform.store.values import plain


def marked(values: Mapping[str, Any], labels: Iterable[str] = ()) -> dict[str, Any]:
    """A source's values, with the marks that say so. An edge with no values needs none."""
    if not values:
        return {}
    loaded = [*(f":{label}" for label in labels), *sorted(values)]
    return {**values, "kg_loaded": loaded, "kg_digest": _digest(values)}


def loaded_values(stored: Mapping[str, Any]) -> dict[str, Any]:
    """What a stored element has now for the keys that its load wrote."""
    return {key: plain(stored[key]) for key in stored.get("kg_loaded", ()) if key in stored}


def loaded_labels(stored: Mapping[str, Any]) -> list[str]:
    return [each[1:] for each in stored.get("kg_loaded", ()) if each[0] == ":"]


def added_keys(stored: Mapping[str, Any]) -> list[str]:
    loaded = stored.get("kg_loaded", ())
    return [key for key in stored if not (key in loaded or is_reserved_key(key))]


def was_edited(stored: Mapping[str, Any]) -> bool:
    """Whether someone has changed a value that the load wrote."""
    return "kg_digest" in stored and stored["kg_digest"] != _digest(loaded_values(stored))


def update_of(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    """The properties to set so that an element has the marked values `wanted`; None removes."""
    written = [*loaded_values(stored), "kg_loaded", "kg_digest"]
    return {
        key: value
        for key, value in {**dict.fromkeys(written), **wanted}.items()
        if repr(plain(stored.get(key))) != repr(value)
    }


def overwritten(stored: Mapping[str, Any], update: Mapping[str, Any]) -> list[str]:
    """The values, written by hand, that an update replaces with the source's."""
    keys = {*added_keys(stored), *(loaded_values(stored) if was_edited(stored) else ())}
    return [f"{key} = {plain(stored[key])!r:.80}" for key in update if key in keys and key != "id"]


def _digest(values: Mapping[str, Any]) -> int:
    return zlib.crc32(fingerprint(values).encode())
