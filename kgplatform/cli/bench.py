"""Commands that run, score and compare benchmarks."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option
from typer.core import TyperCommand

from kgplatform.bench.reports import display
from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.output import print_json, print_table, say
from kgplatform.core.errors import KgError
from kgplatform.files.saving import in_the_way

if TYPE_CHECKING:
    from kgplatform.bench.reports.comparison import Comparison
    from kgplatform.bench.reports.report import Report

_SUITES = (
    "ckg, structural, passages, next-concept, extraction, abstention, false-premise or saturation."
)
_VALUES_IF_LEFT_OUT = {"--resume": "latest", "--generate": "direct", "--judge": ""}

_report_option = partial(Option, rich_help_panel="Report")
Csv = Annotated[Path | None, _report_option(help="Write every answer's scores.")]
Html = Annotated[Path | None, _report_option(help="Write a self-contained page.")]
SaveQuestions = Annotated[Path | None, _report_option(help="Write the cases, to edit and rerun.")]
FailUnder = Annotated[float | None, _report_option(help="Exit 1 if a retriever's F1 is lower.")]
MaxWrong = Annotated[
    float | None,
    _report_option(min=0, max=1, metavar="SHARE", help="Exit 1 if more answers are wrong."),
]
AllMetrics = Annotated[bool, _report_option("--all-metrics", help="Print every metric.")]


class BenchCommand(TyperCommand):
    """Lets `--resume`, `--generate` and `--judge` go without a value, which typer cannot do."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = []
        for word, following in zip_longest(args, args[1:], fillvalue="--"):
            is_bare = word in _VALUES_IF_LEFT_OUT and following.startswith("-") and following != "-"
            words.append(f"{word}={_VALUES_IF_LEFT_OUT[word]}" if is_bare else word)
        return super().parse_args(ctx, words)


def bench(
    retriever: Annotated[
        list[str] | None,
        Option(
            autocompletion=options.retriever_names,
            help="A name, FILE.py:FUNCTION, or a file of predictions. Repeatable; auto by default.",
        ),
    ] = None,
    domain: Annotated[list[str] | None, options.domain(help="A domain. Repeatable.")] = None,
    suite: Annotated[str | None, Option(help=_SUITES)] = None,
    questions: Annotated[Path | None, Option(help="Use this file or folder as the suite.")] = None,
    limit: Annotated[
        int | None, options.count(help="The most questions, spread over the categories.")
    ] = None,
    per_category: Annotated[int | None, options.count(help="Cases to make per category.")] = None,
    repeats: Annotated[int, options.count(help="How often to ask each question.")] = 1,
    seed: Annotated[int, Option(help="The seed of every random choice.")] = 42,
    costs: Annotated[
        bool, Option("--costs", help="Measure build and update cost, or cold latency.")
    ] = False,
    resume: Annotated[
        str | None, Option(metavar="[RUN]", help="Finish RUN, or the latest.")
    ] = None,
    generate: Annotated[
        Literal["direct", "refine", "self", "coach"] | None,
        options.llm(
            metavar="[METHOD]",
            help="Score prose from the evidence: direct (the default), refine, self, coach.",
        ),
    ] = None,
    coach: Annotated[str | None, options.llm(help="The model for --generate coach.")] = None,
    judge: Annotated[str | None, options.llm(metavar="[MODEL]", help="Grade the answers.")] = None,
    rephrase: Annotated[bool, options.llm("--rephrase", help="Ask in eight wordings.")] = False,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    natural_evidence: options.NaturalEvidence = False,
    no_relevance_filter: options.NoRelevanceFilter = False,
    csv: Csv = None,
    html: Html = None,
    save_questions: SaveQuestions = None,
    force: options.Force = False,
    fail_under: FailUnder = None,
    max_wrong: MaxWrong = None,
    all_metrics: AllMetrics = False,
    as_json: options.Json = False,
) -> None:
    """Score retrievers on the nodes and edges that they return."""
    for path in filter(None, (csv, html, save_questions)):
        if path.is_file() and not force:
            raise in_the_way(path)  # Now, and not after a long run.
    result = knowledge_base(model, max_cost).bench(
        domain or (),
        retrievers=retriever or (),
        suite=suite,
        questions=questions,
        resume=resume,
        limit=limit,
        per_category=per_category,
        repeats=repeats,
        seed=seed,
        costs=costs,
        generate=generate,
        coach=coach,
        judge=True if judge == "" else judge,
        rephrase=rephrase,
        natural_evidence=natural_evidence,
        relevance_filter=not no_relevance_filter,
    )
    _output_report(result, csv, html, save_questions, force, all_metrics, as_json)
    _require_scores(result, fail_under, max_wrong)


