"""Works out which graphs some paths hold, what they are called, and how to read them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.tables.table import spelling
from kgplatform.files.text import entries_in, stem_of, suffix_of
from kgplatform.formats import courses, graphrag, unsupported
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.folders import file_called, graph_files, is_called, one_per_stem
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
        path = self.files[0]
        if refusal := unsupported.refusal(path):
            return ParsedGraph(errors=[Problem(path, None, refusal)])
        try:
            chosen = next((each for each in FORMATS if each.recognises(files)), FALLBACK)
            parsed = chosen.read(files)
        except InputError as error:
            advice = unsupported.document_advice(path)
            errors = [replace(each, message=each.message + advice) for each in error.problems]
            parsed = ParsedGraph(errors=errors)
        if parsed.errors and not parsed.graph.edges and (kind := unsupported.explanation(path)):
            return ParsedGraph(errors=[Problem(path, None, kind)])
        return parsed.named_by(files.options.name_key)


def find_sources(paths: Sequence[Path]) -> list[Source]:
    found = [source for path in paths for source in _sources_at(path, paths)]
    return list({tuple(f.resolve() for f in s.files): s for s in found}.values())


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
        raise InputError.at(path, None, f"holds no graph. {_advice_for(path)}")
    return [_file_source(file, []) for file in loose]


def _advice_for(folder: Path) -> str:
    expected = ", ".join(each.description for each in reversed(FORMATS))
    files = [entry for entry in entries_in(folder) if entry.is_file()]
    refused = (f" {file.name} {why}" for file in files if (why := unsupported.refusal(file)))
    documents = filter(None, map(unsupported.document_advice, files))
    return f"Expected one of: {expected}.{next(refused, '') or next(documents, '')}"


def _file_source(path: Path, given: Sequence[Path]) -> Source:
    for each in FORMATS:
        if files := each.find_with_file(path, given):
            return _named_after_folder(path.parent, files)
    if courses.is_graph_folder(folder := _absolute(path.parent)):
        # The pages and the metadata beside a course's graph stand for that graph.
        is_page = suffix_of(path) in (".md", ".json") and path not in graph_files(
            path.parent, SUFFIXES
        )
        return _named_after_folder(folder, (is_page and courses.graph_in(folder)) or [path])
    if spelling(stem_of(path)) in ("learninggraph", "graph"):
        return _named_after_folder(path.parent, [path])
    return Source(stem_of(path), (path,))


def _folder_source(folder: Path) -> Source | None:
    files = graph_files(folder, SUFFIXES)
    # A repository may have other tables at its top, which are not the course.
    has_own = any(is_called("learning-graph", file) for file in files)
    inner = None if has_own else courses.graph_folder_under(folder)
    if inner and (source := _folder_source(inner)):
        return source
    course = courses.graph_in(folder) if courses.is_graph_folder(_absolute(folder)) else []
    found = filter(None, (each.find_in_folder(folder, files) for each in FORMATS))
    chosen = course or next(found, []) or file_called("graph", files)
    return _named_after_folder(folder, chosen) if chosen else None


def _named_after_folder(folder: Path, files: Sequence[Path]) -> Source:
    """Passes over the folders that every course, or every GraphRAG project, has."""
    is_graphrag = graphrag.FORMAT.recognises(GraphFiles(files))
    owner = graphrag.project_of if is_graphrag else courses.repository_of
    return Source(owner(_absolute(folder)).name, tuple(files))


def _absolute(folder: Path) -> Path:
    """Resolves `..`, and otherwise keeps the name of a link as the user gave it."""
    return folder.resolve() if ".." in folder.parts[-3:] else folder.absolute()
