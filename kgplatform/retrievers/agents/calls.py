"""Describes the tools with the choices that are valid at this turn, and runs a model's call."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any

from kgplatform.models import schemas
from kgplatform.models.chat import Tool, ToolCall
from kgplatform.models.schemas import Schema
from kgplatform.models.session import object_of
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.agents.fields import (
    ALL_KEYS,
    EDGE_COUNT,
    EDGES,
    YES_NO,
    bare_terms,
    terms,
)
from kgplatform.retrievers.agents.patterns import ANY, NOT, ONE_WAY, OTHER, REPEATED
from kgplatform.retrievers.agents.queries import OPERATORS
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace

# A model that may write only real names would otherwise put one in place of what the graph lacks.
MISSING = "(missing)"

_MOST_CHOICES = 900  # Providers refuse much longer lists.
_MOST_LINKS = 80
_TEXT = {"type": "string"}
_VALUE = {"anyOf": [_TEXT, {"type": "number"}]}


@dataclass(frozen=True)
class AgentTool:
    """An argument is required if `run` names it, with no default."""

    run: Callable[..., str | Evidence]
    fields: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.run.__name__

    def schema(self, definitions: Mapping[str, Schema]) -> dict[str, Any]:
        parameters = signature(self.run).parameters
        needed = [
            n for n in self.fields if n in parameters and parameters[n].default is Parameter.empty
        ]
        whole = object_of(self.fields) | {"required": needed}
        used: dict[str, Schema] = {}
        waiting: list[Schema] = [whole]
        while waiting:
            for part in schemas.parts(waiting.pop()):
                name = part.get("$ref", "").rpartition("/")[2]
                if name and name not in used:
                    used[name] = definitions.get(name, _TEXT)
                    waiting.append(used[name])
        return whole | ({"$defs": used} if used else {})


def takes(**fields: Mapping[str, Any]) -> Callable[[Callable[..., str | Evidence]], AgentTool]:
    """Make a tool of a function, given the JSON schema of each of its arguments."""
    return lambda run: AgentTool(run, fields)


def choice(name: str) -> dict[str, str]:
    """The schema of an argument whose choices depend on the domain or the turn."""
    return {"$ref": f"#/$defs/{name}"}


def describe(tools: Sequence[AgentTool], space: Workspace, unknown: Sequence[str]) -> list[Tool]:
    """`unknown` are the question's names that the graph lacks. A model may still try them."""
    loose, fields = (
        [*space.handles, *unknown, ANY],
        [*terms(space.context), *bare_terms(space.context)],
    )
    wholes = [label + ALL_KEYS for label in sorted(space.labels)]
    definitions = {
        "handle": _one_of(space.handles),
        "node": _one_of([*sorted(space.labels), *space.names, *loose]),
        "relation": _one_of([*space.relations, ANY]),
        "field": _one_of(fields),
        "column": _one_of([*fields, *wholes, EDGES, EDGE_COUNT, YES_NO]),
        **_conditions(space, loose),
    }
    return [
        Tool(t.name, " ".join(str(t.run.__doc__).split()), t.schema(definitions)) for t in tools
    ]


def _conditions(space: Workspace, loose: Sequence[str]) -> dict[str, Schema]:
    """A link's relation must suit the labels of its ends. It may be written either way round."""
    ends = {label: f"end{number}" for number, label in enumerate(sorted(space.labels))}
    definitions = {}
    for label, name in ends.items():
        named = [each for each, labels in space.names.items() if label in labels]
        definitions[name] = _one_of([label, OTHER + label, *named, *loose])
    verbs: dict[tuple[str, str], list[str]] = {}
    for p in space.context.schema.patterns:
        own = [p.type, *[p.type + REPEATED] * (p.source == p.target)]
        for pair in ((p.source, p.target), (p.target, p.source)):
            verbs.setdefault(pair, [ANY, ONE_WAY, NOT + ANY]).extend(
                [*own, *(NOT + v for v in own)]
            )
    links = [
        _triple(choice(ends[source]), _one_of(listed), choice(ends[target]))
        for (source, target), listed in verbs.items()
    ]
    if len(links) > _MOST_LINKS:
        every = _one_of(verb for listed in verbs.values() for verb in listed)
        links = [_triple(choice("node"), every, choice("node"))]
    test = _triple(choice("field"), {"enum": list(OPERATORS)}, _VALUE)
    return {**definitions, "condition": {"anyOf": [test, *links]}}


def _one_of(choices: Iterable[str]) -> Schema:
    listed = list(dict.fromkeys([*choices, MISSING]))
    return {"enum": listed} if len(listed) <= _MOST_CHOICES else _TEXT


def _triple(subject: Schema, verb: Schema, value: Schema) -> Schema:
    return object_of({"subject": subject, "verb": verb, "object": value})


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
        arguments = json.loads(call.arguments or "{}") if tool.fields else {}
    except (ValueError, RecursionError):
        raise BadCallError(f"The arguments are not a JSON object. {usage}") from None
    any_value = {"type": ["string", "number", "boolean", "null"]}
    form = tool.schema({"condition": _triple(_TEXT, _TEXT, any_value)})
    for error in Draft202012Validator(form).iter_errors(arguments):
        place = f"{error.path[0]}: " if error.path else ""
        raise BadCallError(f"{place}{error.message[:200]}. {usage}")
    if json.dumps(MISSING) in json.dumps(arguments):
        raise BadCallError("If the graph lacks what is asked, call decline.")
    return tool.run(space, **arguments)