def score(
    recorded: Annotated[Path, Argument(help="A file or folder of recorded answers.")],
    csv: Csv = None,
    html: Html = None,
    save_questions: SaveQuestions = None,
    force: options.Force = False,
    fail_under: FailUnder = None,
    all_metrics: AllMetrics = False,
    as_json: options.Json = False,
) -> None:
    """Score answers that another system recorded as prose."""
    result = knowledge_base().score(recorded)
    _output_report(result, csv, html, save_questions, force, all_metrics, as_json)
    _require_scores(result, fail_under, None)


def report(
    run: Annotated[str | None, Argument(help="The run's id or folder.")] = None,
    csv: Csv = None,
    html: Html = None,
    save_questions: SaveQuestions = None,
    force: options.Force = False,
    fail_under: FailUnder = None,
    max_wrong: MaxWrong = None,
    all_metrics: AllMetrics = False,
    as_json: options.Json = False,
) -> None:
    """Score a saved run again; by default, the latest."""
    result = knowledge_base().report(run)
    _output_report(result, csv, html, save_questions, force, all_metrics, as_json)
    _require_scores(result, fail_under, max_wrong)


def runs(as_json: options.Json = False) -> None:
    """List the saved runs."""
    rows = knowledge_base().runs()
    if as_json:
        print_json({"runs": rows})
    elif rows:
        cells = ((row | {"retrievers": ", ".join(row["retrievers"])}).values() for row in rows)
        print_table([column.title() for column in rows.columns], cells)
    else:
        say("There are no saved runs. Make one with `kg bench`.")


def compare(
    first: Annotated[str, Argument(help="The baseline, as RUN or RUN:RETRIEVER.")],
    second: Annotated[str, Argument(help="The run to compare with it, in the same form.")],
    max_drop: Annotated[
        float | None, Option(min=0, max=1, help="Exit 1 if the second's F1 is lower by more.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Compare two runs question by question."""
    result = knowledge_base().compare(first, second)
    if as_json:
        print_json(result.to_dict())
    else:
        _print_comparison(result)
    if max_drop is not None and not round(-result.difference, 9) <= max_drop:
        metric = display.title(result.metric)
        raise KgError(f"{metric} dropped by {-result.difference:.4f}, which is over {max_drop}.")


def _print_comparison(result: "Comparison") -> None:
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
        scored = [each["metrics"] for each in retrievers.values()]
        table = ([display.title(m), *(display.figure(m, s[m]) for s in scored)] for m in scored[0])
        print_table(["Metric", *retrievers], table)
        say()
    for note in report.notes:
        say(note, dim=True)
    say(f"Saved as run {report.id}. For a page with every miss: kg report --html FILE", dim=True)


def _output_report(
    report: "Report",
    csv: Csv,
    html: Html,
    save_questions: SaveQuestions,
    force: bool,
    all_metrics: bool,
    as_json: bool,
) -> None:
    """Print a report, and write the files that were asked for."""
    if as_json:
        print_json(report.to_dict())
    else:
        print_report(report, breakdowns=list(report.breakdowns), all_metrics=all_metrics)
    writers = (report.write_csv, report.write_html, report.write_questions)
    for path, write in zip((csv, html, save_questions), writers, strict=True):
        if path:
            write(path, overwrite=force)
            say(f"Wrote {path}", err=True)


def _require_scores(report: "Report", fail_under: FailUnder, max_wrong: MaxWrong) -> None:
    def scores(metric: str) -> list[tuple[str, float]]:
        if not report.manifest["finished"]:
            raise KgError("The run is not finished, so it cannot pass.")
        return [(name, each["metrics"][metric] or 0.0) for name, each in report.retrievers.items()]

    if fail_under is not None:
        metric = report.headline
        if low := [f"{name} {x:.4f}" for name, x in scores(metric) if not x >= fail_under]:
            raise KgError(f"{display.title(metric)} is under {fail_under}: {', '.join(low)}.")
    if max_wrong is not None:
        if "wrong" not in report.main_metrics:
            raise KgError("This run does not count wrong answers. Use --fail-under.")
        if high := [f"{name} {x:.4f}" for name, x in scores("wrong") if not x <= max_wrong]:
            raise KgError(f"The share of wrong answers is over {max_wrong}: {', '.join(high)}.")
