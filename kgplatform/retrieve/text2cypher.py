"""The model writes a query; the server's errors and warnings go back to it for repair."""

import json
import re
from dataclasses import replace
from typing import Any

from kgplatform.errors import QueryError
from kgplatform.evidence import Edge, Evidence, Node
from kgplatform.models.chat import Turn
from kgplatform.retrieve.briefing import schema_text, with_names
from kgplatform.retrieve.context import Context
from kgplatform.store import untrusted
from kgplatform.store.syntax import quoted

_REPAIRS = 2
_FENCED = re.compile(r"```(?:cypher\b|[a-z]*\n)?(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_SYSTEM = """\
Write one read-only Cypher query that answers the question. Reply with the query only.
Return nodes, or relationships, or one count or boolean. Use only this schema; if it cannot \
answer the question, reply NONE.

{schema}
A node's name is its property {name}.

{examples}"""


def retrieve(question: str, context: Context) -> Evidence:
    name_key = quoted(context.stored.scope.name_keys[0])
    system = _SYSTEM.format(
        schema=schema_text(context), name=name_key, examples=_examples(context, name_key)
    )
    turns: list[Turn] = [with_names(question, context)]
    steps: list[str] = []
    for _ in range(_REPAIRS + 1):
        reply = context.model.send(system, turns)
        query = (match[1] if (match := _FENCED.search(reply.text)) else reply.text).strip()
        if re.match(r"NONE\b", query, re.IGNORECASE):
            note = "The model found that this graph cannot answer the question."
            return Evidence(status="not_found", note=note, steps=(*steps, "NONE"))
        try:
            if reply.stop == "cut_off":  # The first half of a query may run, and mean less.
                raise QueryError("The query was cut off. Write a shorter one.")
            result = untrusted.run(context.stored, query, context.limit)
        except QueryError as error:
            problem = str(error)
            evidence = Evidence(status="failed", note=f"The model's query failed: {problem}")
        else:
            problem, evidence = " ".join(result.warnings), _evidence(result, context)
        steps.append(f"{query}\n{problem}".strip())
        if not problem:
            break
        turns += [reply, f"{problem[:600]}\nReply with the corrected query, or NONE."]
    return replace(evidence, steps=tuple(steps))


def _examples(context: Context, name_key: str) -> str:
    """From the domain's commonest pattern, with made-up names: no real question is among them."""
    if not context.schema.patterns:
        return ""
    pattern = max(context.schema.patterns, key=lambda each: each.count)
    source, edge, target = map(quoted, (pattern.source, pattern.type, pattern.target))

    def to(name: str) -> str:
        return f'-[:{edge}]->(:{target} {{{name_key}: "{name}"}})'

    start = f"MATCH (n:{source}){to('X')}"
    return (
        f"{pattern.source} nodes linked to X but not to Y:\n"
        f"{start} WHERE NOT (n){to('Y')} RETURN DISTINCT n\n"
        f"How many {pattern.source} nodes are linked to X:\n"
        f"{start} RETURN count(DISTINCT n)\n"
        "The relationships between X and Y:\n"
        f'MATCH ({{{name_key}: "X"}})-[r]-({{{name_key}: "Y"}}) RETURN r'
    )


def _evidence(result: untrusted.Result, context: Context) -> Evidence:
    """Edges answer if there are any. Otherwise the first column does; the rest describes it."""
    cypher = (result.cypher,)
    everything = [value for row in result.rows for cell in row for value in cell]
    if result.warnings or not everything:
        # An unknown label makes a count of zero or a NOT true, which is no evidence either.
        note = " ".join(["The query found nothing.", *result.warnings])
        return Evidence(status="not_found", note=note, cypher=cypher)
    if len(everything) == 1 and isinstance(everything[0], int | float):
        return Evidence(value=everything[0], cypher=cypher)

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
        literals=tuple(dict.fromkeys(each for each in linked if isinstance(each, str))),
        cypher=cypher,
        total=result.total,
        truncated=result.total > len(result.rows),
    )


def _linked(value: Any, context: Context) -> list[Node | str]:
    """Models often return names or ids where they were asked for nodes."""
    if isinstance(value, Node):
        return [value]
    if not isinstance(value, str):
        return [json.dumps(value, ensure_ascii=False, default=str)]
    named: list[Node | str] = [node for node in context.find(value) if node.name == value]
    return named or [context.stored.nodes.get(value, value)]
