"""Finds the words of a text that answer a question, or that none do.

The model is a six-layer RoBERTa, trained on SQuAD 2.0. It is published only as weights, so its
few operations are written out here in numpy.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgplatform.models.hub import SPAN_FINDER, model_file
from kgplatform.runtime.tensors import tensors_in

Array = NDArray[np.float32]

WEIGHTS = "model.safetensors"

_LAYERS, _HEADS = 6, 12
_FIRST_POSITION = 2
_MOST_TOKENS = 384
_LONGEST_ANSWER = 60


class Span(NamedTuple):
    """Characters of the text. Above zero, `score` makes this answer likelier than none at all."""

    start: int
    end: int
    score: float


def best_span(question: str, text: str, after: int = 0) -> Span:
    """The characters before `after` are only context, and hold no answer."""
    encoding = _tokenizer().encode(question, text)
    places = enumerate(zip(encoding.sequence_ids, encoding.offsets, strict=True))
    own = [index for index, (part, (_, end)) in places if part == 1 and end > after]
    if not own:
        return Span(0, 0, -np.inf)
    starts, ends = _linear("qa_outputs", _encoded(encoding.ids)).T
    scores = starts[own, None] + ends[None, own] - starts[0] - ends[0]
    is_allowed = np.triu(np.tri(len(own), k=_LONGEST_ANSWER, dtype=bool))
    first, last = divmod(int(np.where(is_allowed, scores, -np.inf).argmax()), len(own))
    offsets = encoding.offsets
    return Span(offsets[own[first]][0], offsets[own[last]][1], float(scores[first, last]))


def _encoded(ids: list[int]) -> Array:
    def table(name: str) -> Array:
        return _weights()[f"roberta.embeddings.{name}_embeddings.weight"]

    positions = table("position")[_FIRST_POSITION : _FIRST_POSITION + len(ids)]
    states = _normed("roberta.embeddings", table("word")[ids] + positions + table("token_type")[0])
    for number in range(_LAYERS):
        layer = f"roberta.encoder.layer.{number}"
        states = _added(f"{layer}.attention.output", _attention(layer, states), states)
        wide = _gelu(_linear(f"{layer}.intermediate.dense", states))
        states = _added(f"{layer}.output", wide, states)
    return states


def _attention(layer: str, states: Array) -> Array:
    query, key, value = (
        _linear(f"{layer}.attention.self.{name}", states)
        .reshape(len(states), _HEADS, -1)
        .swapaxes(0, 1)
        for name in ("query", "key", "value")
    )
    scores = (query * query.shape[2] ** -0.5) @ key.swapaxes(1, 2)
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed: Array = weights @ value / weights.sum(axis=2, keepdims=True)
    return mixed.swapaxes(0, 1).reshape(states.shape)


def _added(block: str, inner: Array, states: Array) -> Array:
    return _normed(block, _linear(f"{block}.dense", inner) + states)


def _linear(name: str, states: Array) -> Array:
    return states @ _weights()[f"{name}.weight"].T + _weights()[f"{name}.bias"]


def _normed(block: str, states: Array) -> Array:
    centred = states - states.mean(axis=1, keepdims=True)
    unit: Array = centred / np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-5)
    return unit * _weights()[f"{block}.LayerNorm.weight"] + _weights()[f"{block}.LayerNorm.bias"]


def _gelu(x: Array) -> Array:
    """The usual approximation, since numpy has no error function."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))


@cache
def _weights() -> dict[str, Array]:
    return tensors_in(model_file(WEIGHTS, SPAN_FINDER))


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json", SPAN_FINDER)))
    tokenizer.enable_truncation(_MOST_TOKENS)
    tokenizer.no_padding()
    return tokenizer
