"""Embeds names in the background, while a load starts the server and writes what came before."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import numpy as np

from kgplatform.core.progress import progress
from kgplatform.models.embedder import SORTED_TOGETHER, Embedder, Vectors

_MOST_AHEAD = 50_000  # Their vectors take 77 MB until the load ends.


class PrefetchingEmbedder:
    """Gives the embedder's own vectors, of which those for `expected` are already on their way."""

    def __init__(self, embedder: Embedder, expected: Iterable[str], pool: Executor) -> None:
        self.name, self._embedder = embedder.name, embedder
        self._places: dict[str, tuple[Future[Vectors], int]] = {}
        texts = list(dict.fromkeys(islice(expected, _MOST_AHEAD)))
        for start in range(0, len(texts), SORTED_TOGETHER):
            batch = texts[start : start + SORTED_TOGETHER]
            vectors = pool.submit(embedder.embed_batch, batch)
            self._places |= {text: (vectors, row) for row, text in enumerate(batch)}

    def embed(self, texts: Sequence[str]) -> Vectors:
        found = {}
        awaited = {text: self._places[text] for text in texts if text in self._places}
        with progress("Embedding", len(awaited)) as advance:
            for text, (vectors, row) in awaited.items():
                found[text] = vectors.result()[row]
                advance(1)
        if others := [text for text in texts if text not in found]:
            found |= zip(others, self._embedder.embed(others), strict=True)
        return np.array([found[text] for text in texts])


@contextmanager
def prefetching(embedder: Embedder, expected: Iterable[str]) -> Iterator[PrefetchingEmbedder]:
    pool = ThreadPoolExecutor(1)
    try:
        yield PrefetchingEmbedder(embedder, expected, pool)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
