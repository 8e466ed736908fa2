"""The agents' tools, made for a small model. A model reads each one's docstring.

A link is written as the sentence that it is, such as (Person, DIRECTED, Salt Road), so it has no
direction to get wrong.
"""

import json
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from kgplatform import plan
from kgplatform.models.session import array_of, object_of
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import Direction, NodeSet
from kgplatform.retrievers.agents import finding, operations
from kgplatform.retrievers.agents.calls import choice, takes
from kgplatform.retrievers.agents.fields import bare_terms, terms
from kgplatform.retrievers.agents.patterns import ANY
from kgplatform.retrievers.agents.queries import OPERATORS, Condition, Order, Query
from kgplatform.retrievers.agents.workspace import BadCallError, ResultSet, Workspace

_SEARCH_RESULTS = 5
_NODE, _RELATION = choice("node"), choice("relation")
_CONDITIONS = array_of(choice("condition"), 0, 5)
_DIRECTION = {"enum": ["any", "out", "in"]}


_QUERY = {
    "columns": array_of(choice("column"), 1, 8),
    "where": _CONDITIONS,
    "any_of": _CONDITIONS,
    "order": object_of({"by": choice("field"), "direction": {"enum": ["asc", "desc"]}}),
    "limit": {"type": "integer"},
    "distinct": {"type": "boolean"},
}


@takes(**_QUERY)
def answer(space: Workspace, columns: Sequence[str], **others: Any) -> Evidence:
    """Give the final answer. A field is Label, key, Label.key, count(Label), or sum, avg, min or
    max(key). A column is a field, Label.*, edges, count(edges) or yes_no. A condition is a
    link (node, RELATION, node) or a test (field, op, value)."""
    return space.answer(finding.build(space, _query(space, columns, **others)))


@takes(**_QUERY)
def explore(space: Workspace, columns: Sequence[str], **others: Any) -> str:
    """Look at a result, to use it in a later call."""
    return space.hold(finding.build(space, _query(space, columns, **others)))


@takes(text={"type": "string"})
def search(space: Workspace, text: str) -> str:
    """Find nodes by name or meaning."""
    rows = space.context.search(text, _SEARCH_RESULTS)
    if not rows:
        raise BadCallError("Nothing is like that. Try other words, or call decline.")
    # A node with exactly that name is what was sought; its near misses would only mislead.
    exact = space.context.find(text)[:_SEARCH_RESULTS]
    nodes = exact or [space.context.stored.nodes[row["id"]] for row in rows]
    space.offer(nodes)
    anchors: list[NodeSet] = [plan.Anchor(node.id, node.name) for node in nodes]
    result = ResultSet(reduce(plan.Union, anchors), frozenset(node.type for node in nodes))
    held = space.hold(result, preview=_SEARCH_RESULTS)
    return held if exact else f"{held}. None has that name. Use one that means it, or decline."


@takes(of=_NODE, relation=_RELATION, direction=_DIRECTION)
def neighbors(space: Workspace, of: str, relation: str, direction: Direction) -> str:
    """The nodes linked to these."""
    return operations.neighbors(space, of, _unless_any(relation), direction=direction)


@takes(source=_NODE, relation=_RELATION, target=_NODE, direction=_DIRECTION)
def path(
    space: Workspace, source: str, relation: str, target: str, direction: Direction = "any"
) -> Evidence:
    """Answer with the shortest path."""
    operations.path(space, source, target, _unless_any(relation), direction)
    return space.answer(list(space.handles.values())[-1])


@takes(handle=choice("handle"), answer={"enum": ["list", "count", "yes_no"]})
def submit(space: Workspace, handle: str, answer: Any) -> Evidence:
    """Give the final answer."""
    return operations.submit(space, handle, answer)


@takes()
def decline(space: Workspace) -> Evidence:
    """The graph lacks what is asked."""
    return space.declined()


def _query(
    space: Workspace,
    columns: Sequence[str],
    where: Sequence[Mapping[str, Any]] = (),
    any_of: Sequence[Mapping[str, Any]] = (),
    order: Mapping[str, str] | None = None,
    limit: int = 0,
    distinct: bool = False,
) -> Query:
    return Query(
        columns,
        [_condition(each, space) for each in where],
        [_condition(each, space) for each in any_of],
        Order(order["by"], order["direction"] == "desc") if order else None,
        int(limit) if limit > 0 else None,
        distinct,
    )


def _condition(given: Mapping[str, Any], space: Workspace) -> Condition:
    value = given["object"]
    text = value if isinstance(value, str) else json.dumps(value)
    subject, verb = given["subject"], given["verb"]
    # A relation may be called "contains", and then only a property's test has that operator.
    is_a_node = subject in space.labels or subject not in terms(space.context) | bare_terms(
        space.context
    )
    return Condition(
        subject, verb, text, verb not in OPERATORS or (verb in space.relations and is_a_node)
    )


def _unless_any(text: str) -> str:
    """The operations take an empty text for any."""
    return "" if text == ANY else text
