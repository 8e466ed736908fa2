"""Gives a readable name to every node that its file leaves without one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kgplatform.core.graph import DEFAULT_LABEL, NodeColumns, source_key
from kgplatform.core.limits import NAME_CHARACTERS
from kgplatform.core.naming import Columns, are_words, naming_order
from kgplatform.files.values import as_text


def node_names(label: str, ids: Sequence[str], columns: Columns, keys: Sequence[str]) -> list[str]:
    """Names each node by its values of `keys`, or else by its label and its entry in `ids`.

    >>> node_names("Person", ["1", "2"], {"a": ["Ann", None], "b": ["Lee", None]}, ["a", "b"])
    ['Ann Lee', 'Person 2']
    """
    chosen = [columns[key] for key in keys]
    return [
        _joined([column[row] for column in chosen]) or f"{label} {node_id}"[:NAME_CHARACTERS]
        for row, node_id in enumerate(ids)
    ]


def name_nodes(nodes: NodeColumns, rows: Iterable[int]) -> None:
    """Names these rows of a graph, label by label."""
    by_labels = defaultdict(list)
    for row in rows:
        by_labels[nodes.labels[row]].append(row)
    for (label, *_), group in by_labels.items():
        ids = [nodes.ids[row] for row in group]
        columns = {
            key: [cells[row] if row < len(cells) else None for row in group]
            for key, cells in nodes.properties.columns.items()
            if len(cells) > group[0]
        }
        order, worded = naming_order(label, ids, columns), are_words(ids)
        for index, row in enumerate(group):
            names = (_joined([columns[key][index] for key in keys]) for keys in order)
            by_id = ids[index] if worded else _label_and_id(label, ids[index])
            nodes.names[row] = next(filter(None, names), by_id)


def rename_nodes(nodes: NodeColumns, values: Sequence[object], made_up: set[int]) -> None:
    """Names each node by its value, if it has one. A name from the file becomes `source_name`."""
    spare = source_key("name", nodes.properties.columns)
    for row, value in enumerate(values):
        old, new = nodes.names[row], _joined([value])
        if new and new != old:
            nodes.names[row] = new
            kept = (nodes.ids[row], *map(as_text, nodes.properties.of(row).values()))
            if row not in made_up and old not in kept:
                nodes.properties.put(row, {spare: old})


def _label_and_id(label: str, node_id: str) -> str:
    """Leaves out the label where it would add nothing, as in `Node TP53` or `Person bo`."""
    has_digits = any(map(str.isdigit, node_id))
    if not has_digits or (label == DEFAULT_LABEL and not node_id.isdigit()):
        return node_id
    # An id of neo4j-admin's may start with its id space, as in Movie:1.
    return f"{label} {node_id.removeprefix(f'{label}:')}"[:NAME_CHARACTERS]


def _joined(values: Sequence[object]) -> str:
    """Makes one line of the values. It may be cut short, since they stay as properties too."""
    items = (item for v in values for item in (v if isinstance(v, list) else [v]))
    text = " ".join(filter(None, map(as_text, items)))
    return " ".join(text.replace("\0", " ").splitlines()).strip()[:NAME_CHARACTERS].rstrip()
