"""Picks the files in a folder that may hold a graph."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from kgplatform.files.tables.table import spelling
from kgplatform.files.text import entries_in, stem_of, suffix_of

log = logging.getLogger(__name__)

_METADATA_STEMS = ("taxonomynames", "metadata", "colorconfig")


def graph_files(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Lists the files with these endings, in the endings' order, except known metadata files."""
    files = [f for f in entries_in(folder) if f.is_file() and suffix_of(f) in suffixes]
    files.sort(key=lambda file: suffixes.index(suffix_of(file)))
    return [file for file in files if spelling(stem_of(file)) not in _METADATA_STEMS]


def one_per_stem(files: Iterable[Path]) -> list[Path]:
    """Keeps the first of any files that differ only in their ending, and names the others."""
    first: dict[str, Path] = {}
    kept = []
    for file in dict.fromkeys(files):
        chosen = first.setdefault(stem_of(file).casefold(), file)
        if chosen.name.casefold() == file.name.casefold():
            kept.append(file)
        else:
            _warn_of_skipping(file, chosen)
    return sorted(kept)


def is_called(stem: str, file: Path) -> bool:
    return spelling(stem_of(file)) == spelling(stem)


def file_called(stem: str, files: Iterable[Path]) -> list[Path]:
    """Returns the one file to read under this name, however it is spelt, or an empty list."""
    found = [file for file in files if is_called(stem, file)]
    if not found:
        return []
    peers = [file for file in found if suffix_of(file) == suffix_of(found[0])]
    chosen = min(peers, key=lambda file: stem_of(file) != stem)
    for file in found:
        if file != chosen:
            _warn_of_skipping(file, chosen)
    return [chosen]


def _warn_of_skipping(file: Path, chosen: Path) -> None:
    # A course's JSON is made from its table, and is read for the names of the categories.
    if not (is_called("learning-graph", file) and file.name == f"{stem_of(chosen)}.json"):
        age = ", though it is newer" if file.stat().st_mtime > chosen.stat().st_mtime else ""
        message = "Skipped %s%s: %s is read in its place. To load it, give its path."
        log.warning(message, file, age, chosen.name)
