"""Worked examples on an imaginary graph, replayed as turns before the real question.

Small models follow these where they ignore instructions. They are the same for every domain, so
they stay in the provider's prompt cache.
"""

import json
from typing import Any

from kgplatform.models.chat import Reply, ToolCall, ToolResult, Turn

_Step = tuple[str, dict[str, Any], str]

_GRAPH = "Graph:\n(:Farm)-[:GROWS]->(:Crop)\n(:Farm)-[:SELLS]->(:Crop)\n(:Crop {height})\n\n"
_SUBMIT: _Step = ("submit", {"handle": "h1"}, "ok")
_SUBMIT_SECOND: _Step = ("submit", {"handle": "h2"}, "ok")
_COUNT: _Step = ("submit", {"handle": "h1", "answer": "count"}, "ok")
_DECLINE: _Step = ("decline", {}, "ok")


def _turns(*examples: tuple[str, list[_Step]]) -> list[Turn]:
    turns: list[Turn] = []
    for question, steps in examples:
        turns.append(question if turns else _GRAPH + question)
        for tool, arguments, result in steps:
            call = ToolCall(f"example{len(turns):02}", tool, json.dumps(arguments))
            turns += [Reply("", calls=[call]), [ToolResult(call.id, result)]]
    return turns


SEMANTIC = _turns(
    (
        "Which farms grow rye?",
        [
            ("search", {"text": "rye"}, "h1: 1 nodes (Rye)"),
            ("neighbors", {"of": "h1", "relation": "GROWS"}, "h2: 2 nodes (Ash; Elm)"),
            _SUBMIT_SECOND,
        ],
    ),
    (
        "How many crops does Ash sell?",
        [
            ("search", {"text": "Ash"}, "h1: 1 nodes (Ash)"),
            ("neighbors", {"of": "h1", "relation": "SELLS"}, "h2: 1 nodes (Oat)"),
            ("submit", {"handle": "h2", "answer": "count"}, "ok"),
        ],
    ),
    ("Who founded Elm?", [_DECLINE]),
)

CHAIN_OF_THOUGHT = _turns(
    (
        "How many crops over 2 high does Ash grow?",
        [
            (
                "neighbors",
                {"of": "Ash", "relation": "GROWS", "where": "height > 2"},
                "h1: 1 nodes (Rye)",
            ),
            _COUNT,
        ],
    ),
    (
        "Which farms grow Rye but not Oat?",
        [
            ("neighbors", {"of": "Rye", "relation": "GROWS", "not_of": "Oat"}, "h1: 1 nodes (Elm)"),
            _SUBMIT,
        ],
    ),
    ("Who founded Elm?", [_DECLINE]),
    (
        "Which farms sell both Rye and Oat?",
        [
            (
                "neighbors",
                {"of": "Rye", "relation": "SELLS", "also_of": "Oat"},
                "h1: 1 nodes (Ash)",
            ),
            _SUBMIT,
        ],
    ),
    (
        "Who sells the crops that Elm grows?",
        [
            ("neighbors", {"of": "Elm", "relation": "GROWS", "then": "SELLS"}, "h1: 1 nodes (Ash)"),
            _SUBMIT,
        ],
    ),
    (
        "Which farm grows the most crops?",
        [("most", {"among": "Farm", "relation": "GROWS"}, "h1: 1 nodes (Elm; count: 4)"), _SUBMIT],
    ),
    (
        "Which relationships join Ash and Rye?",
        [("edges", {"of": "Ash", "to": "Rye"}, "h1: 1 edges (Ash GROWS Rye)"), _SUBMIT],
    ),
    (
        "List the edges of Elm to crops, other than selling.",
        [
            (
                "edges",
                {"of": "Elm", "to": "Crop", "except_relation": "SELLS"},
                "h1: 1 edges (Elm GROWS Rye)",
            ),
            _SUBMIT,
        ],
    ),
    (
        "How many SELLS edges are there?",
        [("edges", {"relation": "SELLS"}, "h1: 9 edges (Ash SELLS Oat, ...)"), _COUNT],
    ),
)
