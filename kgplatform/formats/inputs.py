"""Sorts what a user asks to load into databases, sets of related tables, and graphs' files."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from kgplatform.core.errors import InputError, KgError, UsageError
from kgplatform.files.saving import save
from kgplatform.files.tables.sheets import SUFFIXES as TABLE_SUFFIXES
from kgplatform.files.tables.table import TableFile, position
from kgplatform.files.text import entries_in, stem_of, suffix_of
from kgplatform.formats import graph_tables
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.folders import graph_files, is_called
from kgplatform.formats.format import GraphFiles, ReadOptions
from kgplatform.formats.graph_tables import NODE_FILE
from kgplatform.formats.learning import table as learning_table
from kgplatform.formats.registry import FORMATS, SUFFIXES
from kgplatform.formats.relational import reading, spreadsheets
from kgplatform.formats.relational.conversion import MappedGraph
from kgplatform.formats.relational.urls import DatabaseUrl, is_url
from kgplatform.formats.sources import Source, find_sources
from kgplatform.formats.unsupported import SQLITE_START

log = logging.getLogger(__name__)

_GRAPH_ID = re.compile(r"~id|_labels|.*:(START_)?ID\b.*", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    """One domain to read. `places` are its paths or its URL, which never has a password."""

    name: str
    places: list[str]
    reader: Callable[[ReadOptions], ParsedGraph]

    def read(self, options: ReadOptions | None = None) -> ParsedGraph:
        """Reads the graph. Faults in it are listed in its `errors`, and not raised."""
        try:
            return self.reader(options or ReadOptions())
        except InputError as error:
            return ParsedGraph(errors=list(error.problems))


def find_inputs(
    places: Iterable[str | Path], name: str | None = None, *, mapped: bool = False
) -> list[Input]:
    """Finds the domains at some paths and URLs. With `mapped`, they must be one set of tables."""
    inputs: list[Input] = []
    others: list[Path] = []
    for place in dict.fromkeys(places):
        if is_url(place):
            inputs.append(_database(DatabaseUrl.parse(str(place))))
        elif found := _tables_at(path := Path(place).expanduser(), mapped):
            inputs += found
        else:
            others.append(path)
    for folder, files in _tables_by_folder(others).items():
        if mapped or _are_plain(files, files):
            inputs.append(_table_files(folder if files[1:] else files[0], files, files))
            others = [path for path in others if path not in files]
    inputs += map(_graph, find_sources(others))
    if not inputs:
        raise UsageError("Give at least one file or folder.")
    if mapped and (others or len(inputs) > 1):
        raise UsageError("A mapping is for one database, or for one folder or workbook of tables.")
    return _named(inputs, name)


def save_mapping(graphs: Sequence[ParsedGraph], path: Path, *, overwrite: bool) -> None:
    if len(graphs) > 1 or not isinstance(graphs[0], MappedGraph):
        raise UsageError("Only one database, or one folder or workbook of tables, has a mapping.")
    save({path: graphs[0].mapping.to_toml().encode()}, overwrite=overwrite)


def _named(inputs: list[Input], name: str | None) -> list[Input]:
    inputs = list({tuple(each.places): each for each in inputs}.values())
    if name is not None:
        if len(inputs) > 1:
            raise UsageError(f"--name names one domain, but these paths hold {len(inputs)}.")
        return [replace(inputs[0], name=name)]
    by_name: dict[str, Input] = {}
    for each in inputs:
        if (other := by_name.setdefault(each.name.casefold(), each)) is not each:
            raise KgError(
                f"{other.places[0]} and {each.places[0]} would both be the domain "
                f"'{each.name}'. Load them one at a time, with --name."
            )
    return inputs


def _database(address: DatabaseUrl) -> Input:
    if (file := address.sqlite_file) is None:
        return Input(address.name, [str(address)], partial(reading.from_server, address))
    if not _is_sqlite(file):
        raise InputError.at(file, None, "is not a SQLite database. Check the path in the URL.")
    return _sqlite_file(file)


def _sqlite_file(path: Path) -> Input:
    return Input(path.stem, [str(path.absolute())], partial(reading.from_sqlite, path))


def _table_files(place: Path, files: Sequence[Path], given: Sequence[Path]) -> Input:
    place = place.resolve() if place.name == ".." else place.absolute()
    name = place.name if place.is_dir() else stem_of(place)
    places = [str(path.absolute()) for path in given]
    return Input(name, places, partial(reading.from_files, files, place))


def _graph(source: Source) -> Input:
    is_table = len(source.files) == 1 and suffix_of(source.files[0]) in TABLE_SUFFIXES
    read = partial(_read_graph_or_tables, source) if is_table else source.read
    return Input(source.name, [str(file.absolute()) for file in source.files], read)


def _read_graph_or_tables(source: Source, options: ReadOptions) -> ParsedGraph:
    """Reads a file that is no graph as tables, if it has several or was last loaded as tables."""
    (path,), parsed = source.files, source.read(options)
    if not parsed.errors or not (options.kept_mapping or suffix_of(path) == ".xlsx"):
        return parsed
    try:
        file = TableFile(path)
        names = list(spreadsheets.tables_in(file))
    except InputError:
        return parsed
    if any(map(NODE_FILE.fullmatch, names)) or _is_marked_as_graph(file):
        return parsed
    if options.kept_mapping:
        return reading.from_files([path], path, options)
    if len(names) < 2:
        return parsed
    tables = reading.from_files([path], path, options)
    # Columns such as start and end look like a table of edges, so only keys settle such a case.
    is_like_a_graph = any(each.recognises(GraphFiles([path])) for each in FORMATS)
    return parsed if is_like_a_graph and not tables.graph.edges else tables


def _tables_at(path: Path, mapped: bool) -> list[Input]:
    """Returns the SQLite files or the folder of ordinary tables at `path`, if it is such."""
    if not path.is_dir():
        return [_sqlite_file(path)] if _is_sqlite(path) else []
    entries = entries_in(path)
    files = [each for each in entries if each.is_file() and suffix_of(each) in TABLE_SUFFIXES]
    databases = list(filter(_is_sqlite, entries))
    if not (mapped and files):
        graphs = graph_files(path, SUFFIXES)
        are_plain = _are_plain(files, graphs)
        if not (are_plain or (databases and not graphs)):
            return []
        folders = [path, *filter(Path.is_dir, [*entries, path / "docs" / "learning-graph"])]
        if any(map(_holds_a_graph, folders)):
            return []
        if not are_plain:
            return list(map(_sqlite_file, databases))
    for skipped in databases:
        log.warning("Skipped %s: the folder's tables are read. Give its path to load it.", skipped)
    return [_table_files(path, files, [path])]


def _tables_by_folder(paths: Iterable[Path]) -> dict[Path, list[Path]]:
    groups = defaultdict(list)
    for path in paths:
        if path.is_file() and suffix_of(path) in TABLE_SUFFIXES:
            groups[path.parent].append(path)
    return groups


def _is_sqlite(path: Path) -> bool:
    try:
        if not path.is_file():  # A pipe can be read only once.
            return False
        with path.open("rb") as file:
            return file.read(len(SQLITE_START)) == SQLITE_START
    except OSError:
        return False


def _holds_a_graph(folder: Path) -> bool:
    files = graph_files(folder, SUFFIXES)
    # Tables of nodes and edges are known by their nodes, since links.csv may be an ordinary table.
    others = (each for each in FORMATS if each is not graph_tables.FORMAT)
    return (
        any(each.find_in_folder(folder, files) for each in others)
        or any(is_called("graph", file) for file in files)
        or any(NODE_FILE.fullmatch(stem_of(file)) for file in files)
        or any(_has_graph_ids(file) for file in files if suffix_of(file) in TABLE_SUFFIXES)
    )


def _are_plain(tables: Sequence[Path], graphs: Sequence[Path]) -> bool:
    """Whether several tables belong together, and are not graphs that each make a domain.

    One that only looks like a graph, such as a table of courses with prerequisites, is outvoted.
    """
    if len(tables) < 2:
        return False
    plain = 0
    for path in tables:
        try:
            file = TableFile(path)
            if NODE_FILE.fullmatch(stem_of(path)) or _is_marked_as_graph(file):
                return False
            is_one_table = suffix_of(path) != ".xlsx" or len(spreadsheets.tables_in(file)) < 2
            plain += is_one_table and not file.has(learning_table.is_header)
        except InputError:
            plain += 1  # Reading it as a table will say what is wrong.
    return 2 * plain > len({*tables, *graphs})


def _is_marked_as_graph(file: TableFile) -> bool:
    """Whether a table has a header that only a graph's has, or is a course with no header."""
    for header in spreadsheets.headers_in(file):
        if position(header, ["conceptlabel"]) is not None or any(map(_GRAPH_ID.fullmatch, header)):
            return True
        if len(header) in (3, 4) and header[0].isdigit() and not header[1].isdigit():
            return True
    return False


def _has_graph_ids(path: Path) -> bool:
    try:
        headers = spreadsheets.headers_in(TableFile(path))
    except KgError:
        return False
    return any(_GRAPH_ID.fullmatch(cell) for header in headers for cell in header)
