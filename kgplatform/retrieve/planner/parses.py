"""One way to read a whole question."""

from dataclasses import dataclass

from kgplatform.evidence import Node
from kgplatform.plan import Selection


@dataclass(frozen=True)
class Parse:
    """`key` is the property asked for, if one is."""

    cost: float
    selection: Selection
    named: tuple[Node, ...]
    notes: tuple[str, ...]
    key: str | None = None
