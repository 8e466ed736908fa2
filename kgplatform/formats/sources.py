"""Works out which domains some paths hold, what they are called, and how to read them."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgplatform.core.errors import InputError, KgError, UsageError
from kgplatform.files.tables import sheets
from kgplatform.files.tables.table import TableFile, spelling
from kgplatform.files.text import entries_in, stem_of, suffix_of
from kgplatform.formats import graph_tables, graphml, graphrag, json_graph, lightrag
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.graph_tables import EDGE_FILE, NODE_FILE
from kgplatform.formats.learning import table

log = logging.getLogger(__name__)

# Where one graph is saved in several formats, the earliest of these wins.
_SUFFIXES = (*sheets.SUFFIXES, ".json", ".graphml")
_GENERIC_STEMS = ("learninggraph", "graph")
_COMPANION_STEMS = ("taxonomynames", "metadata", "colorconfig")
_BACKUP = re.compile(r"[-_. ](old|bak|backup|copy|orig|\(\d+\))$", re.IGNORECASE)
_FORMATS = "a learning-graph CSV or JSON, nodes.* with edges.*, GraphML, or GraphRAG's output"


@dataclass(frozen=True)
class Source:
    name: str
    files: tuple[Path, ...]

    def read(self) -> ParsedGraph:
        """Never raises for bad content: the reading lists the errors."""
        try:
            return self._read()
        except InputError as error:
            return ParsedGraph(errors=list(error.problems))

    def _read(self) -> ParsedGraph:
        path = self.files[0]
        if graphrag.is_table(path):
            return graphrag.read(self.files)
        if suffix_of(path) == ".json":
            return json_graph.read(path)
        if suffix_of(path) in (".graphml", ".xml"):
            return graphml.read(path)
        if len(self.files) == 1:
            file = TableFile(path)
            if file.has(table.is_header) or not (
                _is_named_table(path) or file.has(graph_tables.is_edge_header)
            ):
                return table.read(file)
        return graph_tables.read(self.files)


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
    loose = _best_of_each_stem(_graph_files(path))
    sources = [source for source in folders.values() if source]
    if sources:
        for skipped in [*(folder for folder, source in folders.items() if not source), *loose]:
            log.warning("Skipped %s: it is not a folder with a graph.", skipped)
        return sources
    if not loose:
        raise InputError.at(path, None, f"holds no graph. Expected {_FORMATS}.")
    return [_file_source(file, []) for file in loose]


def _file_source(path: Path, given: Sequence[Path]) -> Source:
    if suffix_of(path) in (".xls", ".ods", ".numbers"):
        raise InputError.at(path, None, "is in a format that is not read. Save it as .xlsx or CSV.")
    if graphrag.is_table(path):
        return Source(_folder_name(path.parent), tuple(graphrag.tables_in(path.parent)))
    if _is_named_table(path):
        # One table brings its neighbours along. Several are taken as the whole list.
        tables = [file for file in given if file.parent == path.parent and _is_named_table(file)]
        if len(tables) < 2:
            tables = _tables_among(_graph_files(path.parent))
        return Source(_folder_name(path.parent), tuple(sorted(_best_of_each_stem([path], tables))))
    is_generic = spelling(stem_of(path)) in _GENERIC_STEMS or path.name == lightrag.GRAPH_FILE
    return Source(_folder_name(path.parent) if is_generic else stem_of(path), (path,))


def _folder_source(folder: Path) -> Source | None:
    if extracted := graphrag.tables_in(folder) or list(folder.glob(lightrag.GRAPH_FILE)):
        return Source(_folder_name(folder), tuple(extracted))
    files = _graph_files(folder)
    by_stem = {spelling(stem_of(file)): file for file in _best_of_each_stem(files)}
    tables = [file for file in files if suffix_of(file) in sheets.SUFFIXES]
    if "learninggraph" in by_stem:
        chosen = [by_stem["learninggraph"]]
    elif any(map(_is_named_table, tables)):
        chosen = _best_of_each_stem(_tables_among(tables))
    elif "graph" in by_stem:
        chosen = [by_stem["graph"]]
    else:
        chosen = [table for table in tables if _is_marked(table)]
    return Source(_folder_name(folder), tuple(sorted(chosen))) if chosen else None


def _graph_files(folder: Path) -> list[Path]:
    return [
        entry
        for entry in entries_in(folder)
        if entry.is_file()
        and suffix_of(entry) in _SUFFIXES
        and spelling(stem_of(entry)) not in _COMPANION_STEMS
    ]


def _best_of_each_stem(files: Iterable[Path], fallbacks: Sequence[Path] = ()) -> list[Path]:
    best: dict[str, Path] = {}
    for group in (files, fallbacks):
        for file in sorted(group, key=lambda file: _SUFFIXES.index(suffix_of(file))):
            best.setdefault(stem_of(file).casefold().replace("_", "-"), file)
    return sorted(best.values())


def _tables_among(files: Iterable[Path]) -> list[Path]:
    """The node and edge tables. Any other table is named, since it may have been meant as one."""
    tables = []
    for file in (file for file in files if suffix_of(file) in sheets.SUFFIXES):
        if (_is_named_table(file) or _is_marked(file)) and not _BACKUP.search(stem_of(file)):
            tables.append(file)
        else:
            log.warning("Skipped %s: it is a backup, or not named like nodes or edges.", file)
    return tables


def _is_named_table(path: Path) -> bool:
    named = NODE_FILE.fullmatch(stem_of(path)) or EDGE_FILE.fullmatch(stem_of(path))
    if not named or suffix_of(path) not in sheets.SUFFIXES:
        return False
    # edge-computing.csv may be a course.
    return not (any(named.groups()) and _has_header(path, table.is_header))


def _is_marked(path: Path) -> bool:
    return _has_header(path, graph_tables.is_marked_header)


def _has_header(path: Path, is_header: Callable[[list[str]], bool]) -> bool:
    try:
        return TableFile(path).has(is_header)
    except KgError:  # If the file is chosen after all, reading it says what is wrong.
        return False


def _folder_name(folder: Path) -> str:
    return folder.absolute().name if folder.name not in ("", "..") else folder.resolve().name
