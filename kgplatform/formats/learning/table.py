"""Reads and writes a learning graph's table: ConceptID, ConceptLabel, Dependencies, TaxonomyID."""

import re
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, Graph
from kgplatform.files.spreadsheet import write_csv
from kgplatform.files.tables.sheets import SUFFIXES
from kgplatform.files.tables.table import Table, TableFile, position, spelling
from kgplatform.files.values import as_ids, as_text, without_decimals
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.columns import Heading, property_rows
from kgplatform.formats.folders import file_called
from kgplatform.formats.format import Exporter, Format, GraphFiles
from kgplatform.formats.learning import curriculum
from kgplatform.formats.learning.categories import category_names_beside
from kgplatform.formats.typed import Field, fields_of

GRAPH_FILE = "learning-graph.csv"
NAMES_FILE = "taxonomy-names.json"
HEADER = ("ConceptID", "ConceptLabel", "Dependencies", "TaxonomyID")
_EXPECTED = f"A learning graph starts with {','.join(HEADER)}."


def read(files: GraphFiles) -> ParsedGraph:
    table, builder = _table(files.table), GraphBuilder()
    # A column with a declared type is a property, whatever it is called.
    header = ["" if Heading.parse(name).role else name for name in table.header]
    id_column = position(header, curriculum.ID_KEYS)
    if id_column is None and header[0] in ("", "#") and not Heading.parse(table.header[0]).role:
        id_column = 0
    roles = [
        id_column,
        position(header, curriculum.NAME_KEYS),
        position(header, curriculum.CATEGORY_KEYS),
        position(header, curriculum.CATEGORY_NAME_KEYS),
        next((index for index, name in enumerate(header) if _is_dependencies(name)), None),
    ]
    _refuse_repeated_roles(table, roles, builder)
    ids, names, categories, category_names, dependencies = (_column(table, role) for role in roles)
    names = [as_text(name) for name in names]
    further = [i for i, name in enumerate(header) if i != roles[-1] and _is_dependencies(name)]
    if further:
        cells = zip(dependencies, *(table.columns[index] for index in further), strict=True)
        dependencies = ["|".join(filter(None, map(as_text, row))) for row in cells]
    else:
        _refuse_spilled_dependencies(table, roles[-1], set(as_ids(ids)), builder)
    concepts = map(
        curriculum.ConceptRecord,
        table.lines,
        names if id_column is None else as_ids(ids),
        names,
        as_ids(categories),
        map(as_text, category_names),
        dependencies,
        property_rows(table, table.other_columns([*roles, *further]), builder),
    )
    builder.add_problems(table, id_column or 0)
    curriculum.add_concepts(builder, table.path, list(concepts), category_names_beside(table.path))
    return builder.finish(table.path)


def is_header(cells: list[str]) -> bool:
    return position(cells, curriculum.NAME_KEYS) is not None and any(map(_is_dependencies, cells))


def _is_dependencies(name: str) -> bool:
    """Whether a column holds dependencies. There may be several: Prerequisite 1, Prerequisite 2."""
    name = name.partition(" (")[0]  # As in "Dependencies (split by bars)".
    return spelling(name).rstrip("0123456789") in curriculum.DEPENDENCY_KEYS


def _table(file: TableFile) -> Table:
    tables = file.tables(is_header)
    if len(tables) > 1:
        message = "has a learning graph on more than one sheet. Save each in a file of its own."
        raise InputError.at(file.path, None, message)
    if table := (tables[0] if tables else file.headerless(_usual_header_for)):
        return table
    if file.has(_is_concept_list_header) or file.headerless(_concept_list_header_for):
        message = f"is a list of concepts, with no column of dependencies. {_EXPECTED}"
        raise InputError.at(file.path, None, message)
    raise file.unrecognised(_EXPECTED)


def _is_concept_list_header(cells: list[str]) -> bool:
    is_numbered = len(cells) == 2 and position(cells, curriculum.ID_KEYS) == 0
    return is_numbered or position(cells, curriculum.NAME_KEYS) is not None


def _concept_list_header_for(rows: list[list[str]]) -> list[str] | None:
    is_list = rows and all(len(row) == 2 and row[0].isdigit() for row in rows)
    return list(HEADER[:2]) if is_list else None


def _usual_header_for(rows: list[list[str]]) -> list[str] | None:
    """Supplies the standard header for rows that all start with a number and a name."""
    if all(len(row) < 3 for row in rows) or not all(
        len(row) > 1 and without_decimals(row[0]).isdigit() and not row[1].isdigit() for row in rows
    ):
        return None
    # A workbook leaves out the empty cells that end a row.
    width = Counter(len(row) for row in rows if len(row) > 2).most_common(1)[0][0]
    return list(HEADER[:width]) if width in (3, 4) else None


def _column(table: Table, index: int | None) -> list[Any]:
    return [""] * len(table.lines) if index is None else table.columns[index]


def _refuse_spilled_dependencies(
    table: Table, column: int | None, ids: set[str], builder: GraphBuilder
) -> None:
    """An unquoted `1,2` puts an id in the next column, where the other rows have words."""
    if column is None or table.delimiter is None or column + 1 == len(table.columns):
        return
    before, after = table.columns[column], table.columns[column + 1]
    if 2 * sum(cell.isdigit() for cell in after) >= sum(map(bool, after)):
        return
    for line, dependency, cell in zip(table.lines, before, after, strict=True):
        if dependency and cell.isdigit() and cell in ids:
            message = (
                f"'{cell}' looks like a dependency in the wrong column. Write {dependency}|{cell}."
            )
            builder.error(table.path, line, message)


def _refuse_repeated_roles(table: Table, roles: list[int | None], builder: GraphBuilder) -> None:
    for name in (table.header[role] for role in roles[:-1] if role is not None):
        if name and table.header.count(name) > 1:
            message = f"two columns are called '{name}'. Merge them, or rename one."
            builder.error(table.path, table.header_line, message)


def write(graph: Graph, folder: Path) -> None:
    prerequisites = defaultdict(list)
    for source, _, target, _ in graph.edges:
        prerequisites[source].append(target)
    usual = (Field(CATEGORY, "string"), Field(CATEGORY_NAME, "string"))
    fields = [field for field in fields_of(graph.nodes.properties) if field not in usual]
    named = usual[1:] if CATEGORY_NAME in graph.nodes.properties.columns else ()
    header = [*HEADER, *["CategoryName"] * len(named), *(field.heading for field in fields)]
    rows = (
        [
            node_id,
            name,
            "|".join(sorted(prerequisites[node_id], key=lambda i: (len(i), i))),
            *(field.cell(properties) for field in (usual[0], *named, *fields)),
        ]
        for node_id, name, _, properties in graph.nodes
    )
    write_csv(folder / GRAPH_FILE, chain([header], rows))


def fits_csv(graph: Graph) -> bool:
    plain_ids = not any(re.search(r"[|\n]", node_id) for node_id in graph.nodes.ids)
    return graph.is_learning_graph and plain_ids and not graph.edges.properties.columns


FORMAT = Format(
    "Learning-graph CSV",
    recognises=lambda files: len(files.paths) == 1 and files.table.has(is_header),
    read=read,
    suffixes=SUFFIXES,
    find_in_folder=lambda folder, files: file_called("learning-graph", files),
    exporter=Exporter("csv", write, fits_csv),
)
