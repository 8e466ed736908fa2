"""Calls OpenAI, or any server that speaks its chat protocol, such as Ollama or vLLM."""

import os

import openai

from kgplatform.core.errors import ModelSetupError
from kgplatform.core.settings import ModelSettings
from kgplatform.models import chat, failures, openai_chat, openai_responses
from kgplatform.models.allowance import Allowance
from kgplatform.models.chat import Reply, Request
from kgplatform.models.schemas import all_required
from kgplatform.models.truncation import TruncationCheck


class OpenAIBackend:
    def __init__(self, model: str, settings: ModelSettings) -> None:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        is_elsewhere = bool(os.environ.get("OPENAI_BASE_URL"))
        if not key and not is_elsewhere:
            raise ModelSetupError(
                "Set OPENAI_BASE_URL to your server (for Ollama, http://localhost:11434/v1), "
                "or OPENAI_API_KEY to use OpenAI."
            )
        self._model, self._settings, self._key = model, settings, key or "no-key-needed"
        self._client = openai.OpenAI(api_key=self._key, max_retries=0)
        self.url = str(self._client.base_url)
        self._is_openai = is_openai(self._client.base_url.host)
        self._truncation = TruncationCheck(self.url, model)
        self._fallbacks = failures.Fallbacks(
            responses="/v1/responses",  # One of OpenAI's models, behind a gateway.
            renamed_cap="[Uu]se .max_completion_tokens",
            low_cap=f"^(?!.*Unsupported parameter).*({failures.CAP_REFUSED})",
            not_strict="Invalid schema",
            no_reasoning="[Ee]ncrypted.content",
        )

    def send(self, request: Request, allowance: Allowance, sample: int) -> Reply:
        def attempt(fallbacks: frozenset[str]) -> Reply:
            by = self._respond if self._is_openai or "responses" in fallbacks else self._complete
            with allowance.call(self._settings.seconds) as seconds:
                return failures.call(
                    lambda: by(request, fallbacks, seconds), openai, self._key, "OPENAI_BASE_URL"
                )

        return self._fallbacks.attempt(attempt)

    def _respond(self, request: Request, fallbacks: frozenset[str], seconds: float) -> Reply:
        options = openai_responses.options(request, strict="not_strict" not in fallbacks)
        options["max_output_tokens"] = chat.token_cap(self._settings, low="low_cap" in fallbacks)
        if "no_reasoning" not in fallbacks:
            options["include"] = ["reasoning.encrypted_content"]
        if self._settings.effort:
            options["reasoning"] = {"effort": self._settings.effort}
        return openai_responses.reply(
            self._client.responses.create(model=self._model, timeout=seconds, **options)
        )

    def _complete(self, request: Request, fallbacks: frozenset[str], seconds: float) -> Reply:
        options = openai_chat.options(request, request.schema and all_required(request.schema))
        cap = "max_completion_tokens" if "renamed_cap" in fallbacks else "max_tokens"
        options[cap] = chat.token_cap(self._settings, low="low_cap" in fallbacks)
        if self._settings.effort:
            options["reasoning_effort"] = self._settings.effort
        completion = self._client.chat.completions.create(
            model=self._model, timeout=seconds, **options
        )
        reply = openai_chat.reply(completion)
        self._truncation.require_whole(options, reply)
        return reply


def is_openai(host: str) -> bool:
    """Its regions have hosts of their own, such as eu.api.openai.com."""
    return f".{host}".endswith(".api.openai.com")
