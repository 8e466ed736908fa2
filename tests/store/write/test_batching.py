"""Small domains that share a statement, and a large one's batches that run side by side."""

import threading

import numpy as np
import pytest

from kgplatform import KgError
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.models.embedder import embedder_named
from kgplatform.plan.evidence import Cypher
from kgplatform.store.write import apply, batches, writer
from kgplatform.store.write.concurrency import write_each
from tests.support import HEADER, chain, clean, stored, write_files


def test_domains_that_are_embedded_together_get_their_own_vectors(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_MOST_VECTORS_IN_ONE_STATEMENT", 7)
    words = ["Apple", "Violin", "Glacier"]
    for size, word in enumerate(words, 3):
        write_files(tmp_path / word, {"learning-graph.csv": chain(size, word)})
    assert [result.embedded for result in kb.load_domain(tmp_path)] == [3, 5, 4]
    query = "MATCH (n:Kg {domain: $d}) RETURN n.kg_name AS name, n.kg_embedding AS vector"
    for word in words:
        rows = kb.cypher(query, {"d": word})
        expected = embedder_named(DEFAULT_EMBEDDER).embed([row["name"] for row in rows])
        assert np.allclose([row["vector"] for row in rows], expected, atol=1e-5)
        nearest = kb._catalog.open(word).nearest_by_vector(expected[0].tolist(), 1)
        assert nearest[0]["score"] == pytest.approx(1, abs=1e-4)
        assert kb.load_domain(tmp_path / word)[0].embedded == 0
        kb.drop(word)


def test_a_first_load_that_fails_leaves_no_index(kb, course, load, monkeypatch):
    def fail(*_):
        raise KgError("failed")

    indexes = kb.cypher("SHOW INDEXES YIELD name")
    monkeypatch.setattr(apply, "_whole_domain", fail)
    with pytest.raises(KgError, match="failed"):
        load(chain(2), embeddings=True)
    assert kb.cypher("SHOW INDEXES YIELD name") == indexes


def test_a_copy_staged_in_many_batches_is_whole(kb, load, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MOST_CHANGES_IN_ONE_TRANSACTION", 0)
    monkeypatch.setattr(batches, "_EDGES_A_BATCH", 40)
    rows = (f"{i},C{i},{'|'.join(map(str, range(1, i)))},A\n" for i in range(1, 31))
    name = load(HEADER + "".join(rows)).name
    assert stored(kb, name) == clean(tmp_path / name)


def test_a_batch_that_loses_a_deadlock_is_written_once(kb):
    kb.cypher("CREATE (:Tally {at: 0, n: 0}), (:Tally {at: 1, n: 0})", write=True)
    add = "MATCH (t:Tally {at: $at}) SET t.n = t.n + 1"
    both_hold_one, attempts = threading.Barrier(2), []

    class Crossing:
        """Locks one node and then the other, in opposite orders."""

        def write(self, cypher):
            attempts.append(first := cypher.parameters["at"])
            with kb._database.transaction() as run:
                run(cypher)
                if attempts.count(first) == 1:
                    both_hold_one.wait()
                return run(Cypher(add, {"at": 1 - first}))

    try:
        list(write_each(Crossing(), [Cypher(add, {"at": at}) for at in (0, 1)]))
        assert len(attempts) > 2
        assert kb.cypher("MATCH (t:Tally) RETURN t.n AS n") == [{"n": 2}] * 2
    finally:
        kb.cypher("MATCH (t:Tally) DELETE t", write=True)
