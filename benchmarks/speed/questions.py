"""Asking and searching, against the least that each could cost."""

import json
import random
import statistics
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.speed.rig import Rig, row, seconds
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.models.embedder import embedder_named
from kgplatform.plan.evidence import Cypher

DOMAIN = "calculus"
WARM_UP_ROUNDS = 3
SEARCHES = 200


def asking(rig: Rig) -> None:
    """The two sides take turns, so that a busy moment slows both."""
    kb, embedder = rig.kb, embedder_named(DEFAULT_EMBEDDER)
    kb.load_domain(rig.data / "ckg" / "domains" / DOMAIN)

    def run_alone(queries: Sequence[Cypher]) -> None:
        with rig.driver.session(database="neo4j", default_access_mode="READ") as session:
            for cypher in queries:
                list(session.run(cypher.query, dict(cypher.parameters)))

    (file,) = (rig.data / "ckg" / "queries").glob(f"*[_-]{DOMAIN}.jsonl")
    exact = [json.loads(line)["query"] for line in file.read_text(encoding="utf-8").splitlines()]
    proofs = {question: proof for question in exact if (proof := kb.ask(question, DOMAIN).cypher)}
    for _ in range(WARM_UP_ROUNDS + 1):
        pairs = [(seconds(kb.ask, q, DOMAIN), seconds(run_alone, p)) for q, p in proofs.items()]
    for title, share in (("median", 50), ("p95", 95)):
        ours, theirs = np.percentile(pairs, share, axis=0)
        row(f"A warm `ask`, exact names, {title}", "its Cypher alone", ours, theirs, "ms")

    lines = (rig.data / "questions" / "learning-graphs.jsonl").read_text(encoding="utf-8")
    everyday = [e["question"] for e in map(json.loads, lines.splitlines()) if e["domain"] == DOMAIN]
    for question in everyday:
        kb.ask(question, DOMAIN)
    # Another spelling of each, so that nothing remembered of a question can help.
    pairs = [(seconds(kb.ask, f"{q} ", DOMAIN), seconds(embedder.embed, [q])) for q in everyday]
    ours, theirs = np.median(pairs, axis=0)
    row("A warm `ask`, everyday wording", "embedding it", ours, theirs, "ms")


def vectors(rig: Rig) -> None:
    """Both sides get each question's vector ready made, and search the same index."""
    for path in (rig.data / "ckg" / "domains" / DOMAIN, rig.data / "hetionet" / "nodes.tsv"):
        folder = rig.scratch / f"{path.parent.name if path.suffix else path.name}-names"
        if path.suffix:  # Edges play no part in this.
            folder.mkdir()
            (folder / path.name).write_bytes(path.read_bytes())
        name = rig.kb.load_domain(folder if path.suffix else path, name=folder.name)[0].name
        _search(rig, name)


def _search(rig: Rig, name: str) -> None:
    domain = rig.kb._catalog.open(name)
    sample = random.Random(0).sample(list(domain.nodes.values()), SEARCHES)
    asked = embedder_named(DEFAULT_EMBEDDER).embed([f"about {node.name}" for node in sample])
    query = "MATCH (n:Kg {domain: $name}) WHERE n.id IS NOT NULL RETURN n.id, n.kg_embedding"
    stored = rig.driver.execute_query(query, name=name).records
    places = {record[0]: place for place, record in enumerate(stored)}
    cosines = asked @ np.array([record[1] for record in stored], np.float32).T
    # Nodes of one name tie, so any that is as near as the true tenth is right.
    tenth = np.sort(cosines, axis=1)[:, -10:-9] - 1e-6
    (file := rig.scratch / "vectors.json").write_text(json.dumps(asked.tolist()))

    def ours(vector: list[float]) -> tuple[float, list[str]]:
        started, rows = time.perf_counter(), domain.nearest_by_vector(vector, 10)
        return time.perf_counter() - started, [each["id"] for each in rows]

    def theirs(ratio: int) -> Any:
        return rig.peer("vector_retriever", domain.record.copy, file, ratio, python=rig.peer_python)

    def summary(results: Sequence[tuple[float, list[str]]]) -> tuple[float, str]:
        found = np.array([[places[node] for node in ids] for _, ids in results])
        recall = np.mean(np.take_along_axis(cosines, found, axis=1) >= tenth)
        return statistics.median(taken for taken, _ in results), f"recall@10 {recall:.3f}"

    for _ in range(WARM_UP_ROUNDS + 1):
        our_median, our_recall = summary(list(map(ours, asked.tolist())))
        peers = {ratio: summary(theirs(ratio)) for ratio in (1, 10) if rig.peer_python}
    work = f"Vector search, {name.removesuffix('-names')}, {our_recall}"
    for ratio, (median, recall) in peers.items():
        row(work, f"`VectorRetriever`, search ratio {ratio}, {recall}", our_median, median, "ms")
    if not peers:
        print(f"| {work} | | {1000 * our_median:.1f} ms | | |")
