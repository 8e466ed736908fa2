"""Calls the built-in model, or another GGUF file, on a llama.cpp server that we manage."""

from dataclasses import replace
from typing import Any

import openai

from kgplatform.core.errors import ModelError, ModelSetupError
from kgplatform.core.settings import Settings
from kgplatform.models import chat, failures, notation, openai_chat
from kgplatform.models.allowance import Allowance
from kgplatform.models.chat import Reply, Request, Turn
from kgplatform.runtime.llama.server import ModelServer
from kgplatform.runtime.llama.weights import Weights

BRIEF_TOKENS = 256
_TEMPERATURE = 0.7


class LocalBackend:
    def __init__(self, weights: Weights, settings: Settings) -> None:
        self._server, self._settings = ModelServer(weights, settings), settings.model
        # Replies are cached under this. A user's own file may be replaced by another.
        version = "" if weights.repository else f"?{weights.path.stat().st_mtime_ns}"
        self.url = weights.path.as_uri() + version

    def send(self, request: Request, allowance: Allowance, sample: int) -> Reply:
        cap = chat.token_cap(self._settings, low=True)
        if request.tools or allowance.is_brief:
            cap = self._settings.max_tokens or BRIEF_TOKENS
        # Only the first sample is the likeliest reply, or every other would be the same.
        own = {"max_tokens": cap, "temperature": _TEMPERATURE if sample else 0, "seed": sample}
        if not request.tools:
            return self._complete(request, own, allowance)
        # With its own tool calls, llama.cpp lets a model ramble first. Our grammar does not.
        reply = self._complete(
            _in_notation(request), own, allowance, notation.grammar(request.tools)
        )
        if reply.stop != "done":
            return reply
        thought, call = notation.read(reply.text, request.tools, f"call{len(request.turns)}")
        return replace(reply, text=thought, calls=[call])

    def _complete(
        self, request: Request, own: dict[str, Any], allowance: Allowance, grammar: str = ""
    ) -> Reply:
        options = openai_chat.options(request, request.schema)
        options |= {"model": "local", **own}
        thinks = not grammar and self._settings.effort not in (None, "none")
        options["extra_body"] = {"chat_template_kwargs": {"enable_thinking": thinks}}
        options["extra_body"] |= {"grammar": grammar} if grammar else {}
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


def _in_notation(request: Request) -> Request:
    """The request in plain turns, which any chat template takes."""
    signatures = map(notation.signature, request.tools)
    system = "\n".join([request.system, "", *signatures, "", notation.INSTRUCTION])

    def plain(turn: Turn) -> Turn:
        if isinstance(turn, Reply):
            written = (notation.write(turn.text, call, request.tools) for call in turn.calls)
            return Reply("\n".join(written) or turn.text)
        return turn if isinstance(turn, str) else "\n".join(result.text for result in turn)

    return Request(system, [turn for turn in map(plain, request.turns) if turn])
