"""Works out which domains some paths hold, what they are called, and how to read them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgplatform.core.errors import InputError, KgError, UsageError
from kgplatform.files.tables.table import spelling
from kgplatform.files.text import entries_in, stem_of, suffix_of
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.folders import file_called, graph_files, one_per_stem
from kgplatform.formats.format import GraphFiles, ReadOptions
from kgplatform.formats.registry import FALLBACK, FORMATS, SUFFIXES

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """The name and the files of one domain."""

    name: str
    files: tuple[Path, ...]

    def read(self, options: ReadOptions | None = None) -> ParsedGraph:
        """Reads the graph. Faults in the files are listed in its `errors`, and not raised."""
        files = GraphFiles(self.files, options or ReadOptions())
        try:
            return next((each for each in FORMATS if each.recognises(files)), FALLBACK).read(files)
        except InputError as error:
            return ParsedGraph(errors=list(error.problems))


def find_sources(paths: Iterable[Path], name: str | None = None) -> list[Source]:
    paths = [path.expanduser() for path in paths]
    found = [source for path in paths for source in _sources_at(path, paths)]
    sources = list({tuple(f.resolve() for f in s.files): s for s in found}.values())
    if not sources:
        raise UsageError("Give at least one file or folder.")
    if name is not None:
        if len(sources) > 1:
            raise UsageError(f"--name names one domain, but these paths hold {len(sources)}.")
        return [replace(sources[0], name=name)]
    by_name: dict[str, Source] = {}
    for source in sources:
        if (other := by_name.setdefault(source.name.casefold(), source)) is not source:
            raise KgError(
                f"{other.files[0]} and {source.files[0]} would both be the domain "
                f"'{source.name}'. Load them one at a time, with --name."
            )
    return sources


def _sources_at(path: Path, given: Sequence[Path]) -> list[Source]:
    if not path.exists():
        raise InputError.at(path, None, "does not exist. Check the path.")
    if not path.is_dir():
        return [_file_source(path, given)]
    if source := _folder_source(path):
        return [source]
    folders = {entry: _folder_source(entry) for entry in entries_in(path) if entry.is_dir()}
    loose = one_per_stem(graph_files(path, SUFFIXES))
    sources = [source for source in folders.values() if source]
    if sources:
        for skipped in [*(folder for folder, source in folders.items() if not source), *loose]:
            log.warning("Skipped %s: it is not a folder with a graph.", skipped)
        return sources
    if not loose:
        expected = ", ".join(each.description for each in reversed(FORMATS))
        raise InputError.at(path, None, f"holds no graph. Expected one of: {expected}.")
    return [_file_source(file, []) for file in loose]


def _file_source(path: Path, given: Sequence[Path]) -> Source:
    if suffix_of(path) in (".xls", ".ods", ".numbers"):
        raise InputError.at(path, None, "is in a format that is not read. Save it as .xlsx or CSV.")
    for each in FORMATS:
        if files := each.find_with_file(path, given):
            return Source(_folder_name(path.parent), tuple(files))
    is_generic = spelling(stem_of(path)) in ("learninggraph", "graph")
    return Source(_folder_name(path.parent) if is_generic else stem_of(path), (path,))


def _folder_source(folder: Path) -> Source | None:
    files = graph_files(folder, SUFFIXES)
    found = filter(None, (each.find_in_folder(folder, files) for each in FORMATS))
    chosen = next(found, None) or file_called("graph", files)
    return Source(_folder_name(folder), tuple(chosen)) if chosen else None


def _folder_name(folder: Path) -> str:
    return folder.absolute().name if folder.name not in ("", "..") else folder.resolve().name
