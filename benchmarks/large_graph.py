"""Times a load, two reloads and a drop of a large graph, on a throwaway server with a 2 GB heap.

Usage: python benchmarks/large_graph.py FOLDER    (with nodes.tsv and edges.tsv.gz, as Hetionet has)
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

DOMAIN = "large"
# A child's peak starts at its parent's, so a small process stands between.
METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def run_kg(*arguments: str) -> tuple[dict[str, Any], float, float]:
    """The command's JSON, its seconds, and the peak megabytes of its own process."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "kgplatform", *arguments, "--json"]
    output, peak = subprocess.check_output([sys.executable, "-c", METER, *command]).splitlines()
    megabytes = int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(output), time.perf_counter() - started, megabytes


def with_half_changed(source: Path, target: Path) -> Path:
    """A copy in which every second edge has another type."""
    target.mkdir()
    shutil.copy(source / "nodes.tsv", target)
    with gzip.open(source / "edges.tsv.gz", "rt") as old, (target / "edges.tsv").open("w") as new:
        for number, line in enumerate(old):
            new.write(line.replace("\t", "\tchanged_", 1) if number % 2 else line)
    return target


def measure(source: Path, changed: Path) -> None:
    load = ["load-domain", "--name", DOMAIN, "--no-embeddings"]
    steps = {
        "First load": [*load, str(source)],
        "Reload, unchanged": [*load, str(source)],
        "Reload, half the edges changed": [*load, str(changed)],
        "Drop": ["drop", DOMAIN, "--yes"],
    }
    print(
        "| Step | Nodes | Edges | Changes | Seconds | Against the first load | Python's peak MB |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    first = None
    for step, arguments in steps.items():
        result, seconds, megabytes = run_kg(*arguments)
        first = first or seconds
        stored = result.get("domains", [{}])[0]
        counts = " | ".join(f"{stored.get(key, 0):,}" for key in ("nodes", "edges", "changes"))
        print(f"| {step} | {counts} | {seconds:.0f} | {seconds / first:.2f} | {megabytes:.0f} |")


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("NEO4J_URI", None)
        os.environ |= {"KG_HOME": f"{scratch}/home", "KG_SERVER_HEAP": "2g"}
        changed = with_half_changed(source, Path(scratch, "changed"))
        run_kg("server", "start")
        try:
            measure(source, changed)
        finally:
            run_kg("server", "stop")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
