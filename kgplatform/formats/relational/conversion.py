"""Builds the graph that a complete mapping describes.

`GraphBuilder` is not used, since it trims text and merges equal edges, and a table's rows must
all arrive as they are.
"""

import hashlib
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.core.graph import Value
from kgplatform.core.limits import COLUMNS
from kgplatform.core.naming import alike_names
from kgplatform.files.values import is_no_value
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.naming import node_names
from kgplatform.formats.relational.mapping import Link, Mapping
from kgplatform.formats.relational.planning import with_types
from kgplatform.formats.relational.properties import Column, stored_column
from kgplatform.formats.relational.relation import Relation, key_text
from kgplatform.formats.relational.words import label_for

_MOST_ROWS_A_CAPTION = 10  # Beyond this, the digest of a row tells it apart better.
_LONGEST_KEY = 200
_MOST_EDGES_FROM_REPEATED_KEYS = 1_000_000
_ESCAPES = str.maketrans({"%": "%25", "|": "%7C", "#": "%23", ":": "%3A", "\0": "%00", "\n": "%0A"})


@dataclass
class MappedGraph(ParsedGraph):
    """A graph made of tables, with the mapping that made it."""

    mapping: Mapping = field(default_factory=Mapping)


def mapping_of(parsed: ParsedGraph) -> dict[str, Any] | None:
    return parsed.mapping.to_dict() if isinstance(parsed, MappedGraph) else None


