"""The model writes a query; the server's errors and warnings go back to it for repair."""

import json
import re
from dataclasses import replace
from typing import Any

from kgplatform.core.errors import QueryError
from kgplatform.models.chat import Reply, Turn
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.prompts import asks_how_many, schema_text, with_names
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.read import confined

_REPAIRS = 2
_FENCED = re.compile(r"```(?:cypher\b|[a-z]*\n)?(.*?)(```|\Z)", re.DOTALL | re.IGNORECASE)
# After a blank line, a capitalised word that is no clause starts a sentence.
_EXPLANATION = re.compile(
    r"\n\s*\n(?=[A-Z][a-z ])"
    r"(?!(?i:match|optional|where|with|return|order|limit|skip|unwind|union|call)\b)"
)
_SYSTEM = """\
Write one read-only Cypher query that answers the question. Reply with the query only.
Return nodes, or relationships, or one count or boolean. Use only this schema; if it cannot \
answer the question, reply NONE.

{schema}
A node's name is its property {name}."""


def retrieve(question: str, context: Context) -> Evidence:
    name_key = quoted(context.stored.scope.name_keys[0])
    system = _SYSTEM.format(schema=schema_text(context), name=name_key)
    turns = [*_examples(context, name_key), with_names(question, context)]
    steps: list[str] = []
    for _ in range(_REPAIRS + 1):
        reply = context.model.send(system, turns)
        query, is_whole = _query_in(reply)
        if re.match(r"NONE\b", query, re.IGNORECASE):
            note = "The model found that this graph cannot answer the question."
            return Evidence(status="not_found", note=note, steps=(*steps, "NONE"))
        try:
            if not is_whole:  # The first half of a query may run, and mean less.
                raise QueryError("The query was cut off. Write a shorter one.")
            result = confined.run(context.stored, query, context.limit)
        except QueryError as error:
            problem = str(error)
            evidence = Evidence(status="failed", note=f"The model's query failed: {problem}")
        else:
            problem, evidence = " ".join(result.warnings), _evidence(result, question, context)
        steps.append(f"{query}\n{problem}".strip())
        if not problem:
            break
        turns += [reply, f"{problem[:600]}\nReply with the corrected query, or NONE."]
    return replace(evidence, steps=tuple(steps))


def _query_in(reply: Reply) -> tuple[str, bool]:
    """The query without any explanation around it, and whether it is complete."""
    if fenced := _FENCED.search(reply.text):
        return fenced[1].strip(), reply.stop != "cut_off" or bool(fenced[2])
    query, *explanation = _EXPLANATION.split(reply.text, maxsplit=1)
    return query.strip(), reply.stop != "cut_off" or bool(explanation)


def _examples(context: Context, name_key: str) -> list[Turn]:
    """Example turns made from the domain's commonest pattern, with X and Y for names.

    As turns, they also show a small model that a reply is the query and nothing else.
    """
    if not context.schema.patterns:
        return []
    pattern = max(context.schema.patterns, key=lambda each: each.count)
    source, edge, target = map(quoted, (pattern.source, pattern.type, pattern.target))
    verb = pattern.type.lower().replace("_", " ")

    def to(name: str) -> str:
        return f'-[:{edge}]->(:{target} {{{name_key}: "{name}"}})'

    return [
        f"Which {pattern.source} {verb} X but not Y?",
        Reply(f"MATCH (n:{source}){to('X')} WHERE NOT (n){to('Y')} RETURN DISTINCT n"),
        f"X {verb} how many of {pattern.target}?",
        Reply(
            f'MATCH (:{source} {{{name_key}: "X"}})-[:{edge}]->(n:{target}) '
            "RETURN count(DISTINCT n)"
        ),
        "Which relationships join X and Y?",
        Reply(f'MATCH ({{{name_key}: "X"}})-[r]-({{{name_key}: "Y"}}) RETURN r'),
    ]


def _evidence(result: confined.Result, question: str, context: Context) -> Evidence:
    """Take the first column as the answer, other columns as details, and edges from any column."""
    cypher = (result.cypher,)
    everything = [value for row in result.rows for cell in row for value in cell]
    if result.warnings or not everything:
        # An unknown label makes a count of zero or a NOT true, which is no evidence either.
        note = " ".join(["The query found nothing.", *result.warnings])
        return Evidence(status="not_found", note=note, cypher=cypher)
    numbers = [value for value in everything if isinstance(value, int | float)]
    if len(numbers) == 1 and (len(everything) == 1 or asks_how_many(question)):
        return Evidence(value=numbers[0], cypher=cypher)

    edges = dict.fromkeys(value for value in everything if isinstance(value, Edge))
    first = [value for row in result.rows for value in row[0]]
    linked = [
        each for value in first if not isinstance(value, Edge) for each in _linked(value, context)
    ]
    nodes = {each.id: each for each in linked if isinstance(each, Node)}
    ends = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    known = context.stored.nodes
    return Evidence(
        nodes=tuple(nodes.values()),
        edges=tuple(edges),
        supporting=tuple(known[end] for end in ends if end in known and end not in nodes),
        details=_details(result, context),
        literals=tuple(dict.fromkeys(each for each in linked if isinstance(each, str))),
        cypher=cypher,
        total=result.total,
        truncated=result.total > len(result.rows),
    )


def _details(result: confined.Result, context: Context) -> dict[str, dict[str, Any]]:
    details: dict[str, dict[str, Any]] = {}
    for first, *rest in result.rows:
        subjects = _linked(first[0], context) if len(first) == 1 and rest else []
        for node in (each for each in subjects if isinstance(each, Node)):
            for column, cell in zip(result.columns[1:], rest, strict=True):
                shown = [getattr(each, "name", each) for each in cell if not isinstance(each, Edge)]
                details.setdefault(node.id, {}).setdefault(column, []).extend(shown)
    return {
        node_id: {name: ", ".join(map(str, values)) for name, values in columns.items() if values}
        for node_id, columns in details.items()
    }


def _linked(value: Any, context: Context) -> list[Node | str]:
    """The nodes that a value stands for: models often return names or ids instead of nodes."""
    if isinstance(value, Node):
        return [value]
    if not isinstance(value, str):
        return [json.dumps(value, ensure_ascii=False, default=str)]
    named: list[Node | str] = [node for node in context.find(value) if node.name == value]
    return named or [context.stored.nodes.get(value, value)]
