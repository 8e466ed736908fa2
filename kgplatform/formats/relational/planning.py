"""Completes a mapping: whatever the user, or an earlier load, has not settled is chosen here."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from os.path import commonprefix
from typing import Any

from kgplatform.core.graph import is_reserved_key, is_reserved_label
from kgplatform.core.naming import name_keys
from kgplatform.formats.relational import words
from kgplatform.formats.relational.inference import inferred_key, inferred_links
from kgplatform.formats.relational.mapping import Link, Mapping, TableMapping
from kgplatform.formats.relational.relation import Relation

_MOST_PROPERTIES_OF_A_KEYLESS_JOIN = 4
_ROWS_TO_CHOOSE_NAMES_BY = 10_000


class Planner:
    """`given` must fit the tables. With `is_kept`, links that are new since then are added."""

    def __init__(
        self, tables: dict[str, Relation], given: Mapping, name_key: str | None, *, is_kept: bool
    ) -> None:
        self._tables, self._given, self._name_key = tables, given, name_key
        self._is_kept = is_kept
        self._keys = {name: self._key(table) for name, table in tables.items()}
        self._found = {
            name: [link for link in table.links if link.to in tables]
            + inferred_links(table, tables, self._keys)
            for name, table in tables.items()
        }
        self._links = {name: self._chosen_links(name) for name in tables}
        self._labels = {name for table in given.tables.values() if (name := table.label)}
        self._joins: set[tuple[str, str, str]] = set()

    def mapping(self) -> Mapping:
        skipped = {name: table for name, table in self._given.tables.items() if table.skip}
        return Mapping(tables={n: self._table(t) for n, t in self._tables.items()} | skipped)

    def _key(self, table: Relation) -> tuple[str, ...]:
        given = self._given.of(table.name).key
        if given is None:
            return table.key or inferred_key(table, self._tables)
        is_outdated = self._is_kept and given and table.key and not table.is_unique(given)
        return table.key if is_outdated else given

    def _chosen_links(self, name: str) -> list[Link]:
        given = self._given.of(name)
        links = list(given.links or ())
        if given.links is None or self._is_kept:
            settled = {*given.not_links, *(link.columns for link in links)}
            links += [link for link in self._found[name] if link.columns not in settled]
        if given.links is None:
            order = list(self._tables[name].columns)
            links.sort(key=lambda link: order.index(link.columns[0]))
        return [
            link.model_copy(update={"key": link.key or self._keys[link.to]})
            for link in links
            if link.to in self._tables
        ]

    def _table(self, table: Relation) -> TableMapping:
        given, links = self._given.of(table.name), self._links[table.name]
        taken_out = {*given.not_links, *(link.columns for link in self._found[table.name])}
        chosen: dict[str, Any] = {
            "not_links": tuple(sorted(taken_out - {link.columns for link in links}))
        }
        could_be_edges = len(links) == 2 and not self._is_referred_to(table)
        if could_be_edges and (given.edge or (not given.label and self._is_join(table, links))):
            links = links if given.links else _in_order_of_name(table, links)
            chosen |= {"edge": given.edge or self._join_type(table, links)}
            chosen |= {"links": tuple(links), "rename": _renames(table, given, ())}
        else:
            label = given.label or self._label(table)
            chosen |= {"edge": None, "label": label, "links": tuple(with_types(links))}
            chosen |= {"rename": _renames(table, given, ("id", "name", "domain"))}
            if table.size:  # An empty table's are chosen once it has rows.
                chosen |= {"key": self._keys[table.name], "name": self._name(table, label, links)}
        return given.model_copy(update=chosen)

    def _is_referred_to(self, table: Relation) -> bool:
        return any(link.to == table.name for links in self._links.values() for link in links)

    def _is_join(self, table: Relation, links: Sequence[Link]) -> bool:
        """Whether a table with two foreign keys only pairs their rows, and is no thing itself."""
        ends = {column for link in links for column in link.columns}
        key = self._keys[table.name]
        others = [column for column in table.columns if column not in ends and column not in key]
        if key and not ends.issubset(key):
            has_own_id = not ends.intersection(key) and not _says_it_joins(table, links)
            is_join = not others and not has_own_id
        else:
            is_named = any(words.words_in(c)[-1:] in (("name",), ("title",)) for c in others)
            is_join = bool(key) or (
                len(others) <= _MOST_PROPERTIES_OF_A_KEYLESS_JOIN and not is_named
            )
        return is_join and all(self._mostly_resolves(table, link) for link in links)

    def _mostly_resolves(self, table: Relation, link: Link) -> bool:
        target, index = self._tables[link.to], table.index(link.columns)
        found = (rows for key, rows in index.items() if len(target.rows_with(link.key, key)) == 1)
        return 2 * sum(map(len, found)) >= table.size

    def _join_type(self, table: Relation, links: Sequence[Link]) -> str:
        source, target = (link.to for link in links)
        edge = words.join_type(table.name, source, target)
        others = {link.type for link in with_types(self._links[source]) if link.to == target}
        if edge in others or (source, edge, target) in self._joins:
            edge = words.edge_type(words.words_in(table.name))
        self._joins.add((source, edge, target))
        return edge

    def _label(self, table: Relation) -> str:
        label = words.label_for(table.name)
        if label in self._labels:
            label = "".join(word.capitalize() for word in words.words_in(table.name))
        label = _unused(f"{label}Row" if is_reserved_label(label) else label, self._labels)
        self._labels.add(label)
        return label

    def _name(self, table: Relation, label: str, links: Sequence[Link]) -> tuple[str, ...]:
        given = self._given.of(table.name)
        stored = [column for column in table.columns if column not in given.leave_out]
        wanted = (self._name_key or "").casefold()
        if matches := [c for c in stored if wanted == given.rename.get(c, c).casefold()] or [
            c for c in stored if wanted == c.casefold()
        ]:
            return (matches[0],)
        if given.name is not None and set(given.name).issubset(stored):
            return given.name
        foreign = {column for link in links for column in link.columns}
        own = (c for c in stored if c not in foreign or (c,) == self._keys[table.name])
        return name_keys(label, {c: table.columns[c][:_ROWS_TO_CHOOSE_NAMES_BY] for c in own})


def with_types(links: Sequence[Link]) -> Iterator[Link]:
    """Gives each link a type. Two links to one table never get the same one."""
    types = [link.type or words.link_type(link.columns, link.to, link.key) for link in links]
    uses = Counter(zip(types, (link.to for link in links), strict=True))
    for link, edge in zip(links, types, strict=True):
        if uses[edge, link.to] > 1 and not link.type:
            edge = words.edge_type(("has", *_role_in(link.columns, links)))
        yield link.model_copy(update={"type": edge})


def _role_in(columns: Sequence[str], links: Sequence[Link]) -> Sequence[str]:
    """The words that a link's columns all start with, if they set it apart, or else all of them."""
    spelt = {link.columns: list(map(words.words_in, link.columns)) for link in links}
    starts = {each: commonprefix(found) for each, found in spelt.items()}  # noqa: RUF071 (of words)
    start = starts[tuple(columns)]
    is_distinct = start and list(starts.values()).count(start) == 1
    return start if is_distinct else words.words_in(" ".join(columns))


