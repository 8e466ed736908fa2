"""Describes the tools with the choices that are valid at this turn, and runs a model's call."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kgplatform.models import schemas
from kgplatform.models.chat import Tool, ToolCall
from kgplatform.models.session import object_of
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.agents import tables
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace

ANY, SOUGHT, ALL_BUT = "*", "?", "all but "
# A model that may write only real names would otherwise put one in place of what the graph lacks.
MISSING = "(missing)"

_MOST_CHOICES = 400  # Providers refuse much longer lists.
_TEXT = {"type": "string"}


@dataclass(frozen=True)
class AgentTool:
    run: Callable[..., str | Evidence]
    fields: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.run.__name__.rstrip("_")

    def schema(self, definition: Callable[[str], Mapping[str, Any]]) -> dict[str, Any]:
        whole = object_of(self.fields)
        used = [part["$ref"].rpartition("/")[2] for part in schemas.parts(whole) if "$ref" in part]
        return whole | ({"$defs": {name: definition(name) for name in used}} if used else {})


def takes(**fields: Mapping[str, Any]) -> Callable[[Callable[..., str | Evidence]], AgentTool]:
    """Make a tool of a function, given the JSON schema of each of its arguments."""
    return lambda run: AgentTool(run, fields)


def choice(name: str) -> dict[str, str]:
    """The schema of an argument whose choices depend on the domain or the turn."""
    return {"$ref": f"#/$defs/{name}"}


def describe(tools: Sequence[AgentTool], space: Workspace, unknown: Sequence[str]) -> list[Tool]:
    """`unknown` are the question's names that the graph lacks. A model may still try them."""
    sets = [*space.handles, *sorted(space.labels)]
    nodes, relations = [*sets, *space.names, *unknown, ANY], [*space.relations, *unknown, ANY]
    choices = {
        "node": nodes,
        "end": [*nodes, SOUGHT, *(SOUGHT + each for each in sets)],
        "relation": relations,
        "relations": [*relations, *(ALL_BUT + each for each in space.relations)],
        "property": list(space.property_types(space.labels)),
        "field": list(tables.terms(space.context)),
    }

    def definition(name: str) -> Mapping[str, Any]:
        listed = list(dict.fromkeys([*choices[name], MISSING]))
        return {"enum": listed} if len(listed) <= _MOST_CHOICES else _TEXT

    return [Tool(t.name, " ".join(str(t.run.__doc__).split()), t.schema(definition)) for t in tools]


def run(tools: Sequence[AgentTool], space: Workspace, call: ToolCall) -> str | Evidence:
    """Run a model's call, or raise a `BadCallError` that tells it what to change.

    Not every server holds a model to the choices. The workspace has better advice about a name
    than a validator has, so only the call's form is checked here.
    """
    from jsonschema import Draft202012Validator

    by_name = {tool.name: tool for tool in tools}
    if not (tool := by_name.get(call.name)):
        raise BadCallError(f"There is no tool '{call.name}'. Use one of {', '.join(by_name)}.")
    usage = f"{tool.name} takes {', '.join(tool.fields) or 'nothing'}."
    try:
        given = json.loads(call.arguments or "{}") if tool.fields else {}
        arguments = _with_values_as_text(given)
    except (ValueError, RecursionError):
        raise BadCallError(f"The arguments are not a JSON object. {usage}") from None
    for error in Draft202012Validator(tool.schema(lambda _: _TEXT)).iter_errors(arguments):
        place = f"{error.path[0]}: " if error.path else ""
        raise BadCallError(f"{place}{error.message[:200]}. {usage}")
    if json.dumps(MISSING) in json.dumps(arguments):
        raise BadCallError("If the graph lacks what is asked, call decline.")
    return tool.run(space, **arguments)


def _with_values_as_text(given: Any) -> Any:
    """A model that is not held to the schema gives a number to compare with as a number."""
    if isinstance(given, list):
        return list(map(_with_values_as_text, given))
    if not isinstance(given, dict):
        return given
    mended = {name: _with_values_as_text(each) for name, each in given.items()}
    is_number = isinstance(given.get("value"), int | float)
    return mended | ({"value": json.dumps(given["value"])} if is_number else {})
