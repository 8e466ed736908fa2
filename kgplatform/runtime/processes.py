"""Background processes that outlive the command that started them."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

_STOP_SECONDS = 120
_POLL_SECONDS = 0.1
_BASICS = ("HOME", "LANG", "LC_ALL", "PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "TZ")


def inherited(*names: str) -> dict[str, str]:
    """The variables that any program needs, and these. A server has no use for the user's keys."""
    return {name: os.environ[name] for name in (*_BASICS, *names) if name in os.environ}


def detach(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], output: IO[bytes]
) -> psutil.Process:
    # A session of its own keeps the server alive when the terminal closes or gets Ctrl-C.
    child = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    child.returncode = 0  # It is meant to outlive us: this stops Popen warning that it still runs.
    return psutil.Process(child.pid)


def is_alive(process: psutil.Process) -> bool:
    """Until its last thread is gone: only then are its files unlocked."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def await_exit(process: psutil.Process) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)


def kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    await_exit(process)
