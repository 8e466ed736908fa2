"""OpenAI's Responses protocol: the only one on which its reasoning models take tools."""

from typing import Any

from openai.types.responses import Response

from kgplatform.core.errors import ModelError
from kgplatform.models.chat import Reply, Request, Stop, ToolCall, Turn
from kgplatform.models.schemas import all_required


def options(request: Request, *, strict: bool) -> dict[str, Any]:
    def shaped(schema: Any) -> Any:
        return all_required(schema) if strict else schema

    items = [item for turn in request.turns for item in _items(turn)]
    body: dict[str, Any] = {"instructions": request.system, "input": items, "store": False}
    if request.tools:
        body["tools"] = [
            {**vars(t), "type": "function", "parameters": shaped(t.parameters), "strict": strict}
            for t in request.tools
        ]
        body["tool_choice"] = "required"
    if request.schema:
        described = {"name": "reply", "schema": shaped(request.schema), "strict": strict}
        body["text"] = {"format": {"type": "json_schema", **described}}
    return body


def _items(turn: Turn) -> list[Any]:
    if isinstance(turn, str):
        return [{"role": "user", "content": turn}]
    if isinstance(turn, Reply):
        calls = [
            {
                "type": "function_call",
                "call_id": call.id,
                "name": call.name,
                "arguments": call.valid_arguments(),
            }
            for call in turn.calls
        ]
        return list(turn.blocks) or calls or [{"role": "assistant", "content": turn.text or "…"}]
    return [{"type": "function_call_output", "call_id": r.call_id, "output": r.text} for r in turn]


def reply(response: Response) -> Reply:
    if response.error:
        raise ModelError(f"The model failed: {response.error.message}")
    said = [part for item in response.output if item.type == "message" for part in item.content]
    refusal = " ".join(part.refusal for part in said if part.type == "refusal")
    stop: Stop = "cut_off" if response.status == "incomplete" else "done"
    if refusal or getattr(response.incomplete_details, "reason", "") == "content_filter":
        stop = "refused"
    usage = response.usage
    details = usage.input_tokens_details if usage else None
    return Reply(
        text=response.output_text,
        stop=stop,
        calls=[
            ToolCall(item.call_id, item.name, item.arguments)
            for item in response.output
            if item.type == "function_call"
        ],
        input_tokens=usage.input_tokens if usage else 0,
        output_tokens=usage.output_tokens if usage else 0,
        cache_read_tokens=getattr(details, "cached_tokens", 0) or 0,
        cache_write_tokens=getattr(details, "cache_write_tokens", 0) or 0,
        # Reasoning goes back with the calls that it led to. Alone, it would be refused.
        blocks=[
            item.to_dict(mode="json", exclude_none=True, warnings=False)
            for item in (response.output if stop == "done" else ())
        ],
        refusal=refusal,
    )
