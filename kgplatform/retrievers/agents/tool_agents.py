"""The two tool-using agents. They run in one loop, with different tools and examples."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kgplatform.core.errors import QueryError, UsageError
from kgplatform.models.chat import ToolResult, Turn
from kgplatform.plan.evidence import Evidence, Status
from kgplatform.retrievers.agents import demonstrations, tools
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.prompts import asks_how_many, schema_text, with_names

SEMANTIC_TOOLS = (tools.search, tools.neighbors, tools.submit, tools.decline)
COT_TOOLS: tuple[tools.GraphTool, ...] = (
    *(tools.neighbors, tools.edges, tools.combine, tools.common, tools.most),
    *(tools.lookup, tools.path, tools.search, tools.submit, tools.decline),
)
MOST_TURNS = 8

_SYSTEM = (
    "Answer from the graph with tool calls only. Tools take a node's name, a label or a handle, "
    "and return a new handle. Submit the handle that holds the answer. Decline if the graph has no "
    "such name, relation or property."
)
_MOST_REPEATS = 2
_CALLS_A_TURN = 8
_NAMES_EDGES = re.compile(r"\b(edges|links|relations|relationships?|connections?)\b", re.IGNORECASE)


def semantic(question: str, context: Context) -> Evidence:
    turns = [*demonstrations.SEMANTIC, _graph(context), question]
    return _run(question, turns, SEMANTIC_TOOLS, context)


def chain_of_thought(question: str, context: Context) -> Evidence:
    prompt = with_names(question, context)
    prompt += "\nFor edges, call edges." if _NAMES_EDGES.search(question) else ""
    turns = [*demonstrations.CHAIN_OF_THOUGHT, _graph(context), prompt]
    return _run(question, turns, COT_TOOLS, context)


def _graph(context: Context) -> str:
    return f"Those were examples. Now the real graph:\n{schema_text(context)}"


def _run(
    question: str, opening: Sequence[Turn], offered: Sequence[tools.GraphTool], context: Context
) -> Evidence:
    space = Workspace(context, asks_how_many=asks_how_many(question))
    described = [tools.describe(tool) for tool in offered]
    turns = list(opening)
    steps: list[str] = []
    made: Counter[str] = Counter()
    ending = f"reached the limit of {MOST_TURNS} turns"
    for _ in range(MOST_TURNS):
        reply = context.model.send(_SYSTEM, turns, tools=described)
        if not reply.calls or reply.stop == "cut_off":
            ending = "was cut off" if reply.stop == "cut_off" else "stopped"
            steps += [f"The model said: {reply.text}"] if reply.text else []
            break
        results = []
        for number, call in enumerate(reply.calls):
            made[signature := f"{call.name} {call.arguments}"] += 1
            try:
                if (made[signature] > 1 and call.name != "submit") or number >= _CALLS_A_TURN:
                    raise BadCallError("Do not repeat calls. Try another, or submit or decline.")
                outcome = tools.call(offered, space, call)
            except (BadCallError, QueryError, UsageError) as error:
                results.append(ToolResult(call.id, str(error), is_error=True))
            else:
                if isinstance(outcome, Evidence):
                    return replace(outcome, steps=(*steps, signature))
                results.append(ToolResult(call.id, outcome))
            steps.append(f"{signature} -> {results[-1].text}")
        if max(made.values()) > _MOST_REPEATS:
            ending = "kept repeating itself"
            break
        turns += [reply, results]
    return _without_submission(space, steps, ending)


def _without_submission(space: Workspace, steps: list[str], ending: str) -> Evidence:
    if space.handles:
        handle = list(space.handles)[-1]
        evidence = tools.submit(space, handle)
        note = (
            f"The model {ending} without submitting, so its last handle, {handle}, is the answer."
        )
        return replace(evidence, steps=(*steps, note))
    note = f"The model {ending} without retrieving anything."
    status: Status = "not_found" if ending == "stopped" else "failed"
    return Evidence(status=status, note=note, steps=(*steps, note))
