"""The model calls made for one question, and what they used."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kgplatform.core.errors import ModelError
from kgplatform.models.allowance import Allowance
from kgplatform.models.chat import Reply, Request, Tool, ToolCall, Turn
from kgplatform.models.failures import TOO_LONG
from kgplatform.models.model import Budget, Model
from kgplatform.models.schemas import conformed

_MOST_PAUSES = 3
_SAMPLES_APART = 1_000  # The numbers between are for the repeats of a benchmark.
_FAILURES = {
    "refused": "The model refused to answer.",
    "overflow": TOO_LONG,
    "paused": "The model paused again and again without finishing.",
    "cut_off": "The model's reply was cut off. Raise KG_MODEL_MAX_TOKENS.",
}
_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)


@dataclass
class Meter:
    """Adds up tokens and cost. `cost_usd` becomes None after a call of unknown price."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0

    def add(self, other: "Meter") -> None:
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens
        costs = self.cost_usd, other.cost_usd
        self.cost_usd = None if costs[0] is None or costs[1] is None else costs[0] + costs[1]


@dataclass(frozen=True)
class Session:
    model: Model
    budget: Budget = field(default_factory=Budget)
    sample: int = 0
    meter: Meter = field(default_factory=Meter)
    allowance: Allowance = field(default_factory=Allowance)

    def for_one_search(self) -> "Session":
        """This session, for the short replies that find one question's answer in limited time."""
        return replace(self, allowance=Allowance(self.model.question_seconds, is_brief=True))

    def for_try(self, number: int) -> "Session":
        """This session, for a retriever's later try, which should not just repeat its first."""
        return replace(self, sample=self.sample + _SAMPLES_APART * number)

    def send(
        self,
        system: str,
        turns: Sequence[Turn],
        *,
        tools: Sequence[Tool] = (),
        schema: Mapping[str, Any] | None = None,
    ) -> Reply:
        """Get a reply, which may be cut off or off its schema. A refusal or overflow raises."""
        request = Request(system, list(turns), tools, schema)
        earlier_text = ""
        for _ in range(_MOST_PAUSES + 1):
            reply = self.model.complete(request, self.budget, self.sample, self.allowance)
            self.meter.add(Meter(reply.input_tokens, reply.output_tokens, self.model.price(reply)))
            if reply.stop != "paused":
                break
            earlier_text += reply.text
            request = replace(request, turns=[*request.turns, reply])
        if reply.stop in ("refused", "overflow", "paused"):
            reason = f" Its reason: {reply.refusal}" if reply.refusal else ""
            raise ModelError(_FAILURES[reply.stop] + reason)
        text = _THINKING.sub("", earlier_text + reply.text).strip()
        return replace(reply, text=text, calls=[_conformed(call, tools) for call in reply.calls])

    def text(self, system: str, prompt: str) -> str:
        reply = self.send(system, [prompt])
        if reply.stop == "cut_off":
            raise ModelError(_FAILURES[reply.stop])
        if not reply.text:
            raise ModelError("The model's reply was empty.")
        return reply.text

    def structured(
        self,
        system: str,
        prompt: str,
        fields: Mapping[str, Any],
        examples: Sequence[tuple[str, Mapping[str, Any]]] = (),
        mend: Callable[[Any], Any] = lambda value: value,
    ) -> dict[str, Any]:
        """Ask for a JSON object with these fields, and once more if the reply is not one.

        `examples` are prompts with their replies. As earlier turns they keep a small model brief.
        """
        turns: list[Turn] = []
        for asked, replied in examples:
            turns += [asked, Reply(json.dumps(replied, separators=(",", ":")))]
        return self.constrained(system, [*turns, prompt], object_of(fields), mend)

    def constrained(
        self,
        system: str,
        turns: Sequence[Turn],
        schema: Mapping[str, Any],
        mend: Callable[[Any], Any] = lambda value: value,
    ) -> dict[str, Any]:
        """Get a whole reply that is valid under `schema`, whose root must be an object.

        Each provider is given as much of the schema as it can enforce, and the rest is checked
        here. An invalid reply is asked for once more.
        """
        import jsonschema

        turns = list(turns)
        for _ in range(2):
            reply = self.send(system, turns, schema=schema)
            try:
                value, _ = json.JSONDecoder().raw_decode(reply.text, max(reply.text.find("{"), 0))
                jsonschema.validate(value := mend(conformed(value, schema)), schema)
                return dict(value)
            except jsonschema.ValidationError as error:
                problem = error.message
            except (ValueError, RecursionError):
                problem = "it was cut off" if reply.stop == "cut_off" else "it is not JSON"
            advice = f"That is unusable: {problem}. Reply with only JSON of: {json.dumps(schema)}"
            turns += [reply, advice]
        for length in (len(turns) - 4, len(turns) - 2):
            self.model.forget(Request(system, turns[:length], (), schema), self.sample)
        raise ModelError(f"The model's reply was not the JSON asked for: {problem}.")


def _conformed(call: ToolCall, tools: Sequence[Tool]) -> ToolCall:
    schema = next((tool.parameters for tool in tools if tool.name == call.name), {})
    try:
        given = json.loads(call.arguments)
        mended = conformed(given, schema)
    except (ValueError, RecursionError):
        return call
    return call if mended == given else replace(call, arguments=json.dumps(mended))


def object_of(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": dict(fields),
        "required": list(fields),
        "additionalProperties": False,
    }


def array_of(items: Mapping[str, Any], least: int, most: int) -> dict[str, Any]:
    """The bounds stop a small model from running on."""
    return {"type": "array", "items": dict(items), "minItems": least, "maxItems": most}


def list_of(item_type: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": item_type}}
