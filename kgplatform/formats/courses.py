"""Finds the learning graph in a course's repository, which keeps it in docs/learning-graph."""

from pathlib import Path

from kgplatform.core.errors import KgError
from kgplatform.files.tables.table import spelling
from kgplatform.files.text import suffix_of
from kgplatform.formats.folders import file_called, graph_files
from kgplatform.formats.format import GraphFiles
from kgplatform.formats.learning import table as learning_table

_DOCS, _GRAPH_FOLDER = "docs", "learning-graph"


def graph_folder_under(folder: Path) -> Path | None:
    """Returns docs/learning-graph, given a repository that has it, or the docs."""
    place = (folder if folder.resolve().name == _DOCS else folder / _DOCS) / _GRAPH_FOLDER
    return place if place.is_dir() else None


def graph_in(folder: Path) -> list[Path]:
    """Returns learning-graph.* in a course's folder, or else its one table of dependencies."""
    files = graph_files(folder, (*learning_table.FORMAT.suffixes, ".json"))
    if named := file_called(_GRAPH_FOLDER, files):
        return named
    tables = list(filter(_is_learning_table, files))
    return tables if len(tables) == 1 else []


def repository_of(folder: Path) -> Path:
    """Returns the folder above any `learning-graph` and `docs`, which every course has.

    >>> repository_of(Path("/biology/docs/learning-graph")).name
    'biology'
    """
    for name in (_GRAPH_FOLDER, _DOCS):
        if spelling(folder.name) == spelling(name) and folder.parent.name:
            folder = folder.parent
    return folder


def is_graph_folder(folder: Path) -> bool:
    return folder.parts[-2:] == (_DOCS, _GRAPH_FOLDER)


def _is_learning_table(file: Path) -> bool:
    try:
        return suffix_of(file) != ".json" and learning_table.FORMAT.recognises(GraphFiles([file]))
    except KgError:
        return False
