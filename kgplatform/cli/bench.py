"""Commands that run, score and compare benchmarks."""

import logging
from collections.abc import Callable, Sequence
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgplatform.bench.reports import display
from kgplatform.cli.options import COUNT, PATH, json_option, knowledge_base, model_options
from kgplatform.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from kgplatform.bench.reports.report import Report

log = logging.getLogger(__name__)


def _report_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `_deliver` takes."""
    for option in (
        json_option,
        click.option("--all-metrics", is_flag=True, help="Print every metric."),
        click.option("--fail-under", type=float, help="Exit 1 if a retriever's F1 is below this."),
        click.option("--save-questions", type=PATH, help="Write the cases, to edit and run again."),
        click.option("--html", type=PATH, help="Write a self-contained page."),
        click.option("--csv", type=PATH, help="Write every answer's scores."),
    ):
        command = option(command)
    return command


@click.command()
@click.option(
    "--retriever",
    "retrievers",
    multiple=True,
    help="A name, FILE.py:FUNCTION, or a file of predictions. Repeatable.  [default: auto]",
)
@click.option("-d", "--domain", "domains", multiple=True, help="Repeatable.")
@click.option(
    "--suite",
    help="ckg, structural, next-concept, extraction, abstention, false-premise or saturation.",
)
@click.option("--questions", type=PATH, help="A file or folder of questions, instead of a suite.")
@click.option(
    "--limit", type=COUNT, help="At most this many questions, spread over the categories."
)
@click.option("--per-category", type=COUNT, help="How many cases to generate in each category.")
@click.option("--repeats", type=COUNT, default=1, help="How often to ask each question.")
@click.option("--seed", type=int, default=42, show_default=True)
@click.option("--costs", is_flag=True, help="Measure build and update cost, or cold latency.")
@click.option("--resume", metavar="[RUN]", is_flag=False, flag_value="latest", help="Finish a run.")
@click.option(
    "--generate",
    type=click.Choice(["direct", "refine", "self", "coach"]),
    is_flag=False,
    flag_value="direct",
    help="The model writes prose from each retriever's evidence, and token F1 scores that.",
)
@click.option("--coach", metavar="MODEL", help="The model that outlines for --generate coach.")
@click.option("--judge", metavar="[MODEL]", is_flag=False, flag_value="", help="Grade the answers.")
@click.option("--rephrase", is_flag=True, help="The model rewords each question eight ways.")
@model_options
@_report_options
def bench(model: str | None, max_cost: float | None, judge: str | None, **options: Any) -> None:
    """Score retrievers on the nodes and edges that they return."""
    delivery = {name: options.pop(name) for name in list(signature(_deliver).parameters)[1:]}
    kb = knowledge_base(model, max_cost)
    _deliver(kb.bench(judge=True if judge == "" else judge, **options), **delivery)


@click.command()
@click.argument("recorded", type=PATH)
@_report_options
def score(recorded: Path, **delivery: Any) -> None:
    """Score answers that another system recorded as prose."""
    _deliver(knowledge_base().score(recorded), **delivery)


@click.command()
@click.argument("run", required=False)
@_report_options
def report(run: str | None, **delivery: Any) -> None:
    """Score a saved run again; by default, the latest."""
    _deliver(knowledge_base().report(run), **delivery)


@click.command()
@json_option
def runs(as_json: bool) -> None:
    """List the saved runs."""
    rows = knowledge_base().runs()
    if as_json:
        print_json({"runs": rows})
    elif rows:
        cells = ((row | {"retrievers": ", ".join(row["retrievers"])}).values() for row in rows)
        print_table([column.title() for column in rows.columns], cells)
    else:
        say("There are no saved runs. Make one with `kg bench`.")


@click.command()
@click.argument("first")
@click.argument("second")
@json_option
def compare(first: str, second: str, as_json: bool) -> None:
    """Compare two runs question by question. Each is RUN or RUN:RETRIEVER."""
    result = knowledge_base().compare(first, second)
    if as_json:
        print_json(result.to_dict())
        return
    means = {result.first: result.first_mean, result.second: result.second_mean}
    rows = ([name, f"{result.questions:,}", f"{mean:.4f}"] for name, mean in means.items())
    print_table(["Run", "Shared questions", display.title(result.metric)], rows)
    interval = (
        " (95% interval {:+.4f} to {:+.4f})".format(*result.interval) if result.interval else ""
    )
    say(f"\nThe second less the first: {result.difference:+.4f}{interval}.")
    say(f"It is better on {result.better:,} and worse on {result.worse:,}. {result.note}".strip())


def print_report(report: "Report", *, breakdowns: Sequence[str], all_metrics: bool = False) -> None:
    retrievers = report.retrievers
    metrics, headline = report.main_metrics, report.headline
    titles = [display.title(metric) for metric in metrics]

    def cells(part: dict[str, Any]) -> list[str]:
        values = ((metric, part["metrics"][metric]) for metric in metrics)
        figures = ("-" if value is None else display.figure(m, value) for m, value in values)
        return [f"{part['questions']:,}", *figures]

    for name, each in retrievers.items():
        interval = each["intervals"][headline]
        spread = (
            "; {} 95% interval {:.4f} to {:.4f}".format(display.title(headline), *interval)
            if interval
            else ""
        )
        say(f"{name}: {each['failed']:,} failed{spread}", bold=True)
        rows = [["all", *cells(each)]]
        for key in breakdowns:
            prefix = "hop depth " if key == "by_hop_depth" else ""
            parts = [[f"{prefix}{part}", *cells(scores)] for part, scores in each[key].items()]
            rows += [[""] * len(rows[0]), *parts] if len(parts) > 1 else []
        print_table(["", "N", *titles], rows)
        say()
    if all_metrics and retrievers:
        names = next(iter(retrievers.values()))["metrics"]
        table = (
            [
                display.title(m),
                *(display.figure(m, each["metrics"][m]) for each in retrievers.values()),
            ]
            for m in names
        )
        print_table(["Metric", *retrievers], table)
        say()
    for note in report.notes:
        say(note, dim=True)
    say(f"Saved as run {report.id}. For a page with every miss: kg report --html FILE", dim=True)


def _deliver(
    report: "Report",
    as_json: bool,
    all_metrics: bool,
    fail_under: float | None,
    save_questions: Path | None,
    html: Path | None,
    csv: Path | None,
) -> None:
    if as_json:
        print_json(report.to_dict())
    else:
        print_report(report, breakdowns=list(report.breakdowns), all_metrics=all_metrics)
    outputs = [
        (csv, report.write_csv),
        (html, report.write_html),
        (save_questions, report.write_questions),
    ]
    for path, write in outputs:
        if path:
            write(path)
            log.info("Wrote %s", path)
    if fail_under is not None:
        _require_at_least(report, fail_under)


def _require_at_least(report: "Report", threshold: float) -> None:
    if not report.manifest["finished"]:
        raise click.ClickException("The run is not finished, so it cannot pass --fail-under.")
    metric = report.headline
    scores = {name: each["metrics"][metric] or 0.0 for name, each in report.retrievers.items()}
    if low := [f"{name} {score:.4f}" for name, score in scores.items() if not score >= threshold]:
        raise click.ClickException(
            f"{display.title(metric)} is under {threshold}: {', '.join(low)}."
        )


COMMANDS = [bench, score, report, runs, compare]
