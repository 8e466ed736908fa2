"""The graph tools. A model reads each one's docstring and signature, so they are terse."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, Literal, get_args

from kgplatform import plan
from kgplatform.models.chat import Tool, ToolCall
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import NodeSet, Returns
from kgplatform.retrievers.agents.workspace import BadCallError, Held, Workspace

Direction = Literal["any", "out", "in"]
GraphTool = Callable[..., str | Evidence]

_AS_ASKED: Any = None  # Small models forget to ask for a count, so the question decides.
_SEARCH_RESULTS = 5
_LONGEST_TOP = 1_000


def search(space: Workspace, text: str) -> str:
    """Find nodes by meaning."""
    rows = space.context.search(text, _SEARCH_RESULTS)
    if not rows:
        raise BadCallError("Nothing is like that. Try other words, or call decline.")
    anchors: list[NodeSet] = [plan.Anchor(row["id"], row["name"]) for row in rows]
    # A node with exactly that name is what was sought; its near misses would only mislead.
    exact = len(space.context.find(text)) or len(rows)
    held = Held(reduce(plan.Union, anchors[:exact]), frozenset(r["type"] for r in rows[:exact]))
    return space.hold(held, preview=_SEARCH_RESULTS)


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

    def reached(origin: Held) -> Held:
        if not then:
            return _reached(space, origin, relation, label, direction, where, depth)
        middle = _reached(space, origin, relation, "", direction, "", depth)
        end = _reached(
            space, middle, then, label, direction if then == relation else "any", where, 1
        )
        return _minus(end, origin) if end.labels & origin.labels else end

    held = reached(start)
    if also_of:
        held = _both(held, reached(space.resolve(also_of)))
    if not_of:
        held = _minus(held, reached(space.resolve(not_of)))
    return space.hold(_minus(held, space.resolve(exclude)) if exclude else held)


def common(
    space: Workspace, a: str, b: str, relation: str = "", direction: Direction = "any"
) -> str:
    """Nodes linked to both a and b."""
    first, second = (
        _reached(space, space.resolve(end), relation, "", direction, "", 1) for end in (a, b)
    )
    return space.hold(_both(first, second))


def combine(space: Workspace, a: str, op: Literal["and", "or", "minus"], b: str) -> str:
    """Set operation on two handles."""
    first, second = space.resolve(a), space.resolve(b)
    if op != "or" and not first.labels & second.labels:
        raise BadCallError(
            f"{a} and {b} hold different kinds of node. Get neighbors of each first."
        )
    return space.hold({"and": _both, "or": _either, "minus": _minus}[op](first, second))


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
    start = space.resolve(of) if of else Held(plan.All(), space.labels)
    end = space.resolve(to) if to else Held(plan.All(), space.labels)
    label = end.nodes.label if isinstance(end.nodes, plan.All) else None
    step, _, tests = space.step(start, relation, label or "", direction, where)
    is_open = isinstance(end.nodes, plan.All) and not tests
    target = None if is_open else reduce(plan.Filter, tests, end.nodes)
    selection = plan.Edges(start.nodes, step, target, except_types=space.types(except_relation))
    return space.hold(Held(selection, frozenset()))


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
    step, _, _ = space.step(start, relation, label, direction, "")
    return space.hold(Held(plan.Top(start.nodes, step, min(max(k, 1), _LONGEST_TOP)), start.labels))


def lookup(space: Workspace, of: str, where: str = "") -> str:
    """Nodes with their properties."""
    held = space.resolve(of)
    nodes = reduce(plan.Filter, space.tests(where, held.labels), held.nodes)
    return space.hold(Held(nodes, held.labels, with_details=True))


def path(space: Workspace, a: str, b: str, relation: str = "", direction: Direction = "any") -> str:
    """Shortest path from a to b."""
    start, goal = space.resolve(a).nodes, space.resolve(b).nodes
    if not (isinstance(start, plan.Anchor) and isinstance(goal, plan.Anchor)):
        raise BadCallError("A path needs the names of two nodes.")
    return space.hold(
        Held(plan.Path(start, goal, plan.Step(space.types(relation), direction)), space.labels)
    )


def submit(
    space: Workspace, handle: str, answer: Literal["list", "count", "yes_no"] = _AS_ASKED
) -> Evidence:
    """Give the final answer."""
    if handle.lower() not in space.handles:
        known = ", ".join(space.handles) or "none yet, so call another tool first"
        raise BadCallError(f"Submit a handle, not names or numbers. Handles: {known}.")
    returns: dict[str, Returns] = {"list": "elements", "count": "count", "yes_no": "exists"}
    held, form = (
        space.handles[handle.lower()],
        answer or ("count" if space.asks_how_many else "list"),
    )
    asked = plan.Plan(held.selection, returns[form])
    if held.with_details and form == "list":
        return replace(space.context.run(plan.Plan(held.selection, "details")), plan=asked)
    return space.context.run(asked)


def decline(space: Workspace) -> Evidence:
    """The graph lacks what is asked."""
    absent = f" It has nothing called '{space.unknown_name}'." if space.unknown_name else ""
    return Evidence(status="not_found", note=f"The graph cannot answer that.{absent}")


def describe(tool: GraphTool) -> Tool:
    parameters = _parameters(tool)
    kinds = {str: "string", bool: "boolean", int: "integer"}
    properties: dict[str, Any] = {
        p.name: {"type": kinds[p.annotation]}
        if p.annotation in kinds
        else {"enum": list(get_args(p.annotation))}
        for p in parameters
    }
    required = [p.name for p in parameters if p.default is p.empty]
    schema = {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )
    return Tool(tool.__name__, str(tool.__doc__), schema)


def call(tools: Sequence[GraphTool], space: Workspace, request: ToolCall) -> str | Evidence:
    by_name = {tool.__name__: tool for tool in tools}
    if request.name not in by_name:
        raise BadCallError(f"There is no tool '{request.name}'. Use one of {', '.join(by_name)}.")
    parameters = {parameter.name: parameter for parameter in _parameters(by_name[request.name])}
    usage = f"{request.name} takes {', '.join(parameters) or 'nothing'}"
    try:
        given = {
            k: v for k, v in json.loads(request.arguments or "{}").items() if v not in (None, "")
        }
    except (ValueError, AttributeError, RecursionError):
        raise BadCallError(f"The arguments are not a JSON object. {usage}.") from None
    if parameters and (unknown := given.keys() - parameters.keys()):
        raise BadCallError(f"{usage}; not {', '.join(sorted(unknown))}.")
    if missing := [n for n, p in parameters.items() if p.default is p.empty and n not in given]:
        raise BadCallError(f"{usage}; {' and '.join(missing)} must be given.")
    arguments = {n: _converted(given[n], p) for n, p in parameters.items() if n in given}
    return by_name[request.name](space, **arguments)


def _reached(
    space: Workspace,
    start: Held,
    types: str,
    label: str,
    direction: str,
    where: str,
    depth: int | None,
) -> Held:
    step, labels, tests = space.step(start, types, label, direction, where)
    walk: NodeSet = plan.Walk(start.nodes, step, depth)
    return Held(reduce(plan.Filter, tests, walk), labels)


def _both(first: Held, second: Held) -> Held:
    return Held(plan.Intersection(first.nodes, second.nodes), first.labels & second.labels)


def _either(first: Held, second: Held) -> Held:
    return Held(plan.Union(first.nodes, second.nodes), first.labels | second.labels)


def _minus(first: Held, second: Held) -> Held:
    return Held(plan.Difference(first.nodes, second.nodes), first.labels)


def _parameters(tool: GraphTool) -> list[inspect.Parameter]:
    return list(inspect.signature(tool).parameters.values())[1:]


def _converted(value: Any, parameter: inspect.Parameter) -> Any:
    text = str(value[0] if isinstance(value, list) and len(value) == 1 else value).strip()
    if parameter.annotation is str and not isinstance(value, dict):
        return text
    if parameter.annotation is bool and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if parameter.annotation is int and re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    if text.lower() in (choices := get_args(parameter.annotation)):
        return text.lower()
    expected = f"one of {', '.join(choices)}" if choices else f"a {parameter.annotation.__name__}"
    raise BadCallError(f"{parameter.name} must be {expected}.")
