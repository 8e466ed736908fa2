"""A cross-encoder, which reads a question and a text together. It is loaded on first use."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from kgplatform.core.errors import MissingExtraError, ModelError

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def relevance(question: str, texts: Sequence[str]) -> list[float]:
    """A score for each text: higher is more relevant, on no fixed scale."""
    pairs = [(question, text) for text in texts]
    scores = cross_encoder().predict(pairs, show_progress_bar=False) if pairs else []
    return list(map(float, scores))


@cache
def cross_encoder() -> Any:
    try:
        from sentence_transformers import CrossEncoder
    except ImportError as error:
        raise MissingExtraError("The strategy rerank", "sentence-transformers") from error
    # Looking in the cache first keeps every later run off the network.
    with suppress(OSError, ValueError):
        return CrossEncoder(RERANKER, local_files_only=True)
    try:
        return CrossEncoder(RERANKER)
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not load the reranker {RERANKER}: {error}") from error
