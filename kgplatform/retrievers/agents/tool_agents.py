"""The two tool-using agents. They run in one loop, with different tools and examples."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kgplatform.core.errors import ModelError, QueryError, UsageError
from kgplatform.models.chat import Reply, ToolCall, ToolResult, Turn
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import examples
from kgplatform.retrievers.agents import calls, tools
from kgplatform.retrievers.agents.oversights import oversight
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.hints import Hints, hints_for
from kgplatform.retrievers.prompts import schema_text

SEMANTIC_TOOLS = (tools.search, tools.neighbors, tools.submit, tools.decline)
COT_TOOLS = (
    *(tools.neighbors, tools.edges, tools.combine, tools.filter_, tools.most),
    *(tools.table, tools.path, tools.search, tools.submit, tools.decline),
)
MOST_TURNS = 8

_SYSTEM = (
    "Answer from the graph with tool calls only. Tools take a node's name, a label or a handle, "
    f"and return a new handle. {calls.ANY} is any node or relation, and {calls.MISSING} is one "
    "that the graph lacks. Submit the handle that holds the answer. Decline if the graph has no "
    "such name, relation or property."
)
_NUDGE = "Reply with a tool call. Submit a handle, or call decline."
_EXAMPLES = 2
_MOST_REPEATS = 2
_CALLS_A_TURN = 8


def semantic(question: str, context: Context) -> Evidence:
    """It gets no linked names, since its method is to find its own way in by meaning."""
    return _Agent(question, context, SEMANTIC_TOOLS, Hints({})).run(examples.SEARCHING)


def chain_of_thought(question: str, context: Context) -> Evidence:
    hints = hints_for(question, context)
    shown = examples.nearest(question, _EXAMPLES, len(hints.sure))
    return _Agent(question, context, COT_TOOLS, hints).run(shown)


class _Agent:
    """One question's run. Only `submit` answers it, and only `decline` declines it."""

    def __init__(
        self, question: str, context: Context, offered: Sequence[calls.AgentTool], hints: Hints
    ) -> None:
        self._question, self._context, self._offered = question, context, offered
        self._hints = hints
        self._space = Workspace(context)
        self._space.names += [str(each.reference) for each in hints.meanings if each.node]
        self._steps: list[str] = []
        self._made: Counter[tuple[str, str]] = Counter()
        self._was_warned = False

    def run(self, shown: Sequence[examples.Example]) -> Evidence:
        turns = _opening(self._context, [examples.DECLINED, *shown])
        turns.append(examples.BACK + self._hints.after(self._question, for_tools=True))
        for turn in range(1, MOST_TURNS + 1):
            described = calls.describe(self._offered, self._space, self._hints.unknown)
            try:
                reply = self._context.timed_model.send(_SYSTEM, turns, tools=described)
            except ModelError as error:
                return self._failed(str(error))
            self._steps += [f"The model said: {reply.text}"] if reply.text else []
            if reply.stop == "cut_off":
                return self._failed("The model's reply was cut off. Raise KG_MODEL_MAX_TOKENS.")
            if not reply.calls:
                if _NUDGE in turns:
                    return self._failed("The model replied twice without calling a tool.")
                turns += [reply, _NUDGE]
                continue
            results = []
            for number, call in enumerate(reply.calls):
                outcome = self._call(call, number, is_last_turn=turn == MOST_TURNS)
                if isinstance(outcome, Evidence):
                    return replace(outcome, steps=(*self._steps, f"{call.name} {call.arguments}"))
                results.append(outcome)
                self._steps.append(f"{call.name} {call.arguments} -> {outcome.text}")
            if max(self._made.values()) > _MOST_REPEATS:
                return self._failed("The model kept repeating itself, and gave no answer.")
            turns += [reply, results]
        return self._failed(f"The model gave no answer in {MOST_TURNS} turns.")

    def _call(self, call: ToolCall, number: int, *, is_last_turn: bool) -> ToolResult | Evidence:
        self._made[call.name, call.arguments] += 1
        is_repeat = self._made[call.name, call.arguments] > 1 and call.name != tools.submit.name
        try:
            if is_repeat or number >= _CALLS_A_TURN:
                raise BadCallError("Do not repeat calls. Try another, or submit or decline.")
            outcome = calls.run(self._offered, self._space, call)
        except (BadCallError, QueryError, UsageError) as error:
            return ToolResult(call.id, str(error), is_error=True)
        if isinstance(outcome, str):
            return ToolResult(call.id, outcome)
        searched = " ".join(text for name, text in self._made if name == tools.search.name)
        doubt = outcome.plan and oversight(self._question, self._hints, outcome.plan, searched)
        if doubt and not (self._was_warned or is_last_turn):
            self._was_warned = True
            advice = "Mend that, or decline. If it is right as it is, submit it again."
            return ToolResult(call.id, f"{doubt} {advice}", is_error=True)
        return replace(outcome, note=doubt) if doubt else outcome

    def _failed(self, note: str) -> Evidence:
        return Evidence(status="failed", note=note, steps=tuple(self._steps))


def _opening(context: Context, shown: Sequence[examples.Example]) -> list[Turn]:
    turns: list[Turn] = [examples.after(schema_text(context))]
    for example in shown:
        turns.append(example.question)
        for each in example.calls:
            call = ToolCall(f"example{len(turns):02}", each.tool, json.dumps(each.arguments))
            turns += [Reply(each.thought, calls=[call]), [ToolResult(call.id, each.result)]]
    return turns
