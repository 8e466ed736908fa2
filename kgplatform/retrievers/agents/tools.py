"""The agents' tools, made for a small model. A model reads each one's docstring.

Every argument is required, since leaving one out would change the answer without a word. A link is
written as the sentence that it is, such as `?Person DIRECTED Salt Road`, so it has no direction
to get wrong.
"""

from dataclasses import replace
from functools import reduce
from typing import Any, cast

from kgplatform import plan
from kgplatform.language.linking.linker import with_id
from kgplatform.models.session import array_of, object_of
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import OPPOSITE, Direction, NodeSet, Operator
from kgplatform.retrievers.agents import operations, tables
from kgplatform.retrievers.agents.calls import ALL_BUT, ANY, SOUGHT, choice, takes
from kgplatform.retrievers.agents.workspace import (
    BadCallError,
    ResultSet,
    Workspace,
    required,
    typed,
)

_SEARCH_RESULTS = 5
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}
_NODE, _FIELD, _RELATION, _END = map(choice, ("node", "field", "relation", "end"))
_OP = {"enum": ["=", "<>", "<", "<=", ">", ">=", "contains", "starts with"]}
_HOW = {"enum": ["as written", "either way"]}


@takes(text=_TEXT)
def search(space: Workspace, text: str) -> str:
    """Find nodes by name or meaning."""
    rows = space.context.search(text, _SEARCH_RESULTS)
    if not rows:
        raise BadCallError("Nothing is like that. Try other words, or call decline.")
    # A node with exactly that name is what was sought; its near misses would only mislead.
    exact = space.context.find(text)[:_SEARCH_RESULTS]
    nodes = exact or [space.context.stored.nodes[row["id"]] for row in rows]
    space.names += [with_id(n) if len(space.context.find(n.name)) > 1 else n.name for n in nodes]
    anchors: list[NodeSet] = [plan.Anchor(node.id, node.name) for node in nodes]
    result = ResultSet(reduce(plan.Union, anchors), frozenset(node.type for node in nodes))
    held = space.hold(result, preview=_SEARCH_RESULTS)
    return held if exact else f"{held}. None has that name. Use one that means it, or decline."


@takes(source=_END, relation=_RELATION, target=_END, how={"enum": [*_HOW["enum"], "repeatedly"]})
def neighbors(space: Workspace, source: str, relation: str, target: str, how: str) -> str:
    """The nodes at the end marked with ?."""
    sought, given, direction = _ends(source, target, how)
    start, among = _resolve(space, given), _resolve(space, sought)
    label = min(among.labels) if len(among.labels) == 1 else ""
    depth = None if how == "repeatedly" else 1
    found = space.walk(start, _unless_any(relation), direction, label, "", depth)
    match start.selection, found.selection:
        # Those who act in Ada's films are the others. Those who direct them may include her.
        case plan.Walk(plan.Anchor() as origin, came), plan.Walk(_, back):
            if came.types == back.types and back.direction == OPPOSITE[came.direction]:
                found = found.minus(ResultSet(origin, frozenset()))
    return space.hold(found if isinstance(among.nodes, plan.All) else among.both(found))


@takes(source=_NODE, relation=choice("relations"), target=_NODE, how=_HOW)
def edges(space: Workspace, source: str, relation: str, target: str, how: str) -> str:
    """The edges themselves. relation may be "all but TYPE"."""
    direction: Direction = "any" if how == "either way" else "out"
    of, to = (_unless_any(end.removeprefix(SOUGHT)) for end in (source, target))
    if to and not of:
        of, to, direction = to, of, OPPOSITE[direction]
    if relation.startswith(ALL_BUT):
        return operations.edges(space, of, to, "", relation.removeprefix(ALL_BUT), direction)
    return operations.edges(space, of, to, _unless_any(relation), "", direction)


@takes(a=_NODE, op={"enum": ["and", "or", "minus"]}, b=_NODE)
def combine(space: Workspace, a: str, op: Any, b: str) -> str:
    """The nodes in both, in either, or in a but not b."""
    return operations.combine(space, a, op, b)


