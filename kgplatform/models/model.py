"""A language model behind a disk cache, a bound on concurrency and a spending limit."""

import hashlib
import json
import threading
import uuid
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from kgplatform.core.errors import (
    BudgetError,
    MissingExtraError,
    ModelSetupError,
    NoModelError,
    UsageError,
)
from kgplatform.core.privacy import private_folder
from kgplatform.core.settings import Settings
from kgplatform.models.allowance import Allowance
from kgplatform.models.chat import Backend, Reply, Request, ToolCall
from kgplatform.runtime.llama import weights

_CACHE_WRITE_RATE = 1.25  # Of the price of input, with both providers.
_HOW_TO_SET = (
    "  Built in:  add --model local, or export KG_MODEL=local\n"
    f"             ({weights.DESCRIPTION})\n"
    "  Anthropic: export KG_MODEL=anthropic:claude-sonnet-4-6 ANTHROPIC_API_KEY=...\n"
    "  Ollama:    export KG_MODEL=openai:qwen2.5:7b OPENAI_BASE_URL=http://localhost:11434/v1"
)


def no_model(what: str, alternative: str = "") -> NoModelError:
    without = f"\nThis works without one: {alternative}" if alternative else ""
    problem = f"{what} needs a language model, and none is set."
    error = NoModelError(f"{problem}\n{_HOW_TO_SET}{without}")
    error.purpose = what
    return error


class Budget:
    """What has been spent in one command. Replies from the cache are free."""

    def __init__(self, limit: float | None = None) -> None:
        self.limit = limit
        self.spent = 0.0
        self._lock = threading.Lock()

    def check(self) -> None:
        if self.limit is not None and self.spent >= self.limit:
            raise BudgetError(f"Stopped at --max-cost: ${self.spent:.4f} has been spent.")

    def add(self, cost: float) -> None:
        with self._lock:
            self.spent += cost


class Model:
    """One model, named `local`, `anthropic:MODEL` or `openai:MODEL`. Threads may share it."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self.is_local = name, weights.is_local(name)
        self._provider, _, self._model = name.partition(":")
        if not (self.is_local or (self._provider in ("anthropic", "openai") and self._model)):
            raise UsageError(
                f"'{name}' is not local, anthropic:MODEL or openai:MODEL. "
                f"For example:\n{_HOW_TO_SET}"
            )
        self._settings, self.question_seconds = settings, settings.model.question_seconds
        self._cache = settings.home / "replies" if settings.model.cache else None
        self.concurrency = 1 if self.is_local else settings.model.concurrency
        self._slots = threading.Semaphore(self.concurrency)

    @cached_property
    def _backend(self) -> Backend:
        """Made on first use, since an SDK takes a second to import."""
        if self.is_local:
            named = weights.weights_named(self.name, self._settings.cache)
            named.require_runnable()
            from kgplatform.models.local_backend import LocalBackend

            return LocalBackend(named, self._settings)
        try:
            if self._provider == "anthropic":
                from kgplatform.models.anthropic_backend import AnthropicBackend

                return AnthropicBackend(self._model, self._settings.model)
            from kgplatform.models.openai_backend import OpenAIBackend

            return OpenAIBackend(self._model, self._settings.model)
        except ImportError as error:
            raise MissingExtraError("Calling a language model", "llm") from error

    def checked(self) -> "Model":
        """Raise now if its SDK or its key is missing, and not at the first call."""
        _ = self._backend
        return self

    def complete(
        self, request: Request, budget: Budget, sample: int, allowance: Allowance
    ) -> Reply:
        """Send a request. A repeat of the same request and `sample` is answered from the cache."""
        file = self._cache_file(request, sample)
        if reply := _cached(file):
            return reply
        with self._slots:
            budget.check()
            reply = self._backend.send(request, allowance, sample)
            budget.add(self.price(reply) or 0.0)
        if file and reply.stop == "done" and (reply.text.strip() or reply.calls):
            private_folder(file.parent.parent)
            file.parent.mkdir(exist_ok=True)
            draft = file.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_text(json.dumps(asdict(reply)))
            draft.replace(file)
        return reply

    def forget(self, request: Request, sample: int) -> None:
        """Drop a cached reply that proved unusable, so that asking again can do better."""
        if file := self._cache_file(request, sample):
            file.unlink(missing_ok=True)

    def price(self, reply: Reply) -> float | None:
        """What a reply cost in dollars, or None if this model's price is not known."""
        if self.is_local:
            return 0.0
        import genai_prices

        if given := self._settings.model.price:
            read = reply.input_tokens + reply.cache_write_tokens * (_CACHE_WRITE_RATE - 1)
            return (read * given[0] + reply.output_tokens * given[1]) / 1e6
        usage = genai_prices.Usage(
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cache_read_tokens=reply.cache_read_tokens,
            cache_write_tokens=reply.cache_write_tokens,
        )
        try:
            price = genai_prices.calc_price(usage, self._model, provider_id=self._provider)
        except (LookupError, ValueError):
            return None
        return float(price.total_price)

    def require_price(self) -> None:
        if self.price(Reply("")) is None:
            raise ModelSetupError(
                f"--max-cost needs the price of {self.name}, which is not known. "
                "Set KG_MODEL_PRICE to dollars for a million input and output tokens, like 3,15."
            )

    def _cache_file(self, request: Request, sample: int) -> Path | None:
        effort = [self._settings.model.effort] if self._settings.model.effort else []
        identity = json.dumps([self.name, self._backend.url, asdict(request), sample, *effort])
        digest = hashlib.sha256(identity.encode()).hexdigest()
        return self._cache and self._cache / digest[:2] / f"{digest}.json"


def _cached(file: Path | None) -> Reply | None:
    try:
        fields = json.loads(file.read_bytes()) if file else None
        return fields and Reply(**fields | {"calls": [ToolCall(**c) for c in fields["calls"]]})
    except (OSError, ValueError, TypeError, KeyError):
        return None
