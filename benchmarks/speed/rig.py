"""A throwaway server, the peers' processes, and the table's rows."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import neo4j

from kgplatform import KnowledgeBase
from kgplatform.runtime import launch
from kgplatform.runtime.managed import ManagedServer

PEER_SECONDS = 600


@dataclass(frozen=True)
class Rig:
    """`peer_python` is that of an environment with neo4j-graphrag, and `earlier` is the folder
    of an earlier release's source.
    """

    kb: KnowledgeBase
    driver: neo4j.Driver
    data: Path
    scratch: Path
    peer_python: str | None
    has_apoc: bool
    earlier: Path | None

    def peer(self, work: str, *arguments: object, python: str | None = None) -> Any:
        """What peers.py prints for this work, or None if it was stopped at the limit."""
        status = self.kb.server.status()
        login = {"PEER_URI": str(status.uri), "PEER_PASSWORD": str(status.password)}
        command = [python or sys.executable, Path(__file__).with_name("peers.py"), work, *arguments]
        try:
            printed = subprocess.check_output(
                list(map(str, command)), env=os.environ | login, timeout=PEER_SECONDS
            )
        except subprocess.TimeoutExpired:
            self.kb.server.stop()  # Its query would run on, and slow whatever is timed next.
            self.kb.server.start()
            return None
        return json.loads(printed)


@contextmanager
def throwaway(
    data: Path, peer_python: str | None, apoc: Path | None, earlier: Path | None
) -> Iterator[Rig]:
    """With our memory settings, and with the import of files on, which LOAD CSV needs."""
    launch.SAFEGUARDS = launch.SAFEGUARDS.replace("file_urls=false", "file_urls=true")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.pop("NEO4J_URI", None)
        os.environ["KG_HOME"] = str(scratch / "home")
        with KnowledgeBase() as kb, _with_plugin(kb.server, apoc):
            status = kb.server.start()
            login = (status.username, str(status.password))
            try:
                with neo4j.GraphDatabase.driver(str(status.uri), auth=login) as driver:
                    yield Rig(kb, driver, data, scratch, peer_python, apoc is not None, earlier)
            finally:
                kb.server.stop()


def _with_plugin(server: ManagedServer, jar: Path | None) -> AbstractContextManager[object]:
    """Neo4j finds a plug-in's procedures in plugins/, and its services on the class path."""
    if jar is None:
        return nullcontext()
    (server.home / "plugins").mkdir(parents=True)
    jars = [*server.classpath(), Path(shutil.copy(jar, server.home / "plugins"))]
    launch.SAFEGUARDS += "dbms.security.procedures.unrestricted=apoc.*\n"
    return patch.object(server, "classpath", return_value=jars)


def seconds(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - started


def row(work: str, against: str, ours: float, theirs: float | None, unit: str = "s") -> None:
    scale = 1000 if unit == "ms" else 1
    other = f"{scale * theirs:,.1f} {unit}" if theirs else f"over {PEER_SECONDS} s"
    ratio = f"{ours / theirs:.2f}" if theirs else f"under {ours / PEER_SECONDS:.2f}"
    print(f"| {work} | {against} | {scale * ours:,.1f} {unit} | {other} | {ratio} |", flush=True)
