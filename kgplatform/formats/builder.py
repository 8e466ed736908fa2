"""Assembles a graph from any format, and applies the rules that hold for all of them."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kgplatform.core.errors import InputError, Problem
from kgplatform.core.graph import (
    CATEGORY,
    CATEGORY_NAME,
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    Graph,
    Value,
    fingerprint,
    is_reserved_key,
    is_reserved_label,
    source_key,
)
from kgplatform.core.limits import COLUMNS, NAME_CHARACTERS
from kgplatform.core.naming import alike_names
from kgplatform.core.text import ImportedText
from kgplatform.files.inference import typed_column
from kgplatform.files.tables.table import Table, position, spelling
from kgplatform.files.values import as_text, storable, without_decimals
from kgplatform.formats.naming import name_nodes, rename_nodes

IDENTITY_KEYS = ("domain", "id", "name")
_ALWAYS_TEXT = (CATEGORY, CATEGORY_NAME, "source_id")
_KEYS_SHOWN = 20


@dataclass
class ParsedGraph:
    """What could be read of a graph, with its faults and the place of each node and edge.

    `unnamed` has the rows of the nodes for which the file gave no name. `role_keys` maps the
    spelling of each column that gave the ids or the names, and is no property, to "id" or "name".
    """

    graph: Graph = field(default_factory=Graph)
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    node_places: list[tuple[Path, int | None]] = field(default_factory=list)
    edge_lines: list[int | None] = field(default_factory=list)
    text: ImportedText | None = None
    unnamed: set[int] = field(default_factory=set)
    role_keys: dict[str, str] = field(default_factory=dict)

    def named_by(self, key: str | None) -> "ParsedGraph":
        """Applies `--name-key` to the graph, if one was given, and returns it."""
        if not key or self.errors:
            return self
        nodes, columns = self.graph.nodes, self.graph.nodes.properties.columns
        keys = list(columns)
        found = keys.index(key) if key in keys else position(keys, [spelling(key)])
        roles = {"id": "id"} | (self.role_keys or {"name": "name", "label": "name"})
        role = roles.get(spelling(key))
        if found is None and key in IDENTITY_KEYS and f"source_{key}" in keys:
            found = keys.index(f"source_{key}")
        if found is None and role == "name" and len(self.unnamed) < len(nodes):
            return self
        if found is None and role != "id":
            choices = ", ".join(["id", *keys[:_KEYS_SHOWN]])
            message = f"no node has the property '{key}'. Give --name-key one of: {choices}."
            self.errors.append(Problem(self.node_places[0][0], None, message))
            return self
        outdated = self.alike_warnings()
        rename_nodes(nodes, nodes.ids if found is None else columns[keys[found]], self.unnamed)
        self.warnings = [each for each in self.warnings if each not in outdated]
        self.warnings += self.alike_warnings()
        return self

    def alike_warnings(self) -> list[Problem]:
        messages = alike_names(self.graph.nodes.labels, self.graph.nodes.names)
        return [Problem(self.node_places[0][0], None, message) for message in messages]


class GraphBuilder:
    """Collects nodes and edges, and the errors in them. Add every node before the edges.

    A node that is added with an empty name gets one in `finish`. Identical edges are all kept, as
    a database keeps them, unless `merges_repeats` is set, as it is for files that people write.
    """

    def __init__(self) -> None:
        self.merges_repeats = False
        self._parsed = ParsedGraph()
        self._rows: dict[str, int] = {}
        self._by_number: dict[str, str] = {}
        self._damaged: set[str] = set()
        self._edges: set[tuple[str, ...]] = set()
        self._repeats: list[tuple[Path, int | None]] = []
        self._renamed: set[str] = set()
        self._keys: set[str] = set()
        self._first_uses: dict[tuple[str, str], tuple[Path, int | None]] = {}

    def error(self, path: Path, line: int | None, message: str) -> None:
        self._parsed.errors.append(Problem(path, line, message))

    def warn(self, path: Path, line: int | None, message: str) -> None:
        self._parsed.warnings.append(Problem(path, line, message))

    def add_problems(self, table: Table, id_column: int | None = None) -> None:
        """Adds a table's faults. An id on a damaged row is not reported again as unknown."""
        self._parsed.errors += table.problems
        self._parsed.warnings += table.warnings
        if id_column is not None:
            self._damaged.update(as_text(cells[id_column]) for _, cells in table.damaged)

    def note_roles(self, id_key: str | None, name_key: str | None) -> None:
        """Records which columns gave the ids and the names, so that `--name-key` can name them."""
        roles = ((id_key, "id"), (name_key, "name"))
        self._parsed.role_keys |= {spelling(key): role for key, role in roles if key is not None}

    def resolve(self, reference: str) -> str | None:
        """Returns the id that a reference means, allowing for `7.0` or `7` where it is `007`."""
        if (row := self._rows.get(reference)) is not None:
            return self._parsed.graph.nodes.ids[row]
        return self._by_number.get(_number(reference)) or None

    def add_node(
        self,
        path: Path,
        line: int | None,
        node_id: str,
        name: str,
        labels: Iterable[str],
        properties: Mapping[str, Any],
    ) -> None:
        labels = tuple(sorted(set(filter(None, labels)))) or (DEFAULT_LABEL,)
        name = as_text(name)
        if problem := self._node_problem(node_id, name, labels):
            self.error(path, line, problem)
            self._damaged.add(node_id)
            return
        if not name:
            self._parsed.unnamed.add(len(self._rows))
        self._rows[node_id] = len(self._rows)
        if (number := _number(node_id)).isdigit():
            # If two ids are the same number, neither may be guessed.
            self._by_number[number] = "" if number in self._by_number else node_id
        stored = self._properties(path, line, properties, IDENTITY_KEYS)
        self._parsed.graph.nodes.append(node_id, name, labels, stored)
        self._parsed.node_places.append((path, line))
        for label in labels:
            self._first_uses.setdefault(("label", label), (path, line))
        if isinstance(category := stored.get(CATEGORY), str):
            self._first_uses.setdefault((CATEGORY, category), (path, line))

    def add_edge(
        self,
        path: Path,
        line: int | None,
        source: str,
        edge_type: str,
        target: str,
        properties: Mapping[str, Any],
    ) -> None:
        start, end = self.resolve(source), self.resolve(target)
        if start is None or end is None:
            self.unknown_id(path, line, source if start is None else target)
            return
        if ("type", edge_type) not in self._first_uses:
            if problem := _text_problem([edge_type]):
                self.error(path, line, problem)
                return
            self._first_uses["type", edge_type] = path, line
        stored = self._properties(path, line, properties, ()) if properties else {}
        edge = (start, edge_type or DEFAULT_TYPE, end)
        if self.merges_repeats:
            identity = (*edge, fingerprint(stored)) if stored else edge
            if identity in self._edges:
                self._repeats.append((path, line))
                return
            self._edges.add(identity)
        self._parsed.graph.edges.append(*edge, stored)
        self._parsed.edge_lines.append(line)

    def add_if_all_sound(
        self, path: Path, lines: list[int], sources: list[str], types: list[str], targets: list[str]
    ) -> bool:
        """Adds columns of edges with no properties, twice as fast as `add_edge` would.

        Adds none, and returns False, if any of them needs mending or a message.
        """
        ids, rows, kinds = self._parsed.graph.nodes.ids, self._rows, dict.fromkeys(types)
        if not kinds or "" in kinds or _text_problem(list(kinds)):
            return False
        if not rows.keys() >= {*sources, *targets}:
            return False
        # The nodes' own strings, which every edge then shares.
        sources, targets = ([ids[rows[end]] for end in ends] for ends in (sources, targets))
        if self.merges_repeats:
            distinct = set(zip(sources, types, targets, strict=True))
            if len(distinct) < len(lines) or not distinct.isdisjoint(self._edges):
                return False
            self._edges |= distinct
        first_lines = dict(zip(reversed(types), reversed(lines), strict=True))
        for kind in kinds:
            self._first_uses.setdefault(("type", kind), (path, first_lines[kind]))
        self._parsed.graph.edges.extend(sources, types, targets)
        self._parsed.edge_lines += lines
        return True

    def unknown_id(self, path: Path, line: int | None, reference: str) -> None:
        if not reference:
            self.error(path, line, "the edge lacks its source or its target. Fill it in.")
        elif reference not in self._damaged:
            message = f"unknown id '{reference}'. Correct the reference, or add what it refers to."
            self.error(path, line, message)

    def type_texts(self, path: Path) -> None:
        """Types each property's text as a column of a table is typed. Call it after the edges."""
        parsed = self._parsed
        node_lines = [line for _, line in parsed.node_places]
        for part, lines in (
            (parsed.graph.nodes, node_lines),
            (parsed.graph.edges, parsed.edge_lines),
        ):
            columns = part.properties.columns
            for key in [key for key in columns if key not in _ALWAYS_TEXT]:
                values, warning, row = typed_column(key, columns[key])
                columns[key] = list(values)
                if warning:
                    self.warn(path, lines[row or 0], warning)

    def finish(self, path: Path) -> ParsedGraph:
        parsed = self._parsed
        name_nodes(parsed.graph.nodes, sorted(parsed.unnamed))
        parsed.warnings += parsed.alike_warnings()
        if self._repeats:
            more = f", as are {len(self._repeats) - 1} more" if len(self._repeats) > 1 else ""
            self.warn(*self._repeats[0], f"this edge is a repeat{more}. Each is stored once.")
        self._warn_of_near_spellings()
        if not self._rows and not parsed.errors:
            self.error(path, None, "has no nodes. Add at least one.")
        parsed.errors.sort(key=lambda problem: (problem.path, problem.line or 0))
        return parsed

    def _warn_of_near_spellings(self) -> None:
        first: dict[tuple[str, str], str] = {}
        for (kind, name), place in self._first_uses.items():
            plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if (other := first.setdefault((kind, plain), name)) != name:
                message = f"the {kind} '{name}' is kept apart from '{other}'."
                self.warn(*place, f"{message} If they are one, spell them alike.")

    def _node_problem(self, node_id: str, name: str, labels: tuple[str, ...]) -> str | None:
        if not node_id:
            return "the id is missing. Give this entry an id of its own."
        if node_id in self._rows:
            path, line = self._parsed.node_places[self._rows[node_id]]
            return (
                f"repeated id '{node_id}', first used on line {line} of {path.name}. "
                "Give each entry an id of its own."
            )
        if problem := _text_problem([node_id, name, *labels]):
            return problem
        for label in labels:
            if is_reserved_label(label):
                return f"the label '{label}' is reserved for kgplatform's own use. Rename it."
        return None

    def _properties(
        self, path: Path, line: int | None, properties: Mapping[str, Any], taken: tuple[str, ...]
    ) -> dict[str, Value]:
        """Returns the properties to store, with `source_` before any key that kgplatform uses."""
        values = storable(properties)
        if not self._keys.issuperset(values):
            self._keys.update(values)
            if len(self._keys) > COLUMNS:
                message = f"the graph is over the limit of {COLUMNS:,} different properties."
                raise InputError.at(path, line, f"{message} Keep such data in a list.")
            if problem := _text_problem(list(values)):
                raise InputError.at(path, line, problem)
        for key in [key for key in values if key in taken or is_reserved_key(key) or not key]:
            renamed = source_key(key, values)
            values[renamed] = values.pop(key)
            if key not in self._renamed:
                self._renamed.add(key)
                message = (
                    f"kgplatform uses the property '{key}', so yours is stored as '{renamed}'."
                )
                self.warn(path, line, message)
        return values


def _text_problem(names: list[str]) -> str | None:
    if max(map(len, names)) > NAME_CHARACTERS:
        return (
            f"an id, name, label, type or key is over the limit of {NAME_CHARACTERS:,} characters. "
            "Shorten it, or close a quote that was left open."
        )
    if any("\0" in name for name in names):
        return "an id, name, label, type or key has a NUL character. Remove it."
    return None


def _number(text: str) -> str:
    return without_decimals(text).lstrip("0") or text[:1]
