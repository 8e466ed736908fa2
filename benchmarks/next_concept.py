"""Prints the tables of next-concept.md from saved runs of the next-concept suite.

Usage: python benchmarks/next_concept.py RUN [TIMED_RUN]    (the second gives the latencies)
"""

import sys
from collections.abc import Iterable, Sequence

import pandas as pd

from kgplatform import KnowledgeBase
from kgplatform.bench.metrics.statistics import bootstrap_interval

VIEWS = {"": "All edges", "thinned_": "20% hidden", "held_out_": "Label's edges hidden"}


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")
    print()


def with_interval(scores: "pd.Series[float]", sign: str = "") -> str:
    """A mean in percent. A trace's id is its question's with one more part."""
    by_question = scores.groupby(lambda case: str(case).rpartition("/")[0])
    interval = bootstrap_interval([list(group) for _, group in by_question]) or ()
    spread = " to ".join(f"{100 * end:{sign}.1f}" for end in interval)
    return f"{100 * scores.mean():{sign}.1f} ({spread})"


def main(run: str, timed_run: str) -> None:
    report = KnowledgeBase().report(run)
    trials = {str(name): t.set_index("case") for name, t in report.to_pandas().groupby("retriever")}
    trials = {name: trials[name] for name in report.retrievers}

    timed = KnowledgeBase().report(timed_run).retrievers

    def latency(name: str, kind: str) -> str:
        seconds = timed[name]["metrics"][f"{kind}_p95_seconds"]
        return "not measured" if seconds is None else f"{1000 * seconds:,.0f}"

    print_table(
        ["Strategy", "Accuracy, %", "Order violations, %", "Cold p95, ms", "Warm p95, ms"],
        (
            [
                *(
                    name,
                    with_interval(of["accuracy"]),
                    f"{100 * of['order_violations'].mean():.1f}",
                ),
                *(latency(name, "cold"), latency(name, "warm")),
            ]
            for name, of in trials.items()
        ),
    )
    rows = []
    for view, title in VIEWS.items():
        for score in ("accuracy", "order_violations"):
            means = (f"{100 * of[view + score].mean():.1f}" for of in trials.values())
            rows.append([f"{title}: {score.replace('_', ' ')}", *means])
    print_table(["%", *trials], rows)
    hybrid, others = trials["hybrid"], [name for name in trials if name != "hybrid"]
    print_table(
        ["hybrid's lead, points", *(f"Over {name}" for name in others)],
        (
            [title, *(with_interval(hybrid[key] - trials[n][key], "+") for n in others)]
            for key, title in ((f"{view}accuracy", title) for view, title in VIEWS.items())
        ),
    )
    parts = {
        name: part.index
        for column in ("wording", "student", "traces")
        for name, part in hybrid.groupby(column)
    }
    parts["first of three"] = hybrid.index[hybrid.index.str.endswith("/1")]
    parts["all"] = hybrid.index
    scores = [hybrid["chance_accuracy"], *(of["accuracy"] for of in trials.values())]
    print_table(
        ["Accuracy, %", "Traces", "Chance", *trials],
        (
            [name, len(cases), *(f"{100 * each[cases].mean():.1f}" for each in scores)]
            for name, cases in parts.items()
        ),
    )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[-1])
