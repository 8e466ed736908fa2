"""Commands that ask a domain questions and search it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from kgplatform.cli import options
from kgplatform.cli.connection import import_driver_without_pandas, knowledge_base
from kgplatform.cli.output import print_json, print_table, print_usage, say
from kgplatform.core.errors import KgError, UsageError
from kgplatform.core.settings import DEFAULT_RESULT_LIMIT

if TYPE_CHECKING:
    from kgplatform.answer.answer import Answer


def ask(
    question: Annotated[str | None, Argument(help="The question, in quotes.")] = None,
    domain: options.Domain = None,
    questions: Annotated[Path | None, Option(help='Lines of {"domain", "question"}.')] = None,
    retriever: Annotated[
        str, Option(autocompletion=options.retriever_names, help="How to find the evidence.")
    ] = "auto",
    limit: Annotated[int, options.count(help="The most nodes or edges.")] = DEFAULT_RESULT_LIMIT,
    explain: Annotated[bool, Option("--explain", help="Show the Cypher and the steps.")] = False,
    prose: Annotated[
        Literal["direct", "refine"] | None, options.llm(help="The model writes the text.")
    ] = None,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    natural_evidence: options.NaturalEvidence = False,
    no_relevance_filter: options.NoRelevanceFilter = False,
    as_json: options.Json = False,
) -> None:
    """Answer a question from a domain."""
    if (question is None) == (questions is None):
        raise UsageError("Give either a question or --questions FILE.")
    import_driver_without_pandas()
    kb = knowledge_base(model, max_cost)
    settings: dict[str, Any] = {"retriever": retriever, "limit": limit, "prose": prose}
    settings |= {"natural_evidence": natural_evidence, "relevance_filter": not no_relevance_filter}
    if questions:
        for answer in kb.ask_file(questions, domain, **settings):
            print_answer(answer, explain, as_json)
        return
    answer = kb.ask(question or "", domain, **settings)
    if as_json or not answer.error:
        print_answer(answer, explain, as_json)
    if answer.error:
        raise KgError(answer.error)


def search(
    text: Annotated[str, Argument(help="What to look for.")],
    domain: options.Domain = None,
    k: Annotated[int, options.count("-k", help="How many nodes to return.")] = 10,
    embedder: Annotated[str | None, Option(help="Fail if the domain uses another model.")] = None,
    as_json: options.Json = False,
) -> None:
    """Find the nodes nearest in meaning. An exact name comes first."""
    rows = knowledge_base().search(text, domain, k=k, embedder=embedder)
    if as_json:
        print_json({"nodes": rows})
    elif rows:
        cells = ([row["id"], row["name"], row["type"], f"{row['score']:.3f}"] for row in rows)
        print_table(["Id", "Name", "Type", "Score"], cells)
    else:
        say("Nothing matches.")


def print_answer(answer: "Answer", explain: bool = False, as_json: bool = False) -> None:
    from kgplatform.plan.evidence import Passage

    if as_json:
        print_json(answer.to_dict())
        return
    say(answer.text)
    for citation in answer.citations:
        cited = citation.element.place if isinstance(citation.element, Passage) else citation.fact
        say(f"[{citation.number}] {cited or 'Not retrieved.'}", dim=True)
    print_usage(answer.usage, f"{answer.retriever}: ")
    if explain:
        comments = [line for step in [*answer.steps, answer.reading] for line in step.splitlines()]
        say("\n".join(["", *(f"// {line}" for line in comments), answer.explain()]), fg="cyan")
