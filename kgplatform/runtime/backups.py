"""Backs up and restores the managed server's database, with Neo4j's own dump and load."""

import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from kgplatform.core.errors import InputError, KgError, ServerError
from kgplatform.core.progress import progress
from kgplatform.runtime import disk, launch
from kgplatform.runtime.managed import DATABASE, ManagedServer

_DUMP_SIGNATURES = (b"DZV1", b"DGV1")  # Compressed with zstd, and with gzip.


def back_up(server: ManagedServer, target: Path, *, overwrite: bool) -> None:
    """The file appears only once it is whole. The server is left as it was found."""
    if target.is_dir():
        raise KgError(f"{target} is a folder. Name a file, such as {target / 'kg.dump'}.")
    if target.exists() and not overwrite:
        raise KgError(f"{target} exists. Choose another file, or use --force.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        disk.writing_to(target.parent),
        server.scratch(target.parent / f".kg-backup-{uuid.uuid4().hex}") as scratch,
        server.paused(),
    ):
        if not (server.data / "databases" / DATABASE).exists():
            raise KgError("There is nothing to back up: the managed server has never run.")
        if not server.stopped_cleanly():
            server.start()  # Neo4j dumps only a store that it has recovered.
            server.stop()
        dump = ["database", "dump", DATABASE, f"--to-path={scratch.absolute()}"]
        with progress("Writing the backup"):
            failure = launch.administer(server.home, server.classpath(), dump)
        if failure:
            raise _failed(target.parent, failure, ServerError(f"The backup failed: {failure}"))
        draft = scratch / f"{DATABASE}.dump"
        draft.chmod(0o600)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def require_dump(source: Path) -> None:
    try:
        with source.open("rb") as file:
            signature = file.read(len(_DUMP_SIGNATURES[0]))
    except OSError as error:
        raise InputError.at(source, None, f"cannot be read: {error.strerror}.") from error
    if signature not in _DUMP_SIGNATURES:
        message = "is not a backup. Give a file from `kg backup` or `neo4j-admin database dump`."
        raise InputError.at(source, None, message)


def restore(server: ManagedServer, source: Path, verify: Callable[[], object]) -> None:
    """The old data goes only after `verify` has read the new. It leaves the server running."""
    require_dump(source)
    with disk.writing_to(server.home), server.exclusively():
        shutil.rmtree(server.displaced_data, ignore_errors=True)
        was_running = server.status().running
        try:
            with server.scratch(server.incoming) as staging:
                _unpack(server, source, staging)
                if not server.data.exists():
                    server.start()  # The user and the password are not in a backup.
                server.stop()
                _swap_in(server, staging / "data")
                server.start()
                _verify(source, verify)
                server.displaced_data.rename(staging / "displaced")
        finally:
            if was_running:
                server.start()


def _unpack(server: ManagedServer, source: Path, staging: Path) -> None:
    for folder in ("conf", "data/databases", "data/transactions"):
        (staging / folder).mkdir(parents=True)
    (staging / "conf" / "neo4j.conf").touch()
    load = ["database", "load", DATABASE, "--from-stdin"]
    with progress("Reading the backup"), source.open("rb") as dump:
        failure = launch.administer(staging, server.classpath(), load, stdin=dump)
    if failure:
        raise _failed(server.home, failure, _unusable(source, failure))


def _swap_in(server: ManagedServer, incoming: Path) -> None:
    """A database is two folders, so the one that holds both is exchanged."""
    shutil.copytree(
        server.data, incoming, ignore=shutil.ignore_patterns(DATABASE), dirs_exist_ok=True
    )
    server.data.rename(server.displaced_data)
    incoming.rename(server.data)


def _verify(source: Path, verify: Callable[[], object]) -> None:
    try:
        verify()
    except ServerError as error:
        raise _unusable(source, "Neo4j could not open the database in it.") from error
    except KgError as error:
        raise _unusable(source, str(error)) from error


def _unusable(source: Path, reason: str) -> InputError:
    message = f"is damaged, or from a newer release. Nothing was changed. The reason: {reason}"
    return InputError.at(source, None, message)


def _failed(folder: Path, failure: str, otherwise: KgError) -> KgError:
    is_full = "No space left" in failure or disk.free_bytes(folder) < disk.ROOM_TO_RUN
    return disk.DiskFullError(folder) if is_full else otherwise
