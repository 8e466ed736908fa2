"""Commands that ask a domain questions and search it."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from kgplatform.cli import options
from kgplatform.cli.connection import import_without_pandas, knowledge_base, start_while_importing
from kgplatform.cli.output import print_json, print_table, print_usage, say, warn
from kgplatform.core.errors import KgError, LimitError, UsageError
from kgplatform.core.settings import DEFAULT_RESULT_LIMIT

if TYPE_CHECKING:
    from kgplatform.answer.answer import Answer

_ONE_SOURCE = "Give either a question or --questions FILE, or a question on each line of stdin."


def ask(
    question: Annotated[str | None, Argument(help="The question, in quotes.")] = None,
    domain: options.Domain = None,
    questions: Annotated[Path | None, Option(help='Lines of {"domain", "question"}.')] = None,
    retriever: Annotated[
        str, Option(autocompletion=options.retriever_names, help="How to find the evidence.")
    ] = "auto",
    limit: Annotated[int, options.count(help="The most rows.")] = DEFAULT_RESULT_LIMIT,
    explain: Annotated[bool, Option("--explain", help="Show the Cypher and the steps.")] = False,
    csv: Annotated[Path | None, Option(help="Write the answer's table to this file.")] = None,
    force: options.Force = False,
    prose: Annotated[
        Literal["direct", "refine"] | None, options.llm(help="The model writes the text.")
    ] = None,
    model: options.Model = None,
    max_cost: options.MaxCost = None,
    natural_evidence: options.NaturalEvidence = False,
    no_relevance_filter: options.NoRelevanceFilter = False,
    as_json: options.Json = False,
) -> None:
    """Answer a question from a domain.

    With no question, it reads one from each line of stdin. Each may follow up the answer before.
    """
    if question is not None and questions:
        raise UsageError(_ONE_SOURCE)
    if csv and question is None:
        raise UsageError("--csv writes one answer. Give the question as an argument.")
    if question and retriever == "auto" and not (prose or model):  # No option can be at fault.
        start_while_importing()
    import_without_pandas()
    kb = knowledge_base(model, max_cost)
    settings: dict[str, Any] = {"retriever": retriever, "limit": limit, "prose": prose}
    settings |= {"natural_evidence": natural_evidence, "relevance_filter": not no_relevance_filter}
    if questions:
        for answer in kb.ask_file(questions, domain, **settings):
            print_answer(answer, explain, as_json)
        return
    if question is None:
        show = partial(print_answer, explain=explain, as_json=as_json)
        _converse(partial(kb.ask, domain=domain, **settings), show, retriever)
        return
    answer = kb.ask(question, domain, **settings)
    if as_json or not answer.error:
        print_answer(answer, explain, as_json)
    if answer.error:
        raise KgError(answer.error)
    if csv:
        answer.write_csv(csv, overwrite=force)
        say(f"Wrote {csv}", err=True)
        if answer.truncated and answer.value is None:
            warn([f"{csv} has only the first {len(answer.rows):,} rows. Raise --limit for all."])


def _converse(
    ask_one: Callable[..., "Answer"], show: Callable[["Answer"], None], retriever: str
) -> None:
    """Answer each line of stdin, with the answer before it at hand."""
    from kgplatform.answer.asking import failure

    is_typed, previous = sys.stdin.isatty(), None
    for question in filter(None, map(str.strip, _typed_lines() if is_typed else sys.stdin)):
        try:
            answer = ask_one(question, previous=previous)
        except LimitError as error:
            answer = failure(question, retriever, error)
        show(answer)
        # Someone who sees a question declined rewords it. A script goes on as if it were answered.
        if answer.status == "answered" or not is_typed:
            previous = answer
    if previous is None and not is_typed:
        raise UsageError(_ONE_SOURCE)


def _typed_lines() -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    say('Ask a question, then follow it up with "which of them...". Ctrl-D leaves.', err=True)
    session: PromptSession[str] = PromptSession(output=create_output(sys.stderr))
    while True:
        try:
            yield session.prompt("ask> ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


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
    from kgplatform.answer.wording import cell_text, needs_a_table, summarise
    from kgplatform.plan.evidence import Passage

    if as_json:
        print_json(answer.to_dict())
        return
    if needs_a_table(answer.evidence):
        say(summarise(answer.evidence))
        print_table(answer.columns, (map(cell_text, row) for row in answer.rows))
    else:
        say(answer.text)
    for citation in answer.citations:
        cited = citation.element.place if isinstance(citation.element, Passage) else citation.fact
        say(f"[{citation.number}] {cited or 'Not retrieved.'}", dim=True)
    print_usage(answer.usage, f"{answer.retriever}: ")
    if explain:
        comments = [line for step in [*answer.steps, answer.reading] for line in step.splitlines()]
        query = f"{plain};" if (plain := answer.plain_cypher) else answer.explain()
        say("\n".join(["", *(f"// {line}" for line in comments), query]), fg="cyan")
