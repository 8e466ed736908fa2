"""Tells which node of a graph's new version each old node has become. `kg diff` and loads share it.

Names count before ids: an author who inserts a row and numbers the rest again has not renamed
every concept below it.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

_MOST_NAMESAKES = 20


class Version(NamedTuple):
    """A node as one version has it. `content` has its other properties, each as text."""

    name: str
    label: str
    content: frozenset[str]


def pair_nodes(before: Mapping[str, Version], after: Mapping[str, Version]) -> dict[str, str]:
    """The new id of each old node that stays. Both mappings are by id, in the order of the ids.

    >>> cell, dna, atom = (version_of(name, ["Concept"], {}) for name in ("Cell", "DNA", "Atom"))
    >>> pair_nodes({"1": cell, "2": dna}, {"1": atom, "2": cell, "3": dna})
    {'1': '2', '2': '3'}
    """
    if before == after:
        return {node_id: node_id for node_id in before}
    old_ids, new_ids = _ids_by_name(before), _ids_by_name(after)
    is_renumbered = any(
        len(ids) == len(new_ids.get(name, ())) == 1 and ids != new_ids[name]
        for name, ids in old_ids.items()
    )
    # From the surest sign to the weakest. Once ids have moved, they do not tell namesakes apart.
    signs: list[Callable[[str, Version], Hashable]] = [
        lambda node_id, node: (node, None if is_renumbered else node_id),
        lambda node_id, node: (node.name, node.label, None if is_renumbered else node_id),
        lambda _, node: node,
        lambda _, node: (node.name, node.label),
        lambda node_id, _: node_id,
    ]
    # An id outranks a name where more of the row has stayed with it, as when two names are swapped.
    becomes = {
        node_id: node_id
        for node_id, old in before.items()
        if node_id in after
        and after[node_id].name != old.name
        and (namesakes := new_ids.get((old.name, old.label)))
        and _shared(old, after[node_id])
        > max(_shared(old, after[i]) for i in namesakes[:_MOST_NAMESAKES])
    }
    for sign in signs:
        free, taken = defaultdict[Hashable, deque[str]](deque), set(becomes.values())
        for node_id in (each for each in after if each not in taken):
            free[sign(node_id, after[node_id])].append(node_id)
        for node_id in [each for each in before if each not in becomes]:
            if matches := free.get(sign(node_id, before[node_id])):
                becomes[node_id] = matches.popleft()
    return {node_id: becomes[node_id] for node_id in before if node_id in becomes}


def version_of(name: str, labels: Iterable[str], properties: Mapping[str, object]) -> Version:
    content = frozenset(f"{key}={value!r}" for key, value in properties.items() if value != name)
    return Version(name, min(labels, default=""), content)


def _shared(first: Version, second: Version) -> int:
    return len(first.content & second.content) + (first.name == second.name)


def _ids_by_name(nodes: Mapping[str, Version]) -> dict[tuple[str, str], list[str]]:
    ids = defaultdict(list)
    for node_id, node in nodes.items():
        ids[node.name, node.label].append(node_id)
    return ids