class Converter:
    def __init__(self, tables: dict[str, Relation], mapping: Mapping) -> None:
        self._tables, self._mapping = tables, mapping
        self._parsed = MappedGraph(mapping=mapping)
        self._ids = {
            name: self._row_ids(table)
            for name, table in tables.items()
            if not mapping.of(name).edge
        }

    def graph(self) -> MappedGraph:
        for table in self._tables.values():
            self._add_table(table)
        return self._parsed

    def _add_table(self, table: Relation) -> None:
        plan, graph = self._mapping.of(table.name), self._parsed.graph
        links = list(with_types(plan.links or ()))
        targets = [self._targets(table, link) for link in links]
        columns = self._columns(table)
        rows: Sequence[int] = range(table.size)
        if plan.edge:
            rows = self._add_join_rows(table, plan.edge, targets, columns)
            if not rows:
                return
            self._ids[table.name] = self._row_ids(table)
            for key in {"id", "name", "domain"}.intersection(columns):
                columns[_free_key(f"source_{key}", columns)] = columns.pop(key)
        label, ids = plan.label or label_for(table.name), self._ids[table.name]
        names = node_names(label, self._captions(table), table.columns, plan.name or ())
        for warning in alike_names([(label,)] * len(rows), (names[row] for row in rows)):
            self._warn(table, warning)
        for row in rows:
            graph.nodes.append(ids[row], names[row], (label,), _values(columns, row))
            self._parsed.node_places.append((table.path, table.lines[row] if table.lines else None))
            for link, ends in zip(links, targets, strict=True):
                for end in ends[row]:
                    self._add_edge(ids[row], link.type, end, {})
        if len(graph.nodes.properties.columns) > COLUMNS:
            message = f"the graph is over the limit of {COLUMNS:,} different properties."
            raise InputError([table.problem(f"{message} Leave some out with --mapping.")])

    def _add_join_rows(
        self,
        table: Relation,
        edge_type: str,
        targets: Sequence[Sequence[Sequence[str]]],
        columns: dict[str, Column],
    ) -> list[int]:
        """Adds an edge for each row that has both of its ends, and returns the other rows."""
        loose = []
        for row, (starts, ends) in enumerate(zip(*targets, strict=True)):
            if len(starts) == len(ends) == 1:
                self._add_edge(starts[0], edge_type, ends[0], _values(columns, row))
            else:
                loose.append(row)
        if loose:
            message = f"{len(loose):,} row(s) do not join two rows, so they are kept as nodes."
            self._warn(table, message, loose[0])
        return loose

    def _add_edge(self, start: str, edge_type: str, end: str, values: dict[str, Value]) -> None:
        self._parsed.graph.edges.append(start, edge_type, end, values)
        self._parsed.edge_lines.append(None)

    def _targets(self, table: Relation, link: Link) -> list[Sequence[str]]:
        """Returns the ids that each row's foreign key points to, and warns of those it misses."""
        target, ids = self._tables[link.to], self._ids[link.to]
        found: list[Sequence[str]] = [()] * table.size
        dangling, extra = [], 0
        for key, rows in table.index(link.columns).items():
            ends = [ids[row] for row in target.rows_with(link.key, key)]
            is_gap = any(is_no_value(part) if table.lines else not part for part in key)
            dangling += [] if ends or is_gap else rows
            extra += len(rows) * len(ends[1:])
            for row in rows:
                found[row] = ends
        columns = ", ".join(link.columns)
        if dangling:
            message = f"{len(dangling):,} row(s) have a {columns} that is not in '{link.to}'"
            self._warn(table, f"{message}. They keep the value, and get no edge.", min(dangling))
        if extra > _MOST_EDGES_FROM_REPEATED_KEYS:
            message = f"{columns} matches so many rows of '{link.to}' that it is no key."
            raise InputError([table.problem(f"{message} Take the link out with --mapping.")])
        if extra:
            self._warn(table, f"{columns} matches several rows of '{link.to}', and links to each.")
        return found

    def _columns(self, table: Relation) -> dict[str, Column]:
        plan, columns = self._mapping.of(table.name), dict[str, Column]()
        keys = {c: plan.rename.get(c, c) for c in table.columns if c not in plan.leave_out}
        for column, key in keys.items():
            columns[key], odd = stored_column(table, column, self._parsed.warnings)
            if odd:
                spare = _free_key(f"{key}_text", {*keys.values(), *columns})
                columns[spare] = odd
                texts = list(filter(None, odd))
                message = f"{len(texts):,} value(s) of '{column}', such as '{texts[0]}', are not"
                self._warn(table, f"{message} of its type. They are stored as '{spare}'.")
        return columns

    def _row_ids(self, table: Relation) -> list[str]:
        """A row's id is its table and key. Failing that it is a digest of the row's values.

        Neither depends on the row's position, so adding a row changes no other id.
        """
        plan = self._mapping.of(table.name)
        keys = table.keys(plan.key) if plan.key else [None] * table.size
        uses = Counter(keys)
        if plan.key and (repeats := [r for r, key in enumerate(keys) if key and uses[key] > 1]):
            message = f"{len(repeats):,} rows share their {', '.join(plan.key)} with another."
            self._warn(table, f"{message} Each is a node of its own.", repeats[0])
        is_hidden = bool(set(plan.key or ()).intersection(plan.leave_out))
        stored = [column for column in sorted(table.columns) if column not in plan.leave_out]
        prefix, ids, seen = table.name.translate(_ESCAPES), [], Counter[str]()
        for row, key in enumerate(keys):
            if key is None or uses[key] > 1:
                cells = ((column, key_text(table.columns[column][row])) for column in stored)
                text = f"#{_digest([cell for cell in cells if cell[1] is not None])}"
            else:
                text = "|".join(part.translate(_ESCAPES) for part in key)
                is_plain = 0 < len(text) <= _LONGEST_KEY and text == text.strip() and not is_hidden
                text = text if is_plain else f"#{_digest(key)}"
            seen[text] += 1
            ids.append(f"{prefix}:{text}" + (f"#{seen[text]}" if seen[text] > 1 else ""))
        return ids

    def _captions(self, table: Relation) -> list[str]:
        """Returns what follows the label in the name of a row that has no other: its key."""
        plan = self._mapping.of(table.name)
        foreign = [column for link in plan.links or () for column in link.columns]
        stored = [column for column in table.columns if column not in plan.leave_out]
        shown = [c for c in plan.key or foreign[:2] or stored[:2] if c in stored]
        captions = list(map(_caption, zip(*(table.columns[c] for c in shown), strict=True)))
        if _MOST_ROWS_A_CAPTION * len(set(captions)) >= table.size:
            return captions
        return [node_id.partition(":")[2].lstrip("#") for node_id in self._ids[table.name]]

    def _warn(self, table: Relation, message: str, row: int | None = None) -> None:
        self._parsed.warnings.append(table.problem(message, row))


def _caption(values: Sequence[object]) -> str:
    text = ", ".join(filter(None, map(key_text, values)))[:_LONGEST_KEY]
    return " ".join(text.replace("\0", " ").split()) or "with no key"


def _values(columns: dict[str, Column], row: int) -> dict[str, Value]:
    return {key: value for key, column in columns.items() if (value := column[row]) is not None}


def _free_key(key: str, taken: Container[str]) -> str:
    while key in taken:
        key += "_"
    return key


def _digest(values: Sequence[object]) -> str:
    return hashlib.sha256(repr(list(values)).encode()).hexdigest()[:16]
