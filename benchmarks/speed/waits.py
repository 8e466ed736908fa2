"""What a user waits for at the command line, with default settings, against an earlier release."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.speed.rig import Rig, row, seconds
from kgplatform.core.settings import Settings
from kgplatform.runtime.class_archive import await_build

DOMAIN = "calculus"
QUESTION = "What are the prerequisites for Chain Rule?"
STARTS, EVERYDAY_QUESTIONS = 3, 15
EARLIER = "the earlier release"


@dataclass(frozen=True)
class Release:
    """A copy of the source, with a home of its own."""

    source: Path
    scratch: Path

    def python(self, *arguments: object) -> bytes:
        # An installed package has its bytecode, and a checkout may not.
        variables = {"PYTHONPYCACHEPREFIX": str(self.scratch.parent / "bytecode")}
        variables |= {"PYTHONDONTWRITEBYTECODE": "", "KG_HOME": str(self.scratch)}
        return subprocess.check_output(
            [sys.executable, *map(str, arguments)],
            cwd=self.source,
            env=os.environ | variables,
            stderr=subprocess.DEVNULL,
        )

    def kg(self, *arguments: object) -> bytes:
        return self.python("-m", "kgplatform", *arguments)


@contextmanager
def _release(rig: Rig, source: Path, name: str) -> Iterator[Release]:
    await_build(Settings.from_environment().cache)
    release = Release(source, rig.scratch / name)
    release.python("-m", "compileall", "-q", "kgplatform")
    release.python("-c", "import kgplatform.cli, kgplatform.api, onnxruntime, networkx")
    try:
        yield release
    finally:
        release.kg("server", "stop")


def first_use(rig: Rig) -> None:
    """Loads the 44 domains into a new home, and then asks a question of its stopped server."""
    if not rig.earlier:
        return
    with (
        _release(rig, Path(__file__).parents[2], "ours") as ours,
        _release(rig, rig.earlier, "earlier") as earlier,
    ):
        work = "The 44 domains into a new home, with embeddings"
        domains = rig.data / "ckg" / "domains"
        row(work, EARLIER, _load(ours, domains), _load(earlier, domains))
        # An untimed question first, since a domain's first one checks its schema.
        rounds = [[_first_answer(each) for each in (ours, earlier)] for _ in range(STARTS + 1)]
        row("A stopped server to its first answer", EARLIER, *np.median(rounds[1:], axis=0))


def _load(release: Release, path: Path) -> float:
    taken = seconds(release.kg, "load-domain", path.resolve())
    release.kg("server", "stop")
    return taken


def _first_answer(release: Release) -> float:
    taken = seconds(release.kg, "ask", QUESTION, "-d", DOMAIN)
    release.kg("server", "stop")
    return taken


def process(rig: Rig) -> None:
    """One `kg ask` on a running server, against importing the driver and nothing else."""
    rig.kb.load_domain(rig.data / "ckg" / "domains" / DOMAIN)
    ours = Release(Path(__file__).parents[2], rig.kb.server.home.parent)
    lines = (rig.data / "questions" / "learning-graphs.jsonl").read_text(encoding="utf-8")
    everyday = [e["question"] for e in map(json.loads, lines.splitlines()) if e["domain"] == DOMAIN]
    everyday = everyday[:EVERYDAY_QUESTIONS]
    for question in (QUESTION, *everyday):
        rig.kb.ask(question, DOMAIN)
    for question in (QUESTION, everyday[0]):
        ours.kg("ask", question, "-d", DOMAIN)
    ours.python("-c", "import neo4j")
    for title, questions in (("set wording", [QUESTION] * 5), ("everyday wording", everyday)):
        pairs = [
            (
                seconds(ours.kg, "ask", each, "-d", DOMAIN),
                seconds(ours.python, "-c", "import neo4j"),
            )
            for each in questions
        ]
        ours_taken, theirs = np.median(pairs, axis=0)
        row(f"`kg ask` as a process, {title}", "`import neo4j`", ours_taken, theirs, "ms")
