"""Fills the files in templates/. Whatever goes into them is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2


def render(name: str, /, **values: Any) -> str:
    return _environment().get_template(f"{name}.jinja").render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
