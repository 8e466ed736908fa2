"""What a graph format provides: how to recognise its files, read them, and write them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kgplatform.core.graph import Graph
from kgplatform.files.tables.table import TableFile
from kgplatform.formats.builder import ParsedGraph


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about how to read a graph.

    Attributes:
        name_key: The column or property that names the nodes that have it.
        mapping: The text of a mapping from related tables to labels and edges.
    """

    name_key: str | None = None
    mapping: str | None = None


@dataclass
class GraphFiles:
    """The files of one graph."""

    paths: Sequence[Path]
    options: ReadOptions = field(default_factory=ReadOptions)

    @cached_property
    def table(self) -> TableFile:
        """The first file as a table. Formats share it, since a pipe can be read only once."""
        return TableFile(self.paths[0])


@dataclass(frozen=True)
class Exporter:
    """How a format is written.

    Attributes:
        name: The value of `kg export --format`.
        write: Writes the graph's files into an empty folder.
        can_hold: Whether the graph would be read back with nothing lost.
        outranked_by: Files that a load of the folder would read in place of this export.
    """

    name: str
    write: Callable[[Graph, Path], None]
    can_hold: Callable[[Graph], bool] = lambda graph: True
    outranked_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Format:
    """One row of the registry. A format of single files needs only the first four fields.

    Attributes:
        description: What messages call the format.
        recognises: Whether these files are in this format.
        read: Reads them, through a `GraphBuilder`.
        suffixes: The endings, in lower case, of the files to look for in a folder.
        find_in_folder: Given a folder and its files with any format's suffixes, returns the files
            that make the folder one graph, or none.
        find_with_file: Given a file and all the paths that the user named, returns the files that
            belong together with it, or none. Such a graph is named after its folder.
    """

    description: str
    recognises: Callable[[GraphFiles], bool]
    read: Callable[[GraphFiles], ParsedGraph]
    suffixes: tuple[str, ...] = ()
    find_in_folder: Callable[[Path, Sequence[Path]], list[Path]] = lambda folder, files: []
    find_with_file: Callable[[Path, Sequence[Path]], list[Path]] = lambda file, given: []
    exporter: Exporter | None = None
