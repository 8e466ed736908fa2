"""A conversation with a language model, in terms that fit every provider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from kgplatform.core.errors import ModelError, ModelSetupError

Stop: TypeAlias = Literal["done", "paused", "cut_off", "refused", "overflow", "off_schema"]

RETRIES = 5  # The SDKs retry, and honour Retry-After.
_SETUP_ADVICE = {
    401: "Check the API key.",
    403: "Check that the API key may use this model.",
    404: "Check the model's name in KG_MODEL, and the server's base URL.",
}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A model's call of a tool. `arguments` is JSON as the model wrote it, and may be broken."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool = False


@dataclass(frozen=True)
class Reply:
    """`input_tokens` includes cached ones. `blocks` is the provider's own form, to be sent back."""

    text: str
    stop: Stop = "done"
    calls: Sequence[ToolCall] = ()
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    blocks: Sequence[Mapping[str, Any]] = field(default=(), repr=False)


# What the user said, what the model replied, or the results of the reply's calls.
Turn: TypeAlias = str | Reply | Sequence[ToolResult]


@dataclass(frozen=True)
class Request:
    """`system` and `tools` should not vary with the question, so that they can be cached."""

    system: str
    turns: Sequence[Turn]
    tools: Sequence[Tool] = ()
    schema: Mapping[str, Any] | None = None


class Backend(Protocol):
    url: str

    def send(self, request: Request) -> Reply: ...


def http_failure(status: int, detail: str, key: str) -> ModelError | ModelSetupError:
    """The error for an HTTP status. The API key is masked, since servers may quote it."""
    message = f"The model's server answered {status}: {detail.replace(key, '[key]')[:400]}"
    if status in _SETUP_ADVICE:
        return ModelSetupError(f"{message} {_SETUP_ADVICE[status]}")
    return ModelError(message)


def connection_failure(variable: str, *, timed_out: bool) -> ModelError | ModelSetupError:
    if timed_out:
        return ModelError("The model did not reply in time. Raise KG_MODEL_TIMEOUT.")
    return ModelSetupError(f"Cannot reach the model's server. Check {variable} and the network.")
