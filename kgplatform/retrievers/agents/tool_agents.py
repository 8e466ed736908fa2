"""The two tool-using agents. They run in one loop, with different tools and examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kgplatform.core.errors import ModelError, QueryError, UsageError
from kgplatform.models import notation
from kgplatform.models.chat import Reply, Tool, ToolCall, ToolResult, Turn
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import examples
from kgplatform.retrievers.agents import calls, tools
from kgplatform.retrievers.agents.gists import gist_of
from kgplatform.retrievers.agents.patterns import ANY, ONE_WAY, OTHER, REPEATED
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.hints import Hints, hints_for, reference_to
from kgplatform.retrievers.oversights import MOST_TRIES, Tries
from kgplatform.retrievers.prompts import described, schema_text

SEMANTIC_TOOLS = (tools.search, tools.neighbors, tools.submit, tools.decline)
COT_TOOLS = (tools.answer, tools.explore, tools.path, tools.search, tools.decline)
MOST_TURNS = 8

_SYSTEM = (
    "Answer from the graph with tool calls. A node is a name, a result such as h1, or a label, "
    f'which is the same node in every condition; "{OTHER}Label" is a second one. {ANY} is any node '
    f"or relation, {ONE_WAY} any relation in that direction, and R{REPEATED} a chain of R. "
    "Decline if the graph lacks the name, relation or property."
)
_NUDGE = "Reply with a tool call: give the answer, or decline."
_MOST_REPEATS = 2
_CALLS_A_TURN = 8


def semantic(question: str, context: Context) -> Evidence:
    """It gets no linked names, since its method is to find its own way in by meaning."""
    return _Agent(question, context, SEMANTIC_TOOLS, None).run(examples.SEARCHING)


def chain_of_thought(question: str, context: Context) -> Evidence:
    return _Agent(question, context, COT_TOOLS, hints_for(question, context)).run(
        examples.fitting(context)
    )


class _Agent:
    """One question's run. It ends only with a tool that answers or declines."""

    def __init__(
        self,
        question: str,
        context: Context,
        offered: Sequence[calls.AgentTool],
        hints: Hints | None,
    ) -> None:
        self._question, self._context, self._offered = question, context, offered
        self._is_hinted, self._hints = hints is not None, hints or Hints({})
        self._space, self._tries = Workspace(context, hints), Tries(question, self._hints)
        self._steps: list[str] = []
        self._made: Counter[tuple[str, str]] = Counter()

    def run(self, shown: Sequence[examples.Example]) -> Evidence:
        try:
            ending = self._converse(self._opening(shown))
        except ModelError as error:
            ending = _failed(str(error))
        return replace(ending, steps=tuple(self._steps))

    def _converse(self, turns: list[Turn]) -> Evidence:
        tries = 0
        for _ in range(MOST_TURNS):
            model = self._context.timed_model.for_try(tries)
            reply = model.send(_SYSTEM, turns, tools=self._tools())
            self._steps += [f"The model said: {reply.text}"] if reply.text else []
            if reply.stop == "cut_off":
                return _failed("The model's reply was cut off. Raise KG_MODEL_MAX_TOKENS.")
            if not reply.calls:
                if _NUDGE in turns:
                    return _failed("The model replied twice without calling a tool.")
                turns += [reply, _NUDGE]
                continue
            match self._turn(reply.calls):
                case Evidence() as ending:
                    return ending
                case str(advice):  # Without the reply, which a small model would only repeat.
                    if (tries := tries + 1) == MOST_TRIES:
                        return self._tries.best() or self._given_up(advice)
                    turns.append(advice)
                case results:
                    if max(self._made.values()) > _MOST_REPEATS:
                        return _failed("The model kept repeating itself, and gave no answer.")
                    turns += [reply, results]
        return _failed(f"The model gave no answer in {MOST_TURNS} turns.")

    def _turn(self, made: Sequence[ToolCall]) -> Evidence | str | list[ToolResult]:
        """The end of the run, advice in place of an answer that will not do, or the results."""
        results = []
        for number, call in enumerate(made):
            self._made[call.name, call.arguments] += 1
            self._steps.append(f"{call.name} {call.arguments}")
            try:
                if number >= _CALLS_A_TURN:
                    raise BadCallError("That is too many calls at once.")
                outcome = calls.run(self._offered, self._space, call)
            except (BadCallError, QueryError, UsageError) as error:
                self._steps[-1] += f" -> {error}"
                if call.name == tools.answer.name:
                    return str(error)
                results.append(ToolResult(call.id, str(error), is_error=True))
                continue
            if isinstance(outcome, Evidence):
                return self._weighed(outcome)
            self._steps[-1] += f" -> {outcome}"
            results.append(ToolResult(call.id, outcome))
        return results

    def _weighed(self, ending: Evidence) -> Evidence | str:
        if not ending.plan:
            return ending
        searched = " ".join(text for name, text in self._made if name == tools.search.name)
        advice = self._tries.add(ending, gist_of(ending, searched))
        self._steps[-1] += f" -> {advice}" if advice else ""
        return advice or self._tries.best() or ending

    def _given_up(self, problem: str) -> Evidence:
        if self._space.unknown_name:
            return self._space.declined()
        return _failed(f"The model's last call failed: {problem}")

    def _tools(self) -> list[Tool]:
        return calls.describe(self._offered, self._space, self._hints.unknown)

    def _opening(self, shown: Sequence[examples.Example]) -> list[Turn]:
        """The examples come first and the question last, so a model reads each part only once."""
        turns: list[Turn] = [f"The graph:\n{described(examples.SCHEMA, as_cypher=False)}"]
        offered = self._tools()
        for example in shown:
            turns.append(example.hinted if self._is_hinted else example.question)
            for written, result in example.turns:
                thought, call = notation.read(written, offered, f"example{len(turns):03}")
                turns += [Reply(thought, calls=[call]), [ToolResult(call.id, result)]]
        asked = self._hints.after(self._question, partial(reference_to, context=self._context))
        return [*turns, f"{examples.END}\n{schema_text(self._context, as_cypher=False)}", asked]


def _failed(note: str) -> Evidence:
    return Evidence(status="failed", note=note)
