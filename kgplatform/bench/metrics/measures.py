"""The metrics, one small function each. None means that the inputs cannot give the figure."""

import re
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from typing import NamedTuple

TOKEN_BUDGETS = (500, 1_000, 2_000, 5_000, 10_000)
DEEPEST_HOP = 5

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
    """Two empty sets agree fully.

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
    """F1 over sets of lower-case words, less the paper's stop words.

    >>> token_f1("The prerequisites are Limit and Slope, mostly.", ["Limit", "Slope"])
    0.8
    """
    return overlap(_words(predicted), _words(" ".join(truth))).f1


def edge_f1(predicted: Set[object], gold: Set[object]) -> float:
    """
    >>> edge_f1({("a", "b"), ("b", "c")}, {("a", "b"), ("c", "b")})
    0.5
    """
    return overlap(predicted, gold).f1


def exact_match(predicted: Sequence[object], gold: Sequence[object], *, ordered: bool) -> float:
    """
    >>> exact_match("ab", "ba", ordered=False), exact_match("ab", "ba", ordered=True)
    (1.0, 0.0)
    """
    return float(list(predicted) == list(gold) if ordered else set(predicted) == set(gold))


def count_proxy(predicted: float, gold: float) -> float:
    """Partial credit for a count: the smaller over the larger.

    >>> count_proxy(8, 10), count_proxy(20, 10), count_proxy(0, 0)
    (0.8, 0.5, 1.0)
    """
    smaller, larger = sorted([predicted, gold])
    return 1.0 if smaller == larger else max(smaller, 0) / larger if larger > 0 else 0.0


def reasoning_density(f1: float, tokens: int | None) -> float | None:
    """
    >>> reasoning_density(0.5, 250), reasoning_density(0.5, None)
    (0.002, None)
    """
    return f1 / tokens if tokens else None


def f1_by_hop(scores: Iterable[tuple[int, float]]) -> dict[int, float]:
    """Mean F1 at each hop depth. The deepest stands for all beyond it too.

    >>> f1_by_hop([(1, 1.0), (1, 0.0), (5, 1.0), (9, 0.5)])
    {1: 0.5, 5: 0.75}
    """
    by_depth = defaultdict(list)
    for depth, f1 in scores:
        by_depth[min(depth, DEEPEST_HOP)].append(f1)
    return {depth: statistics.fmean(by_depth[depth]) for depth in sorted(by_depth)}


def context_utilization(relevant_tokens: int | None, retrieved_tokens: int | None) -> float | None:
    """
    >>> context_utilization(10, 40), context_utilization(0, 0)
    (0.25, None)
    """
    if relevant_tokens is None or not retrieved_tokens:
        return None
    return relevant_tokens / retrieved_tokens


def paper_price(input_tokens: int, output_tokens: int) -> float:
    """
    >>> paper_price(1_000_000, 100_000)
    4.5
    """
    return (input_tokens * _INPUT_PRICE + output_tokens * _OUTPUT_PRICE) / 1e6


def cost_per_correct_answer(mean_cost: float | None, mean_f1: float | None) -> float | None:
    """
    >>> cost_per_correct_answer(0.01, 0.5), cost_per_correct_answer(0.01, 0.0)
    (0.02, None)
    """
    return mean_cost / mean_f1 if mean_cost is not None and mean_f1 else None


def f1_within_budget(scores: Iterable[tuple[int, float]], budget: int) -> float | None:
    """The paper's P@T: mean F1 of the answers that took no more than `budget` tokens.

    >>> f1_within_budget([(100, 1.0), (500, 0.5), (501, 0.0)], 500), f1_within_budget([(9, 1)], 5)
    (0.75, None)
    """
    return mean(f1 for tokens, f1 in scores if tokens <= budget)


def token_breakeven(scores: Iterable[tuple[int, float]], target: float) -> int | None:
    """The smallest budget at which `f1_within_budget` reaches the target.

    >>> token_breakeven([(100, 0.0), (900, 1.0), (2000, 1.0)], 0.6), token_breakeven([(9, 0)], 1)
    (2000, None)
    """
    ranked, total = sorted(scores), 0.0
    for count, (tokens, f1) in enumerate(ranked, start=1):
        total += f1
        ends_tie = count == len(ranked) or ranked[count][0] > tokens
        if ends_tie and total / count >= target:
            return tokens
    return None


def relationship_precision(real_edges: int | None, returned_edges: int) -> float | None:
    """
    >>> relationship_precision(3, 4), relationship_precision(0, 0)
    (0.75, None)
    """
    return real_edges / returned_edges if real_edges is not None and returned_edges else None


def hub_node_recall(predicted: Set[str], gold_hubs: Set[str]) -> float | None:
    """
    >>> hub_node_recall({"a", "x"}, {"a", "b"}), hub_node_recall({"a"}, set())
    (0.5, None)
    """
    return overlap(predicted, gold_hubs).recall if gold_hubs else None


def boundary_completeness(predicted: Set[str], members: Set[str]) -> float:
    """
    >>> boundary_completeness({"a", "b", "c", "x"}, {"a", "b", "c", "d"})
    0.75
    """
    return overlap(predicted, members).recall


def paraphrase_stability(groups: Iterable[Collection[float]]) -> float | None:
    """The variance of F1 among the wordings of a question, averaged. Zero is perfectly stable.

    >>> paraphrase_stability([[1.0, 0.0], [1.0, 1.0], [0.3]]), paraphrase_stability([[1.0]])
    (0.125, None)
    """
    return mean(statistics.pvariance(group) for group in groups if len(group) > 1)


def hallucination_rate(unknown_nodes: Iterable[int | None]) -> float | None:
    """The share of answers with a node that is not in the graph.

    >>> hallucination_rate([0, 0, 0, 7]), hallucination_rate([None])
    (0.25, None)
    """
    return mean(float(count > 0) for count in unknown_nodes if count is not None)


def dag_richness(nodes: int, edges: int, orphans: int) -> float | None:
    """Edges a node, times mean in-degree, over the share of nodes that nothing points to.

    >>> dag_richness(nodes=10, edges=20, orphans=5)
    8.0
    """
    return (edges / nodes) ** 2 / (orphans / nodes) if orphans else None


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower())) - _STOP_WORDS
