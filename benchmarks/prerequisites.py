"""Scores the dependency step of `kg generate` against prerequisite pairs that people labelled.

    KG_MODEL=... python benchmarks/prerequisites.py ../shared/data/prerequisites

The model gets a sample of each subject's concepts, shuffled, and the generator's own prompts. A
pair counts as predicted if a chain of dependencies leads from the one to the other, because the
labels are transitively closed.
"""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from kgplatform.author.course import dependencies
from kgplatform.author.course.draft import Draft
from kgplatform.author.course.labels import label_of
from kgplatform.author.course.prompter import Prompter
from kgplatform.author.course.repair import Dag, acyclic
from kgplatform.core.settings import DEFAULT_EMBEDDER, Settings
from kgplatform.models.embedder import embedder_named
from kgplatform.models.model import Model, no_model
from kgplatform.models.session import Meter, Session

Pair = tuple[str, str]  # A concept, and what may be its prerequisite.
Counts = NDArray[np.float64]  # For each concept: true positives, false positives, false negatives.

RANDOM_GRAPHS = 100
RESAMPLES = 2_000
BASELINE_PREREQUISITES = 2


@dataclass(frozen=True)
class Sample:
    subject: str
    concepts: list[str]
    labels: dict[Pair, bool]


def samples(folder: Path, size: int, seed: int) -> Iterator[Sample]:
    for path in sorted(folder.glob("al-cpl/*.pairs.csv")):
        subject = path.name.partition(".")[0]
        pairs, positive = _pairs(path), set(_pairs(path.with_name(f"{subject}.preqs.csv")))
        concepts = _neighbourhood(pairs, size, random.Random(seed))
        labels = {pair: pair in positive for pair in pairs if set(pair) <= set(concepts)}
        yield Sample(subject.replace("_", " ").title(), concepts, labels)

    # Metacademy lists only true edges, so any pair that no chain of them joins counts as false.
    names = {tag: label_of(title) for tag, title, *_ in _rows(folder / "metacademy/concepts.csv")}
    rows = _rows(folder / "metacademy/dependencies.csv")
    edges = [(names[a], names[b]) for a, b, *_ in rows if names.get(a) and names.get(b)]
    concepts, graph = _neighbourhood(edges, size, random.Random(seed)), nx.DiGraph(edges)
    labels = {pair: nx.has_path(graph, *pair) for pair in permutations(concepts, 2)}
    yield Sample("Machine Learning", concepts, labels)


def by_model(sample: Sample, session: Session, batch_size: int) -> dict[str, Dag]:
    """The links that join stray parts by rule are left out: a shuffled list has no order."""
    draft = Draft(units={sample.subject: sample.concepts}, meter=session.meter)
    dependencies.assign(Prompter(session, draft), sample.subject, batch_size)
    first, _ = acyclic(sample.concepts, draft.needs)
    dependencies.correct(Prompter(session, draft), sample.subject, batch_size)
    return {"first answers": first, "corrected": acyclic(sample.concepts, draft.needs)[0]}


def by_similarity(concepts: Sequence[str]) -> Dag:
    """Each concept needs the nearest in meaning among those with shorter names."""
    order = sorted(concepts, key=len)
    vectors = embedder_named(DEFAULT_EMBEDDER).embed(order)
    needs = {
        concept: [order[j] for j in np.argsort(-vectors[:i] @ vectors[i])[:BASELINE_PREREQUISITES]]
        for i, concept in enumerate(order)
    }
    return acyclic(order, needs)[0]


def by_chance(concepts: Sequence[str], chance: random.Random) -> Dag:
    order = chance.sample(concepts, len(concepts))
    needs = {
        c: chance.sample(order[:i], min(i, BASELINE_PREREQUISITES)) for i, c in enumerate(order)
    }
    return acyclic(order, needs)[0]


