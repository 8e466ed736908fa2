"""Starts, finds and stops the one Neo4j that belongs to a KG_HOME."""

import json
import logging
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil
from filelock import FileLock

from kgplatform.config import Address, Settings
from kgplatform.errors import ServerError
from kgplatform.progress import progress
from kgplatform.server import jars, launch

log = logging.getLogger(__name__)

_USERNAME = "neo4j"
_START_SECONDS = 600  # Recovery after a crash in a large load is the slow case.
_STOP_SECONDS = 120
_START_ATTEMPTS = 3
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class ServerStatus:
    running: bool
    uri: str | None
    username: str
    pid: int | None
    password: str | None = field(repr=False)


class ManagedServer:
    """The Neo4j under KG_HOME. Every method is safe to call from several processes at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._home = settings.home / "server"
        self._state_file = self._home / "state.json"
        self._password_file = self._home / "password"
        self._log_file = self._home / "console.log"

    def status(self) -> ServerStatus:
        process = self._process()
        password = self._password_file.read_text() if self._password_file.exists() else None
        if process is None:
            return ServerStatus(False, None, _USERNAME, None, password)
        uri = f"bolt://127.0.0.1:{self._state()['port']}"
        return ServerStatus(True, uri, _USERNAME, process.pid, password)

    def start(self) -> ServerStatus:
        """Start the server unless it runs, and return once it takes queries."""
        with self._lock():
            # A command that was interrupted may have left it half started.
            if not ((process := self._process()) and self._becomes_ready(process)):
                self._launch()
            return self.status()

    def stop(self) -> ServerStatus:
        with self._lock():
            if process := self._process():
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
                    if not _exits(process):
                        process.kill()
                        _exits(process)
            return self.status()

    def logs(self, lines: int = 50) -> str:
        """The end of what the server has printed since its last start."""
        return "\n".join(self._output().splitlines()[-lines:])

    def _lock(self) -> FileLock:
        try:
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ServerError(
                f"Cannot create {self._home}: {error.strerror}. Set KG_HOME to a folder of yours."
            ) from error
        return FileLock(self._home / "control.lock")

    def _launch(self) -> None:
        settings = self._settings
        classpath = jars.fetch(jars.pinned_jars(), settings.cache / "jars", settings.maven_mirror)
        log.info("Starting Neo4j in %s (`kg server stop` ends it)", self._home)
        for _ in range(_START_ATTEMPTS):
            port = _free_port(preferred=self._state().get("port", 0))
            launch.write_settings(self._home, port)
            if not self._password_file.exists():
                self._require_no_data()
                password = launch.set_first_password(self._home, classpath)
                launch.write_private(self._password_file, password)
            process = launch.spawn(self._home, classpath, settings.server_heap, self._log_file)
            launch.write_private(self._state_file, json.dumps({"pid": process.pid, "port": port}))
            with progress("Starting Neo4j"):
                if self._becomes_ready(process):
                    return
            # Another program took the port first, or a killed server still held the store.
            if not any(sign in self._output() for sign in ("already in use", "FileLockException")):
                break
        causes = [line for line in self._output().splitlines() if not line.startswith("\t")]
        raise ServerError("Neo4j did not start. Its last words:\n" + "\n".join(causes[-6:]))

    def _require_no_data(self) -> None:
        if (self._home / "data" / "databases" / "system").exists():
            raise ServerError(
                f"{self._password_file} is missing. Restore it, or delete "
                f"{self._home / 'data/databases/system'} and "
                f"{self._home / 'data/transactions/system'} to get a new password; "
                "your domains are not stored there."
            )

    def _becomes_ready(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + _START_SECONDS
        while _is_alive(process):
            output = self._output()
            if "Started." in output and "shutdown initiated" not in output:
                return True
            if time.monotonic() > deadline:
                raise ServerError("Neo4j is still starting. See `kg server logs`, and try again.")
            time.sleep(_POLL_SECONDS)
        return False

    def _process(self) -> psutil.Process | None:
        with suppress(KeyError, psutil.Error):
            process = psutil.Process(self._state()["pid"])
            # Process ids are reused, so the command line must name this home.
            if f"--home-dir={self._home}" in process.cmdline():
                return process
        return None

    def _state(self) -> dict[str, int]:
        try:
            return dict(json.loads(self._state_file.read_text()))
        except (FileNotFoundError, ValueError):
            return {}

    def _output(self) -> str:
        return self._log_file.read_text(errors="replace") if self._log_file.exists() else ""


def running_address(server: ManagedServer) -> Address:
    status = server.start()
    if status.uri is None:
        raise ServerError("Neo4j stopped just after it started. See `kg server logs`.")
    return Address(status.uri, status.username, status.password, "neo4j", managed=True)


def _is_alive(process: psutil.Process) -> bool:
    """Until its last thread is gone: only then are the store's files unlocked."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def _exits(process: psutil.Process) -> bool:
    deadline = time.monotonic() + _STOP_SECONDS
    while _is_alive(process) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return not _is_alive(process)


def _free_port(preferred: int) -> int:
    """The last port if it is free, so that saved connections keep working; else any."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
