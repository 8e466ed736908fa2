"""The model writes a query; the server's errors and warnings go back to it for repair."""

import json
import re
from dataclasses import replace
from typing import Any

from kgplatform.core.errors import ModelError, QueryError
from kgplatform.models.chat import Reply, Turn
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.retrievers import examples
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.hints import hints_for
from kgplatform.retrievers.prompts import asks_how_many, schema_text
from kgplatform.store.cypher.fitting import fitted
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.read import confined, tabulation

_REPAIRS = 2
_EXAMPLES = 3
_FENCED = re.compile(r"```(?:cypher\b|[a-z]*\n)?(.*?)(```|\Z)", re.DOTALL | re.IGNORECASE)
# After a blank line, a capitalised word that is no clause starts a sentence.
_EXPLANATION = re.compile(
    r"\n\s*\n(?=[A-Z][a-z ])"
    r"(?!(?i:match|optional|where|with|return|order|limit|skip|unwind|union|call)\b)"
)
_SYSTEM = (
    "Write one read-only Cypher query that answers the question. Reply with the query only. "
    "Return just the columns that are asked for. Use only the graph's own labels, relationships "
    "and properties. If they cannot answer the question, reply NONE."
)


def retrieve(question: str, context: Context) -> Evidence:
    name_key = quoted(context.stored.scope.name_keys[0])
    graph = examples.after(f"{schema_text(context)}\nA node's name is its property {name_key}.")
    hints = hints_for(question, context)
    turns = _as_turns(examples.nearest(question, _EXAMPLES, len(hints.sure)), name_key)
    turns.append(examples.BACK + hints.after(question))
    steps: list[str] = []
    for _ in range(_REPAIRS + 1):
        try:
            reply = context.timed_model.send(f"{_SYSTEM}\n\n{graph}", turns)
        except ModelError as error:
            return Evidence(status="failed", note=str(error), steps=tuple(steps))
        query, is_whole = _query_in(reply)
        if re.match(r"NONE\b", query, re.IGNORECASE):
            note = "The model found that this graph cannot answer the question."
            return Evidence(status="not_found", note=note, steps=(*steps, "NONE"))
        fit = fitted(query, context.schema, context.stored.scope)
        try:
            if not is_whole:  # The first half of a query may run, and mean less.
                raise QueryError("The query was cut off. Write a shorter one.")
            result = confined.run(context.stored, fit.query, context.limit)
        except QueryError as error:
            problem = str(error)
            evidence = Evidence(status="failed", note=f"The model's query failed: {problem}")
        else:
            result = replace(result, warnings=[*fit.warnings, *result.warnings])
            problem, evidence = " ".join(result.warnings), _evidence(result, question, context)
        steps.append("\n".join([query, *fit.mends, problem]).strip())
        if not problem:
            break
        own = f"Your query: {query}\n" if is_whole else ""
        turns += [reply, f"{own}{problem[:600]}\nReply with the corrected query, or NONE."]
    return replace(evidence, steps=tuple(steps))


def _as_turns(shown: list[examples.Example], name_key: str) -> list[Turn]:
    """As turns, the examples also show a small model that a reply is the query and nothing else."""
    turns: list[Turn] = []
    for example in shown:
        turns += [example.question, Reply(re.sub(r"\bname\b", lambda _: name_key, example.cypher))]
    return turns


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
    if result.warnings or not everything:
        # An unknown label makes a count of zero or a NOT true, which is no evidence either.
        note = " ".join(["The query found nothing.", *result.warnings])
        return Evidence(status="not_found", note=note, cypher=cypher)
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
