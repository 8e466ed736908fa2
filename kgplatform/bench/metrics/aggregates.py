"""Metrics over all of one retriever's answers. A metric is None if the run cannot give it."""

import statistics
from collections.abc import Callable, Iterable

from kgplatform.bench.cases import grouped
from kgplatform.bench.metrics.base import Sample
from kgplatform.bench.metrics.formulas import paper_price
from kgplatform.bench.metrics.per_answer import DEEPEST_HOP, ScoredAnswer
from kgplatform.bench.metrics.statistics import correlation, mean, p95
from kgplatform.retrievers.registry import NONE, OF_TEXT

Answers = Iterable[ScoredAnswer]

TOKEN_BUDGETS = (500, 1_000, 2_000, 5_000, 10_000)


def used_a_model(answers: Answers) -> bool:
    return any(answer.outcome.model_tokens for answer in answers)


def judge_grade(dimension: str, answers: Answers) -> float | None:
    return mean(a.outcome.grades[dimension] for a in answers if a.outcome.grades)


def judge_overall(answers: Answers) -> float | None:
    return mean(answer.grade for answer in answers)


def context_recall(answers: Answers) -> float | None:
    """Only for a retriever of passages. An answer that has none is scored on its nodes."""
    if all(answer.outcome.context_recall is None for answer in answers):
        return None
    pairs = ((a, a.outcome.context_recall) for a in answers if a.case.gold.nodes)
    return mean(answer.recall if found is None else found for answer, found in pairs)


def reasoning_density(answers: Answers) -> float | None:
    """F1 for each token spent."""
    return mean(answer.paper_f1 / answer.tokens for answer in answers if answer.tokens)


def context_utilization(answers: Answers) -> float | None:
    """The share of the evidence's tokens that are in relevant facts."""
    return _mean_ratio((a.outcome.relevant_tokens, a.outcome.retrieved_tokens) for a in answers)


def cost_per_correct_answer(answers: Answers) -> float | None:
    """Mean cost over mean F1. Where no model ran, context tokens have the paper's price."""
    if used_a_model(answers):
        # An answer that needed no model cost nothing; one of unknown price spoils the mean.
        costs = [a.outcome.cost_usd if a.outcome.model_tokens else 0.0 for a in answers]
        cost = None if None in costs else mean(costs)
    else:
        cost = mean(paper_price(answer.tokens, 0) for answer in answers if answer.tokens)
    f1 = mean(answer.paper_f1 for answer in answers)
    return cost / f1 if cost is not None and f1 else None


def f1_within_budget(budget: int, answers: Answers) -> float | None:
    """The paper's P@T: the mean F1 of the answers that took no more than `budget` tokens."""
    return mean(a.paper_f1 for a in answers if a.tokens and a.tokens <= budget)


def token_breakeven(sample: Sample[ScoredAnswer]) -> int | None:
    """The least budget whose F1 matches that of `ckg`, or the first retriever, at 500 tokens."""
    reference = "ckg" if "ckg" in sample.everyone else next(iter(sample.everyone))
    target = f1_within_budget(TOKEN_BUDGETS[0], sample.everyone[reference])
    if target is None or reference == sample.retriever:
        return None
    ranked, total = sorted((a.tokens, a.paper_f1) for a in sample if a.tokens), 0.0
    for count, (tokens, f1) in enumerate(ranked, start=1):
        total += f1
        ends_tie = count == len(ranked) or ranked[count][0] > tokens
        if ends_tie and total / count >= target:
            return tokens
    return None


def f1_at_hop(depth: int, answers: Answers) -> float | None:
    return mean(a.paper_f1 for a in answers if min(a.case.hop_depth or 0, DEEPEST_HOP) == depth)


def relationship_precision(answers: Answers) -> float | None:
    """The share of the returned edges that are in the graph."""
    return _mean_ratio((a.outcome.real_edges, len(a.outcome.edges or ())) for a in answers)


def paraphrase_stability(answers: Answers) -> float | None:
    """The variance of F1 among the wordings of a question, averaged. Zero is perfectly stable."""
    groups = grouped(answers, lambda answer: (answer.group, answer.repeat)).values()
    return mean(statistics.pvariance([a.f1 for a in group]) for group in groups if len(group) > 1)


def invented_citation_rate(answers: Answers) -> float | None:
    """The share of answers that cite something which was not retrieved."""
    return _share_above_zero(answer.outcome.invented_citations for answer in answers)


def hallucination_rate(answers: Answers) -> float | None:
    """The share of answers with a node that is not in the graph."""
    return _share_above_zero(answer.outcome.unknown_nodes for answer in answers)


def f1_deviation_over_repeats(answers: Answers) -> float | None:
    repeats = grouped(answers, lambda answer: answer.repeat).values()
    means = [statistics.fmean(answer.f1 for answer in repeat) for repeat in repeats]
    return statistics.stdev(means) if len(means) > 1 else None


def structure_premium(sample: Sample[ScoredAnswer]) -> float | None:
    """The correlation, over domains, between DAG richness and reasoning density."""
    richness = {name: each["richness"] for name, each in sample.manifest.get("domains", {}).items()}
    by_domain = grouped(sample, lambda answer: answer.case.domain)
    pairs = [(richness.get(name), reasoning_density(each)) for name, each in by_domain.items()]
    return correlation([(x, y) for x, y in pairs if x and y is not None])


def median_seconds(answers: Answers) -> float | None:
    seconds = [answer.outcome.seconds for answer in answers if answer.outcome.seconds]
    return statistics.median(seconds) if seconds else None


def p95_seconds(answers: Answers) -> float | None:
    return p95(answer.outcome.seconds or None for answer in answers)


def lift_over_none(
    score: Callable[[ScoredAnswer], float | None], sample: Sample[ScoredAnswer]
) -> float | None:
    """The mean gain in a score over the model alone, on the cases where both have that score."""
    baseline = sample.everyone.get(NONE, []) if sample.retriever != NONE else []
    alone = {(answer.case_id, answer.repeat): score(answer) for answer in baseline}
    pairs = ((score(answer), alone.get((answer.case_id, answer.repeat))) for answer in sample)
    return mean(ours - theirs for ours, theirs in pairs if ours is not None and theirs is not None)


def graph_cost(name: str) -> Callable[[Sample[ScoredAnswer]], float | None]:
    """A figure that `--costs` measured. It applies to the built-in retrievers of the graph."""

    def saved(sample: Sample[ScoredAnswer]) -> float | None:
        uses_graph = sample.retriever in set(sample.manifest.get("built_in", [])) - set(OF_TEXT)
        return sample.manifest.get("costs", {}).get(name) if uses_graph else None

    return saved


def _mean_ratio(pairs: Iterable[tuple[int | None, int | None]]) -> float | None:
    return mean(part / whole for part, whole in pairs if part is not None and whole)


def _share_above_zero(counts: Iterable[int | None]) -> float | None:
    return mean(float(count > 0) for count in counts if count is not None)
