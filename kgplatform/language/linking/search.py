"""Finds the nodes nearest to a piece of text."""

from dataclasses import asdict

from kgplatform.core.errors import ModelError, UsageError
from kgplatform.core.rows import Rows
from kgplatform.language.linking.linker import Linker
from kgplatform.store.database import Row
from kgplatform.store.read.domain import Domain

_COLUMNS = ("id", "name", "type", "score")


def search(domain: Domain, text: str, k: int, embedder: str | None = None) -> Rows:
    """An exact name comes first. The rest go by meaning, or by words if there are no vectors."""
    if not text.strip() or k < 1:
        raise UsageError("A search needs some text, and a k of 1 or more.")
    linker = domain.derived(Linker)
    scores = {node.id: 1.0 for node in linker.find(text)}
    if domain.record.searchable:
        rows = _by_meaning(domain, text, k, embedder)
    else:
        near = linker.nodes.near(text, k)
        rows = [{"id": node.id, "score": score} for _, node, score in near]
        rows = sorted(rows + domain.nearest_by_words(text, k), key=lambda row: -row["score"])
    for row in rows:
        scores.setdefault(str(row["id"]), min(row["score"], 1.0))
    # A registered graph may have lost a node since its names were indexed.
    found = [asdict(domain.nodes[i]) | {"score": s} for i, s in scores.items() if i in domain.nodes]
    return Rows(found[:k], _COLUMNS)


def _by_meaning(domain: Domain, text: str, k: int, requested: str | None) -> list[Row]:
    from kgplatform.models.embedder import embedder_named

    record = domain.record
    embedder = embedder_named(requested or str(record.embedding_model))
    vector = embedder.embed([text])[0]
    if (embedder.name, len(vector)) != (record.embedding_model, record.embedding_size):
        raise ModelError(
            f"'{domain.name}' was embedded with {record.embedding_model} "
            f"({record.embedding_size} dimensions), and cannot be searched with {embedder.name} "
            f"({len(vector)}). To embed it again: {record.reload_command()} "
            f"--embedder {embedder.name}"
        )
    return domain.nearest_by_vector(vector.tolist(), k)
