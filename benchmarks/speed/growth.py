"""How the costs grow, on made-up courses."""

import random
import statistics
from pathlib import Path

from benchmarks.large_graph import run_kg
from benchmarks.speed.rig import Rig, row, seconds

HEADER = "ConceptID,ConceptLabel,Dependencies,TaxonomyID\n"
SMALL, LARGE = 10_000, 100_000
DEPTH = 10_000


def course(folder: Path, size: int, *, is_chain: bool = False) -> Path:
    chance, path = random.Random(0), folder / f"{'chain' if is_chain else 'course'}{size}.csv"

    def line(number: int) -> str:
        earlier = range(max(1, number - 1) if is_chain else 1, number)
        needs = "|".join(map(str, chance.sample(earlier, min(2, len(earlier)))))
        return f"{number},Study Topic {number},{needs},C{number % 12}\n"

    path.write_text(HEADER + "".join(map(line, range(1, size + 1))))
    return path


def reload(rig: Rig) -> None:
    rig.kb.load_domain(course(rig.scratch, 500))
    path = course(rig.scratch, SMALL)
    first, reloads = seconds(rig.kb.load_domain, path, name="edited"), []
    for number in (7, 8, 9):
        path.write_text(path.read_text().replace(f"Topic {number},", f"Subject {number},"))
        reloads.append(seconds(rig.kb.load_domain, path, name="edited"))
    row("Reload 10,000 after a one-row edit", "the first load", statistics.median(reloads), first)


def scale(rig: Rig) -> None:
    paths = [course(rig.scratch, size) for size in (LARGE, SMALL)]
    rig.kb.load_domain(paths[1], name="warm-up", embeddings=False)
    large, small = (run_kg("load-domain", str(path), "--no-embeddings") for path in paths)
    row("Load 100,000 concepts", "10,000", large[1], small[1])
    row("The client's peak memory for that", "10,000", large[2], small[2], "MB")
    questions = [f"What are the prerequisites for Study Topic {n}?" for n in range(1_000, 1_600)]
    times = [[seconds(rig.kb.ask, q, path.stem) for path in paths] for q in questions]
    slow, fast = (statistics.median(column[300:]) for column in zip(*times, strict=True))
    row("Direct prerequisites among 100,000", "10,000", slow, fast, "ms")

    chain = rig.kb.load_domain(course(rig.scratch, DEPTH, is_chain=True), embeddings=False)[0].name
    question = f"What is the prerequisite chain from Study Topic 1 to Study Topic {DEPTH}?"
    taken = seconds(rig.kb.ask, question, chain)
    length = len(rig.kb.ask(question, chain).items)
    print(f"| A chain {DEPTH:,} deep: {length:,} concepts returned | | {taken:.1f} s | | |")
