"""The next-concept suite: which strategy tells a student the right thing to study next?"""

from collections.abc import Sequence
from statistics import fmean

from kgplatform.bench.settings import RunSettings
from kgplatform.bench.studies import Study, Trial
from kgplatform.bench.suites.next_concept.cold import COLD_STARTS
from kgplatform.bench.suites.next_concept.runner import THINNING, trials
from kgplatform.teach.strategies import STRATEGIES

_MEANS = (
    *("accuracy", "order_violations", "held_out_accuracy", "held_out_order_violations"),
    *("thinned_accuracy", "thinned_order_violations", "chance_accuracy"),
    *("grounding", "reply_failed", "judge_failed", "tokens"),
)
_FROM_FILES = (
    "Traces made from a textbook are synthetic: a student has mastered the start of its concept "
    "lists. For one who is behind, the edges set the label, which flatters graph and hybrid."
)
_FROM_NAMES = (
    "These traces are synthetic. A student has mastered the lowest ids and asks for a concept by "
    "name, which flatters every strategy; the edges set the label, which flatters graph and "
    "hybrid. For a real test, give a textbook or your own traces with --questions."
)


def _metrics(of: Sequence[Trial]) -> dict[str, float | None]:
    def measured(score: str) -> list[float]:
        return sorted(value for trial in of if (value := trial.scores.get(score)) is not None)

    metrics = {name: fmean(values) if (values := measured(name)) else None for name in _MEANS}
    for kind in ("cold", "warm"):
        seconds = measured(f"{kind}_seconds")
        metrics[f"{kind}_p95_seconds"] = seconds[int(0.95 * len(seconds))] if seconds else None
    costs = measured("cost_usd")
    metrics["cost_per_1000_sessions"] = 1000 * fmean(costs) if len(costs) == len(of) else None
    return metrics


def _notes(settings: RunSettings) -> list[str]:
    notes = [
        _FROM_FILES if settings.questions else _FROM_NAMES,
        "Held out: the strategy does not see the edges that the label rests on. Thinned (see "
        f"--all-metrics): it does not see a random {THINNING:.0%} of the edges.",
        f"Cold is the slowest of up to {COLD_STARTS} new processes, each on a restarted server."
        if settings.costs
        else "To measure cold latency, on a throwaway server, add --costs.",
    ]
    if not (settings.generate or settings.judge):
        return [*notes, "No model was called, so nothing was spent. For grounding, add --generate."]
    judged = f", and {settings.judge} finds it supported; a failed judge is a miss" * bool(
        settings.judge
    )
    return [
        *notes,
        f"Grounding: the reply of {settings.model} cites facts, all of them retrieved{judged}. "
        "The cost is the tutor's, in dollars; the latencies leave it out.",
    ]


STUDY = Study(
    contenders=tuple(STRATEGIES),
    trials=trials,
    metrics=_metrics,
    shown=(
        *("accuracy", "order_violations", "held_out_accuracy", "held_out_order_violations"),
        *("grounding", "cold_p95_seconds", "warm_p95_seconds", "cost_per_1000_sessions"),
    ),
    notes=_notes,
)
