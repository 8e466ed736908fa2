"""Counts tokens with one tokenizer, so that every retriever's context is measured alike."""

from collections.abc import Callable
from functools import cache
from typing import Any

from kgplatform.models.hub import model_file

TOKENIZER = "all-MiniLM-L6-v2 WordPiece"


def token_counter() -> Callable[[str], int]:
    tokenizer = _tokenizer()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each token starts and ends, in characters."""
    return list(_tokenizer().encode(text, add_special_tokens=False).offsets)


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
