"""Finds, reads and writes a property graph as tables of nodes and tables of edges."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from kgplatform.core.errors import InputError, KgError
from kgplatform.core.graph import Graph
from kgplatform.files.spreadsheet import write_csv
from kgplatform.files.tables.sheets import SUFFIXES
from kgplatform.files.tables.table import Table, TableFile, position
from kgplatform.files.text import stem_of, suffix_of
from kgplatform.files.values import as_text
from kgplatform.formats import dialects, roles
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.columns import Heading, property_rows
from kgplatform.formats.folders import graph_files, is_called, one_per_stem
from kgplatform.formats.format import Exporter, Format, GraphFiles
from kgplatform.formats.id_spaces import NodeIds, marked_columns
from kgplatform.formats.learning import table as learning_table
from kgplatform.formats.typed import fields_of

log = logging.getLogger(__name__)

NODE_FILE = re.compile(r"(?:nodes?|vertices)(?:[-_. ](.+))?|(.+)[-_. ]nodes", re.IGNORECASE)
_EDGE_FILE = re.compile(
    r"(?:edges?|edgelist|links|rels|relations|relationships)(?:[-_. ](.+))?"
    r"|(.+)[-_. ](?:edges|relationships)",
    re.IGNORECASE,
)
_BACKUP = re.compile(r"[-_. ](old|bak|backup|copy|orig|\(\d+\))$", re.IGNORECASE)

_NODE_HEADER = "A table of nodes starts with id,name,type or with :ID,name,:LABEL."
_EDGE_HEADER = "A table of edges starts with source,type,target or with :START_ID,:TYPE,:END_ID."


def read(files: GraphFiles) -> ParsedGraph:
    node_tables, edge_tables = _tables(files.paths)
    path, builder = files.paths[0], GraphBuilder()
    ids = NodeIds(node_tables)
    for table, own_ids in zip(node_tables, ids.by_table, strict=True):
        _add_nodes(builder, table, own_ids, named_by_file=len(node_tables) > 1)
    for table in edge_tables:
        _add_edges(builder, table, ids, named_by_file=len(edge_tables + node_tables) > 2)
    if not edge_tables:
        builder.warn(path, None, f"has no edges.csv beside it, so no edges. {_EDGE_HEADER}")
    return builder.finish(path)


def write(graph: Graph, folder: Path) -> None:
    """Writes nodes.csv and edges.csv with the headers of neo4j-admin, which declare the types."""
    fields = fields_of(graph.nodes.properties)
    header = ["id:ID", "name", ":LABEL", *(field.heading for field in fields)]
    nodes = (
        [node_id, name, roles.join_labels(labels), *(field.cell(properties) for field in fields)]
        for node_id, name, labels, properties in graph.nodes
    )
    write_csv(folder / "nodes.csv", chain([header], nodes))
    fields = fields_of(graph.edges.properties)
    header = [":START_ID", ":TYPE", ":END_ID", *(field.heading for field in fields)]
    edges = ([*edge, *(field.cell(props) for field in fields)] for *edge, props in graph.edges)
    write_csv(folder / "edges.csv", chain([header], edges))


def _recognises(files: GraphFiles) -> bool:
    first, *others = files.paths
    if others or _has_table_name(first):
        return True
    return files.table.has(lambda cells: _is_edge_header(cells) or _is_marked_header(cells))


def _find_in_folder(folder: Path, files: Sequence[Path]) -> list[Path]:
    tables = [file for file in files if suffix_of(file) in SUFFIXES]
    if any(map(_has_table_name, tables)):
        return one_per_stem(_tables_among(tables))
    # A file called graph.* goes before tables that are known only by their headers.
    if any(is_called("graph", file) for file in files):
        return []
    marked = list(filter(_has_admin_header, tables))
    # Each of APOC's files is a whole graph.
    if len(marked) > 1 and any(_has_header(file, dialects.is_apoc) for file in marked):
        return []
    return one_per_stem(marked)


def _find_with_file(path: Path, given: Sequence[Path]) -> list[Path]:
    """One table brings along the others in its folder. Several given ones are the whole list."""
    if not _has_table_name(path):
        return []
    tables = [file for file in given if file.parent == path.parent and _has_table_name(file)]
    tables.sort(key=lambda file: SUFFIXES.index(suffix_of(file)))
    if len(tables) < 2:
        tables = _tables_among(graph_files(path.parent, SUFFIXES))
    return one_per_stem([path, *tables])


def _tables_among(files: Iterable[Path]) -> list[Path]:
    """Keeps the node and edge tables, and warns of the rest, which may have been meant as such."""
    tables = []
    for file in files:
        if (_has_table_name(file) or _has_admin_header(file)) and not _BACKUP.search(stem_of(file)):
            tables.append(file)
        else:
            log.warning("Skipped %s: it is a backup, or not named like nodes or edges.", file)
    return tables


def _has_table_name(path: Path) -> bool:
    named = NODE_FILE.fullmatch(stem_of(path)) or _EDGE_FILE.fullmatch(stem_of(path))
    if not named or suffix_of(path) not in SUFFIXES:
        return False
    # edge-computing.csv may be a course.
    return not (any(named.groups()) and _has_header(path, learning_table.is_header))


def _has_admin_header(path: Path) -> bool:
    return _has_header(path, _is_marked_header)


def _is_marked_header(cells: list[str]) -> bool:
    """Whether the header marks its ids, as those of neo4j-admin, Gremlin and APOC do."""
    return _marks(cells, "id") or _marks(cells, "start_id") or dialects.is_dialect(cells)


def _has_header(path: Path, is_header: Callable[[list[str]], bool]) -> bool:
    try:
        return TableFile(path).has(is_header)
    except KgError:  # If the file is chosen after all, reading it says what is wrong.
        return False


def _marks(cells: list[str], role: str) -> bool:
    return any(Heading.parse(cell).role == role for cell in cells)


def _is_edge_header(cells: list[str]) -> bool:
    found = roles.edge_roles(cells)
    return found.source is not None and found.target is not None and not _marks(cells, "id")


def _is_node_header(cells: list[str]) -> bool:
    return roles.node_roles(cells).id is not None


def _is_header(cells: list[str]) -> bool:
    return _is_edge_header(cells) or _is_node_header(cells)


def _tables(paths: Sequence[Path]) -> tuple[list[Table], list[Table]]:
    node_tables: list[Table] = []
    edge_tables: list[Table] = []
    for path in paths:
        file, stem = TableFile(path), stem_of(path)
        if found := file.tables(dialects.is_dialect):
            for table in chain.from_iterable(map(dialects.standard_tables, found)):
                (node_tables if _marks(table.header, "id") else edge_tables).append(table)
        elif _EDGE_FILE.fullmatch(stem):
            edge_tables += file.require_tables(_is_edge_header, _EDGE_HEADER)
        elif NODE_FILE.fullmatch(stem):
            node_tables += file.require_tables(_is_node_header, _NODE_HEADER)
        else:
            for table in file.require_tables(_is_header, _NODE_HEADER):
                (edge_tables if _is_edge_header(table.header) else node_tables).append(table)
    if not node_tables:
        message = f"has edges, but there is no nodes.csv beside it. {_NODE_HEADER}"
        raise InputError.at(paths[0], None, message)
    return node_tables, edge_tables


def _add_nodes(builder: GraphBuilder, table: Table, ids: list[str], named_by_file: bool) -> None:
    found, headings = _node_roles_in(table), list(map(Heading.parse, table.header))
    id_heading = headings[found.id or 0]
    declared = [label for heading in headings if (label := heading.option("label"))]
    fallback = id_heading.id_space or (named_by_file and _named_for(table, NODE_FILE)) or ""
    builder.add_problems(table, found.id or 0)
    builder.note_roles(id_heading.key, headings[found.names[0]].key if found.names else None)
    properties = property_rows(table, table.other_columns(found.consumed), builder)
    untyped = []
    rows = zip(*table.columns, strict=True)
    for line, node_id, row, values in zip(table.lines, ids, rows, properties, strict=True):
        name, labels = found.name_in(row), found.labels_in(row) + declared
        if found.labels and not labels and not fallback:
            untyped.append(line)
        builder.add_node(table.path, line, node_id, name, labels or [fallback], values)
    if untyped:
        message = f"{len(untyped)} row(s) have no type, this one first, and get the label Node."
        builder.warn(table.path, untyped[0], message)


def _add_edges(builder: GraphBuilder, table: Table, ids: NodeIds, named_by_file: bool) -> None:
    found = _edge_roles_in(table)
    starts, ends = marked_columns(table, "start_id"), marked_columns(table, "end_id")
    # Marked ends are a database's, in which identical edges are meant. Elsewhere they are a slip.
    builder.merges_repeats = not starts
    sources = ids.referred_to(table, starts or [found.source or 0])
    targets = ids.referred_to(table, ends or [found.target or 0])
    fallback = _named_for(table, _EDGE_FILE) if named_by_file else ""
    cells = [fallback] * len(sources) if found.type is None else table.columns[found.type]
    types, others = list(map(as_text, cells)), table.other_columns([*found, *starts, *ends])
    properties = property_rows(table, others, builder)
    builder.add_problems(table)
    if not others and builder.add_if_all_sound(table.path, table.lines, sources, types, targets):
        return
    for line, source, edge_type, target, values in zip(
        table.lines, sources, types, targets, properties, strict=False
    ):
        if found.type is not None and not edge_type:
            builder.error(table.path, line, "the edge has no type. Fill it in.")
        builder.add_edge(table.path, line, source, edge_type, target, values)


def _node_roles_in(table: Table) -> roles.NodeRoles:
    """A column called label names the nodes, unless it has the same few values throughout."""
    found, column = roles.node_roles(table.header), position(table.header, ["label"])
    if found.labels or column is None or found.id == column:
        return found
    values = [as_text(cell) for cell in table.columns[column] if cell != ""]
    is_type = 0 < 2 * len(set(values)) <= len(values)
    return found._replace(names=[], labels=[column]) if is_type else found


def _edge_roles_in(table: Table) -> roles.EdgeRoles:
    """In Gephi's tables, Type says whether an edge has an arrow, and Label or Kind what it is."""
    found = roles.edge_roles(table.header)
    if found.type is None or table.header[found.type] != "Type":
        return found
    if not set(map(str, table.columns[found.type])) <= {"Directed", "Undirected", "Mixed"}:
        return found
    named = (position(table.header, [key]) for key in roles.EDGE_TYPE_KEYS)
    full = (i for i in named if i not in (None, found.type) and "" not in table.columns[i or 0])
    return found._replace(type=next(full, found.type))


def _named_for(table: Table, file_name: re.Pattern[str]) -> str:
    """Returns the label or type in the file's name: `Person` for nodes_Person.csv."""
    stem = stem_of(table.path)
    match = file_name.fullmatch(stem)
    subject = (match[1] or match[2] or "") if match else stem
    return "" if subject.isdigit() else subject


FORMAT = Format(
    "nodes.* with edges.*",
    recognises=_recognises,
    read=read,
    suffixes=SUFFIXES,
    find_in_folder=_find_in_folder,
    find_with_file=_find_with_file,
    exporter=Exporter("tables", write, outranked_by=("learning-graph.csv", "learning-graph.json")),
)
