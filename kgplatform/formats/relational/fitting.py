"""Checks a mapping against the tables as they are now."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgplatform.core.graph import is_reserved_key, is_reserved_label
from kgplatform.core.limits import NAME_CHARACTERS
from kgplatform.core.misfits import unknown
from kgplatform.formats.relational.mapping import Link, Mapping, TableMapping
from kgplatform.formats.relational.relation import Relation


class Misfit(NamedTuple):
    """A fault in what a mapping says of a table. `word` helps to find its line."""

    table: str
    word: str
    message: str


def misfits(mapping: Mapping, tables: dict[str, Relation]) -> Iterator[Misfit]:
    """Finds the faults of a user's mapping. `tables` includes those that it skips."""
    for name, given in mapping.tables.items():
        if name not in tables:
            yield Misfit(name, name, unknown("table", name, tables))
        elif not given.skip:
            yield from _table_misfits(tables[name], given, tables)


def unmet(given: Mapping, chosen: Mapping) -> Iterator[Misfit]:
    """Finds what a user's mapping asks for that could not be done."""
    for name, table in chosen.tables.items():
        if given.of(name).edge and not table.edge and not table.skip:
            message = f"'{name}' can be edges only if it has two links, and no table links to it."
            yield Misfit(name, "edge", f"{message} Give it a label instead.")
        for link in table.links or ():
            if len(link.key) != len(link.columns):
                message = f"the link to '{link.to}' needs a `key` with as many columns as it has."
                yield Misfit(name, link.to, message)


def still_fitting(kept: Mapping, tables: dict[str, Relation]) -> Mapping:
    """Drops from an earlier load's mapping whatever has since left the source."""
    fitting = {}
    for name in (name for name in kept.tables if name in tables):
        table, old = tables[name], kept.tables[name]
        declared = {link.columns: link.to for link in table.links}
        links = [
            link
            for link in old.links or ()
            if not any(_link_misfits(table, link, tables))
            and not (link.inferred and declared.get(link.columns, link.to) != link.to)
        ]
        renames = {a: b for a, b in old.rename.items() if a in table.columns}
        stay = set(table.columns) - set(renames)
        update = {
            "key": old.key if table.has(old.key or ()) else None,
            "name": old.name if table.has(old.name or ()) else None,
            "leave_out": tuple(column for column in old.leave_out if column in table.columns),
            "rename": {a: b for a, b in renames.items() if b not in stay},
            "links": tuple(links),
        }
        fitting[name] = old if old.skip else old.model_copy(update=update)
    return Mapping(tables=fitting)


def _table_misfits(
    table: Relation, given: TableMapping, tables: dict[str, Relation]
) -> Iterator[Misfit]:
    named = [*(given.key or ()), *(given.name or ()), *given.leave_out, *given.rename]
    yield from _unknown_columns(table.name, table, named)
    for link in given.links or ():
        yield from _link_misfits(table, link, tables)
    types = [link.type for link in given.links or () if link.type]
    for word in (given.label, given.edge, *given.rename.values(), *types):
        if word is not None and not (
            word.strip() and len(word) <= NAME_CHARACTERS and word.isprintable()
        ):
            message = f"a name needs 1 to {NAME_CHARACTERS:,} printable characters. Correct it."
            yield Misfit(table.name, f'"{word}"', message)
    ours = () if given.edge else ("id", "name", "domain")
    reserved = [key for key in given.rename.values() if key in ours or is_reserved_key(key)]
    for word in [*reserved, *filter(is_reserved_label, [given.label or ""])]:
        yield Misfit(table.name, f'"{word}"', f"kgplatform uses '{word}' itself. Choose another.")
    stored = (given.rename.get(c, c) for c in table.columns if c not in given.leave_out)
    for key in (key for key, uses in Counter(stored).items() if uses > 1):
        yield Misfit(table.name, "rename", f"two columns would be stored as '{key}'. Rename one.")


def _link_misfits(table: Relation, link: Link, tables: dict[str, Relation]) -> Iterator[Misfit]:
    if not link.columns:
        yield Misfit(table.name, "columns", "a link has no columns. Name at least one.")
    yield from _unknown_columns(table.name, table, link.columns)
    if link.to in tables:
        yield from _unknown_columns(table.name, tables[link.to], link.key)
    else:
        yield Misfit(table.name, link.to, unknown("table", link.to, tables))


def _unknown_columns(place: str, table: Relation, columns: Sequence[str]) -> Iterator[Misfit]:
    for column in dict.fromkeys(columns):
        if column not in table.columns:
            yield Misfit(place, column, unknown(f"column of '{table.name}'", column, table.columns))
