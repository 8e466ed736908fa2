"""Loading, against LOAD CSV, py2neo, neo4j-graphrag and the offline importer."""

import csv
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.speed.rig import Rig, row, seconds
from kgplatform.formats.sources import find_sources
from kgplatform.runtime import launch

WARM_UP_ROUNDS, TIMED_ROUNDS = 2, 3


def domains(rig: Rig) -> None:
    """The sides take turns, each round under new names. The first rounds warm the server up."""
    rounds = []
    for number in range(WARM_UP_ROUNDS + TIMED_ROUNDS):
        renamed = rig.scratch / f"round{number}"
        for folder in (rig.data / "ckg" / "domains").iterdir():
            shutil.copytree(folder, renamed / f"{renamed.name}-{folder.name}")
        rounds.append(_round(rig, renamed, _clean_tables(rig, renamed)))
    ours, theirs = zip(*rounds[WARM_UP_ROUNDS:], strict=True)
    for title in theirs[0]:
        row("Load the 44 domains", title, median(ours), median(each[title] for each in theirs))


def hetionet(rig: Rig) -> None:
    folders = _clean_tables(rig, rig.data / "hetionet")
    limit = _offline_import(rig, folders[0])
    ours, theirs = _round(rig, rig.data / "hetionet", folders)
    for title, taken in (theirs | {"`neo4j-admin database import`": limit}).items():
        row("Load Hetionet", title, ours, taken)


def hetionet_rounds(rig: Rig) -> None:
    """Against LOAD CSV alone, in turns. Which of the two goes first changes each round."""
    (tables,) = _clean_tables(rig, rig.data / "hetionet")
    rounds = []
    for number in range(TIMED_ROUNDS):
        name = f"hetionet{number}"
        sides: list[Callable[[], float]] = [
            partial(
                seconds, rig.kb.load_domain, rig.data / "hetionet", name=name, embeddings=False
            ),
            partial(rig.peer, "load_csv", _with_other_keys(tables, name)),
        ]
        step = -1 if number % 2 else 1
        ours, theirs = [side() for side in sides[::step]][::step]
        rounds.append((ours, theirs))
        row(f"Load Hetionet, round {number + 1}", "`LOAD CSV`", ours, theirs)
    ours, theirs = map(sum, zip(*rounds, strict=True))
    row("Load Hetionet, mean", "`LOAD CSV`", ours / len(rounds), theirs / len(rounds))


def _round(rig: Rig, path: Path, folders: Sequence[Path]) -> tuple[float, dict[str, Any]]:
    """Our seconds, and each peer's."""
    peers = {
        "`LOAD CSV`": ("load_csv", sys.executable),
        "`py2neo.bulk`": ("py2neo_bulk", sys.executable),
    }
    if rig.peer_python and rig.has_apoc:
        peers["`neo4j-graphrag`'s writer"] = ("graphrag_writer", rig.peer_python)
    ours = seconds(rig.kb.load_domain, path, embeddings=False)
    return ours, {t: rig.peer(work, *folders, python=python) for t, (work, python) in peers.items()}


def _clean_tables(rig: Rig, path: Path) -> list[Path]:
    """For each graph, a folder where the server may read: a file for each label and type."""
    folders = []
    for source in find_sources([path]):
        graph, folder = source.read().graph, rig.kb.server.home / "import" / source.name
        files: dict[str, list[Sequence[object]]] = defaultdict(list)
        keys = list(graph.nodes.properties.columns)
        for node, name, labels, properties in graph.nodes:
            cells = [f"{source.name}/{node}", name, *map(properties.get, keys)]
            files[f"nodes-{labels[0]}"].append(cells)
        for start, edge_type, end, _ in graph.edges:
            files[f"edges-{edge_type}"].append([f"{source.name}/{start}", f"{source.name}/{end}"])
        folder.mkdir(parents=True, exist_ok=True)
        for stem, rows in files.items():
            header = ["key", "name", *keys] if stem.startswith("nodes") else ["source", "target"]
            with (folder / f"{stem}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([header, *rows])
        folders.append(folder)
    return folders


def _with_other_keys(folder: Path, name: str) -> Path:
    """A copy of a graph's tables, which MERGE will not take for the graph that it has loaded."""
    (copy := folder.with_name(name)).mkdir()
    for path in folder.iterdir():
        content = path.read_bytes().replace(f"{folder.name}/".encode(), f"{name}/".encode())
        (copy / path.name).write_bytes(content)
    return copy


def _offline_import(rig: Rig, folder: Path) -> float:
    home, options = rig.scratch / "offline", []
    home.mkdir()
    launch.write_settings(home, 0)
    for path in sorted(folder.iterdir()):
        kind, _, name = path.stem.partition("-")
        text = path.read_text(encoding="utf-8")
        old, new = ("key", "key:ID") if kind == "nodes" else ("source,target", ":START_ID,:END_ID")
        (home / path.name).write_text(text.replace(old, new, 1), encoding="utf-8")
        options.append(f"--{kind.replace('edges', 'relationships')}={name}={home / path.name}")
    command = ["database", "import", "full", "neo4j", f"--report-file={home / 'report'}", *options]
    jars, started = rig.kb.server.classpath(), time.perf_counter()
    if failure := launch.administer(home, jars, command):
        sys.exit(failure)
    return time.perf_counter() - started
