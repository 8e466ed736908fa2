"""One way to read a whole question."""

from dataclasses import dataclass

from kgplatform.plan.evidence import Node
from kgplatform.plan.tree import Selection


@dataclass(frozen=True)
class Parse:
    """`key` is the property asked for, if one is."""

    cost: float
    selection: Selection
    named: tuple[Node, ...]
    notes: tuple[str, ...]
    key: str | None = None
