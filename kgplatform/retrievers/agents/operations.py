"""Operations on handles. MCP offers them as they are, and the agents' tools use some.

A model reads each one's docstring and signature, so they are terse.
"""

from collections.abc import Callable
from functools import reduce
from typing import Literal

from kgplatform import plan
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.agents.workspace import BadCallError, ResultSet, Workspace

Direction = Literal["any", "out", "in"]  # A model is shown the choices in this order.
Operation = Callable[..., str | Evidence]

_LONGEST_TOP = 1_000


def neighbors(
    space: Workspace,
    of: str,
    relation: str = "",
    then: str = "",
    also_of: str = "",
    not_of: str = "",
    exclude: str = "",
    label: str = "",
    direction: Direction = "any",
    where: str = "",
    transitive: bool = False,
) -> str:
    """Nodes linked to `of`. `then` is a second relation to follow."""
    start, depth = space.resolve(of), None if transitive else 1

    def reached(origin: ResultSet) -> ResultSet:
        if not then:
            return space.walk(origin, relation, direction, label, where, depth)
        middle = space.walk(origin, relation, direction, "", "", depth)
        end = space.walk(middle, then, direction if then == relation else "any", label, where)
        return end.minus(origin) if end.labels & origin.labels else end

    result = reached(start)
    if also_of:
        result = result.both(reached(space.resolve(also_of)))
    if not_of:
        result = result.minus(reached(space.resolve(not_of)))
    return space.hold(result.minus(space.resolve(exclude)) if exclude else result)


def common(
    space: Workspace, a: str, b: str, relation: str = "", direction: Direction = "any"
) -> str:
    """Nodes linked to both a and b."""
    each = (space.walk(space.resolve(end), relation, direction, "", "") for end in (a, b))
    return space.hold(ResultSet.both(*each))


def combine(space: Workspace, a: str, op: Literal["and", "or", "minus"], b: str) -> str:
    """Set operation on two handles."""
    first, second = space.resolve(a), space.resolve(b)
    if op != "or" and not first.labels & second.labels:
        advice = "Get neighbors of each first."
        raise BadCallError(f"{a} and {b} hold different kinds of node. {advice}")
    return space.hold({"and": first.both, "or": first.either, "minus": first.minus}[op](second))


def edges(
    space: Workspace,
    of: str = "",
    to: str = "",
    relation: str = "",
    except_relation: str = "",
    direction: Direction = "any",
    where: str = "",
) -> str:
    """Edges (relationships) between `of` and `to`."""
    start = space.resolve(of) if of else ResultSet(plan.All(), space.labels)
    end = space.resolve(to) if to else ResultSet(plan.All(), space.labels)
    label = end.nodes.label if isinstance(end.nodes, plan.All) else None
    direction = space.only_way(start, relation, end) or direction
    step, _, tests = space.step(start, relation, direction, label or "", where)
    is_open = isinstance(end.nodes, plan.All) and not tests
    target = None if is_open else reduce(plan.Filter, tests, end.nodes)
    selection = plan.Edges(start.nodes, step, target, except_types=space.types(except_relation))
    return space.hold(ResultSet(selection, frozenset()))


def most(
    space: Workspace,
    among: str,
    relation: str = "",
    label: str = "",
    direction: Direction = "any",
    k: int = 1,
) -> str:
    """The k nodes with the most neighbors."""
    start = space.resolve(among)
    step, _, _ = space.step(start, relation, direction, label)
    return space.hold(
        ResultSet(plan.Top(start.nodes, step, min(max(k, 1), _LONGEST_TOP)), start.labels)
    )


def lookup(space: Workspace, of: str, where: str = "") -> str:
    """Nodes with their properties."""
    result = space.resolve(of)
    nodes = reduce(plan.Filter, space.tests(where, result.labels), result.nodes)
    return space.hold(ResultSet(nodes, result.labels, "details"))


def path(space: Workspace, a: str, b: str, relation: str = "", direction: Direction = "any") -> str:
    """Shortest path from a to b."""
    start, goal = space.resolve(a).nodes, space.resolve(b).nodes
    if not (isinstance(start, plan.Anchor) and isinstance(goal, plan.Anchor)):
        raise BadCallError("A path needs the names of two nodes.")
    step = plan.Step(space.types(relation), direction)
    return space.hold(ResultSet(plan.Path(start, goal, step), space.labels))


def submit(
    space: Workspace, handle: str, answer: Literal["list", "count", "yes_no"] = "list"
) -> Evidence:
    """Give the final answer."""
    if handle.lower() not in space.handles:
        known = ", ".join(space.handles) or "none yet, so call another tool first"
        raise BadCallError(f"Submit a handle, not names or numbers. Handles: {known}.")
    return space.answer(space.handles[handle.lower()], answer)


ALL: tuple[Operation, ...] = (neighbors, edges, combine, common, most, lookup, path, submit)
