"""Questions with their right answers, and ways to sample them."""

import random
import secrets
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, TypeVar

from kgplatform.plan.evidence import Cypher

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
Triple = tuple[str, str, str]

T1, T2, T3, T4, T5 = "T1_entity", "T2_dependency", "T3_path", "T4_aggregate", "T5_cross_concept"


@dataclass(frozen=True, kw_only=True)
class Gold:
    """The right answer: nodes and edges, a value, or rows. With none of them, it is to decline.

    Nodes are ids, unless `by_name`. `words` is what the paper's token F1 is measured against.
    """

    nodes: tuple[str, ...] | None = None
    edges: tuple[Triple, ...] | None = None
    value: int | float | bool | None = None
    rows: tuple[tuple[Any, ...], ...] | None = None
    words: tuple[str, ...] | None = None
    by_name: bool = False
    ordered: bool = False

    @property
    def is_decline(self) -> bool:
        return all(part is None for part in (self.nodes, self.edges, self.value, self.rows))


@dataclass(frozen=True, kw_only=True)
class Case:
    """A question with its gold. An answer in `tied` is as good as `gold`.

    Cases in one `group` are wordings of one question. `key` is the answer in prose, for a judge.
    `names` spells out the ids in the gold, and `cypher` is the query that the gold came from.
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

    @property
    def all_gold_nodes(self) -> set[str]:
        return {node for gold in (self.gold, *self.tied) for node in gold.nodes or ()}


@dataclass(frozen=True)
class ScratchDomain:
    """A temporary copy of the domain `source`, without the nodes in `removed`."""

    name: str
    source: str
    removed: Sequence[str]

    @classmethod
    def of(cls, source: str, removed: Iterable[str]) -> "ScratchDomain":
        return cls(f"{source}-scratch-{secrets.token_hex(3)}", source, sorted(removed))


@dataclass
class QuestionSet:
    """Cases, and the `copies` that they are asked of. `skipped` says why a category has none."""

    cases: list[Case] = field(default_factory=list)
    skipped: dict[str, dict[str, str]] = field(default_factory=dict)
    copies: list[ScratchDomain] = field(default_factory=list)


def with_words(case: Case) -> Case:
    """The case with the names in its gold as words, so that prose can be scored against it."""
    gold = case.gold
    elements = [*(gold.nodes or ()), *(part for edge in gold.edges or () for part in edge)]
    if gold.words is not None or not elements:
        return case
    return replace(case, gold=replace(gold, words=tuple(case.names.get(e, e) for e in elements)))


def spread(cases: Sequence[Case], limit: int, seed: int) -> list[Case]:
    """At most `limit` cases, taken from each category in turn, in their original order."""
    shuffled = random.Random(seed).sample(range(len(cases)), len(cases))
    by_category = grouped(shuffled, lambda index: cases[index].category)
    chosen = interleaved(by_category[name] for name in sorted(by_category))[:limit]
    return [cases[index] for index in sorted(chosen)]


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def interleaved(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first item of each group, then the second of each, and so on."""
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]
