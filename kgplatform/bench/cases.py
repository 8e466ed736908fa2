"""A question with its right answer."""

import random
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from kgplatform.plan.evidence import Cypher

Triple = tuple[str, str, str]

T1, T2, T3, T4, T5 = "T1_entity", "T2_dependency", "T3_path", "T4_aggregate", "T5_cross_concept"


@dataclass(frozen=True, kw_only=True)
class Gold:
    """Nodes and edges, or a value; with none of them, the right reply is to decline.

    Nodes are ids, unless `by_name`. `words` is what the paper's token F1 is measured against.
    """

    nodes: tuple[str, ...] | None = None
    edges: tuple[Triple, ...] | None = None
    value: int | float | bool | None = None
    words: tuple[str, ...] | None = None
    by_name: bool = False
    ordered: bool = False

    @property
    def is_decline(self) -> bool:
        return self.nodes is None and self.edges is None and self.value is None


@dataclass(frozen=True, kw_only=True)
class Case:
    """Cases in one `group` are wordings of one question. An answer in `tied` is as good as `gold`.

    `names` spells out the ids in the gold, and `cypher` is the query that the gold came from.
    `key` is the right answer in prose, for a judge.
    """

    id: str
    domain: str
    question: str
    gold: Gold
    category: str
    style: str | None = None
    hop_depth: int | None = None
    group: str | None = None
    key: str | None = None
    tied: tuple[Gold, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    cypher: tuple[Cypher, ...] = ()


@dataclass(frozen=True)
class ThinnedCopy:
    """A scratch domain: `source` without the nodes in `removed`."""

    name: str
    source: str
    removed: Sequence[str]

    @classmethod
    def of(cls, source: str, removed: Iterable[str]) -> "ThinnedCopy":
        return cls(f"{source}-scratch-{secrets.token_hex(3)}", source, sorted(removed))


@dataclass
class QuestionSet:
    """`skipped` says, by domain and category, why no case could be made."""

    suite: str
    cases: list[Case] = field(default_factory=list)
    skipped: dict[str, dict[str, str]] = field(default_factory=dict)
    copies: list[ThinnedCopy] = field(default_factory=list)


def with_words(case: Case) -> Case:
    """The case with the names in its gold as words, so that prose can be scored against it."""
    gold = case.gold
    elements = [*(gold.nodes or ()), *(part for edge in gold.edges or () for part in edge)]
    if gold.words is not None or not elements:
        return case
    return replace(case, gold=replace(gold, words=tuple(case.names.get(e, e) for e in elements)))


def spread(cases: Sequence[Case], limit: int, seed: int) -> list[Case]:
    """At most `limit` cases, taken from each category in turn, in their original order."""
    by_category = defaultdict(list)
    for index in random.Random(seed).sample(range(len(cases)), len(cases)):
        by_category[cases[index].category].append(index)
    turns = chain.from_iterable(zip_longest(*(by_category[name] for name in sorted(by_category))))
    return [cases[index] for index in sorted([i for i in turns if i is not None][:limit])]
