"""Tool calls written as Python writes them, with a llama.cpp grammar that allows only valid ones.

A local model spends its time on tokens, and such a call has a third as many as its JSON. Required
arguments go by position, the others by name, and an object is a tuple:

>>> pair = {"properties": {"x": {"type": "integer"}, "y": {"type": "integer"}}}
>>> move = Tool("move", "Go.", {"properties": {"to": pair, "why": {}}, "required": ["to"]})
>>> thought, call = read('# Left.\\nmove((1, 2), why="wind")', [move])
>>> call.arguments
'{"to": {"x": 1, "y": 2}, "why": "wind"}'
>>> print(write(thought, call, [move]))
# Left.
move((1, 2), why="wind")
"""

import ast
import json
from collections.abc import Mapping, Sequence
from typing import Any

from kgplatform.models.chat import Tool, ToolCall
from kgplatform.models.schemas import Schema

INSTRUCTION = "Reply with a short # comment and then one call."

_PLAIN_RULES = {
    "root": r'("# " [^\n]{1,140} "\n")? call',
    "string": r'"\"" ([^"\\\x00-\x1f] | "\\" ["\\]){0,100} "\""',
    "integer": '"0" | [1-9] [0-9]{0,17}',
    "number": '"-"? integer ("." [0-9]{1,17})?',
    "boolean": '"True" | "False"',
}


def signature(tool: Tool) -> str:
    """A definition is shown only by its name, so the text stays the same when its choices change.

    >>> fields = {"a": {"items": {"$ref": "#/$defs/node"}}, "b": {"enum": [1, 2]}}
    >>> signature(Tool("f", "Do.", {"properties": fields, "required": ["a"]}))
    'f(a: [node], b=1|2): Do.'
    """

    def shown(schema: Schema) -> str:
        match schema:
            case {"$ref": reference}:
                return _name(reference)
            case {"enum": choices}:
                return "|".join(map(_written, choices))
            case {"items": items}:
                return f"[{shown(items)}]"
            case {"properties": fields}:
                return f"({', '.join(map(shown, fields.values()))})"
        return str(schema["type"])

    required, fields = tool.parameters.get("required", ()), tool.parameters["properties"]
    listed = (f"{n}{': ' if n in required else '='}{shown(each)}" for n, each in fields.items())
    return f"{tool.name}({', '.join(listed)}): {tool.description}"


def write(thought: str, call: ToolCall, tools: Sequence[Tool]) -> str:
    required = next(t.parameters.get("required", ()) for t in tools if t.name == call.name)
    listed = (
        _written(value) if name in required else f"{name}={_written(value)}"
        for name, value in json.loads(call.arguments).items()
    )
    return f"# {thought}\n" * bool(thought) + f"{call.name}({', '.join(listed)})"


def read(text: str, tools: Sequence[Tool], call_id: str = "") -> tuple[str, ToolCall]:
    """The thought and the call of a whole reply that the grammar allowed."""
    thought, _, line = text.rpartition("\n")
    parsed: Any = ast.parse(line, mode="eval").body
    schema = next(tool.parameters for tool in tools if tool.name == parsed.func.id)
    given = dict(zip(schema.get("required", ()), parsed.args, strict=True))
    given |= {each.arg: each.value for each in parsed.keywords}
    arguments = {
        name: _as_json(ast.literal_eval(value), schema["properties"][name], schema)
        for name, value in given.items()
    }
    return thought.removeprefix("# "), ToolCall(call_id, parsed.func.id, json.dumps(arguments))


def grammar(tools: Sequence[Tool]) -> str:
    definitions = {k: v for tool in tools for k, v in tool.parameters.get("$defs", {}).items()}
    rule_names = {name: f"defined{number}" for number, name in enumerate(definitions)}

    def rule(schema: Schema) -> str:
        match schema:
            case {"$ref": reference}:
                return rule_names[_name(reference)]
            case {"enum": choices}:
                return f"({' | '.join(_literal(_written(each)) for each in choices)})"
            case {"anyOf": branches}:
                return f"({' | '.join(map(rule, branches))})"
            case {"items": items, "minItems": least, "maxItems": most}:
                listed = f'{rule(items)} (", " {rule(items)}){{{max(least - 1, 0)},{most - 1}}}'
                return f'"[" ({listed}){"" if least else "?"} "]"'
            case {"properties": fields}:
                return '"(" ' + ' ", " '.join(map(rule, fields.values())) + ' ")"'
        return str(schema["type"])

    def call(tool: Tool) -> str:
        """An optional argument needs a required one before it."""
        fields, required = tool.parameters["properties"], tool.parameters.get("required", ())
        positional = ' ", " '.join(rule(fields[name]) for name in required)
        named = [f'"{n}=" {rule(each)}' for n, each in fields.items() if n not in required]
        others = " ".join(f'(", " {each})?' for each in named)
        return f'"{tool.name}(" {positional} {others} ")"'

    rules = {**_PLAIN_RULES, "call": " | ".join(map(call, tools))}
    rules |= {rule_names[name]: rule(schema) for name, schema in definitions.items()}
    return "\n".join(f"{name} ::= {body}" for name, body in rules.items())


def _written(value: Any) -> str:
    match value:
        case list():
            return f"[{', '.join(map(_written, value))}]"
        case dict():
            return f"({', '.join(map(_written, value.values()))})"
        case str():
            return json.dumps(value, ensure_ascii=False)
    return repr(value)


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _as_json(value: Any, schema: Schema, root: Mapping[str, Any]) -> Any:
    """The branches of an `anyOf` must name their fields alike, since a tuple does not."""
    if "$ref" in schema:
        return _as_json(value, root["$defs"][_name(schema["$ref"])], root)
    if "anyOf" in schema:
        return _as_json(value, schema["anyOf"][0], root)
    if isinstance(value, tuple):
        fields = zip(schema["properties"].items(), value, strict=True)
        return {name: _as_json(each, part, root) for (name, part), each in fields}
    if isinstance(value, list):
        return [_as_json(each, schema["items"], root) for each in value]
    return value


def _name(reference: str) -> str:
    return reference.rpartition("/")[2]
