"""OpenAI's Chat Completions protocol, which Ollama, vLLM and llama.cpp speak."""

import json
from collections.abc import Mapping
from typing import Any

from openai.types.chat import ChatCompletion

from kgplatform.models.chat import Reply, Request, Stop, ToolCall, Turn

_STOPS: dict[str, Stop] = {"length": "cut_off", "content_filter": "refused"}


def options(request: Request, schema: Mapping[str, Any] | None) -> dict[str, Any]:
    """`schema` is the request's, in the form that the server takes."""
    messages = [{"role": "system", "content": request.system}]
    for message in (message for turn in request.turns for message in _messages(turn)):
        if message["role"] == messages[-1]["role"] == "user":  # Some templates refuse two.
            messages[-1]["content"] += f"\n\n{message['content']}"
        else:
            messages.append(message)
    body: dict[str, Any] = {"messages": messages}
    if request.tools:
        body["tools"] = [{"type": "function", "function": vars(t)} for t in request.tools]
        body["tool_choice"] = "required"  # An agent answers by a call, never in prose.
    if schema:
        described = {"name": "reply", "schema": schema, "strict": True}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    return body


def _messages(turn: Turn) -> list[dict[str, Any]]:
    if isinstance(turn, str):
        return [{"role": "user", "content": turn}]
    if isinstance(turn, Reply):
        calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.valid_arguments()},
            }
            for call in turn.calls
        ]
        return [
            {"role": "assistant", "content": turn.text, **({"tool_calls": calls} if calls else {})}
        ]
    return [{"role": "tool", "tool_call_id": each.call_id, "content": each.text} for each in turn]


def _as_json(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments or {})


def reply(completion: ChatCompletion) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    details = usage.prompt_tokens_details if usage else None
    # Compatible servers stray from the protocol, and the SDK passes on whatever they send.
    content: Any = choice.message.content or ""
    prompt, written, total = (
        getattr(usage, f"{kind}_tokens", 0) or 0 for kind in ("prompt", "completion", "total")
    )
    return Reply(
        text=content if isinstance(content, str) else "".join(p.get("text", "") for p in content),
        stop="refused" if choice.message.refusal else _STOPS.get(choice.finish_reason, "done"),
        calls=[
            ToolCall(call.id, call.function.name, _as_json(call.function.arguments))
            for call in choice.message.tool_calls or []
            if call.type == "function"
        ],
        input_tokens=prompt,
        output_tokens=max(written, total - prompt),  # Some count thinking only in the total.
        cache_read_tokens=(details.cached_tokens or 0) if details else 0,
        cache_write_tokens=getattr(details, "cache_write_tokens", 0) or 0,
        refusal=choice.message.refusal or "",
    )
