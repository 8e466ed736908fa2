"""Picks the files in a folder that may hold a graph."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from kgplatform.files.tables.table import spelling
from kgplatform.files.text import entries_in, stem_of, suffix_of

_METADATA_STEMS = ("taxonomynames", "metadata", "colorconfig")


def graph_files(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """Lists the files with these endings, in the endings' order, except known metadata files."""
    files = [f for f in entries_in(folder) if f.is_file() and suffix_of(f) in suffixes]
    files.sort(key=lambda file: suffixes.index(suffix_of(file)))
    return [file for file in files if spelling(stem_of(file)) not in _METADATA_STEMS]


def one_per_stem(files: Iterable[Path]) -> list[Path]:
    """Keeps the first of any files that differ only in their ending, and sorts the result."""
    first: dict[str, Path] = {}
    for file in files:
        first.setdefault(stem_of(file).casefold().replace("_", "-"), file)
    return sorted(first.values())


def file_called(stem: str, files: Iterable[Path]) -> list[Path]:
    """Returns the one file to read under this name, however it is spelt, or an empty list."""
    return [file for file in one_per_stem(files) if spelling(stem_of(file)) == spelling(stem)][-1:]
