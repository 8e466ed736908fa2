"""A user's own words for a domain."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class NamedPath:
    """A word for several edges in a row, from a node with the label `start`.

    Each step is a relationship type, "out" or "in", and the label that it arrives at.
    """

    words: tuple[str, ...]
    start: str
    steps: tuple[tuple[str, str, str], ...]


@dataclass(frozen=True)
class Measure:
    """A word for the sum, over nodes with `label`, of the product of the properties `factors`."""

    words: tuple[str, ...]
    label: str
    factors: tuple[str, ...]


@dataclass(frozen=True)
class PinnedQuestion:
    """A question whose `{slots}` are the parameters of a query that the user has verified."""

    question: str
    cypher: str


@dataclass(frozen=True)
class Vocabulary:
    """`words` is keyed by a label, a type, a property's key or `Label.key`, and `values` by a value
    or a name as it is stored. `symmetric` lists the types that hold both ways.
    """

    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    symmetric: tuple[str, ...] = ()
    paths: tuple[NamedPath, ...] = ()
    measures: tuple[Measure, ...] = ()
    questions: tuple[PinnedQuestion, ...] = ()
