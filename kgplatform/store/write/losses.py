"""Refuses a load that would destroy what no file can bring back, and says what one overwrites."""

from collections.abc import Sequence

from kgplatform.core.errors import DomainError
from kgplatform.core.phrases import counted
from kgplatform.store.cypher.templates import statement
from kgplatform.store.database import Runner
from kgplatform.store.write import provenance
from kgplatform.store.write.diff import Diff

_SHOWN = 5


def require_harmless(run: Runner, diff: Diff) -> None:
    old, load = diff.old, diff.load
    if load.replace or not old or old.scope.registered:
        return
    reasons = []
    # A graph that was extracted from the domain's text is derived, and can be made again.
    is_derived = old.text and old.is_from_text and not old.sources
    if diff.nodes.is_another_graph and old.sources != load.sources and not is_derived:
        place = ", ".join(old.sources) or "a Python program"
        size = f"{counted(old.schema.nodes, 'node')} and {counted(old.schema.edges, 'edge')}"
        reasons.append(f"replace a different graph, of {size}, that came from {place}")
    if lost := hand_work_lost(run, diff):
        reasons.append(f"destroy work done by hand in {len(lost):,} place(s): {_some(lost)}")
    if reasons:
        raise DomainError(
            f"Loading this as '{old.name}' would {', and '.join(reasons)}. It was not stored. "
            "Use --replace to go ahead, or --name to load it as another domain."
        )


def hand_work_lost(run: Runner, diff: Diff) -> list[str]:
    """What users added to, or changed on, the nodes and edges that have left the source."""
    removed = diff.nodes.removed
    query = statement("load/hand_work", elements=[node["element"] for node in removed])
    lost = []
    for row in run(query) if removed else []:
        edges = [f"{row['edges']} edge(s)"] if row["edges"] else []
        lost.append(f"{', '.join(row['added'] + edges)} on {row['name']}")
    edited = (node["name"] for node in removed if provenance.was_edited(node["properties"]))
    return [*lost, *(f"edited values on {name}" for name in edited), *diff.edges.lost]


def warnings(run: Runner, diff: Diff) -> list[str]:
    found = {
        "Work done by hand went with what left the source": (
            hand_work_lost(run, diff) if diff.load.replace else []
        ),
        "The source's values replace some that were set by hand": (
            diff.nodes.overwritten + diff.edges.overwritten
        ),
        "The source now uses the ids of nodes that were added by hand": diff.nodes.displaced,
    }
    return [f"{heading}: {_some(items)}." for heading, items in found.items() if items]


def _some(items: Sequence[str]) -> str:
    more = f"; and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return "; ".join(items[:_SHOWN]) + more
