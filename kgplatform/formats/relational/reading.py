"""Makes a graph of related tables: reads them, completes the mapping, and applies it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from kgplatform.core.errors import InputError, Problem
from kgplatform.formats.format import ReadOptions
from kgplatform.formats.relational import fitting
from kgplatform.formats.relational.conversion import Converter, MappedGraph
from kgplatform.formats.relational.mapping import Mapping, MappingFile
from kgplatform.formats.relational.planning import Planner
from kgplatform.formats.relational.relation import Relation
from kgplatform.formats.relational.spreadsheets import read_files
from kgplatform.formats.relational.urls import DatabaseUrl

# Reads the tables, except what the mapping leaves out, and adds its warnings to the list.
TableReader = Callable[[Mapping, list[Problem]], list[Relation]]


def from_files(paths: Sequence[Path], place: Path, options: ReadOptions) -> MappedGraph:
    return _graph_of(partial(read_files, paths), place, options)


def from_sqlite(path: Path, options: ReadOptions) -> MappedGraph:
    from kgplatform.formats.relational.database import read_sqlite  # SQLAlchemy is slow to import.

    return _graph_of(partial(read_sqlite, path), path, options)


def from_server(address: DatabaseUrl, options: ReadOptions) -> MappedGraph:
    from kgplatform.formats.relational.database import read_server

    return _graph_of(partial(read_server, address), Path(address.name), options)


def _graph_of(read_tables: TableReader, place: Path, options: ReadOptions) -> MappedGraph:
    file = MappingFile(options.mapping) if options.mapping else None
    given = file.mapping if file else Mapping.model_validate_json(options.kept_mapping or "{}")
    warnings: list[Problem] = []
    everything = {table.name: table for table in read_tables(given, warnings)}
    if file:
        _require_none(file, fitting.misfits(given, everything))
    else:
        given = fitting.still_fitting(given, everything)
    tables = {n: table for n, table in everything.items() if table.columns and not given.of(n).skip}
    mapping = Planner(tables, given, options.name_key, is_kept=not file).mapping()
    if file:
        _require_none(file, fitting.unmet(given, mapping))
    parsed = Converter(tables, mapping).graph()
    parsed.warnings[:0] = [*warnings, *_remarks(mapping, place, options.name_key)]
    if not parsed.graph.nodes:
        message = "has no table with any rows. Add some, or check that it is the right one."
        parsed.errors.append(Problem(place, None, message))
        parsed.errors += warnings
    return parsed


def _require_none(file: MappingFile, misfits: Iterable[fitting.Misfit]) -> None:
    if problems := [file.problem(*misfit) for misfit in misfits]:
        raise InputError(problems)


def _remarks(mapping: Mapping, place: Path, name_key: str | None) -> Iterable[Problem]:
    tables = [table for table in mapping.tables.values() if not table.skip]
    if len(tables) > 1 and not any(table.links or table.not_links for table in tables):
        message = "no key is sure to link these tables, so there are no edges."
        yield Problem(
            place, None, f"{message} Write the mapping with --save-mapping, and add links."
        )
    used = {key for t in tables for c in t.name or () for key in (c, t.rename.get(c, c))}
    if name_key and name_key.casefold() not in map(str.casefold, used):
        yield Problem(place, None, f"no table has a column '{name_key}' to name its rows by.")
