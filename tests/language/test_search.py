import string

import numpy as np
import pytest

from kgplatform import KgError
from kgplatform.models import embedder
from tests.support import COURSE


@pytest.fixture
def letter_counts(monkeypatch):
    """Every model but the default becomes a 26-dimensional count of letters."""
    real = embedder.load_encoder

    def encode(texts):
        counts = [[text.lower().count(c) + 0.01 for c in string.ascii_lowercase] for text in texts]
        return np.array(counts, dtype=np.float32)

    monkeypatch.setattr(embedder, "load_encoder", lambda n: encode if n == "letters" else real(n))


def test_an_exact_name_is_first_and_the_rest_go_by_meaning(kb, course):
    rows = kb.search("limit", course, k=5)
    assert (rows[0]["name"], rows[0]["score"], len(rows)) == ("Limit", 1.0, 5)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert kb.search("drawing charts", course)[0]["name"] == "Graphing"
    assert len(kb.search("anything", course, k=100)) == 14


def test_without_vectors_it_goes_by_words_whatever_the_punctuation(kb, load):
    name = load(COURSE).name
    assert kb.search("input/output", name)[0]["name"] == "Input/Output"
    assert kb.search("infinity and beyond", name)[0]["name"] == "Approach to Infinity"
    for mark in string.punctuation:
        assert kb.search(f"{mark}chain{mark} AND", name)[0]["name"] in (
            "Chain Rule",
            "Domain and Range",
        )
    assert kb.search("?", name) == []


def test_vectors_can_be_added_later_and_each_domain_keeps_its_own_embedder(
    kb, course, load, letter_counts
):
    load(COURSE)
    result = load(COURSE, embeddings=True)
    assert (result.changes, result.embedded) == (0, 14)
    assert kb.search("drawing charts", result.name)[0]["name"] == "Graphing"

    result = load(COURSE, embeddings=True, embedder="letters")
    assert result.embedded == 14
    assert load(COURSE, embeddings=True).embedded == 0
    assert kb.search("poles", result.name)[0]["name"] == "Slope"
    assert kb.search("drawing charts", course)[0]["name"] == "Graphing"
    with pytest.raises(KgError, match=r"all-MiniLM-L6-v2 \(384.*letters \(26.*kg load-domain"):
        kb.search("slope", course, embedder="letters")
