"""Says so when the disk is full, before Neo4j finds out halfway through a file."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgplatform.core.errors import ServerError

ROOM_TO_RUN = 20_000_000


class DiskFullError(ServerError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"The disk that holds {folder} is full ({free_bytes(folder) / 1e6:,.0f} MB free). "
            "Make room and run the command again: what was stored before is safe."
        )


def free_bytes(folder: Path) -> int:
    """On the disk where this folder is, or would be."""
    return shutil.disk_usage(next(f for f in (folder, *folder.parents) if f.exists())).free


def require_room(folder: Path, size: int = ROOM_TO_RUN) -> None:
    if free_bytes(folder) < size:
        raise DiskFullError(folder)


def is_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_full(error):
            raise DiskFullError(folder) from error
        raise
