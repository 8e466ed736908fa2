"""Starts, shares and stops the llama.cpp servers of a KG_HOME: one for each model in use."""

import hashlib
import json
import logging
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from kgplatform.core.errors import ModelSetupError
from kgplatform.core.privacy import private_folder
from kgplatform.core.settings import Settings
from kgplatform.runtime import disk, processes
from kgplatform.runtime.launch import write_private
from kgplatform.runtime.llama.weights import Weights, require_memory

log = logging.getLogger(__name__)

_PROGRAM = Path(__file__).with_name("process.py")
_TEMPLATE = Path(__file__).with_name("smollm3.jinja")
_START_SECONDS = 600
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)


class ModelServer:
    """The server of one GGUF file. Threads and processes share it, and take turns."""

    def __init__(self, weights: Weights, settings: Settings) -> None:
        self._weights, self._settings = weights, settings.model
        digest = hashlib.sha256(os.fsencode(weights.path)).hexdigest()[:12]
        self._folder = settings.home / "models" / digest
        self.log_file = self._folder / "console.log"

    def process(self) -> psutil.Process | None:
        return _process_in(self._folder)

    @contextmanager
    def turn(self) -> Iterator[Endpoint]:
        """Have the server to oneself, after installing and starting it if need be."""
        self._weights.install()
        with disk.writing_to(self._folder):
            private_folder(self._folder.parent)
            self._folder.mkdir(exist_ok=True)
        with FileLock(self._folder / "turn.lock"):
            try:
                with disk.writing_to(self._folder):
                    (self._folder / "used").touch()
                    endpoint = self._running()
                yield endpoint
            finally:
                with suppress(OSError):
                    (self._folder / "used").touch()

    def _running(self) -> Endpoint:
        process, address = self.process(), self._folder / "address"
        if not (process and address.exists() and self._is_up_to_date()):
            if process:
                processes.kill(process)
            address.unlink(missing_ok=True)
            self._await(self._spawn(), address)
        return Endpoint(f"{address.read_text()}/v1", self._started_with()["key"])

    def _is_up_to_date(self) -> bool:
        started = self._started_with()
        is_same_file = started["modified"] == self._weights.path.stat().st_mtime_ns
        return bool(is_same_file and started["context"] >= self._settings.context)

    def _started_with(self) -> dict[str, Any]:
        return dict(json.loads((self._folder / "settings.json").read_bytes()))

    def _spawn(self) -> psutil.Process:
        weights = self._weights
        require_memory(weights.path.stat().st_size)
        log.info("Starting %s (`kg server stop` ends it)", weights.path.name)
        wanted = {
            "path": str(weights.path),
            "modified": weights.path.stat().st_mtime_ns,
            "key": secrets.token_hex(16),
            "context": self._settings.context,
            "idle_seconds": self._settings.idle_seconds,
            "threads": _threads(),
            "template": _TEMPLATE.read_text(encoding="utf-8") if weights.is_built_in else "",
        }
        write_private(self._folder / "settings.json", json.dumps(wanted))
        needed = ("PYTHONPATH", "LD_LIBRARY_PATH", "APPDATA")
        with self.log_file.open("wb") as output:
            command = [sys.executable, "-P", str(_PROGRAM), str(self._folder)]
            process = processes.detach(command, self._folder, processes.inherited(*needed), output)
        try:
            write_private(self._folder / "pid", str(process.pid))
        except OSError:
            processes.kill(process)  # Nothing could find it again.
            raise
        return process

    def _await(self, process: psutil.Process, address: Path) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not address.exists():
            if not processes.is_alive(process) or time.monotonic() > deadline:
                processes.kill(process)
                lines = self.log_file.read_text(errors="replace").splitlines()
                errors = [line for line in lines if " E " in line][:3] or lines[-3:]
                raise ModelSetupError(
                    f"llama.cpp could not load {self._weights.path}:\n"
                    + "".join(f"  {line}\n" for line in errors)
                    + "If memory ran out, close other programs or lower KG_MODEL_CONTEXT. "
                    f"Otherwise the file may be damaged. {self._weights.remedy}"
                )
            time.sleep(_POLL_SECONDS)


def running_servers(home: Path) -> list[psutil.Process]:
    return [process for folder in home.glob("models/*") if (process := _process_in(folder))]


def stop_servers(home: Path) -> int:
    """End every model's server, and say how many there were. They have nothing to save."""
    running = running_servers(home)
    for process in running:
        processes.kill(process)
    return len(running)


def _process_in(folder: Path) -> psutil.Process | None:
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((folder / "pid").read_text()))
        # Process ids are reused, so the command line must name this folder.
        if process.cmdline()[-1:] == [str(folder)]:
            return process
    return None


def _threads() -> int:
    """One for each core that we may use. Second threads of a core help only a small machine."""
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(usable, max(psutil.cpu_count(logical=False) or usable, 4))
