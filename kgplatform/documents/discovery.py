"""Finds the documents that some paths hold, and names them."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.text import reading_order
from kgplatform.documents.readers import READERS
from kgplatform.files.text import suffix_of

log = logging.getLogger(__name__)

# In a folder, these are reported as failed since they are documents too. Other files are skipped.
_UNREAD_DOCUMENTS = (".doc", ".epub", ".odt", ".pages", ".ppt", ".pptx", ".rtf")
_NOT_CONTENT = ("__MACOSX", "__pycache__", "node_modules")


def find_documents(
    paths: Sequence[Path], stored: Mapping[str, str | None], is_copy_of: Callable[[Path, str], bool]
) -> dict[str, Path]:
    """Map names to files. A name is the path from the given folder, that folder included.

    `stored` maps the names of the domain's documents to their paths. A stored file keeps its name,
    and so does one that has moved: its old path is gone, and it `is_copy_of` the stored document.
    """
    if not paths:
        raise UsageError("Give at least one file or folder.")
    files: dict[Path, int] = {}
    for path in paths:
        for file, depth in _files_at(path):
            files.setdefault(file, depth)
    known = {Path(path): name for name, path in stored.items() if path}
    taken = stored.keys() - gone_from(paths, stored)
    gone = {name for name, path in stored.items() if path and not Path(path).exists()}
    named = {}
    for file, depth in files.items():
        longer = ("/".join(file.parts[-count:]) for count in range(depth, len(file.parts) + 1))
        free = (n for n in longer if n not in taken or (n in gone and is_copy_of(file, n)))
        name = known.get(file) or next(free, str(file))
        name = name.encode(errors="replace").decode()
        taken.add(name)
        gone.discard(name)
        named[name] = file
    return dict(sorted(named.items(), key=lambda item: reading_order(item[0])))


def gone_from(paths: Sequence[Path], stored: Mapping[str, str | None]) -> list[str]:
    """Name the stored documents that were in one of these folders, and no longer exist."""
    folders = [path.resolve() for path in paths if path.is_dir()]
    return [
        name
        for name, path in stored.items()
        if path and any(map(Path(path).is_relative_to, folders)) and not Path(path).exists()
    ]


def _files_at(path: Path) -> Iterator[tuple[Path, int]]:
    """Yield each file, with the number of trailing parts of its path that make its name."""
    if not path.exists():
        raise InputError.at(path, None, "does not exist. Check the path.")
    if not path.is_dir():
        yield path.parent.resolve() / path.name, 1
        return
    root = path.resolve()
    everything = list(_walk(root))
    files = [file for file in everything if suffix_of(file) in (*READERS, *_UNREAD_DOCUMENTS)]
    if not files:
        raise InputError.at(path, None, "holds no Markdown, text, HTML, DOCX or PDF file.")
    if others := len(everything) - len(files):
        log.info("Passed by %s file(s) in %s that are not documents.", f"{others:,}", path)
    yield from ((file, len(file.relative_to(root).parts) + 1) for file in files)


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        folders[:] = [f for f in folders if not f.startswith(".") and f not in _NOT_CONTENT]
        yield from (Path(folder, file) for file in files if not file.startswith((".", "~$")))
