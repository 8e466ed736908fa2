"""Sums up one retriever's scored outcomes."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TypeVar

from kgplatform.bench.costs import COST_METRICS
from kgplatform.bench.judge import DIMENSIONS
from kgplatform.bench.metrics import measures
from kgplatform.bench.metrics.measures import mean
from kgplatform.bench.metrics.scoring import Scored, Scores
from kgplatform.bench.metrics.statistics import bootstrap_interval, correlation

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
Metrics = dict[str, float | None]


def summarise(
    results: Sequence[Scored],
    *,
    reference: Sequence[Scored] | None,
    baseline: Sequence[Scored] | None,
    richness: Mapping[str, float | None],
    costs: Mapping[str, float | None],
) -> dict[str, Any]:
    """`reference` is the retriever that this one must match to break even on tokens.

    `baseline` is the model alone.
    """
    used_model = any(result.outcome.model_tokens for result in results)
    return _part(results) | {
        "metrics": _means(results)
        | _token_metrics(results, reference, used_model)
        | _fidelity_metrics(results)
        | _run_metrics(results, richness)
        | _lifts(results, baseline or [])
        | {name: costs.get(name) for name in COST_METRICS},
        "token_basis": "model tokens" if used_model else "context tokens",
        "intervals": {name: _interval(results, name) for name in ("f1", "token_f1")},
        "by_category": _parts(results, lambda r: r.case.category),
        "by_style": _parts(results, lambda r: r.case.style),
        "by_hop_depth": _parts(results, lambda r: _depth(r.case.hop_depth)),
        "by_domain": _parts(results, lambda r: r.case.domain),
    }


def grouped(results: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups


def _part(results: Sequence[Scored]) -> dict[str, Any]:
    return {
        "questions": len({result.case.id for result in results}),
        "failed": len({r.case.id for r in results if r.outcome.status == "failed"}),
        "judge_failed": len({r.case.id for r in results if r.outcome.judge_error}),
        "metrics": _means(results),
    }


def _parts(results: Sequence[Scored], key: Callable[[Scored], str | None]) -> dict[str, Any]:
    groups = grouped(results, key)
    return {name: _part(groups[name]) for name in sorted(filter(None, groups))}


def _depth(hops: int | None) -> str | None:
    if hops is None:
        return None
    return str(hops) if hops < measures.DEEPEST_HOP else f"{measures.DEEPEST_HOP}+"


def _means(results: Sequence[Scored]) -> Metrics:
    means = {f.name: mean(getattr(r.scores, f.name) for r in results) for f in fields(Scores)}
    grades = [result.outcome.grades for result in results if result.outcome.grades]
    means |= {f"judge_{name}": mean(each[name] for each in grades) for name in DIMENSIONS}
    return means | {
        "judge_overall": mean(result.grade for result in results),
        "context_recall": _context_recall(results),
        "tokens": mean(result.tokens for result in results),
    }


def _context_recall(results: Sequence[Scored]) -> float | None:
    """Only for a retriever of passages. Where it returned none, its nodes are all its context."""
    recalls = [result.outcome.context_recall for result in results]
    if all(recall is None for recall in recalls):
        return None
    pairs = zip(results, recalls, strict=True)
    return mean(r.scores.recall if c is None else c for r, c in pairs if r.case.gold.nodes)


def _lifts(results: Sequence[Scored], baseline: Sequence[Scored]) -> Metrics:
    """Paired by case. One that the judge could not grade on either side is left out."""
    alone = {(result.case.id, result.outcome.repeat): result for result in baseline}
    pairs = [(r, alone[key]) for r in results if (key := (r.case.id, r.outcome.repeat)) in alone]
    return {
        "f1_lift_over_none": mean(ours.quality - theirs.quality for ours, theirs in pairs),
        "judge_lift_over_none": mean(
            ours.grade - theirs.grade
            for ours, theirs in pairs
            if ours.grade is not None and theirs.grade is not None
        ),
    }


def _interval(results: Sequence[Scored], name: str) -> tuple[float, float] | None:
    measured = (result for result in results if getattr(result.scores, name) is not None)
    groups = grouped(measured, lambda result: result.group).values()
    return bootstrap_interval([[getattr(r.scores, name) for r in group] for group in groups])


def _tokens_and_f1(results: Sequence[Scored]) -> list[tuple[int, float]]:
    return [(result.tokens, result.paper_f1) for result in results if result.tokens]


def _density(results: Sequence[Scored]) -> float | None:
    return mean(measures.reasoning_density(result.paper_f1, result.tokens) for result in results)


def _token_metrics(
    results: Sequence[Scored], reference: Sequence[Scored] | None, used_model: bool
) -> Metrics:
    outcomes, scores = [result.outcome for result in results], _tokens_and_f1(results)
    if used_model:
        # An answer that needed no model cost nothing; one of unknown price spoils the mean.
        costs = [outcome.cost_usd if outcome.model_tokens else 0.0 for outcome in outcomes]
        cost = None if None in costs else mean(costs)
    else:
        cost = mean(measures.paper_price(tokens, 0) for tokens, _ in scores)
    target = measures.f1_within_budget(_tokens_and_f1(reference or []), measures.TOKEN_BUDGETS[0])
    return {
        "reasoning_density": _density(results),
        "context_utilization": mean(
            measures.context_utilization(o.relevant_tokens, o.retrieved_tokens) for o in outcomes
        ),
        "cost_per_correct_answer": measures.cost_per_correct_answer(
            cost, mean(result.paper_f1 for result in results)
        ),
        **{
            f"f1_within_{b}_tokens": measures.f1_within_budget(scores, b)
            for b in measures.TOKEN_BUDGETS
        },
        "token_breakeven": None if target is None else measures.token_breakeven(scores, target),
    }


def _fidelity_metrics(results: Sequence[Scored]) -> Metrics:
    outcomes = [result.outcome for result in results]
    wordings = grouped(results, lambda result: (result.group, result.outcome.repeat)).values()
    by_hop = measures.f1_by_hop(
        (r.case.hop_depth, r.paper_f1) for r in results if r.case.hop_depth is not None
    )
    return {
        **{f"f1_at_hop_{depth}": by_hop.get(depth) for depth in range(1, measures.DEEPEST_HOP + 1)},
        "relationship_precision": mean(
            measures.relationship_precision(o.real_edges, len(o.edges or ())) for o in outcomes
        ),
        "paraphrase_stability": measures.paraphrase_stability(
            [result.quality for result in group] for group in wordings
        ),
        "invented_citation_rate": measures.hallucination_rate(
            o.invented_citations for o in outcomes
        ),
        "hallucination_rate": measures.hallucination_rate(o.unknown_nodes for o in outcomes),
    }


def _run_metrics(results: Sequence[Scored], richness: Mapping[str, float | None]) -> Metrics:
    repeats = grouped(results, lambda result: result.outcome.repeat).values()
    per_repeat = [statistics.fmean(result.quality for result in group) for group in repeats]
    seconds = sorted(r.outcome.seconds for r in results if r.outcome.seconds)
    domains = grouped(results, lambda result: result.case.domain)
    pairs = [(richness.get(name), _density(group)) for name, group in domains.items()]
    return {
        "f1_deviation_over_repeats": statistics.stdev(per_repeat) if len(per_repeat) > 1 else None,
        "structure_premium": correlation([(x, y) for x, y in pairs if x and y is not None]),
        "median_seconds": statistics.median(seconds) if seconds else None,
        "p95_seconds": seconds[int(0.95 * len(seconds))] if seconds else None,
    }
