"""Works out which way the edges of a learning graph's JSON point, since authors differ."""

from collections.abc import Mapping
from pathlib import Path

from kgplatform.formats.builder import GraphBuilder

_KEY = "edge_direction"
_FROM_DEPENDENT = "dependent_to_prerequisite"
_FROM_PREREQUISITE = "prerequisite_to_dependent"
_FEWEST_EDGES_TO_TURN = 5

_Edges = list[tuple[str, str]]


def runs_from_prerequisites(
    builder: GraphBuilder, path: Path, metadata: object, ids: list[str], links: _Edges
) -> bool:
    """Whether the edges point from prerequisite to dependent, and so must be reversed.

    Authors tend to number prerequisites first, and to build a course on a few foundations.
    """
    declared = metadata.get(_KEY) if isinstance(metadata, Mapping) else None
    if declared is not None:
        if declared not in (_FROM_DEPENDENT, _FROM_PREREQUISITE):
            message = f"{_KEY} must be {_FROM_DEPENDENT} or {_FROM_PREREQUISITE}."
            builder.error(path, getattr(metadata, "line", None), message)
        return bool(declared == _FROM_PREREQUISITE)
    if not links:
        return False

    resolved = [(builder.resolve(a) or a, builder.resolve(b) or b) for a, b in links]
    forward = _count_forward(ids, resolved)
    sources, targets = (set(ends) for ends in zip(*links, strict=True))
    share, narrows = forward / len(links), len(targets - sources) > 2 * len(sources - targets)
    if share <= (0.25 if narrows else 0.5):
        return False
    turned = len(links) >= _FEWEST_EDGES_TO_TURN and (share > 0.5 if narrows else share >= 0.9)
    taken, other = "from the dependent to its prerequisite", _FROM_PREREQUISITE
    if turned:
        taken, other = "reversed, from the prerequisite to its dependent", _FROM_DEPENDENT
    builder.warn(
        path,
        None,
        f"{forward} of {len(links)} edges point to a later concept. They were read as {taken}. "
        f'If that is wrong, add "metadata": {{"{_KEY}": "{other}"}}.',
    )
    return turned


def _count_forward(ids: list[str], links: _Edges) -> int:
    """Counts the edges that point to a later concept: by number, or else by place in the file."""
    is_numbered = all(node_id.isdecimal() for node_id in ids)
    ordered = sorted(ids, key=lambda node_id: (len(node_id), node_id)) if is_numbered else ids
    rank = {node_id: index for index, node_id in enumerate(ordered)}
    return sum(rank.get(source, 0) < rank.get(target, 0) for source, target in links)
