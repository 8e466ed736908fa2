"""Calls a model through Anthropic's SDK."""

import json
import os
from collections.abc import Sequence
from typing import Any

import anthropic

from kgplatform.core.errors import ModelSetupError
from kgplatform.core.settings import ModelSettings
from kgplatform.models import chat, failures, schemas
from kgplatform.models.allowance import Allowance
from kgplatform.models.chat import Reply, Request, Stop, Tool, ToolCall, Turn

_STOPS: dict[str | None, Stop] = {
    "max_tokens": "cut_off",
    "pause_turn": "paused",
    "refusal": "refused",
    "model_context_window_exceeded": "overflow",
    "schema_enforcement_failed": "off_schema",
}
_CACHED = {"cache_control": {"type": "ephemeral"}}
# The most strict tools in a request, and the most optional and union-typed parameters among them.
_STRICT_LIMITS = (20, 24, 16)


class AnthropicBackend:
    def __init__(self, model: str, settings: ModelSettings) -> None:
        key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if not key and not os.environ.get("ANTHROPIC_BASE_URL"):
            raise ModelSetupError("Set ANTHROPIC_API_KEY to use an Anthropic model.")
        self._key = key or "no-key-needed"
        self._model, self._settings = model, settings
        self._client = anthropic.Anthropic(api_key=self._key, max_retries=0)
        self.url = str(self._client.base_url)
        self._fallbacks = failures.Fallbacks(
            low_cap=failures.CAP_REFUSED, not_strict=r"\bstrict\b|too complex|grammar|[Rr]ecursive"
        )

    def send(self, request: Request, allowance: Allowance, sample: int) -> Reply:
        def attempt(fallbacks: frozenset[str]) -> Reply:
            options = self._options(request, fallbacks)
            with allowance.call(self._settings.seconds) as seconds:
                return failures.call(
                    lambda: _reply(self._client.messages.create(**options, timeout=seconds)),
                    anthropic,
                    self._key,
                    "ANTHROPIC_BASE_URL",
                )

        return self._fallbacks.attempt(attempt)

    def _options(self, request: Request, fallbacks: frozenset[str]) -> dict[str, Any]:
        options: dict[str, Any] = {
            "model": self._model,
            "max_tokens": chat.token_cap(self._settings, low="low_cap" in fallbacks),
            "system": [{"type": "text", "text": request.system, **_CACHED}],
            "messages": [_message(turn) for turn in request.turns],
        }
        if request.tools:
            options["tools"] = _tools(request.tools, strict="not_strict" not in fallbacks)
            # Cache what comes before the question, for the next one, and all, for the next step.
            question = max(i for i, turn in enumerate(request.turns) if isinstance(turn, str))
            for index in {max(question - 1, 0), len(request.turns) - 1}:
                blocks = options["messages"][index]["content"]
                blocks[-1] = {**blocks[-1], **_CACHED}
        output: dict[str, Any] = {"effort": self._settings.effort} if self._settings.effort else {}
        if request.schema:
            schema = anthropic.transform_schema(dict(request.schema))
            output["format"] = {"type": "json_schema", "schema": schema}
        return options | ({"output_config": output} if output else {})


def _tools(tools: Sequence[Tool], *, strict: bool) -> list[dict[str, Any]]:
    """As many of the tools are strict as the limits allow, in their order."""
    described: list[dict[str, Any]] = []
    room = list(_STRICT_LIMITS)
    for tool in tools:
        entry = {"name": tool.name, "description": tool.description}
        parts = list(schemas.parts(tool.parameters))
        optional = sum(len(p.get("properties", {}).keys() - p.get("required", ())) for p in parts)
        unions = sum("anyOf" in p or "oneOf" in p or isinstance(p.get("type"), list) for p in parts)
        left = [has - needs for has, needs in zip(room, (1, optional, unions), strict=True)]
        if strict and min(left) >= 0:
            room, schema = left, anthropic.transform_schema(dict(tool.parameters))
            described.append({**entry, "input_schema": schema, "strict": True})
        else:
            described.append({**entry, "input_schema": tool.parameters})
    return described


def _message(turn: Turn) -> dict[str, Any]:
    if isinstance(turn, str):
        return {"role": "user", "content": [{"type": "text", "text": turn.strip() or "…"}]}
    if isinstance(turn, Reply):
        calls = [
            {"type": "tool_use", "id": c.id, "name": c.name, "input": json.loads(c.arguments)}
            for c in turn.calls
        ]
        return {
            "role": "assistant",
            "content": list(turn.blocks) or calls or [{"type": "text", "text": turn.text or "…"}],
        }
    results = [
        {"type": "tool_result", "tool_use_id": r.call_id, "content": r.text, "is_error": r.is_error}
        for r in turn
    ]
    return {"role": "user", "content": results}


def _reply(message: anthropic.types.Message) -> Reply:
    usage = message.usage
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    why = message.stop_details
    return Reply(
        text="".join(block.text for block in message.content if block.type == "text"),
        stop=_STOPS.get(message.stop_reason, "done"),
        calls=[
            ToolCall(block.id, block.name, json.dumps(block.input))
            for block in message.content
            if block.type == "tool_use"
        ],
        input_tokens=usage.input_tokens + read + written,
        output_tokens=usage.output_tokens,
        cache_read_tokens=read,
        cache_write_tokens=written,
        blocks=[
            block.to_dict(mode="json", exclude_none=True, warnings=False)
            for block in message.content
            if block.type != "text" or block.text.strip()
        ],
        refusal=(why.explanation or why.category or "") if why else "",
    )
