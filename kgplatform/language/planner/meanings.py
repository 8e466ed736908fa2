"""The parts of a parse: what a phrase may denote, and the modifiers that narrow it."""

from dataclasses import dataclass
from typing import Literal

from kgplatform.language.planner.atoms import NEGATIONS, Atom
from kgplatform.plan import All, Top
from kgplatform.plan.evidence import Node
from kgplatform.plan.tree import NodeSet


@dataclass(frozen=True)
class Meaning:
    """`named` are the nodes that it names, and `notes` the words that it took for others.

    One that `is_shaky` rests on a guess at its noun, which no verb has borne out yet.
    """

    cost: float
    label: str
    nodes: NodeSet | Top
    head: Atom
    named: tuple[Node, ...] = ()
    notes: tuple[str, ...] = ()
    is_shaky: bool = False

    @property
    def is_bare(self) -> bool:
        return isinstance(self.nodes, All)


@dataclass(frozen=True)
class Modifier:
    """A verb and a phrase, in either `order`; or one of them alone; or a condition.

    `gap` has the tags that lead it in. `marks` are those that must be accounted for: a negation,
    or "most". A `fellow` is the X of "in the same class as X".
    """

    gap: tuple[str, ...]
    marks: tuple[str, ...]
    first: Atom
    verb: Atom | None = None
    phrase: tuple[Meaning, ...] = ()
    order: Literal["verb first", "verb last"] = "verb first"
    is_passive: bool = False
    is_left: bool = False
    is_borrowed: bool = False
    cost: float = 0.0
    counted: Atom | None = None
    fellow: tuple[Meaning, ...] = ()

    def has(self, *tags: str) -> bool:
        return any(tag in self.gap for tag in tags)

    @property
    def is_negated(self) -> bool:
        return not NEGATIONS.isdisjoint(self.marks)

    @property
    def is_joined(self) -> bool:
        return self.has("AND", "BUT", "OR", "NOR")


def taken_as(word: str, name: str, cost: float) -> tuple[str, ...]:
    """A note, unless the word is the schema's own."""
    return (f"Took '{word}' as {name}.",) if cost > 0.6 else ()