def _says_it_joins(table: Relation, links: Sequence[Link]) -> bool:
    """Whether the table's name mentions one of its ends, as user_groups does."""
    mentioned = set(map(words.singular, words.words_in(table.name)))
    return any(words.subject_of(link.to)[-1] in mentioned for link in links)


def _in_order_of_name(table: Relation, links: Sequence[Link]) -> list[Link]:
    """Has the edges of `actor_films` or `has_films` end at the film, whichever column is first."""
    name = tuple(map(words.singular, words.words_in(table.name)))

    def place(link: Link) -> int:
        if len(name) < 2:
            return 0
        subject = words.subject_of(link.to)
        return (name[-1] in subject) - (name[0] in subject)

    return sorted(links, key=place)


def _renames(table: Relation, given: TableMapping, ours: Container[str]) -> dict[str, str]:
    """Adds a name for each column whose own is one that kgplatform uses: `id` becomes `song_id`."""
    renames = dict(given.rename)
    for column in table.columns:
        if column not in renames and (column in ours or is_reserved_key(column) or not column):
            name = "_".join([*words.subject_of(table.name), column])
            name = f"source_{name}" if is_reserved_key(name) else name
            renames[column] = _unused(name, {*table.columns, *renames.values()})
    return renames


def _unused(name: str, taken: Container[str]) -> str:
    number = 1
    while (numbered := f"{name}_{number}" if number > 1 else name) in taken:
        number += 1
    return numbered
