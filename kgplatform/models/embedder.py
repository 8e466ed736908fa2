"""Turns text into unit vectors. A model is loaded the first time that it is used."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import NDArray

from kgplatform.core.errors import MissingExtraError, ModelError
from kgplatform.core.progress import progress
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.models.hub import model_file

Vectors = NDArray[np.float32]
Encoder = Callable[[list[str]], Vectors]

FULL_PRECISION, EIGHT_BITS = "onnx/model.onnx", "onnx/model_quantized.onnx"
SORTED_TOGETHER = 1_024

_NAMES_A_BATCH = 32
_PASSAGES_A_BATCH = 4
_MAX_TOKENS = 256


class Embedder:
    def __init__(self, name: str) -> None:
        self.name = name

    def embed(self, texts: Sequence[str]) -> Vectors:
        if len(texts) <= _NAMES_A_BATCH:
            return self.embed_batch(texts)
        encode, places = self._encode, {text: i for i, text in enumerate(dict.fromkeys(texts))}
        with progress("Embedding", len(places)) as advance:
            vectors = _in_portions(list(places), encode, advance)
        return vectors[[places[text] for text in texts]]

    def embed_batch(self, texts: Sequence[str]) -> Vectors:
        """In one go, with no progress bar."""
        return self._encode(list(texts))

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """Faster, with vectors that are near enough to those of `embed` to be compared."""
        return _in_portions(texts, self._encode_passages, lambda _: None)

    @cached_property
    def _encode(self) -> Encoder:
        return load_encoder(self.name)

    @cached_property
    def _encode_passages(self) -> Encoder:
        is_default = self.name == DEFAULT_EMBEDDER
        return _onnx_encoder(EIGHT_BITS, _PASSAGES_A_BATCH) if is_default else self._encode


def _in_portions(
    texts: Sequence[str], encode: Encoder, advance: Callable[[int], object]
) -> Vectors:
    portions = []
    for start in range(0, len(texts), SORTED_TOGETHER):
        portions.append(encode(list(texts[start : start + SORTED_TOGETHER])))
        advance(len(portions[-1]))
    return np.concatenate(portions)


@cache
def embedder_named(name: str) -> Embedder:
    is_default = name.rpartition("/")[2] == DEFAULT_EMBEDDER and not name.startswith((".", "/"))
    return Embedder(DEFAULT_EMBEDDER if is_default else name)


def load_encoder(name: str) -> Encoder:
    if name == DEFAULT_EMBEDDER:
        return _onnx_encoder(FULL_PRECISION, _NAMES_A_BATCH)
    return _sentence_transformer(name)


def _onnx_encoder(file: str, batch_size: int) -> Encoder:
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    # A batch on each core takes less work than all cores on each small product.
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        model_file(file), options, providers=["CPUExecutionProvider"]
    )

    def run(ids: NDArray[np.int64], mask: NDArray[np.int64], rows: NDArray[np.int64]) -> Vectors:
        longest = mask[rows].sum(axis=1).max()
        ids, mask = ids[rows, :longest], mask[rows, :longest]
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)

    def encode(texts: list[str]) -> Vectors:
        encodings = tokenizer.encode_batch(texts)
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        # Texts of like length share a batch, so little time goes on padding.
        order = np.argsort(mask.sum(axis=1), kind="stable")
        batches = np.split(order, range(batch_size, len(order), batch_size))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            run_each = pool.map if len(batches) > 1 else map
            vectors = np.concatenate(list(run_each(partial(run, ids, mask), batches)))
        return vectors[np.argsort(order)]

    return encode


def _sentence_transformer(name: str) -> Encoder:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise MissingExtraError(f"The embedder {name}", "sentence-transformers") from error
    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not load the embedder {name}: {error}") from error
    return lambda texts: np.asarray(
        model.encode(texts, normalize_embeddings=True, show_progress_bar=False), np.float32
    )
