"""The embedder as the planner uses it: always the default, since the thresholds are its own."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from kgplatform.core.errors import ModelError
from kgplatform.core.settings import DEFAULT_EMBEDDER

if TYPE_CHECKING:
    from kgplatform.models.embedder import Vectors


def embed(texts: Sequence[str]) -> "Vectors":
    from kgplatform.models.embedder import embedder_named

    return embedder_named(DEFAULT_EMBEDDER).embed(texts)


@lru_cache(maxsize=5_000)
def vector(text: str) -> "Vectors":
    return embed([text])[:1].ravel()


def similarity(first: str, second: str) -> float:
    return float(vector(first) @ vector(second)) if is_available() else 0.0


@cache
def is_available() -> bool:
    """Offline, the model may never have been downloaded."""
    try:
        embed(["probe"])
    except ModelError:
        return False
    return True
