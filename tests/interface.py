"""Lists the public interface: python -m tests.interface > tests/released/interface.txt"""

import dataclasses
import inspect

from typer.core import TyperGroup
from typer.main import get_command

import kgplatform
from kgplatform import plan
from kgplatform.cli import main
from kgplatform.integrations import neomodel
from kgplatform.serve.http import _app
from kgplatform.serve.mcp_tools import Tools


def facts():
    """A release may add lines. One that drops a line breaks somebody's program."""
    return sorted({*_python(), *_commands(get_command(main), "kg"), *_routes(), *_tools()})


def _python():
    yield from (f"python {neomodel.__name__}.{name}" for name in neomodel.__all__)
    for module in (kgplatform, plan):
        for name in module.__all__:
            thing, place = getattr(module, name), f"python {module.__name__}.{name}"
            yield place
            if inspect.isclass(thing):
                yield from _members(thing, place)


def _members(kind, place):
    if kind is kgplatform.KnowledgeBase or kind.__module__.startswith(f"{plan.__name__}."):
        yield from _parameters(kind, place)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    yield from (f"{place}.{field.name}" for field in fields if field.name[0] != "_")
    for name, member in inspect.getmembers(kind):
        if name[0] != "_" and not hasattr(Exception, name):
            yield f"{place}.{name}"
            if inspect.isfunction(member):
                yield from _parameters(member, f"{place}.{name}")


def _parameters(function, place):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, each in enumerate(parameters):
        is_positional = each.kind is each.POSITIONAL_OR_KEYWORD
        yield f"{place}({each.name}{f' at {position}' * is_positional})"
        if each.default is not each.empty:
            yield f"{place}({each.name} is optional)"


def _commands(command, place):
    yield f"command {place}"
    for option in command.params:
        yield from (f"command {place} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for name, below in command.commands.items() if isinstance(command, TyperGroup) else ():
        yield from _commands(below, f"{place} {name}")


def _routes():
    specification = _app(None, None, 1).openapi()
    for path, methods in specification["paths"].items():
        for method, route in methods.items():
            yield f"http {method} {path}"
            yield from (f"http {method} {path}?{p['name']}" for p in route.get("parameters", ()))
    for name, schema in specification["components"]["schemas"].items():
        yield from (f"http {name}.{key}" for key in schema.get("properties", ()))


def _tools():
    for tool in Tools(None).all():
        yield f"mcp {tool.__name__}"
        yield from (f"mcp {tool.__name__}({name})" for name in inspect.signature(tool).parameters)


if __name__ == "__main__":
    print("\n".join(facts()))
