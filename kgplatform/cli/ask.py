"""kg ask and kg search."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgplatform.cli.options import (
    COUNT,
    PATH,
    domain_option,
    json_option,
    knowledge_base,
    model_options,
)
from kgplatform.cli.output import print_json, print_table, say
from kgplatform.core.settings import DEFAULT_RESULT_LIMIT
from kgplatform.plan.evidence import Passage

if TYPE_CHECKING:
    from kgplatform.answer.answer import Answer


@click.command()
@click.argument("question", required=False)
@domain_option
@click.option("--questions", type=PATH, help='A file with {"domain", "question"} on each line.')
@click.option("--retriever", default="auto", show_default=True)
@click.option("--limit", type=COUNT, default=DEFAULT_RESULT_LIMIT, help="Where a result is cut.")
@click.option("--explain", is_flag=True, help="Show the Cypher, ready to paste, and the steps.")
@click.option("--prose", type=click.Choice(["direct", "refine"]), help="The model writes the text.")
@model_options
@json_option
def ask(
    question: str | None,
    domain: str | None,
    questions: Path | None,
    explain: bool,
    as_json: bool,
    model: str | None,
    max_cost: float | None,
    **options: Any,
) -> None:
    """Answer a question from a domain."""
    if (question is None) == (questions is None):
        raise click.UsageError("Give either a question or --questions FILE.")
    kb = knowledge_base(model, max_cost)
    if questions:
        for answer in kb.ask_file(questions, domain, **options):
            print_answer(answer, explain, as_json)
        return
    answer = kb.ask(question or "", domain, **options)
    if as_json or not answer.error:
        print_answer(answer, explain, as_json)
    if answer.error:
        raise click.ClickException(answer.error)


@click.command()
@click.argument("text")
@domain_option
@click.option("-k", type=COUNT, default=10, show_default=True, help="How many to return.")
@click.option("--embedder", metavar="MODEL", help="Fail unless the domain was embedded with it.")
@json_option
def search(text: str, domain: str | None, k: int, embedder: str | None, as_json: bool) -> None:
    """Find the nodes nearest in meaning, an exact name first."""
    rows = knowledge_base().search(text, domain, k=k, embedder=embedder)
    if as_json:
        print_json({"nodes": rows})
    elif rows:
        cells = ([row["id"], row["name"], row["type"], f"{row['score']:.3f}"] for row in rows)
        print_table(["Id", "Name", "Type", "Score"], cells)
    else:
        say("Nothing matches.")


def print_answer(answer: "Answer", explain: bool = False, as_json: bool = False) -> None:
    if as_json:
        print_json(answer.to_dict())
        return
    say(answer.text)
    for citation in answer.citations:
        cited = citation.element.place if isinstance(citation.element, Passage) else citation.fact
        say(f"[{citation.number}] {cited or 'Not retrieved.'}", dim=True)
    if answer.usage.input_tokens:
        usage = answer.usage
        cost = "price unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        say(
            f"{answer.retriever}: {usage.input_tokens + usage.output_tokens:,} tokens, {cost}",
            dim=True,
        )
    if explain:
        comments = [line for step in [*answer.steps, answer.reading] for line in step.splitlines()]
        say("\n".join(["", *(f"// {line}" for line in comments), answer.explain()]), fg="cyan")


COMMANDS = [ask, search]