@takes(of=_NODE, property=choice("property"), op=_OP, value=_TEXT)
def filter_(space: Workspace, of: str, property: str, op: str, value: str) -> str:
    """The nodes that pass a test."""
    start = _resolve(space, of)
    kinds = space.property_types(start.labels)
    key = required(property, kinds, "property")
    if "LIST" in kinds[key] or "DATETIME" in kinds[key]:
        raise BadCallError(f"Test {key} in the where of a table.")
    test = plan.Compare(key, cast(Operator, op.upper()), typed(value, kinds[key]))
    return space.hold(ResultSet(plan.Filter(start.nodes, test), start.labels))


@takes(source=_END, relation=_RELATION, target=_END, how=_HOW, k=_NUMBER)
def most(space: Workspace, source: str, relation: str, target: str, how: str, k: int) -> str:
    """The k nodes at the end marked with ? that have the most neighbors."""
    sought, counted, direction = _ends(source, target, how)
    if not sought:
        raise BadCallError("Say which nodes to rank, as in ?Label.")
    return operations.most(
        space, sought, _unless_any(relation), _unless_any(counted), OPPOSITE[direction], int(k)
    )


@takes(
    of=_NODE,
    columns=array_of(_FIELD, 1, 8),
    where=array_of(object_of({"field": _FIELD, "op": _OP, "value": _TEXT}), 0, 4),
    via=array_of(_RELATION, 0, 4),
    order=array_of(object_of({"by": _FIELD, "first": {"enum": ["highest", "lowest"]}}), 0, 2),
    limit=_NUMBER,
    distinct={"type": "boolean"},
)
def table(space: Workspace, **arguments: Any) -> str:
    """Properties, totals and groups. A field is Label, Label.key, count(Label), or sum, avg, min
    or max(Label.key). via has the relations that join the labels. limit 0 keeps all rows."""
    arguments |= {"via": list(map(_unless_any, arguments["via"])), "limit": int(arguments["limit"])}
    return space.hold(ResultSet(tables.build(space, **arguments), frozenset()))


@takes(source=_NODE, relation=_RELATION, target=_NODE, how=_HOW)
def path(space: Workspace, source: str, relation: str, target: str, how: str) -> str:
    """The shortest path."""
    direction: Direction = "any" if how == "either way" else "out"
    return operations.path(space, source, target, _unless_any(relation), direction)


@takes(handle=_NODE, answer={"enum": ["list", "count", "yes_no", "details"]})
def submit(space: Workspace, handle: str, answer: str) -> Evidence:
    """Give the final answer."""
    result = _resolve(space, handle)
    is_a_name = isinstance(result.selection, plan.Anchor) and handle.lower() not in space.handles
    if is_a_name and answer != "details":
        raise BadCallError("Submit a handle, not a name. Call another tool to get one.")
    if isinstance(rows := result.selection, plan.Table):
        # A table that holds the number is the answer to "how many". Its one row is not.
        has_total = any(isinstance(column, plan.Aggregate) for column in rows.columns)
        if answer == "details" or (answer == "count" and has_total):
            answer = "list"
        elif answer == "count" and (listed := space.answer(result, "list")).value is not None:
            return listed
    if answer == "details":
        return space.answer(replace(result, with_details=True), "list")
    return space.answer(result, answer)


@takes()
def decline(space: Workspace) -> Evidence:
    """The graph lacks what is asked."""
    absent = f" It has nothing called '{space.unknown_name}'." if space.unknown_name else ""
    return Evidence(status="not_found", note=f"The graph cannot answer that.{absent}")


def _ends(source: str, target: str, how: str) -> tuple[str, str, Direction]:
    """The end that is sought, the one that is given, and the direction from the given one."""
    if source.startswith(SOUGHT) == target.startswith(SOUGHT):
        raise BadCallError("Mark exactly one end with ?, as in ?Label: the one that you want.")
    direction: Direction = "any" if how == "either way" else "out"
    if source.startswith(SOUGHT):
        return source[1:], target, OPPOSITE[direction]
    return target[1:], source, direction


def _resolve(space: Workspace, reference: str) -> ResultSet:
    return (
        space.resolve(reference) if _unless_any(reference) else ResultSet(plan.All(), space.labels)
    )


def _unless_any(text: str) -> str:
    """The operations take an empty text for any."""
    return "" if text == ANY else text
