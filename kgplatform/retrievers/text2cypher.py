"""The model writes a query, and writes it again if it fails or overlooks part of the question."""

import json
import re
from dataclasses import replace
from typing import Any

from kgplatform.core.errors import ModelError, QueryError
from kgplatform.language.reader.catalog import Item
from kgplatform.models.chat import Reply, Turn
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.retrievers import examples
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.hints import hints_for
from kgplatform.retrievers.oversights import EDGES, MOST_TRIES, Gist, Tries, asks_how_many
from kgplatform.retrievers.prompts import described, schema_text
from kgplatform.store.cypher.fitting import fitted
from kgplatform.store.cypher.lexer import tokenize
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.read import confined, tabulation

_FENCED = re.compile(r"```(?:cypher\b|[a-z]*\n)?(.*?)(```|\Z)", re.DOTALL | re.IGNORECASE)
# After a blank line, a capitalised word that is no clause starts a sentence.
_EXPLANATION = re.compile(
    r"\n\s*\n(?=[A-Z][a-z ])"
    r"(?!(?i:match|optional|where|with|return|order|limit|skip|unwind|union|call)\b)"
)
_SYSTEM = (
    "Write one read-only Cypher query that answers the question. Reply with the query only. "
    "Match only the labels that the question needs, and return just the columns that it asks for."
)
_NEGATES = re.compile(r"\bNOT\b(?! NULL)", re.IGNORECASE)
_COMPARES = re.compile(r" [<>]=? |\bfalse\b|= 0\b|\bIS NULL\b", re.IGNORECASE)
_RANKS = re.compile(r"\bLIMIT\b|\b(min|max|shortestPath)\(", re.IGNORECASE)


def retrieve(question: str, context: Context) -> Evidence:
    hints, steps = hints_for(question, context), list[str]()
    turns = [*_opening(context), hints.after(question, write=_as_cypher)]
    try:
        ending = _converse(turns, Tries(question, hints), steps, question, context)
    except ModelError as error:
        ending = Evidence(status="failed", note=str(error))
    return replace(ending, steps=tuple(steps))


def _converse(
    turns: list[Turn], tries: Tries, steps: list[str], question: str, context: Context
) -> Evidence:
    for number in range(MOST_TRIES):
        reply = context.timed_model.for_try(number).send(_SYSTEM, turns)
        query, is_whole = _query_in(reply)
        if re.match(r"NONE\b", query, re.IGNORECASE):
            steps.append("NONE")
            return Evidence(
                status="not_found",
                note="The model found that this graph cannot answer the question.",
            )
        fit = fitted(query, context.schema, context.stored.scope)
        try:
            if not is_whole:  # The first half of a query may run, and mean less.
                raise QueryError("The query was cut off. Write a shorter one.")
            result = confined.run(context.stored, fit.query, context.limit)
        except QueryError as error:
            problem = str(error)
            ending = Evidence(status="failed", note=f"The model's query failed: {problem}")
        else:
            # An unknown label makes a count of zero or a NOT true, which is no evidence either.
            problem = " ".join([*fit.warnings, *result.warnings])
            ending = Evidence(
                status="not_found",
                note=f"The query found nothing. {problem}",
                cypher=(result.cypher,),
            )
        if problem:
            own = f"This query failed: {query}\n" if is_whole else ""
            advice = f"{own}{problem[:600]}"
        else:
            evidence = _evidence(result, question, context)
            advice = problem = tries.add(evidence, _gist(fit.query, evidence))
        steps.append("\n".join([query, *fit.mends, problem]).strip())
        if not advice:
            break
        turns.append(advice)
    return tries.best() or ending


def _opening(context: Context) -> list[Turn]:
    """As turns, the examples also show a small model that a reply is the query and nothing else."""
    name_key = quoted(context.stored.scope.name_keys[0])
    graph = described(examples.SCHEMA, as_cypher=True)
    turns: list[Turn] = [f"A node's name is its property {name_key}. The graph:\n{graph}"]
    for example in examples.fitting(context):
        query = re.sub(r"\bname\b", lambda _: name_key, example.cypher)
        turns += [example.hinted, Reply(query)]
    return [*turns, f"{examples.END}\n{schema_text(context)}"]


def _as_cypher(item: Item) -> str:
    """A relationship is shown with its ends, or a small model takes it for a label."""
    if item.kind != "edge" or item.hops:
        return repr(item)
    source, target = (quoted(end.name) for end in item.ends)
    return f"(:{source})-[:{quoted(item.name)}]->(:{target})"


def _gist(query: str, answer: Evidence) -> Gist:
    code = "".join(text for kind, text in tokenize(query) if kind != "quoted")
    labels = {node.type for node in answer.nodes} if len(answer.columns) == 1 else set()
    return Gist(
        query.replace("\\'", "'"),
        negates=bool(_NEGATES.search(code)),
        spares_one="<>" in code,
        compares=bool(_COMPARES.search(code)),
        ranks=bool(_RANKS.search(code)),
        gives=EDGES
        if answer.edges and not answer.columns
        else labels.pop()
        if len(labels) == 1
        else "",
    )


def _query_in(reply: Reply) -> tuple[str, bool]:
    """The query without any explanation around it, and whether it is complete."""
    if fenced := _FENCED.search(reply.text):
        return fenced[1].strip(), reply.stop != "cut_off" or bool(fenced[2])
    query, *explanation = _EXPLANATION.split(reply.text, maxsplit=1)
    return query.strip(), reply.stop != "cut_off" or bool(explanation)


def _evidence(result: confined.Result, question: str, context: Context) -> Evidence:
    """The query's table. Its first column gives the items, and any column the edges."""
    cypher = (result.cypher,)
    everything = [value for row in result.rows for cell in row for value in cell]
    table = Evidence(cypher=cypher, total=result.total, truncated=result.total > len(result.rows))
    # Edges alone are shown with their ends, which say more than a column of types.
    if not all(isinstance(value, Edge) for value in everything):
        rows = tuple(tuple(map(tabulation.cell, row)) for row in result.table)
        table = replace(table, columns=tuple(result.columns), rows=rows)
    numbers = [value for value in everything if isinstance(value, int | float)]
    if len(numbers) == result.total == 1 and (len(everything) == 1 or asks_how_many(question)):
        return replace(table, value=numbers[0])

    edges = dict.fromkeys(value for value in everything if isinstance(value, Edge))
    first = [value for row in result.rows for value in row[0]]
    linked = [
        each for value in first if not isinstance(value, Edge) for each in _linked(value, context)
    ]
    nodes = {each.id: each for each in linked if isinstance(each, Node)}
    ends = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    known = context.stored.nodes
    return replace(
        table,
        nodes=tuple(nodes.values()),
        edges=tuple(edges),
        supporting=tuple(known[end] for end in ends if end in known and end not in nodes),
        literals=tuple(dict.fromkeys(each for each in linked if isinstance(each, str))),
    )


def _linked(value: Any, context: Context) -> list[Node | str]:
    """The nodes that a value stands for: models often return names or ids instead of nodes."""
    if isinstance(value, Node):
        return [value]
    if not isinstance(value := tabulation.cell(value), str):
        return [json.dumps(value, ensure_ascii=False, default=str)]
    named: list[Node | str] = [node for node in context.find(value) if node.name == value]
    return named or [context.stored.nodes.get(value, value)]
