"""Finds the documents that some paths hold, and names them."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from kgplatform.core.errors import InputError, UsageError
from kgplatform.core.phrases import counted
from kgplatform.core.text import reading_order
from kgplatform.documents.readers import READERS
from kgplatform.files.text import suffix_of

log = logging.getLogger(__name__)

# In a folder, these are reported as failed since they are documents too. Other files are skipped.
_UNREAD_DOCUMENTS = (".doc", ".epub", ".odt", ".pages", ".ppt", ".pptx", ".rtf")
_NOT_CONTENT = ("__MACOSX", "__pycache__", "node_modules")


def find_documents(
    paths: Sequence[Path],
    stored: Mapping[str, str | None],
    is_copy_of: Callable[[Path, str], bool],
    exclude: Sequence[str] = (),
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
    files = _without(files, exclude)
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


def gone_from(
    paths: Sequence[Path], stored: Mapping[str, str | None], exclude: Sequence[str] = ()
) -> list[str]:
    """Name the stored documents of these folders that no longer exist, or are now excluded."""
    folders = [path.resolve() for path in paths if path.is_dir()]

    def is_gone(file: Path) -> bool:
        depths = [len(file.relative_to(f).parts) + 1 for f in folders if file.is_relative_to(f)]
        is_excluded = any(_matches(file, depth, each) for depth in depths for each in exclude)
        return is_excluded or (bool(depths) and not file.exists())

    return [name for name, path in stored.items() if path and is_gone(Path(path))]


def _without(files: Mapping[Path, int], patterns: Sequence[str]) -> dict[Path, int]:
    kept = dict(files)
    for pattern in patterns:
        matched = [file for file, depth in files.items() if _matches(file, depth, pattern)]
        log.info("--exclude '%s' leaves out %s.", pattern, counted(len(matched), "file"))
        for file in matched:
            kept.pop(file, None)
    if not kept:
        given = " ".join(f"--exclude '{pattern}'" for pattern in patterns)
        raise UsageError(f"{given} leaves no file. Give another pattern, or --exclude '' for none.")
    return kept


def _matches(file: Path, depth: int, pattern: str) -> bool:
    """Whether the pattern fits the end of the file's path, or of a folder's below the given one."""
    places = [file, *file.parents][: max(depth - 1, 1)]
    return bool(Path(pattern).parts) and any(place.match(pattern) for place in places)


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
