"""Calls a model through Anthropic's SDK."""

import json
import os
from typing import Any

import anthropic

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import ModelSettings
from kgplatform.models import chat
from kgplatform.models.chat import Reply, Request, Stop, ToolCall, Turn

_STOPS: dict[str | None, Stop] = {
    "max_tokens": "cut_off",
    "pause_turn": "paused",
    "refusal": "refused",
    "model_context_window_exceeded": "overflow",
    "schema_enforcement_failed": "off_schema",
}
_CACHED = {"cache_control": {"type": "ephemeral"}}


class AnthropicBackend:
    def __init__(self, model: str, settings: ModelSettings) -> None:
        key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if not key and not os.environ.get("ANTHROPIC_BASE_URL"):
            raise ModelSetupError("Set ANTHROPIC_API_KEY to use an Anthropic model.")
        self._key = key or "no-key-needed"
        self._options: dict[str, Any] = {"model": model, "max_tokens": settings.max_tokens}
        self._client = anthropic.Anthropic(
            api_key=self._key, timeout=settings.seconds, max_retries=chat.RETRIES
        )
        self.url = str(self._client.base_url)

    def send(self, request: Request) -> Reply:
        options: dict[str, Any] = self._options | {
            "system": [{"type": "text", "text": request.system, **_CACHED}],
            "messages": [_message(turn) for turn in request.turns],
        }
        if request.tools:
            options["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in request.tools
            ]
            # Cache what comes before the question, for the next one, and all, for the next step.
            question = max(i for i, turn in enumerate(request.turns) if isinstance(turn, str))
            for index in {max(question - 1, 0), len(request.turns) - 1}:
                blocks = options["messages"][index]["content"]
                blocks[-1] = {**blocks[-1], **_CACHED}
        if request.schema:
            options["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
        try:
            return _reply(self._client.messages.create(**options))
        except anthropic.APIStatusError as error:
            raise chat.http_failure(error.status_code, error.message, self._key) from None
        except anthropic.APIConnectionError as error:
            timed_out = isinstance(error, anthropic.APITimeoutError)
            raise chat.connection_failure("ANTHROPIC_BASE_URL", timed_out=timed_out) from None
        except (AttributeError, TypeError, ValueError) as error:
            raise ModelError("The server's reply is not in Anthropic's form.") from error


def _message(turn: Turn) -> dict[str, Any]:
    if isinstance(turn, str):
        return {"role": "user", "content": [{"type": "text", "text": turn}]}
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
    )
