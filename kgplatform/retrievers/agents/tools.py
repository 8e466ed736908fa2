"""The graph tools. A model reads each one's docstring and signature, so they are terse."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from kgplatform import plan
from kgplatform.models.chat import Tool, ToolCall
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import NodeSet, Returns
from kgplatform.retrievers.agents.workspace import BadCallError, ResultSet, Workspace

if TYPE_CHECKING:
    from pydantic import BaseModel

Direction = Literal["any", "out", "in"]  # A model is shown the choices in this order.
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
    result = ResultSet(
        reduce(plan.Union, anchors[:exact]), frozenset(r["type"] for r in rows[:exact])
    )
    return space.hold(result, preview=_SEARCH_RESULTS)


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
        return _minus(end, origin) if end.labels & origin.labels else end

    result = reached(start)
    if also_of:
        result = _both(result, reached(space.resolve(also_of)))
    if not_of:
        result = _minus(result, reached(space.resolve(not_of)))
    return space.hold(_minus(result, space.resolve(exclude)) if exclude else result)


def common(
    space: Workspace, a: str, b: str, relation: str = "", direction: Direction = "any"
) -> str:
    """Nodes linked to both a and b."""
    each = (space.walk(space.resolve(end), relation, direction, "", "") for end in (a, b))
    return space.hold(_both(*each))


def combine(space: Workspace, a: str, op: Literal["and", "or", "minus"], b: str) -> str:
    """Set operation on two handles."""
    first, second = space.resolve(a), space.resolve(b)
    if op != "or" and not first.labels & second.labels:
        advice = "Get neighbors of each first."
        raise BadCallError(f"{a} and {b} hold different kinds of node. {advice}")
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
    start = space.resolve(of) if of else ResultSet(plan.All(), space.labels)
    end = space.resolve(to) if to else ResultSet(plan.All(), space.labels)
    label = end.nodes.label if isinstance(end.nodes, plan.All) else None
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
    return space.hold(ResultSet(nodes, result.labels, with_details=True))


def path(space: Workspace, a: str, b: str, relation: str = "", direction: Direction = "any") -> str:
    """Shortest path from a to b."""
    start, goal = space.resolve(a).nodes, space.resolve(b).nodes
    if not (isinstance(start, plan.Anchor) and isinstance(goal, plan.Anchor)):
        raise BadCallError("A path needs the names of two nodes.")
    step = plan.Step(space.types(relation), direction)
    return space.hold(ResultSet(plan.Path(start, goal, step), space.labels))


def submit(
    space: Workspace, handle: str, answer: Literal["list", "count", "yes_no"] = _AS_ASKED
) -> Evidence:
    """Give the final answer."""
    if handle.lower() not in space.handles:
        known = ", ".join(space.handles) or "none yet, so call another tool first"
        raise BadCallError(f"Submit a handle, not names or numbers. Handles: {known}.")
    returns: dict[str, Returns] = {"list": "elements", "count": "count", "yes_no": "exists"}
    result = space.handles[handle.lower()]
    form = answer or ("count" if space.asks_how_many else "list")
    asked = plan.Plan(result.selection, returns[form])
    if result.with_details and form == "list":
        detailed = space.context.run(plan.Plan(result.selection, "details"))
        return replace(detailed, plan=asked, columns=(), rows=())  # Its table is of names alone.
    return space.context.run(asked)


def decline(space: Workspace) -> Evidence:
    """The graph lacks what is asked."""
    absent = f" It has nothing called '{space.unknown_name}'." if space.unknown_name else ""
    return Evidence(status="not_found", note=f"The graph cannot answer that.{absent}")


def describe(tool: GraphTool) -> Tool:
    """The tool as a model sees it. Titles and defaults are left out, since they cost tokens."""
    full = _arguments(tool).model_json_schema()
    properties = {
        name: {"enum": field["enum"]} if "enum" in field else {"type": field["type"]}
        for name, field in full["properties"].items()
    }
    required = {"required": full["required"]} if "required" in full else {}
    schema = {"type": "object", "properties": properties, **required}
    return Tool(tool.__name__, str(tool.__doc__), schema)


def call(tools: Sequence[GraphTool], space: Workspace, request: ToolCall) -> str | Evidence:
    """Run a model's call, or raise a `BadCallError` that tells it what to change."""
    from pydantic import ValidationError

    by_name = {tool.__name__: tool for tool in tools}
    if request.name not in by_name:
        raise BadCallError(f"There is no tool '{request.name}'. Use one of {', '.join(by_name)}.")
    model = _arguments(by_name[request.name])
    fields = model.model_fields
    usage = f"{request.name} takes {', '.join(fields) or 'nothing'}"
    try:
        given = json.loads(request.arguments or "{}").items()
    except (ValueError, AttributeError, RecursionError):
        raise BadCallError(f"The arguments are not a JSON object. {usage}.") from None
    texts = {name: _text(value) for name, value in given if value not in (None, "")}
    if fields and (unknown := texts.keys() - fields.keys()):
        raise BadCallError(f"{usage}; not {', '.join(sorted(unknown))}.")
    try:
        arguments = model.model_validate(texts)
    except ValidationError as error:
        if missing := [str(e["loc"][0]) for e in error.errors() if e["type"] == "missing"]:
            raise BadCallError(f"{usage}; {' and '.join(missing)} must be given.") from None
        name = str(error.errors()[0]["loc"][0])
        kind: Any = fields[name].annotation
        expected = f"one of {', '.join(get_args(kind))}" if get_args(kind) else f"a {kind.__name__}"
        raise BadCallError(f"{name} must be {expected}.") from None
    return by_name[request.name](space, **dict(arguments))


@cache
def _arguments(tool: GraphTool) -> type["BaseModel"]:
    """A model of a tool's arguments. Pydantic is imported late, as `kg ask` seldom needs it."""
    from pydantic import BeforeValidator, create_model

    any_case = BeforeValidator(lambda value: str(value).lower())
    fields: dict[str, Any] = {}
    for each in list(inspect.signature(tool).parameters.values())[1:]:
        kind = str if each.annotation is str else Annotated[each.annotation, any_case]
        fields[each.name] = kind, ... if each.default is each.empty else each.default
    return create_model(tool.__name__, **fields)


def _text(value: Any) -> Any:
    """Small models often wrap a value in a list, or give a number where a name belongs."""
    unwrapped = value[0] if isinstance(value, list) and len(value) == 1 else value
    return value if isinstance(value, dict) else str(unwrapped).strip()


def _both(first: ResultSet, second: ResultSet) -> ResultSet:
    return ResultSet(plan.Intersection(first.nodes, second.nodes), first.labels & second.labels)


def _either(first: ResultSet, second: ResultSet) -> ResultSet:
    return ResultSet(plan.Union(first.nodes, second.nodes), first.labels | second.labels)


def _minus(first: ResultSet, second: ResultSet) -> ResultSet:
    return ResultSet(plan.Difference(first.nodes, second.nodes), first.labels)
