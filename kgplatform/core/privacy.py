"""Keeps a home's data, saved runs and cached replies from the machine's other users."""

from contextlib import suppress
from pathlib import Path

OWNER_ONLY = 0o700


def private_folder(folder: Path) -> Path:
    """Make one of our folders in a home, and the home too if it is new, for its owner alone.

    A home that is already there keeps its permissions, as it may hold the user's other files.
    """
    folder.parent.mkdir(mode=OWNER_ONLY, parents=True, exist_ok=True)
    folder.mkdir(mode=OWNER_ONLY, exist_ok=True)
    with suppress(PermissionError):  # Another user owns it, and has chosen to share it.
        folder.chmod(OWNER_ONLY)
    return folder
