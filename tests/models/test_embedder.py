import sys

import numpy as np
import pytest

from kgplatform import KgError
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.models.embedder import Embedder, embedder_named
from kgplatform.models.prefetching import prefetching
from tests.support import COURSE

TEXTS = ["Chain Rule", "word " * 400, *(f"{'long ' * (n % 7)}name {n}" for n in range(70))]
TEXTS += TEXTS[:3]


def test_batching_keeps_the_order_and_vectors_have_unit_length():
    embedder = embedder_named(DEFAULT_EMBEDDER)
    together = embedder.embed(TEXTS)
    assert np.allclose(
        together[[0, 1, 40]], [embedder.embed([TEXTS[i]])[0] for i in (0, 1, 40)], atol=1e-5
    )
    assert np.array_equal(together[:3], together[-3:])
    assert np.allclose(np.linalg.norm(together, axis=1), 1)


def test_names_that_were_embedded_ahead_mix_with_others():
    embedder = embedder_named(DEFAULT_EMBEDDER)
    with prefetching(embedder, TEXTS[40:1:-1]) as ahead:
        assert np.allclose(ahead.embed(TEXTS[30:]), embedder.embed(TEXTS[30:]), atol=1e-5)


def test_another_model_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(KgError, match=r"\[sentence-transformers\]"):
        Embedder("some/model").embed(["text"])


@pytest.mark.long
def test_onnx_agrees_with_sentence_transformers():
    original = Embedder(f"sentence-transformers/{DEFAULT_EMBEDDER}").embed(TEXTS)
    assert np.allclose(embedder_named(DEFAULT_EMBEDDER).embed(TEXTS), original, atol=1e-4)


@pytest.mark.long
def test_a_sentence_transformers_model_loads_and_searches(kb, load):
    name = load(COURSE, embeddings=True, embedder="sentence-transformers/all-MiniLM-L12-v2").name
    assert kb.search("drawing charts", name)[0]["name"] == "Graphing"