def counted(sample: Sample, graph: Dag) -> Counts:
    counts = np.zeros((len(sample.concepts), 3))
    for pair, is_true in sample.labels.items():
        found = nx.has_path(graph, *pair)
        counts[sample.concepts.index(pair[0])] += (
            found & is_true,
            found > is_true,
            is_true > found,
        )
    return counts


def scores(counts: Counts) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    hits, wrong, missed = counts.sum(axis=0)
    if not hits:
        return 0, 0, 0
    return hits / (hits + wrong), hits / (hits + missed), 2 * hits / (2 * hits + wrong + missed)


def measure(sample: Sample, session: Session, batch_size: int, seed: int) -> dict[str, Counts]:
    chance = random.Random(seed)
    randoms = [counted(sample, by_chance(sample.concepts, chance)) for _ in range(RANDOM_GRAPHS)]
    return {
        **{
            f"Model, {k}": counted(sample, g)
            for k, g in by_model(sample, session, batch_size).items()
        },
        "Similar and shorter": counted(sample, by_similarity(sample.concepts)),
        "Random DAG": np.mean(randoms, axis=0),
        "Yes to every pair": counted(sample, nx.complete_graph(sample.concepts, nx.DiGraph)),
    }


def report(drawn: Sequence[Sample], results: Sequence[dict[str, Counts]], seed: int) -> None:
    for sample in drawn:
        labels = sample.labels.values()
        print(f"{sample.subject}: {len(labels)} labelled pairs, {sum(labels)} of them true")
    pooled = {method: np.concatenate([each[method] for each in results]) for method in results[0]}
    size = sum(len(sample.concepts) for sample in drawn)
    resamples = np.random.default_rng(seed).integers(size, size=(RESAMPLES, size))
    f1 = {
        m: np.array([scores(counts[rows])[2] for rows in resamples]) for m, counts in pooled.items()
    }

    def interval(values: Counts) -> str:
        return "{:.2f} to {:.2f}".format(*np.percentile(values, [2.5, 97.5]))

    header = ["Method", "Precision", "Recall", "F1", "95% interval", "Corrected model's lead"]
    header += [sample.subject for sample in drawn]
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for method, counts in pooled.items():
        cells = [method, *(f"{score:.2f}" for score in scores(counts)), interval(f1[method])]
        cells.append(interval(f1["Model, corrected"] - f1[method]))
        cells += [f"{scores(each[method])[2]:.2f}" for each in results]
        print(f"| {' | '.join(cells)} |")


def _neighbourhood(pairs: Sequence[Pair], size: int, chance: random.Random) -> list[str]:
    """A connected sample, shuffled. Concepts drawn independently would share hardly any pairs."""
    chosen = set(chance.choice(pairs))
    while len(chosen) < size:
        near = Counter(b if a in chosen else a for a, b in pairs if (a in chosen) != (b in chosen))
        if not near:
            break
        chosen.update(chance.choices(list(near), list(near.values())))
    return chance.sample(sorted(chosen), len(chosen))


def _pairs(path: Path) -> list[Pair]:
    return [(a.replace("_", " "), b.replace("_", " ")) for a, b in _rows(path)]


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--concepts", type=int, default=16, help="from each of the five subjects")
    parser.add_argument("--batch-size", type=int, default=20)
    parser.add_argument("--seed", type=int, default=42)
    options = parser.parse_args()
    settings = Settings.from_environment()
    if settings.model.name is None:
        raise SystemExit(str(no_model("This benchmark")))
    meter = Meter()
    model = Model(settings.model.name, settings)
    drawn = list(samples(options.folder, options.concepts, options.seed))
    results = [
        measure(sample, Session(model, meter=meter), options.batch_size, options.seed)
        for sample in drawn
    ]
    report(drawn, results, options.seed)
    print(f"\n{model.name}: {meter.input_tokens:,} input and {meter.output_tokens:,} output tokens")


if __name__ == "__main__":
    main()
