"""Times `kg class` for one student and for a thousand, as whole processes on a running server.

Usage: python -m benchmarks.class_size COURSE

The marks are random. Every student has one in every concept, which is the most work.
"""

import argparse
import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kgplatform import KnowledgeBase

_STUDENTS, _ROUNDS = 1_000, 3


def write_book(path: Path, concepts: list[str], students: int, *, is_wide: bool) -> Path:
    draw = random.Random(0)
    marks = {f"Student {n}": [draw.randint(65, 100) for _ in concepts] for n in range(students)}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Student", *(concepts if is_wide else ["Concept", "Score"])])
        for name, own in marks.items():
            pairs = zip(concepts, own, strict=True)
            writer.writerows([[name, *own]] if is_wide else ([name, *pair] for pair in pairs))
    return path


def seconds(home: Path, book: Path) -> float:
    command = [sys.executable, "-m", "kgplatform", "class", str(book), "--json"]
    started = time.perf_counter()
    subprocess.run(
        command, env=os.environ | {"KG_HOME": str(home)}, check=True, capture_output=True
    )
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    course = parser.parse_args().course
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(home := Path(folder, "home")) as kb:
        try:
            kb.load_domain(course, embeddings=False)
            concepts = [f"{node['name']} (#{i})" for i, node in kb.to_networkx().nodes.items()]
            for layout in ("columns", "rows"):
                books = [
                    write_book(Path(folder, f"{n}.csv"), concepts, n, is_wide=layout == "columns")
                    for n in (1, _STUDENTS)
                ]
                rounds = [[seconds(home, book) for book in books] for _ in range(_ROUNDS)]
                one, many = map(statistics.median, zip(*rounds, strict=True))
                size = f"{len(concepts)} concepts in {layout}"
                print(f"| {size} | {many:.1f} s | {one:.1f} s | {many / one:.1f} |")
        finally:
            kb.server.stop()


if __name__ == "__main__":
    main()
