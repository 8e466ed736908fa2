"""Starts, finds and stops the one Neo4j that belongs to a KG_HOME."""

import json
import logging
import re
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from filelock import FileLock

from kgplatform.core.errors import ServerError
from kgplatform.core.privacy import OWNER_ONLY, private_folder
from kgplatform.core.progress import progress
from kgplatform.core.settings import Address, Settings
from kgplatform.runtime import browser, disk, jars, launch, processes
from kgplatform.runtime.class_archive import ClassArchive

log = logging.getLogger(__name__)

DATABASE = "neo4j"

_USERNAME = "neo4j"
_START_SECONDS = 600  # Recovery after a crash in a large load is the slow case.
_START_ATTEMPTS = 3
_POLL_SECONDS = 0.03
_FAILED_WRITE = "TransactionLogError|needs to be restarted"
_TORN_LOG = b"Error reading transaction logs"


@dataclass(frozen=True)
class ServerStatus:
    running: bool
    uri: str | None
    username: str
    pid: int | None
    password: str | None = field(repr=False)


def _nothing() -> None:
    pass


class ManagedServer:
    """The Neo4j under KG_HOME. Every method is safe to call from several processes at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.home = settings.home / "server"
        self._state_file = self.home / "state.json"
        self._password_file = self.home / "password"
        self._log_file = self.home / "console.log"
        self._debug_file = self.home / "logs" / "debug.log"
        self._lock = FileLock(self.home / "control.lock")
        self._scratch_note = self.home / "scratch-in-use"
        self.data = self.home / "data"
        self.incoming = self.home / "incoming"
        self.displaced_data = self.home / "data-before-restore"

    def status(self) -> ServerStatus:
        process = self._process()
        password = self._password_file.read_text() if self._password_file.exists() else None
        if process is None:
            return ServerStatus(False, None, _USERNAME, None, password)
        uri = f"bolt://127.0.0.1:{self._state()['port']}"
        return ServerStatus(True, uri, _USERNAME, process.pid, password)

    def start(self, *, meanwhile: Callable[[], object] = _nothing) -> ServerStatus:
        """Start the server unless it runs, and return once it takes queries.

        `meanwhile` is called while Java starts, if it has to, so that the wait is put to use.
        """
        with self.exclusively(), disk.writing_to(self.home):
            # A command that was interrupted may have left it half started.
            if not ((process := self._process()) and self._becomes_ready(process)):
                self._launch(meanwhile=meanwhile)
            return self.status()

    def browser_address(self) -> str | None:
        """Where it serves Neo4j Browser, if it does."""
        state = self._state()
        is_served = self._process() and state.get("serves_browser")
        return browser.address(state["http_port"]) if is_served else None

    def start_with_browser(self) -> None:
        """Have it serve Neo4j Browser until it next stops. That may take a restart."""
        with self.exclusively(), disk.writing_to(self.home):
            files, process = browser.BrowserFiles(self.home), self._process()
            files.unpack(self._settings)
            if not (process and self.browser_address() and self._becomes_ready(process)):
                self.stop()
                self._launch(files)

    def stop(self) -> ServerStatus:
        with self.exclusively():
            if process := self._process():
                # After a failed write, an orderly stop would write more, and tear Neo4j's log.
                if not re.search(_FAILED_WRITE, self._output()):
                    with suppress(psutil.NoSuchProcess):
                        process.terminate()
                    processes.await_exit(process)
                processes.kill(process)
            return self.status()

    def abandon(self) -> None:
        """End a server whose database has failed, so that the next start recovers it."""
        failed = self._process()
        with self.exclusively():
            if failed and failed == self._process():
                processes.kill(failed)
        disk.require_room(self.home)

    def stopped_cleanly(self) -> bool:
        return "Stopped." in self._output()

    def classpath(self) -> list[Path]:
        settings = self._settings
        return jars.fetch(jars.pinned_jars(), settings.cache / "jars", settings.maven_mirror)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop it for a while. Other commands wait, and it starts again if it was running."""
        with self.exclusively():
            was_running = self.status().running
            self.stop()
            try:
                yield
            finally:
                if was_running:
                    self.start()

    def logs(self, lines: int = 50) -> str:
        """The end of what the server has printed since its last start."""
        return "\n".join(self._output().splitlines()[-lines:])

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Keep other processes and threads from starting or stopping it."""
        try:
            private_folder(self.home)
        except OSError as error:
            raise ServerError(
                f"Cannot create {self.home}: {error.strerror}. Set KG_HOME to a folder of yours."
            ) from error
        with self._lock:
            if self._lock.lock_counter == 1:
                self._undo_unfinished_work()
            yield

    @contextmanager
    def scratch(self, folder: Path) -> Iterator[Path]:
        """A private folder for a backup or a restore. After a kill, the next command sweeps it.

        A restore that ends with the old data still displaced, for whatever reason, is undone.
        """
        with self.exclusively():
            launch.write_private(self._scratch_note, str(folder.absolute()))
            try:
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(mode=OWNER_ONLY)
                yield folder
            finally:
                self._undo_unfinished_work()

    def _undo_unfinished_work(self) -> None:
        note = self._scratch_note
        scratch = Path(note.read_text(encoding="utf-8")) if note.exists() else None
        if self.displaced_data.exists() and (scratch == self.incoming or not self.data.exists()):
            self.stop()
            shutil.rmtree(self.data, ignore_errors=True)
            self.displaced_data.rename(self.data)
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
            note.unlink()

    def _launch(
        self, pages: browser.BrowserFiles | None = None, meanwhile: Callable[[], object] = _nothing
    ) -> None:
        disk.require_room(self.home)
        archive = ClassArchive(self._settings.cache, self.classpath())
        log.info("Starting Neo4j in %s (`kg server stop` ends it)", self.home)
        seen = self._debug_file.stat().st_size if self._debug_file.exists() else 0
        self._spawn(archive, pages, meanwhile)
        if _TORN_LOG in _added_to(self._debug_file, seen):
            log.warning(
                "Neo4j's transaction log is damaged, which a full disk can do. It is cut back to "
                "the last whole transaction, and the rest is kept in a zip file under %s.",
                self.data,
            )
            self.stop()
            self._spawn(archive, pages, cut_torn_log=True)
        archive.build_in_background()

    def _spawn(
        self,
        archive: ClassArchive,
        pages: browser.BrowserFiles | None,
        meanwhile: Callable[[], object] = _nothing,
        *,
        cut_torn_log: bool = False,
    ) -> None:
        options = [f"-Xmx{launch.heap_size(self._settings.server_heap)}", *archive.java_options()]
        classpath = [*archive.classpath(), *([pages.folder] if pages else [])]
        for _ in range(_START_ATTEMPTS):
            port, http_port = (_free_port(self._state().get(k, 0)) for k in ("port", "http_port"))
            if not self._password_file.exists():
                self._require_no_data()
                launch.write_settings(self.home, port)
                password = launch.set_first_password(self.home, classpath)
                launch.write_private(self._password_file, password)
            http = pages.settings(http_port, port, self._password_file.read_text()) if pages else ""
            launch.write_settings(self.home, port, http=http, cut_torn_log=cut_torn_log)
            process = launch.spawn(self.home, classpath, options, self._log_file)
            state = {"pid": process.pid, "port": port, "http_port": http_port}
            try:
                launch.write_private(
                    self._state_file, json.dumps(state | {"serves_browser": bool(pages)})
                )
            except OSError:
                processes.kill(process)  # Nothing could find it again.
                raise
            with progress("Starting Neo4j"):
                meanwhile()
                if self._becomes_ready(process):
                    return
            # Another program took the port first, or a killed server still held the store.
            if not any(sign in self._output() for sign in ("already in use", "FileLockException")):
                break
        disk.require_room(self.home)
        causes = [line for line in self._output().splitlines() if not line.startswith("\t")]
        raise ServerError("Neo4j did not start. Its last words:\n" + "\n".join(causes[-6:]))

    def _require_no_data(self) -> None:
        if (self.data / "databases" / "system").exists():
            raise ServerError(
                f"{self._password_file} is missing. Restore it, or delete "
                f"{self.home / 'data/databases/system'} and "
                f"{self.home / 'data/transactions/system'} to get a new password; "
                "your domains are not stored there."
            )

    def _becomes_ready(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + _START_SECONDS
        while processes.is_alive(process):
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
            if f"--home-dir={self.home}" in process.cmdline():
                return process
        return None

    def _state(self) -> dict[str, int]:
        try:
            return dict(json.loads(self._state_file.read_text()))
        except (FileNotFoundError, ValueError):
            return {}

    def _output(self) -> str:
        printed = self._log_file.read_bytes() if self._log_file.exists() else b""
        return printed.rstrip(b"\0").decode(errors="replace")


def running_address(server: ManagedServer) -> Address:
    status = server.start()
    if status.uri is None:
        raise ServerError("Neo4j stopped just after it started. See `kg server logs`.")
    return Address(status.uri, status.username, status.password, DATABASE, managed=True)


def _added_to(log_file: Path, seen: int) -> bytes:
    """What a log has gained since it was `seen` bytes long. If it was rotated, all of it."""
    content = log_file.read_bytes() if log_file.exists() else b""
    return content[seen:] if len(content) >= seen else content


def _free_port(preferred: int) -> int:
    """The last port if it is free, so that saved connections keep working; else any."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
