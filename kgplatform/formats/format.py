"""What a graph format provides: how to recognise its files, read them, and write them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kgplatform.core.graph import Graph
from kgplatform.files.tables.table import TableFile
from kgplatform.formats.builder import ParsedGraph
from kgplatform.store.record import DomainRecord


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about how to read a graph.

    Attributes:
        name_key: The column or property that names the nodes that have it.
        mapping: A file that maps related tables to labels and edges.
        kept_mapping: The mapping of the domain's last load, as JSON, for when no file is given.
    """

    name_key: str | None = None
    mapping: Path | None = None
    kept_mapping: str | None = None

    def after(self, record: DomainRecord | None) -> "ReadOptions":
        """Adds what the domain's last load was told. A new mapping replaces all of that."""
        if record is None or self.mapping:
            return self
        name_key = record.name_key if self.name_key is None else self.name_key
        return ReadOptions(name_key, None, record.mapping)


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
