"""Calls any server that speaks OpenAI's chat protocol, such as Ollama or vLLM."""

import json
import os
from typing import Any

import openai
from openai.types.chat import ChatCompletion

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import ModelSettings
from kgplatform.models import chat
from kgplatform.models.chat import Reply, Request, Stop, ToolCall, Turn

_STOPS: dict[str, Stop] = {"length": "cut_off", "content_filter": "refused"}


class OpenAIBackend:
    def __init__(self, model: str, settings: ModelSettings) -> None:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        is_elsewhere = bool(os.environ.get("OPENAI_BASE_URL"))
        if not key and not is_elsewhere:
            raise ModelSetupError(
                "Set OPENAI_BASE_URL to your server (for Ollama, http://localhost:11434/v1), "
                "or OPENAI_API_KEY to use OpenAI."
            )
        self._key = key or "no-key-needed"
        self._client = openai.OpenAI(
            api_key=self._key, timeout=settings.seconds, max_retries=chat.RETRIES
        )
        self.url = str(self._client.base_url)
        # OpenAI has renamed the limit, and most compatible servers have not.
        is_openai = self._client.base_url.host == "api.openai.com"
        limit = "max_completion_tokens" if is_openai else "max_tokens"
        self._options: dict[str, Any] = {"model": model, limit: settings.max_tokens}

    def send(self, request: Request) -> Reply:
        messages = [{"role": "system", "content": request.system}]
        for message in (message for turn in request.turns for message in _messages(turn)):
            if message["role"] == messages[-1]["role"] == "user":  # Some templates refuse two.
                messages[-1]["content"] += f"\n\n{message['content']}"
            else:
                messages.append(message)
        options: dict[str, Any] = self._options | {"messages": messages}
        if request.tools:
            options["tools"] = [{"type": "function", "function": vars(t)} for t in request.tools]
            options["tool_choice"] = "required"  # An agent answers by a call, never in prose.
        if request.schema:
            schema = {"name": "reply", "schema": request.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        try:
            return _reply(self._client.chat.completions.create(**options))
        except openai.APIStatusError as error:
            raise chat.http_failure(error.status_code, error.message, self._key) from None
        except openai.APIConnectionError as error:
            timed_out = isinstance(error, openai.APITimeoutError)
            raise chat.connection_failure("OPENAI_BASE_URL", timed_out=timed_out) from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise ModelError("The server's reply is not in OpenAI's form.") from error


def _messages(turn: Turn) -> list[dict[str, Any]]:
    if isinstance(turn, str):
        return [{"role": "user", "content": turn}]
    if isinstance(turn, Reply):
        calls = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": _valid(c)}}
            for c in turn.calls
        ]
        return [
            {"role": "assistant", "content": turn.text, **({"tool_calls": calls} if calls else {})}
        ]
    return [{"role": "tool", "tool_call_id": each.call_id, "content": each.text} for each in turn]


def _valid(call: ToolCall) -> str:
    """A call's arguments, or {} if they are broken: servers refuse bad JSON in the history."""
    try:
        json.loads(call.arguments)
    except ValueError:
        return "{}"
    return call.arguments


def _as_json(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments or {})


def _reply(completion: ChatCompletion) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    details = usage.prompt_tokens_details if usage else None
    # Compatible servers stray from the protocol, and the SDK passes on whatever they send.
    content: Any = choice.message.content or ""
    return Reply(
        text=content if isinstance(content, str) else "".join(p.get("text", "") for p in content),
        stop="refused" if choice.message.refusal else _STOPS.get(choice.finish_reason, "done"),
        calls=[
            ToolCall(call.id, call.function.name, _as_json(call.function.arguments))
            for call in choice.message.tool_calls or []
            if call.type == "function"
        ],
        input_tokens=(usage.prompt_tokens or 0) if usage else 0,
        output_tokens=(usage.completion_tokens or 0) if usage else 0,
        cache_read_tokens=(details.cached_tokens or 0) if details else 0,
    )
