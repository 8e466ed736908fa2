"""Loading, against LOAD CSV, py2neo, neo4j-graphrag and the offline importer."""

import csv
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.rig import Rig, row, seconds
from kgplatform.ingest.sources import find_sources
from kgplatform.server import launch


def domains(rig: Rig) -> None:
    _compare(rig, "Load the 44 domains", rig.data / "ckg" / "domains")


def hetionet(rig: Rig) -> None:
    ours, (folder,) = _compare(rig, "Load Hetionet", rig.data / "hetionet")
    row("Load Hetionet", "`neo4j-admin database import`", ours, _offline_import(rig, folder))


def _compare(rig: Rig, work: str, path: Path) -> tuple[float, list[Path]]:
    """Each side first loads four other graphs, so that none pays for a cold server."""
    warm_up = rig.data / "ckg" / "other-domains"
    rig.kb.load_domain(warm_up, embeddings=False)
    ours = seconds(rig.kb.load_domain, path, embeddings=False)
    small, folders = _clean_tables(rig, warm_up), _clean_tables(rig, path)
    peers = {
        "`LOAD CSV`": ("load_csv", sys.executable),
        "`py2neo.bulk`": ("py2neo_bulk", sys.executable),
    }
    if rig.peer_python and rig.has_apoc:
        peers["`neo4j-graphrag`'s writer"] = ("graphrag_writer", rig.peer_python)
    for title, (name, python) in peers.items():
        rig.peer(name, *small, python=python)
        row(work, title, ours, rig.peer(name, *folders, python=python))
    return ours, folders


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
