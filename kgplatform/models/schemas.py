"""JSON schemas as OpenAI's strict mode wants them, and replies as the schema wanted them."""

from collections.abc import Iterator, Mapping
from typing import Any

Schema = Mapping[str, Any]

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def all_required(schema: Schema) -> dict[str, Any]:
    """Every object is closed, and an optional field becomes one that may be null.

    >>> all_required({"type": "object", "properties": {"k": {"enum": [1]}}})["properties"]
    {'k': {'anyOf': [{'enum': [1], 'type': 'integer'}, {'type': 'null'}]}}
    """
    strict = {"anyOf" if key == "oneOf" else key: value for key, value in schema.items()}
    literals = [schema["const"]] if "const" in schema else schema.get("enum", [])
    if kinds := sorted({_TYPES[type(each)] for each in literals}):
        strict.setdefault("type", kinds if len(kinds) > 1 else kinds[0])
    if "items" in strict:
        strict["items"] = all_required(strict["items"])
    if "anyOf" in strict:
        strict["anyOf"] = [all_required(each) for each in strict["anyOf"]]
    if "$defs" in strict:
        strict["$defs"] = {name: all_required(each) for name, each in strict["$defs"].items()}
    if "properties" in strict:
        fields = {name: all_required(each) for name, each in strict["properties"].items()}
        for name in fields.keys() - schema.get("required", ()):
            fields[name] = {"anyOf": [fields[name], {"type": "null"}]}
        strict |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return strict


def parts(schema: Schema) -> Iterator[Schema]:
    """A schema and every schema inside it."""
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
    for each in inner + ([schema["items"]] if "items" in schema else []):
        yield from parts(each)


def conformed(value: Any, schema: Schema, definitions: Schema | None = None) -> Any:
    """Give each choice the case that the schema has, and drop optional fields that are null.

    >>> conformed({"a": "CITY", "b": None}, {"properties": {"a": {"enum": ["City"]}, "b": {}}})
    {'a': 'City'}
    """
    definitions = schema.get("$defs", definitions or {})
    if "$ref" in schema:
        return conformed(value, definitions.get(schema["$ref"].split("/")[-1], {}), definitions)
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        from jsonschema import Draft202012Validator

        # A value that fits one branch as it is must not be respelt to fit another.
        tried = [(b, value) for b in branches] + [
            (b, conformed(value, b, definitions)) for b in branches
        ]
        for branch, each in tried:
            if Draft202012Validator({**branch, "$defs": definitions}).is_valid(each):
                return each
    if isinstance(value, list):
        return [conformed(each, schema.get("items", {}), definitions) for each in value]
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        optional = fields.keys() - schema.get("required", ())
        return {
            name: conformed(each, fields.get(name, {}), definitions)
            for name, each in value.items()
            if each is not None or name not in optional
        }
    choices = schema.get("enum", [schema.get("const")])
    if isinstance(value, str) and value not in choices:
        alike = [c for c in choices if isinstance(c, str) and c.casefold() == value.casefold()]
        return alike[0] if len(alike) == 1 else value
    return value
