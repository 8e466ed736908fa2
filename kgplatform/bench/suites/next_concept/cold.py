"""Cold latency: a new process asks a server that was just restarted.

The server is a throwaway one with a copy of the domains. The user's own is never restarted.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from kgplatform.bench.cases import grouped
from kgplatform.bench.suites.base import Setup
from kgplatform.bench.suites.next_concept.traces import Trace
from kgplatform.core.errors import ServerError
from kgplatform.core.progress import progress
from kgplatform.formats.export import export
from kgplatform.store.catalog import Catalog

COLD_STARTS = 5


def cold_seconds(
    setup: Setup, strategies: Sequence[str], traces: Sequence[Trace]
) -> dict[tuple[str, str], float]:
    """Time `kg recommend` from launch to exit on the first few questions, once Neo4j is up."""
    sample = [group[0] for group in grouped(traces, lambda t: t.group).values()][:COLD_STARTS]
    asked = [(s, t) for t in sample for s in strategies if (s, t.id, 0) not in setup.done]
    if not asked:
        return {}
    with tempfile.TemporaryDirectory(prefix="kg-cold-") as folder:
        scratch = _ScratchServer(Path(folder))
        try:
            for name in dict.fromkeys(trace.domain for _, trace in asked):
                scratch.copy(setup.catalog, name)
            seconds = {}
            with progress("Restarting", len(asked)) as advance:
                for strategy, trace in asked:
                    seconds[strategy, trace.id] = scratch.time_cold(strategy, trace)
                    advance(1)
            return seconds
        finally:
            scratch.kg("server", "stop")


class _ScratchServer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Without NEO4J_URI and with a home of its own, no command can reach the user's server.
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("NEO4J_", "KG_MODEL"))}
        self._environment = kept | {"KG_HOME": str(folder / "home")}

    def copy(self, catalog: Catalog, name: str) -> None:
        record, graph = catalog.read(name, lambda domain: (domain.record, domain.graph()))
        files = self._folder / record.copy
        export(graph, files, "tables", overwrite=False)
        vectors = f"--embedder={record.embedding_model}" if record.searchable else "--no-embeddings"
        self.kg("load-domain", str(files), f"--name={name}", vectors)

    def time_cold(self, strategy: str, trace: Trace) -> float:
        mastered = self._folder / "mastered.json"
        mastered.write_text(json.dumps([f"#{concept}" for concept in trace.mastered]))
        options = {"domain": trace.domain, "strategy": strategy, "question": trace.question}
        arguments = [f"--{key}={value}" for key, value in options.items()]
        self.kg("server", "stop")
        self.kg("server", "start")
        started = time.perf_counter()
        self.kg("recommend", *arguments, f"--mastered-file={mastered}")
        return time.perf_counter() - started

    def kg(self, *arguments: str) -> None:
        command = [sys.executable, "-m", "kgplatform", *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        if done.returncode:
            raise ServerError(f"On the scratch server, `kg {arguments[0]}` failed: {done.stderr}")
