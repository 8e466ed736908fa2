"""Worked examples on an imaginary graph, each as Cypher and as an agent's calls.

Small models follow examples where they ignore instructions. Every question on a domain gets
the same ones, so a local model reads them only once.
"""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from kgplatform.core.schema import Label, Pattern, Schema
from kgplatform.retrievers.context import Context

END = "Those were examples. From now on, use only this graph:"

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_TURN = re.compile(r"^((?:#.*\n)?.*?)(?: -> (.*))?$", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    question: str
    calls: str
    cypher: str = ""
    about: str = ""
    hints: str = ""

    @property
    def turns(self) -> list[tuple[str, str]]:
        """Each of the agent's replies, with the result of its call."""
        return _TURN.findall(self.calls)

    @property
    def hinted(self) -> str:
        """The question with its hints, as `Hints.after` would give it."""
        return f"{self.question}\n{self.hints}" if self.hints else self.question


EXAMPLES = tuple(Example(**each) for each in _FILE["example"])
SEARCHING = tuple(Example(**each) for each in _FILE["searching"])
SCHEMA = Schema(
    nodes=0,
    edges=0,
    labels=tuple(Label(name, 0, dict.fromkeys(keys, "")) for name, keys in _FILE["labels"].items()),
    patterns=tuple(Pattern(a, name, b, 0, {}) for a, name, b in map(str.split, _FILE["links"])),
)


def fitting(context: Context) -> list[Example]:
    """The examples of what can be asked of this domain. Domains of one kind share them."""
    schema = context.schema
    if "tables" in json.loads(context.stored.record.mapping or "{}"):
        return [each for each in EXAMPLES if each.about != "edges"]
    has_keys = any(n.properties for n in schema.labels) or any(
        p.properties for p in schema.patterns
    )
    return [each for each in EXAMPLES if has_keys or each.about != "properties"]
