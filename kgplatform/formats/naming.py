"""Gives a readable name to every node that its file leaves without one."""

from collections.abc import Sequence

from kgplatform.core.limits import NAME_CHARACTERS
from kgplatform.core.naming import Columns, name_keys
from kgplatform.files.values import as_text

__all__ = ["name_keys", "node_names"]


def node_names(
    label: str, ids: Sequence[str], columns: Columns, keys: Sequence[str] | None = None
) -> list[str]:
    """Names each node by its values of `keys`, or else by its label and its entry in `ids`.

    Without `keys`, `name_keys` chooses them.

    >>> node_names("Person", ["1", "2"], {"first": ["Ann", None], "last": ["Lee", None]})
    ['Ann Lee', 'Person 2']
    """
    chosen = [columns[key] for key in (name_keys(label, columns) if keys is None else keys)]
    return [
        _joined([column[row] for column in chosen]) or f"{label} {node_id}"[:NAME_CHARACTERS]
        for row, node_id in enumerate(ids)
    ]


def _joined(values: Sequence[object]) -> str:
    """Makes one line of the values. It may be cut short, since they stay as properties too."""
    words = " ".join(map(as_text, values)).replace("\0", " ").split()
    return " ".join(words)[:NAME_CHARACTERS].rstrip()
