"""Calls the built-in model, or another GGUF file, on a llama.cpp server that we manage."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import openai

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import Settings
from kgplatform.models import chat, failures, openai_chat
from kgplatform.models.allowance import Allowance
from kgplatform.models.chat import Reply, Request, Tool, ToolCall, Turn
from kgplatform.runtime.llama.server import ModelServer
from kgplatform.runtime.llama.weights import Weights

_BRIEF_TOKENS = 512
_THOUGHT = {"type": "string", "maxLength": 100}
_HOW_TO_CALL = (
    'Reply with a short thought and one call: {"thought": ..., "name": ..., "arguments": {...}}. '
    "Tools:"
)


class LocalBackend:
    def __init__(self, weights: Weights, settings: Settings) -> None:
        self._server, self._settings = ModelServer(weights, settings), settings.model
        # Replies are cached under this. A user's own file may be replaced by another.
        version = "" if weights.repository else f"?{weights.path.stat().st_mtime_ns}"
        self.url = weights.path.as_uri() + version

    def send(self, request: Request, allowance: Allowance) -> Reply:
        cap = chat.token_cap(self._settings, low=True)
        if request.tools or allowance.is_brief:
            cap = self._settings.max_tokens or _BRIEF_TOKENS
        if not request.tools:
            return self._complete(request, cap, allowance)
        # With its own tool calls, llama.cpp lets a model ramble first. A schema does not.
        reply = self._complete(_with_calls_as_json(request), cap, allowance)
        try:
            call = json.loads(reply.text)
            made = ToolCall(
                f"call{len(request.turns)}", call["name"], json.dumps(call["arguments"])
            )
        except (ValueError, LookupError, TypeError):
            return reply
        return replace(reply, text=call.get("thought", ""), calls=[made])

    def _complete(self, request: Request, cap: int, allowance: Allowance) -> Reply:
        options = openai_chat.options(request, request.schema)
        options |= {"model": "local", "max_tokens": cap, "temperature": 0}
        thinks = self._settings.effort not in (None, "none")
        options["extra_body"] = {"chat_template_kwargs": {"enable_thinking": thinks}}
        with (
            self._server.turn() as endpoint,
            allowance.call(self._settings.seconds) as seconds,
            openai.OpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key,
                timeout=seconds,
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
    listed = [f"{t.name}{_compact(t.parameters)}: {t.description}" for t in request.tools]
    system = "\n".join([request.system, "", _HOW_TO_CALL, *listed])
    return Request(system, list(map(_plain, request.turns)), schema=_one_call_of(request.tools))


def _plain(turn: Turn) -> Turn:
    if isinstance(turn, str):
        return turn
    if isinstance(turn, Reply):
        calls = (
            {"thought": turn.text, "name": c.name, "arguments": json.loads(c.valid_arguments())}
            for c in turn.calls
        )
        return Reply("\n".join(json.dumps(c, ensure_ascii=False) for c in calls) or turn.text)
    return "\n".join(f"<tool_response>\n{result.text}\n</tool_response>" for result in turn)


def _one_call_of(tools: Sequence[Tool]) -> dict[str, Any]:
    calls = [
        {
            "type": "object",
            "properties": {
                "thought": _THOUGHT,
                "name": {"const": tool.name},
                "arguments": {"additionalProperties": False}
                | {key: part for key, part in tool.parameters.items() if key != "$defs"},
            },
            "required": ["thought", "name", "arguments"],
            "additionalProperties": False,
        }
        for tool in tools
    ]
    # A reference is resolved from the root, so the tools' definitions move there.
    shared = {k: v for tool in tools for k, v in tool.parameters.get("$defs", {}).items()}
    return {"anyOf": calls, **({"$defs": shared} if shared else {})}


def _compact(schema: Any) -> str:
    """A schema as a signature, which costs fewer tokens. A definition is shown only by its name.

    >>> fields = {"a": {"items": {"$ref": "#/$defs/node"}}, "b": {"enum": [1, 2]}}
    >>> _compact({"properties": fields, "required": ["a"]})
    '(a: [node], b?: 1|2)'
    """
    match schema:
        case {"$ref": reference}:
            return str(reference.rpartition("/")[2])
        case {"enum": choices}:
            return "|".join(json.dumps(each, ensure_ascii=False) for each in choices)
        case {"items": items}:
            return f"[{_compact(items)}]"
        case {"properties": fields}:
            optional = fields.keys() - schema.get("required", ())
            listed = (f"{n}{'?' * (n in optional)}: {_compact(f)}" for n, f in fields.items())
            return f"({', '.join(listed)})"
    return str(schema.get("type") or json.dumps(schema))
