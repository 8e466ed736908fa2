"""What to do when a provider's server fails: try again, ask another way, or say why not.

A `ModelError` costs a benchmark one question. A `ModelSetupError` would recur, so it stops the run.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import tenacity

from kgplatform.core.errors import ModelError, ModelSetupError

T = TypeVar("T")

RETRIES = 5
TOO_LONG = "The prompt does not fit the model's context window."
# How a server says that it does not allow a reply as long as we would.
CAP_REFUSED = r"max_(output_|completion_)?tokens|in the completion|output tokens"

_LONGEST_WAIT = 60
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_\w+|usage limits", re.I)
_OVERFLOW = re.compile(r"context[ _](length|size|window|limit)|(prompt|input) is too long", re.I)
_ONE_REQUEST = re.compile(r"invalid_prompt|content.(filter|policy)|(tool_use|json_validate)_failed")
_EVERY_REQUEST = re.compile(
    r"param|argument|support|unknown|unrecogni|not (permitted|allowed)|deprecated|schema|_tokens"
    r"|invalid.(request|value|model|api)|bad.?request|api.key|tool.choice|effort|/v1/responses",
    re.I,
)
_SETUP_ADVICE = {
    401: "Check the API key.",
    403: "Check that the API key may use this model.",
    404: "Check the model's name in KG_MODEL, and the server's base URL.",
    429: "Wait for the limit to pass, or lower KG_MODEL_CONCURRENCY.",
}


class UnreachableError(ModelSetupError):
    """The server took no connection, or dropped it."""


class PromptTooLongError(ModelError):
    """The server refused a prompt for its length."""


def call(send: Callable[[], T], sdk: Any, key: str, variable: str, retries: int = RETRIES) -> T:
    """Make a call through `sdk`, which is either provider's module: their errors are alike.

    The SDKs' own retries are turned off, as they repeat a timeout and a spent quota too.
    """

    def may_pass(error: BaseException) -> bool:
        if isinstance(error, sdk.APIStatusError):
            is_busy = error.status_code in (408, 409, 429) or error.status_code >= 500
            return is_busy and not _NO_CREDIT.search(_detail(error))
        is_timeout = isinstance(error, sdk.APITimeoutError)
        return isinstance(error, sdk.APIConnectionError) and not is_timeout

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(may_pass),
        wait=_wait,
        stop=lambda state: state.attempt_number > retries or state.upcoming_sleep > _LONGEST_WAIT,
        reraise=True,
    )
    try:
        return retrying(send)
    except sdk.APIStatusError as error:
        # Servers may quote the key.
        raise _for_status(error.status_code, _detail(error).replace(key, "[key]")) from None
    except sdk.APITimeoutError:
        raise ModelError("The model did not reply in time. Raise KG_MODEL_TIMEOUT.") from None
    except sdk.APIConnectionError:
        message = f"Cannot reach the model's server. Check {variable} and the network."
        raise UnreachableError(message) from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise ModelError("The server's reply is not in its provider's form.") from error


def _detail(error: Any) -> str:
    """The server's own words, with the code that says what kind of failure it is."""
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else None
    if not (isinstance(body, dict) and body.get("message")):
        return str(error.message)
    kinds = dict.fromkeys(str(body[key]) for key in ("type", "code") if body.get(key))
    return f"{body['message']} ({', '.join(kinds)})" if kinds else str(body["message"])


def _wait(state: tenacity.RetryCallState) -> float:
    error: Any = state.outcome and state.outcome.exception()
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(AttributeError, KeyError, ValueError):
            return max(0, float(error.response.headers[header]) * unit)
    return tenacity.wait_exponential_jitter(0.5, 8, jitter=0.25)(state)


def _for_status(status: int, detail: str) -> ModelError | ModelSetupError:
    message = f"The model's server answered {status}: {detail[:600]}"
    if status == 402 or _NO_CREDIT.search(detail):
        return ModelSetupError(f"{message} The account has no credit or quota left. Add some.")
    if status in _SETUP_ADVICE:
        return ModelSetupError(f"{message} {_SETUP_ADVICE[status]}")
    if status == 413 or _OVERFLOW.search(detail):
        return PromptTooLongError(f"{TOO_LONG} {message}")
    would_recur = _EVERY_REQUEST.search(detail) and not _ONE_REQUEST.search(detail)
    if status in (408, 409) or status >= 500 or not would_recur:
        return ModelError(message)
    advice = "Check KG_MODEL, KG_MODEL_EFFORT and KG_MODEL_MAX_TOKENS."
    return ModelSetupError(f"{message} It refuses the request as it is. {advice}")


class Fallbacks:
    """Other ways to ask, each taken for good once a server's error matches its pattern."""

    def __init__(self, **patterns: str) -> None:
        self._patterns = patterns
        self._taken: frozenset[str] = frozenset()

    def attempt(self, send: Callable[[frozenset[str]], T]) -> T:
        """`send` is given the names of the fallbacks to use."""
        while True:
            taken = self._taken
            try:
                return send(taken)
            except (ModelSetupError, ModelError) as error:
                called_for = {n for n, p in self._patterns.items() if re.search(p, str(error))}
                if called_for <= taken:
                    raise
                self._taken |= called_for
