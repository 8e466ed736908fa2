"""Worked examples on an imaginary graph, replayed as turns before the real question.

Small models follow these where they ignore instructions. They are the same for every domain, so
they stay in the provider's prompt cache.
"""

import json
from typing import Any

from kgplatform.models.chat import Reply, ToolCall, ToolResult, Turn

_Step = tuple[str, dict[str, Any], str]

_GRAPH = "Graph:\n(:Farm)-[:GROWS]->(:Crop)\n(:Farm)-[:SELLS]->(:Crop)\n(:Crop {height})\n\n"


def _call(tool: str, result: str = "ok", **arguments: str) -> _Step:
    return tool, arguments, result


def _turns(first_question: str, *transcript: str | _Step) -> list[Turn]:
    turns: list[Turn] = [_GRAPH + first_question]
    for entry in transcript:
        if isinstance(entry, str):
            turns.append(entry)
        else:
            tool, arguments, result = entry
            call = ToolCall(f"example{len(turns):02}", tool, json.dumps(arguments))
            turns += [Reply("", calls=[call]), [ToolResult(call.id, result)]]
    return turns


SEMANTIC = _turns(
    "Which farms grow rye?",
    _call("search", "h1: 1 nodes (Rye)", text="rye"),
    _call("neighbors", "h2: 2 nodes (Ash; Elm)", of="h1", relation="GROWS"),
    _call("submit", handle="h2"),
    "How many crops does Ash sell?",
    _call("search", "h1: 1 nodes (Ash)", text="Ash"),
    _call("neighbors", "h2: 1 nodes (Oat)", of="h1", relation="SELLS"),
    _call("submit", handle="h2", answer="count"),
    "Who founded Elm?",
    _call("decline"),
)

CHAIN_OF_THOUGHT = _turns(
    "How many crops over 2 high does Ash grow?",
    _call("neighbors", "h1: 1 nodes (Rye)", of="Ash", relation="GROWS", where="height > 2"),
    _call("submit", handle="h1", answer="count"),
    "Which farms grow Rye but not Oat?",
    _call("neighbors", "h1: 1 nodes (Elm)", of="Rye", relation="GROWS", not_of="Oat"),
    _call("submit", handle="h1"),
    "Who founded Elm?",
    _call("decline"),
    "Which farms sell both Rye and Oat?",
    _call("neighbors", "h1: 1 nodes (Ash)", of="Rye", relation="SELLS", also_of="Oat"),
    _call("submit", handle="h1"),
    "Who sells the crops that Elm grows?",
    _call("neighbors", "h1: 1 nodes (Ash)", of="Elm", relation="GROWS", then="SELLS"),
    _call("submit", handle="h1"),
    "Which farm grows the most crops?",
    _call("most", "h1: 1 nodes (Elm; count: 4)", among="Farm", relation="GROWS"),
    _call("submit", handle="h1"),
    "Which relationships join Ash and Rye?",
    _call("edges", "h1: 1 edges (Ash GROWS Rye)", of="Ash", to="Rye"),
    _call("submit", handle="h1"),
    "List the edges of Elm to crops, other than selling.",
    _call("edges", "h1: 1 edges (Elm GROWS Rye)", of="Elm", to="Crop", except_relation="SELLS"),
    _call("submit", handle="h1"),
    "How many SELLS edges are there?",
    _call("edges", "h1: 9 edges (Ash SELLS Oat, ...)", relation="SELLS"),
    _call("submit", handle="h1", answer="count"),
)
