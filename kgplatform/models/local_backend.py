"""Calls the built-in model, or another GGUF file, on a llama.cpp server that we manage."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import openai

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import Settings
from kgplatform.models import chat, failures, openai_chat
from kgplatform.models.chat import Reply, Request, Tool, ToolCall, Turn
from kgplatform.runtime.llama.server import ModelServer
from kgplatform.runtime.llama.weights import Weights

_LONGEST_CALL = 512
_HOW_TO_CALL = 'Reply with one call of a tool, as JSON: {"name": ..., "arguments": {...}}. Tools:'


class LocalBackend:
    def __init__(self, weights: Weights, settings: Settings) -> None:
        self._server, self._settings = ModelServer(weights, settings), settings.model
        # Replies are cached under this. A user's own file may be replaced by another.
        version = "" if weights.repository else f"?{weights.path.stat().st_mtime_ns}"
        self.url = weights.path.as_uri() + version

    def send(self, request: Request) -> Reply:
        cap = chat.token_cap(self._settings, low=True)
        if not request.tools:
            return self._complete(request, cap)
        # With its own tool calls, llama.cpp lets a model ramble first. A schema does not.
        reply = self._complete(
            _with_calls_as_json(request), self._settings.max_tokens or _LONGEST_CALL
        )
        try:
            call = json.loads(reply.text)
            made = ToolCall(
                f"call{len(request.turns)}", call["name"], json.dumps(call["arguments"])
            )
        except (ValueError, LookupError, TypeError):
            return reply
        return replace(reply, text="", calls=[made])

    def _complete(self, request: Request, cap: int) -> Reply:
        options = openai_chat.options(request, request.schema)
        options |= {"model": "local", "max_tokens": cap, "temperature": 0}
        thinks = self._settings.effort not in (None, "none")
        options["extra_body"] = {"chat_template_kwargs": {"enable_thinking": thinks}}
        with (
            self._server.turn() as endpoint,
            openai.OpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key,
                timeout=self._settings.seconds,
                max_retries=0,
                http_client=openai.DefaultHttpxClient(trust_env=False),  # Never through a proxy.
            ) as client,
        ):

            def send() -> Reply:
                return openai_chat.reply(client.chat.completions.create(**options))

            try:
                return failures.call(send, openai, endpoint.key, "KG_MODEL", retries=0)
            except failures.PromptTooLongError:
                raise ModelError(
                    f"The prompt does not fit the model's context of {self._settings.context:,} "
                    "tokens. Raise KG_MODEL_CONTEXT, which takes more memory."
                ) from None
            except failures.UnreachableError:
                raise ModelSetupError(
                    "The model's server ended before it replied: it was stopped, or memory ran "
                    f"out. Run the command again. Its log is {self._server.log_file}."
                ) from None


def _with_calls_as_json(request: Request) -> Request:
    """The request in plain turns, which any chat template takes, with a schema for one call."""
    listed = [f"{t.name}: {t.description} {_compact(t.parameters)}" for t in request.tools]
    system = "\n".join([request.system, "", _HOW_TO_CALL, *listed])
    return Request(system, list(map(_plain, request.turns)), schema=_one_call_of(request.tools))


def _plain(turn: Turn) -> Turn:
    if isinstance(turn, str):
        return turn
    if isinstance(turn, Reply):
        calls = ({"name": c.name, "arguments": json.loads(c.valid_arguments())} for c in turn.calls)
        return Reply("\n".join(json.dumps(c, ensure_ascii=False) for c in calls) or turn.text)
    return "\n".join(f"<tool_response>\n{result.text}\n</tool_response>" for result in turn)


def _one_call_of(tools: Sequence[Tool]) -> dict[str, Any]:
    calls = [
        {
            "type": "object",
            "properties": {
                "name": {"const": tool.name},
                "arguments": {"additionalProperties": False, **tool.parameters},
            },
            "required": ["name", "arguments"],
            "additionalProperties": False,
        }
        for tool in tools
    ]
    # A reference is resolved from the root, so the tools' definitions move there.
    shared = {k: v for tool in tools for k, v in tool.parameters.get("$defs", {}).items()}
    return {"anyOf": calls, **({"$defs": shared} if shared else {})}


def _compact(parameters: Any) -> str:
    """Arguments as a signature, which costs fewer tokens than their schema.

    >>> _compact({"properties": {"a": {"type": "string"}, "b": {"enum": [1]}}, "required": ["a"]})
    '(a: string, b?: 1)'
    """

    def kind(field: Any) -> str:
        if field.keys() - {"type"} == {"enum"}:
            return "|".join(json.dumps(each, ensure_ascii=False) for each in field["enum"])
        return str(field["type"]) if field.keys() == {"type"} else json.dumps(field)

    required, fields = parameters.get("required", ()), parameters.get("properties", {})
    listed = (f"{name}{'' if name in required else '?'}: {kind(f)}" for name, f in fields.items())
    defined = f" where {json.dumps(parameters['$defs'])}" if "$defs" in parameters else ""
    return f"({', '.join(listed)}){defined}"
