"""The one token meter, so that every retriever's context is counted alike."""

from collections.abc import Callable
from functools import cache

from kgplatform.models.hub import model_file

TOKENIZER = "all-MiniLM-L6-v2 WordPiece"


@cache
def token_counter() -> Callable[[str], int]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)
