"""The metrics of the question suites, in the order that reports show them.

To add one, write a function in `per_answer` or `aggregates` and give it a line in `METRICS`.
"""

from functools import partial

from kgplatform.bench.cases import Case
from kgplatform.bench.metrics import aggregates, per_answer
from kgplatform.bench.metrics.base import WHOLE, Metric
from kgplatform.bench.metrics.per_answer import DEEPEST_HOP, ScoredAnswer
from kgplatform.bench.outcomes import JUDGE_DIMENSIONS, Outcome

METRICS: dict[str, Metric] = {
    **{
        verdict: Metric(score=partial(per_answer.has_verdict, verdict), main=True)
        for verdict in ("right", "wrong", "declined")
    },
    "precision": Metric(score=lambda answer: answer.precision, main=True),
    "recall": Metric(score=lambda answer: answer.recall, main=True),
    "f1": Metric(score=lambda answer: answer.set_f1, main=True),
    "hit_rate": Metric(score=per_answer.hit_rate, main=True),
    "token_f1": Metric(score=lambda answer: answer.token_f1, main=True),
    "edge_f1": Metric(score=per_answer.edge_f1),
    "exact_match": Metric(score=per_answer.exact_match),
    "count_proxy": Metric(score=per_answer.count_proxy, main=True),
    "hub_node_recall": Metric(score=per_answer.hub_node_recall),
    "boundary_completeness": Metric(score=per_answer.boundary_completeness),
    **{
        f"judge_{name}": Metric(partial(aggregates.judge_grade, name), by_part=True)
        for name in JUDGE_DIMENSIONS
    },
    "judge_overall": Metric(aggregates.judge_overall, main=True),
    "context_recall": Metric(aggregates.context_recall, main=True),
    "tokens": Metric(score=lambda answer: answer.tokens, main=True, format=WHOLE),
    "reasoning_density": Metric(aggregates.reasoning_density, format="{:.6f}"),
    "context_utilization": Metric(aggregates.context_utilization),
    "cost_per_correct_answer": Metric(aggregates.cost_per_correct_answer, format="${:.6f}"),
    **{
        f"f1_within_{budget}_tokens": Metric(partial(aggregates.f1_within_budget, budget))
        for budget in aggregates.TOKEN_BUDGETS
    },
    "token_breakeven": Metric(aggregates.token_breakeven, format=WHOLE),
    **{
        f"f1_at_hop_{depth}": Metric(partial(aggregates.f1_at_hop, depth))
        for depth in range(1, DEEPEST_HOP + 1)
    },
    "relationship_precision": Metric(aggregates.relationship_precision),
    "paraphrase_stability": Metric(aggregates.paraphrase_stability),
    "invented_citation_rate": Metric(aggregates.invented_citation_rate),
    "hallucination_rate": Metric(aggregates.hallucination_rate),
    "f1_deviation_over_repeats": Metric(aggregates.f1_deviation_over_repeats),
    "structure_premium": Metric(aggregates.structure_premium),
    "median_seconds": Metric(aggregates.median_seconds),
    "p95_seconds": Metric(aggregates.p95_seconds),
    "f1_lift_over_none": Metric(partial(aggregates.lift_over_none, lambda answer: answer.f1)),
    "judge_lift_over_none": Metric(partial(aggregates.lift_over_none, lambda answer: answer.grade)),
    "build_seconds": Metric(aggregates.graph_cost("build_seconds")),
    "build_embedded_texts": Metric(aggregates.graph_cost("build_embedded_texts"), format=WHOLE),
    "build_bytes": Metric(aggregates.graph_cost("build_bytes"), format=WHOLE),
    "update_seconds": Metric(aggregates.graph_cost("update_seconds")),
    "update_embedded_texts": Metric(aggregates.graph_cost("update_embedded_texts"), format=WHOLE),
}


def score(case: Case, outcome: Outcome) -> ScoredAnswer:
    """Score an outcome against whichever of the case's equally right answers suits it best."""
    each = (ScoredAnswer(case, outcome, gold) for gold in (case.gold, *case.tied))
    best = max(each, key=lambda answer: (answer.f1, answer.paper_f1))
    best.scores = {name: metric.score(best) for name, metric in METRICS.items() if metric.score}
    return best
