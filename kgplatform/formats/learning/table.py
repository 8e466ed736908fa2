"""Reads and writes a learning graph's table: ConceptID, ConceptLabel, Dependencies, TaxonomyID."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.graph import ALTERNATIVE, CATEGORY, CATEGORY_NAME, STRICT, Graph, fingerprint
from kgplatform.core.ordering import needs_of
from kgplatform.core.requirements import all_of, named_in, terms, worded
from kgplatform.files.spreadsheet import write_csv
from kgplatform.files.tables.sheets import SUFFIXES
from kgplatform.files.tables.table import Table, TableFile, position, spelling
from kgplatform.files.values import as_ids, as_text, without_decimals
from kgplatform.formats.builder import GraphBuilder, ParsedGraph
from kgplatform.formats.columns import Heading, property_rows
from kgplatform.formats.dialects import is_dialect
from kgplatform.formats.folders import file_called
from kgplatform.formats.format import Exporter, Format, GraphFiles
from kgplatform.formats.id_spaces import marked_columns
from kgplatform.formats.learning import catalogue, curriculum
from kgplatform.formats.learning.alternatives import WordingError
from kgplatform.formats.learning.categories import category_names_beside
from kgplatform.formats.learning.references import AmbiguousReferenceError, References
from kgplatform.formats.typed import Field, fields_of

GRAPH_FILE = "learning-graph.csv"
NAMES_FILE = "taxonomy-names.json"
HEADER = ("ConceptID", "ConceptLabel", "Dependencies", "TaxonomyID")
_EXPECTED = f"A learning graph starts with {','.join(HEADER)}."


def read(files: GraphFiles) -> ParsedGraph:
    table, builder = catalogue.without_sections(_table(files.table)), GraphBuilder()
    # A column with a declared type is a property, whatever it is called.
    header = ["" if Heading.parse(name).role else name for name in table.header]
    id_column, marked = position(header, curriculum.ID_KEYS), marked_columns(table, "id")
    is_exact = id_column is None and bool(marked)  # Under ConceptID:ID, 1.0 is not read as 1.
    id_column = marked[0] if is_exact else id_column
    if id_column is None and header[0] in ("", "#") and not Heading.parse(table.header[0]).role:
        id_column = 0
    listing = [index for index, name in enumerate(header) if _is_dependencies(name)]
    needs, further = next(iter(listing), None), listing[1:]
    beside, strict = (catalogue.corequisite_columns(header, strict=each) for each in (False, True))
    name_column, codes = position(header, curriculum.NAME_KEYS), None
    if needs is not None and (id_column is None or spelling(header[id_column]) == "number"):
        cells = [*listing, *beside, *strict]
        codes = catalogue.code_column(table, cells, [id_column, name_column])
    id_column = id_column if codes is None else codes
    roles = [
        id_column,
        name_column,
        position(header, (*curriculum.CATEGORY_KEYS, *catalogue.PREFIX_KEYS * (codes is not None))),
        position(header, curriculum.CATEGORY_NAME_KEYS),
        needs,
    ]
    _refuse_repeated_roles(table, roles, builder)
    ids, names, categories, category_names, dependencies = (_column(table, role) for role in roles)
    ids, names = [*map(as_text, ids)] if is_exact else as_ids(ids), [*map(as_text, names)]
    builder.note_roles(*(None if role is None else table.header[role] for role in roles[:2]))
    if further:
        dependencies = _joined(table, listing)
    else:
        _refuse_spilled_dependencies(table, roles[-1], set(ids), builder)
    others = table.other_columns([*roles, *further, *beside, *strict])
    properties = property_rows(table, others, builder)
    concepts = map(
        curriculum.ConceptRecord,
        table.lines,
        names if id_column is None else ids,
        names,
        as_ids(categories),
        map(as_text, category_names),
        dependencies,
        properties if codes is None else catalogue.with_codes(properties, table, ids, names),
        _joined(table, beside),
        _joined(table, strict),
    )
    builder.add_problems(table, id_column or 0)
    curriculum.add_concepts(builder, table.path, list(concepts), category_names_beside(table.path))
    return builder.finish(table.path)


def is_header(cells: list[str]) -> bool:
    has_names = position(cells, curriculum.NAME_KEYS) is not None
    return has_names and any(map(_is_dependencies, cells)) and not is_dialect(cells)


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


def _joined(table: Table, columns: Sequence[int | None]) -> list[str]:
    cells = zip(*(_column(table, index) for index in columns or [None]), strict=True)
    return ["|".join(filter(None, map(as_text, row))) for row in cells]


def _refuse_spilled_dependencies(
    table: Table, column: int | None, ids: set[str], builder: GraphBuilder
) -> None:
    """An unquoted `1,2` puts an id in the next column, where the other rows have words."""
    if column is None or table.delimiter is None or column + 1 == len(table.columns):
        return
    following = table.header[column + 1]
    if Heading.parse(following).role == "string" or catalogue.may_hold_numbers(following):
        return
    before, after = table.columns[column], table.columns[column + 1]
    for row in _spilled_rows(before, after, ids):
        message = f"'{after[row]}' looks like a dependency in the wrong column."
        builder.error(table.path, table.lines[row], f"{message} Write {before[row]}|{after[row]}.")


def _spilled_rows(dependencies: Sequence[str], after: Sequence[str], ids: set[str]) -> list[int]:
    if 2 * sum(cell.isdigit() for cell in after) >= sum(map(bool, after)):
        return []
    return [
        row
        for row, cell in enumerate(after)
        if dependencies[row] and cell.isdigit() and cell in ids
    ]


def _refuse_repeated_roles(table: Table, roles: list[int | None], builder: GraphBuilder) -> None:
    for name in (table.header[role] for role in roles[:-1] if role is not None):
        if name and table.header.count(name) > 1:
            message = f"two columns are called '{name}'. Merge them, or rename one."
            builder.error(table.path, table.header_line, message)


def write(graph: Graph, folder: Path) -> None:
    """Writes the usual header, but declares the type of a column that would be misread under it."""
    nodes, (dependencies, *corequisites) = graph.nodes, _cells(graph)
    header = [HEADER[0] if as_ids(nodes.ids) == nodes.ids else f"{HEADER[0]}:ID", *HEADER[1:3]]
    category, category_name = Field(CATEGORY, "string"), Field(CATEGORY_NAME, "string")
    codes, names = (
        [str(field.cell(properties) or "") for *_, properties in nodes]
        for field in (category, category_name)
    )
    is_usual = as_ids(codes) == codes and not _spilled_rows(dependencies, codes, set(nodes.ids))
    headings = {category: HEADER[3] if is_usual else category.heading}
    if any(names) and names == list(map(as_text, names)):
        headings[category_name] = "CategoryName"
    headings |= {each: each.heading for each in fields_of(nodes.properties) if each not in headings}
    named = zip(catalogue.COREQUISITE_COLUMNS, corequisites, strict=True)
    beside = {heading: cells for heading, cells in named if any(cells)}
    rows = (
        [node_id, name, cell, *(field.cell(properties) for field in headings), *more]
        for (node_id, name, _, properties), cell, *more in zip(
            nodes, dependencies, *beside.values(), strict=True
        )
    )
    write_csv(folder / GRAPH_FILE, chain([[*header, *headings.values(), *beside]], rows))


def fits_csv(graph: Graph) -> bool:
    """Whether the graph is a course whose every list of dependencies would be read back."""
    if not graph.is_learning_graph or graph.edges.properties.columns.keys() - {ALTERNATIVE, STRICT}:
        return False
    names, columns = dict(zip(graph.nodes.ids, graph.nodes.names, strict=True)), _cells(graph)
    references = References({i: i for i in names}.get, names.items(), columns[0])
    read_back = Counter[tuple[str, ...]]()
    try:
        for source, *cells in zip(names, *columns, strict=True):
            before, beside, strict = (references.requirements(cell)[0] for cell in cells)
            edges = curriculum.edges_for(before, beside, strict, lambda i: names.get(i, i))
            read_back.update((source, *edge, fingerprint(values)) for *edge, values in edges)
    except (AmbiguousReferenceError, WordingError):
        return False
    return read_back == Counter((*edge, fingerprint(values)) for *edge, values in graph.edges)


def _cells(graph: Graph) -> list[list[str]]:
    """The columns of prerequisites, of co-requisites and of strict ones."""
    edges = sorted(graph.edges, key=lambda edge: (len(edge[2]), edge[2]))
    columns: list[list[str]] = [[], [], []]
    for needs in needs_of(graph.nodes.ids, edges).values():
        strict = [part for part in terms(needs.beside) if needs.strict >= set(named_in(part))]
        beside = [part for part in terms(needs.beside) if part not in strict]
        for column, parts in zip(columns, (terms(needs.before), beside, strict), strict=True):
            is_plain = all(isinstance(part, str) for part in parts)
            column.append("|".join(map(worded, parts)) if is_plain else worded(all_of(parts)))
    return columns


FORMAT = Format(
    "Learning-graph CSV",
    recognises=lambda files: len(files.paths) == 1 and files.table.has(is_header),
    read=read,
    suffixes=SUFFIXES,
    find_in_folder=lambda folder, files: file_called("learning-graph", files),
    exporter=Exporter("csv", write, fits_csv),
)
