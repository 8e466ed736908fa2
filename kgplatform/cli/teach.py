"""Commands for students, teachers and authors."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from kgplatform.cli.course_reports import print_analysis, print_changes
from kgplatform.cli.options import COUNT, PATH, domain_option, json_option, knowledge_base
from kgplatform.cli.output import print_json, say

log = logging.getLogger(__name__)


def _mastered_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--mastered-file", type=PATH, help="One name a line, a table, or a ticked plan."
        ),
        click.option(
            "--mastered",
            multiple=True,
            metavar="NAME",
            help="A mastered concept, which implies its prerequisites. Repeatable.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("goals", metavar="GOAL...", nargs=-1, required=True)
@domain_option
@_mastered_options
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "markdown", "csv", "mermaid"]),
    help="By default text, or what the ending of --out stands for: .md, .csv or .mmd.",
)
@click.option("--out", type=PATH, help="Write the plan to this file.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@json_option
def plan(
    goals: Sequence[str],
    domain: str | None,
    format_name: str | None,
    out: Path | None,
    force: bool,
    as_json: bool,
    **mastered: Any,
) -> None:
    """List what is still to be learned for some goals, in stages."""
    if as_json and format_name and not out:
        raise click.UsageError("--json and --format both ask for stdout. Drop one, or add --out.")
    result = knowledge_base().plan(goals, domain, **mastered)
    if out:
        result.save(out, format_name, overwrite=force)
        log.info("Wrote %s", out)
    if as_json:
        print_json(result.to_dict())
    elif not out:
        say(result.render(format_name or "text").removesuffix("\n"))
    if as_json or out or format_name in ("csv", "mermaid"):
        for note in result.notes:
            log.info("%s", note)


@click.command()
@domain_option
@_mastered_options
@click.option("-q", "--question", help="What the student asked.")
@click.option(
    "--strategy",
    type=click.Choice(["hybrid", "graph", "vector", "rerank"]),
    default="hybrid",
    show_default=True,
    help="hybrid and graph offer only what the student is ready for.",
)
@click.option("-k", type=COUNT, default=5, show_default=True, help="The most concepts to list.")
@click.option("--model", help="anthropic:MODEL or openai:MODEL, for a tutoring reply.")
@click.option("--no-tutor", "tutor", flag_value=False, default=True, help="Call no model.")
@json_option
def recommend(domain: str | None, model: str | None, as_json: bool, **options: Any) -> None:
    """Recommend what a student should study next, and say why."""
    result = knowledge_base(model).recommend(domain, **options)
    if as_json:
        print_json(result.to_dict())
        return
    for rank, suggestion in enumerate(result.suggestions, start=1):
        say(f"{rank}. {suggestion.name}", bold=True)
        say(f"   {suggestion.reason}")
    for note in result.notes:
        say(note, dim=True)
    if result.reply:
        say(f"\n{result.reply}")
        for citation in result.citations:
            say(f"[{citation.number}] {' '.join(citation.fact.split())}", dim=True)
    if (usage := result.usage).input_tokens:
        cost = "price unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        say(f"{usage.input_tokens + usage.output_tokens:,} tokens, {cost}", dim=True)


@click.command()
@click.argument("name", required=False)
@domain_option
@click.option("--top", type=COUNT, default=10, show_default=True, help="The rows of each table.")
@json_option
def analyze(name: str | None, domain: str | None, top: int, as_json: bool) -> None:
    """Find a course's bottlenecks, orphans, redundant edges and concepts used too early."""
    analysis = knowledge_base().analyze(name or domain, top=top)
    if as_json:
        print_json(analysis.to_dict())
    else:
        print_analysis(analysis, top)


@click.command()
@click.argument("path", type=PATH)
@domain_option
@click.option("--exit-code", is_flag=True, help="Exit 1 if they differ.")
@json_option
def diff(path: Path, domain: str | None, exit_code: bool, as_json: bool) -> None:
    """Show what loading a file would change in a domain. It changes nothing."""
    changes = knowledge_base().diff(path, domain)
    for warning in changes.warnings:
        log.warning("%s", warning)
    if as_json:
        print_json(changes.to_dict())
    else:
        print_changes(changes)
    if exit_code and len(changes):
        raise click.ClickException(f"{path} differs from {changes.domain}.")


COMMANDS = [plan, recommend, analyze, diff]
