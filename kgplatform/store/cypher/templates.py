"""Loads the statements in cypher/ and fills their slots."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from kgplatform.core.bundled import TEMPLATES
from kgplatform.plan.evidence import Cypher

_SLOT = re.compile(r"/\*<(\w+)\*/.*?/\*>\*/", re.DOTALL)
_DECLARED = re.compile(r"^// Parameters: (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Template:
    body: str
    slots: frozenset[str]

    def fill(self, **slots: str) -> str:
        """The statement with every slot replaced. Slot values are Cypher, never raw user text."""
        if slots.keys() != self.slots:
            raise ValueError(f"Expected the slots {sorted(self.slots)}, got {sorted(slots)}")
        return _filled(self.body, **slots)


@lru_cache(maxsize=1024)
def _filled(body: str, /, **slots: str) -> str:
    lines = []
    for line in body.splitlines():
        indent = " " * (len(line) - len(line.lstrip()))
        filled = _SLOT.sub(lambda slot: slots[slot[1]], line)
        if filled.strip():
            lines.append(filled.replace("\n", f"\n{indent}"))
    return "\n".join(lines)


@cache
def template(name: str) -> Template:
    text = (TEMPLATES / f"{name}.cypher").read_text(encoding="utf-8")
    body = "\n".join(line for line in text.splitlines() if not line.startswith("//"))
    declared = _DECLARED.search(text)
    used = set(re.findall(r"\$(\w+)", body)) or {"none"}
    if not declared or set(declared[1].split(", ")) != used:
        raise ValueError(f"The header of {name}.cypher must list its parameters: {sorted(used)}")
    return Template(body, frozenset(_SLOT.findall(body)))


def statement(name: str, slots: dict[str, str] | None = None, /, **parameters: Any) -> Cypher:
    return Cypher(template(name).fill(**slots or {}), parameters)
