"""Turns text into unit vectors. A model is loaded the first time that it is used."""

import os
from collections.abc import Callable, Iterable, Sequence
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

_BATCH = 32
_PASSAGES_A_BATCH = 4
_MAX_TOKENS = 256


class Embedder:
    def __init__(self, name: str) -> None:
        self.name = name

    def embed(self, texts: Sequence[str]) -> Vectors:
        if len(texts) <= _BATCH:
            return self.embed_batch(texts)
        encode, places = self._encode, {text: i for i, text in enumerate(dict.fromkeys(texts))}
        with progress("Embedding", len(places)) as advance:
            vectors = _in_batches(list(places), partial(map, encode), SORTED_TOGETHER, advance)
        return vectors[[places[text] for text in texts]]

    def embed_batch(self, texts: Sequence[str]) -> Vectors:
        """In one go, with no progress bar."""
        return self._encode(list(texts))

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        """Faster, with vectors that are near enough to those of `embed` to be compared."""
        encode = self._encode_passages
        # A batch on each core keeps them busier than all cores on each small product.
        with ThreadPoolExecutor(os.cpu_count() if self.name == DEFAULT_EMBEDDER else 1) as pool:
            return _in_batches(texts, partial(pool.map, encode), _PASSAGES_A_BATCH, lambda _: None)

    @cached_property
    def _encode(self) -> Encoder:
        return load_encoder(self.name)

    @cached_property
    def _encode_passages(self) -> Encoder:
        is_default = self.name == DEFAULT_EMBEDDER
        return _onnx_encoder(EIGHT_BITS, threads=1) if is_default else self._encode


def _in_batches(
    texts: Sequence[str],
    encode_each: Callable[[list[list[str]]], Iterable[Vectors]],
    size: int,
    advance: Callable[[int], object],
) -> Vectors:
    # Texts of like length share a batch, so little time goes on padding.
    order, batches = sorted(range(len(texts)), key=lambda index: len(texts[index])), []
    ranked = [texts[index] for index in order]
    for vectors in encode_each([ranked[at : at + size] for at in range(0, len(ranked), size)]):
        batches.append(vectors)
        advance(len(vectors))
    return np.concatenate(batches)[np.argsort(order)]


@cache
def embedder_named(name: str) -> Embedder:
    is_default = name.rpartition("/")[2] == DEFAULT_EMBEDDER and not name.startswith((".", "/"))
    return Embedder(DEFAULT_EMBEDDER if is_default else name)


def load_encoder(name: str) -> Encoder:
    return (
        _onnx_encoder(FULL_PRECISION) if name == DEFAULT_EMBEDDER else _sentence_transformer(name)
    )


def _onnx_encoder(file: str, threads: int = 0) -> Encoder:
    """With no number of `threads`, it takes one for each core."""
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(str(model_file("tokenizer.json")))
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads that spin while they wait take the processor from Neo4j, which runs beside us.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(
        model_file(file), options, providers=["CPUExecutionProvider"]
    )

    def run(ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Vectors:
        longest = mask.sum(axis=1).max()
        ids, mask = ids[:, :longest], mask[:, :longest]
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)

    def encode(texts: list[str]) -> Vectors:
        encodings = tokenizer.encode_batch(texts)
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        # Names of one length in letters differ in tokens, by enough to waste a third of the time.
        order = np.argsort(mask.sum(axis=1), kind="stable")
        batches = np.split(order, range(_BATCH, len(order), _BATCH))
        return np.concatenate([run(ids[rows], mask[rows]) for rows in batches])[np.argsort(order)]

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
