"""A user's own words for a domain."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

SLOT = re.compile(r"\{(\w+)\}")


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

    @property
    def slots(self) -> list[str]:
        return SLOT.findall(self.question)

    @staticmethod
    def takes_a_number(slot: str) -> bool:
        """{number} and {number2} do. Any other slot takes the name of a node."""
        return slot.rstrip("0123456789") == "number"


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

    def __hash__(self) -> int:
        """Lets a reader cache what it builds from a vocabulary."""
        return hash((frozenset(self.words), frozenset(self.values)))


def merged(vocabularies: Iterable[Vocabulary]) -> Vocabulary:
    """All that these vocabularies say, in their order and with no repeats."""
    parts = list(vocabularies)
    return Vocabulary(
        _joined(part.words for part in parts),
        _joined(part.values for part in parts),
        tuple(dict.fromkeys(each for part in parts for each in part.symmetric)),
        tuple(dict.fromkeys(each for part in parts for each in part.paths)),
        tuple(dict.fromkeys(each for part in parts for each in part.measures)),
        tuple(dict.fromkeys(each for part in parts for each in part.questions)),
    )


def _joined(tables: Iterable[Mapping[str, tuple[str, ...]]]) -> dict[str, tuple[str, ...]]:
    joined: dict[str, tuple[str, ...]] = {}
    for table in tables:
        for name, phrases in table.items():
            joined[name] = tuple(dict.fromkeys(joined.get(name, ()) + phrases))
    return joined
