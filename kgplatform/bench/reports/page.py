"""Renders a report as one self-contained HTML page."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from kgplatform.bench.cases import Triple, grouped
from kgplatform.bench.metrics.base import CaseResult
from kgplatform.bench.metrics.per_answer import ScoredAnswer
from kgplatform.bench.reports import display
from kgplatform.bench.runs import Run

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MOST_MISSES = 2_000
_MOST_ELEMENTS = 40


def render(
    run: Run,
    results: Sequence[CaseResult],
    retrievers: Mapping[str, Any],
    headline: str,
    main: Sequence[str],
    **sections: object,
) -> str:
    """The template also takes `sections`. Only answers to questions get a plot and misses."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    source = Path(__file__).with_name("page.html.jinja").read_text(encoding="utf-8")
    answers = grouped((r for r in results if isinstance(r, ScoredAnswer)), lambda a: a.retriever)
    misses = {name: _misses(each) for name, each in answers.items()}
    figures = {name: _without_idle_prices(each) for name, each in retrievers.items()}
    metrics = next(iter(figures.values()), {})
    measured = [m for m in metrics if any(each[m] is not None for each in figures.values())]
    return environment.from_string(source).render(
        **sections,
        run=run,
        manifest=run.manifest,
        retrievers=retrievers,
        display=display,
        headline=headline,
        figures=figures,
        main=[metric for metric in main if metric in measured],
        measured=measured,
        unmeasured=[metric for metric in metrics if metric not in measured],
        colours={name: _COLOURS[index % len(_COLOURS)] for index, name in enumerate(retrievers)},
        plot=_plot(retrievers, headline) if answers else None,
        miss_counts={name: len(found) for name, found in misses.items()},
        misses={name: list(map(_miss, found[:_MOST_MISSES])) for name, found in misses.items()},
    )


def _without_idle_prices(summary: Mapping[str, Any]) -> dict[str, float | None]:
    """A retriever's metrics. One that called no model has no price, whatever it would have cost."""
    metrics = summary["metrics"]
    used_a_model = metrics.get("tokens") and summary.get("token_basis") != "context tokens"
    return {m: v if used_a_model or not m.startswith("cost_") else None for m, v in metrics.items()}


def _plot(retrievers: Mapping[str, Any], metric: str) -> dict[str, Any] | None:
    """F1 against tokens on a log scale. Positions are shares of the plot's width and height."""
    points = [
        {"retriever": name, "category": category, "tokens": m["tokens"], "score": m[metric]}
        for name, each in retrievers.items()
        for category, part in [*each["by_category"].items(), (None, each)]
        if (m := part["metrics"])["tokens"] and m[metric] is not None
    ]
    if not points:
        return None
    powers = [math.log10(point["tokens"]) for point in points]
    low = math.floor(min(powers))
    high = max(math.ceil(max(powers)), low + 1)
    return {
        "points": [
            p | {"x": (x - low) / (high - low)} for p, x in zip(points, powers, strict=True)
        ],
        "ticks": [(f"{10**p:,}", (p - low) / (high - low)) for p in range(low, high + 1)],
    }


def _misses(results: Sequence[ScoredAnswer]) -> list[ScoredAnswer]:
    missed = (r for r in results if r.paper_f1 < 1 or r.f1 < 1 or r.scores["right"] == 0)
    return sorted(missed, key=lambda result: result.f1)


def _miss(result: ScoredAnswer) -> dict[str, Any]:
    case, outcome, gold = result.case, result.outcome, result.case.gold
    if gold.is_decline or gold.value is not None:
        expected = ["(decline)" if gold.is_decline else str(gold.value)]
        returned = [str(outcome.value)] if outcome.value is not None and not gold.is_decline else []
        returned = returned or _elements(outcome.nodes, None, outcome.names)
    elif gold.rows is not None:
        expected, returned = (
            [" | ".join(map(str, row)) for row in rows] for rows in (gold.rows, outcome.rows or ())
        )
    else:
        expected = _elements(gold.nodes, gold.edges, case.names)
        nodes = None if gold.nodes is None else outcome.nodes
        returned = _elements(nodes, None if gold.edges is None else outcome.edges, outcome.names)
        # Edges where nodes were asked for, or the reverse, explain the miss.
        returned = returned or _elements(outcome.nodes, outcome.edges, outcome.names)
    if outcome.nodes is None:
        expected, returned = list(gold.words or expected), [outcome.text]
    return {
        "case": case,
        "outcome": outcome,
        "scores": {"f1": result.set_f1, "token_f1": result.token_f1},
        "expected": _marked(expected, set(returned)),
        "returned": _marked(returned, set(expected)),
    }


def _elements(
    nodes: Sequence[str] | None, edges: Sequence[Triple] | None, names: Mapping[str, str]
) -> list[str]:
    return [names.get(node, node) for node in nodes or ()] + [
        f"{names.get(source, source)} —{kind}→ {names.get(target, target)}"
        for source, kind, target in edges or ()
    ]


def _marked(elements: list[str], other_side: set[str]) -> list[tuple[str, bool]]:
    """Each element, and whether the other side lacks it."""
    shown = [(element, element not in other_side) for element in elements[:_MOST_ELEMENTS]]
    rest = len(elements) - len(shown)
    return [*shown, (f"and {rest:,} more", False)] if rest else shown
