"""Formulas over plain values, which metrics and suites share."""

import re
from collections.abc import Iterable, Set
from typing import NamedTuple

# The CKG paper's prices, in dollars for a million tokens.
_INPUT_PRICE, _OUTPUT_PRICE = 3.0, 15.0
_STOP_WORDS = frozenset(
    {
        *("what", "is", "the", "a", "an", "of", "for", "are", "in", "and", "or", "to", "with"),
        *("how", "does", "related", "which", "these", "those", "all", "list", "describe"),
        *("explain", "between", "concept", "concepts", "based", "on", "knowledge", "graph"),
        *("subgraph", "prerequisites", "prerequisite", "following"),
    }
)


class Overlap(NamedTuple):
    precision: float
    recall: float
    f1: float


def overlap(predicted: Set[object], gold: Set[object]) -> Overlap:
    """Precision, recall and F1 of one set against another. Two empty sets agree fully.

    >>> overlap({1, 2}, {2, 3, 4, 5})
    Overlap(precision=0.5, recall=0.25, f1=0.3333333333333333)
    """
    if not predicted and not gold:
        return Overlap(1.0, 1.0, 1.0)
    shared = len(predicted & gold)
    if not shared:
        return Overlap(0.0, 0.0, 0.0)
    sizes = len(predicted), len(gold)
    return Overlap(shared / sizes[0], shared / sizes[1], 2 * shared / sum(sizes))


def token_f1(predicted: str, truth: Iterable[str]) -> float:
    """F1 over sets of lower-case words, without the paper's stop words.

    >>> token_f1("The prerequisites are Limit and Slope, mostly.", ["Limit", "Slope"])
    0.8
    """
    return overlap(_words(predicted), _words(" ".join(truth))).f1


def paper_price(input_tokens: int, output_tokens: int) -> float:
    """The cost of a call in dollars, at the CKG paper's prices.

    >>> paper_price(1_000_000, 100_000)
    4.5
    """
    return (input_tokens * _INPUT_PRICE + output_tokens * _OUTPUT_PRICE) / 1e6


def dag_richness(nodes: int, edges: int, orphans: int) -> float | None:
    """The paper's DAG richness: edges per node, times mean in-degree, over the share of orphans.

    An orphan is a node that nothing points to.

    >>> dag_richness(nodes=10, edges=20, orphans=5)
    8.0
    """
    return (edges / nodes) ** 2 / (orphans / nodes) if orphans else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower())) - _STOP_WORDS
