"""A conversation with a language model, in terms that fit every provider."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from kgplatform.core.settings import ModelSettings
from kgplatform.models.allowance import Allowance

Stop: TypeAlias = Literal["done", "paused", "cut_off", "refused", "overflow", "off_schema"]

_TOKEN_CAP = 16_000  # Thinking counts against it.
_LOW_TOKEN_CAP = 4_096


@dataclass(frozen=True)
class Tool:
    """`parameters` is a JSON schema. A provider that has strict tools holds calls to it.

    Choices that change from turn to turn belong in its `$defs`. A local model is held to those
    without being shown them, so the start of its prompt stays the same and is not read again.
    """

    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A model's call of a tool. `arguments` is JSON as the model wrote it, and may be broken."""

    id: str
    name: str
    arguments: str

    def valid_arguments(self) -> str:
        """The arguments, or {} if they are broken: servers refuse bad JSON in the history."""
        try:
            json.loads(self.arguments)
        except ValueError:
            return "{}"
        return self.arguments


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
    refusal: str = ""


# What the user said, what the model replied, or the results of the reply's calls.
Turn: TypeAlias = str | Reply | Sequence[ToolResult]


@dataclass(frozen=True)
class Request:
    """What does not vary with the question should come first, so that it can be cached."""

    system: str
    turns: Sequence[Turn]
    tools: Sequence[Tool] = ()
    schema: Mapping[str, Any] | None = None


class Backend(Protocol):
    url: str

    def send(self, request: Request, allowance: Allowance, sample: int) -> Reply: ...


def token_cap(settings: ModelSettings, *, low: bool) -> int:
    """The longest reply. `low` is for a model that cannot write as much as the default."""
    return settings.max_tokens or (_LOW_TOKEN_CAP if low else _TOKEN_CAP)
