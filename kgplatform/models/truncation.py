"""Notices when a server has cut a prompt to fit its context, as Ollama does with no error."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx

from kgplatform.core.errors import ModelSetupError
from kgplatform.models.chat import Reply

_USUAL_WINDOW = 4_096
_SMALLEST_WINDOW = 2_048
_FEWEST_CHARACTERS_A_TOKEN = 3
_AT_LEAST_A_TOKEN = re.compile(r"\w+|[^\w\s]{2,}")


class TruncationCheck:
    """The server's tokenizer is not known, so a prompt's length is bounded from both sides."""

    def __init__(self, base_url: str, model: str) -> None:
        self._url = base_url.rstrip("/").removesuffix("/v1") + "/api/ps"
        self._names = (model.lower(), f"{model.lower()}:latest")
        self._may_be_ollama = True

    def require_whole(self, sent: Mapping[str, Any], reply: Reply) -> None:
        text = "\n".join(message["content"] for message in sent["messages"])
        calls = [message.get("tool_calls", "") for message in sent["messages"]]
        size = len(text.encode()) + len(json.dumps([sent.get("tools"), *filter(None, calls)]))
        most = size // _FEWEST_CHARACTERS_A_TOKEN
        used = reply.input_tokens + reply.output_tokens
        if max(most, used) < _SMALLEST_WINDOW:
            return
        if window := self._window():
            is_cut = max(most, used) >= window
        else:
            least = len(_AT_LEAST_A_TOKEN.findall(text))
            is_suspect = reply.input_tokens < least or reply.input_tokens >= _USUAL_WINDOW - 1
            is_cut = 0 < reply.input_tokens <= _USUAL_WINDOW < most and is_suspect
        if is_cut:
            room = f"has room for {window:,}" if window else f"read {reply.input_tokens:,}"
            raise ModelSetupError(
                f"The prompt may have been cut, so the reply is not used: it needs up to "
                f"{max(most, used):,} tokens, and the server {room}. Give the server a larger "
                f"context. For Ollama, restart it with OLLAMA_CONTEXT_LENGTH={_roomy(most, used)}."
            )

    def _window(self) -> int | None:
        """The context that Ollama has loaded the model with. Other servers are asked only once."""
        if self._may_be_ollama:
            with suppress(httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError):
                loaded = httpx.get(self._url, timeout=5).json()["models"]
                ours = (each for each in loaded if each["name"].lower() in self._names)
                return next((int(each["context_length"]) for each in ours), None)
            self._may_be_ollama = False
        return None


def _roomy(*lengths: int) -> int:
    return max(16_384, 1 << max(lengths).bit_length())
