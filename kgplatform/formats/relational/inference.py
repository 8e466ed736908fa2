"""Finds the keys that tables do not declare, where both their names and their values agree."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from kgplatform.formats.relational.mapping import Link
from kgplatform.formats.relational.relation import Relation
from kgplatform.formats.relational.words import column_name, likeness, singular, subject_of

Keys = Mapping[str, tuple[str, ...]]

_AMOUNTS = {"num", "number", "no", "count", "total", "sum", "max", "min", "avg", "per", "has", "is"}
_OWN_KIND = {"parent", "reportsto", "replyto"}
_SUPERIORS = {"manager", "mgr", "supervisor", "boss", "mentor"}
_STAFF_ROLES = {"manager", "supervisor", "rep", "salesperson", "agent", "head", "instructor"}
_STAFF_ROLES |= {"advisor", "teacher"}
_STAFF = {"employee", "emp", "staff", "faculty", "worker"}
_USER_ROLES = {"author", "owner", "creator", "sender", "recipient", "assignee", "follower", "by"}
_USER_ROLES |= {"friend", "followee", "receiver", "reporter", "husband", "wife", "male", "female"}
_USERS = {"user", "person"}
_VALUES_TRIED = 5
_NOT_DISTINCTIVE = re.compile(r"[-+\d.,:/ T]*|.")

# How surely the names say that a column refers to a key, and the share of its values that must
# then be found there. Real keys dangle, so the surest names are allowed the most.
_CERTAIN, _LIKELY, _POSSIBLE, _UNNAMED = 4, 3, 2, 1
_SHARE_NEEDED = {_CERTAIN: 0.5, _LIKELY: 0.8, _POSSIBLE: 1.0, _UNNAMED: 0.95}


class _Candidate(NamedTuple):
    rank: tuple[float, ...]
    link: Link


def inferred_key(table: Relation, tables: Mapping[str, Relation]) -> tuple[str, ...]:
    """Returns the columns that identify the table's rows, or none if that is not clear."""
    names = {column: column_name(column) for column in table.columns}
    for column, name in names.items():
        is_own = not name.stem or likeness(name.stem, table.name) == 3
        # A column with such a name is the key even if a few rows repeat it by mistake.
        if is_own and name.marker == "id" and 3 * len(table.index((column,))) >= 2 * table.size:
            return (column,)
    first, name = next(iter(names.items()))
    own = likeness(name.stem, table.name)
    # A few codes among many may happen to be all digits.
    is_text = (
        sum(isinstance(v, str) and not v.isdigit() for v in table.columns[first]) > 0.9 * table.size
    )
    sounds_like_key = name.marker or own >= 2 or is_text or first.isupper()
    owners = (other for other in tables.values() if likeness(name.stem, other.name) > max(own, 1))
    is_foreign = any(first not in other.columns or other.is_unique((first,)) for other in owners)
    is_foreign |= any(first in link.columns for link in table.links)
    if sounds_like_key and not is_foreign and table.is_unique((first,)):
        return (first,)
    for column, name in names.items():
        is_own = likeness(name.stem, table.name) >= 2 or (not name.stem and name.marker == "code")
        if name.marker and is_own and table.is_unique((column,)):
            return (column,)
    return ()


def inferred_links(table: Relation, tables: Mapping[str, Relation], keys: Keys) -> list[Link]:
    """Returns the foreign keys among the columns that are in no declared one.

    A database that declares some foreign keys has probably declared most, so it takes surer names.
    """
    least = _LIKELY if any(each.links for each in tables.values()) else _UNNAMED
    taken = {column for link in table.links for column in link.columns}
    links = []
    for column in (each for each in table.columns if each not in taken):
        found = sorted(_candidates(table, column, tables, keys, least), key=lambda c: c.rank)
        if found and (len(found) == 1 or found[-1].rank > found[-2].rank):
            links.append(found[-1].link)
    linked = taken.union(*(link.columns for link in links))
    return links + list(_composite_links(table, tables, keys, linked))


def _candidates(
    table: Relation, column: str, tables: Mapping[str, Relation], keys: Keys, least: int
) -> Iterator[_Candidate]:
    stem, is_declared = column_name(column).stem, least > _UNNAMED
    for target in tables.values():
        for key in target.columns:
            is_key = keys[target.name] == (key,)
            if target is table and (key == column or not is_key):
                continue
            if is_key:
                sureness = _sureness(table, column, target, key)
            elif _names_other_column(column, target, key):
                sureness = _LIKELY
            else:
                is_first = not keys[target.name] and key == next(iter(target.columns))
                sureness = _POSSIBLE if is_first and _is_one(stem, target) else 0
            if sureness < least or not (is_key or target.is_unique((key,))):
                continue
            if keys[table.name] == (column,) and (
                is_declared or not _extends(table, column, target, sureness)
            ):
                continue
            if (share := _share_found(table, column, target, key, sureness)) is not None:
                link = Link(columns=(column,), to=target.name, key=(key,), inferred=True)
                rank = sureness, likeness(stem, target.name), share, is_key, _has_names(target)
                yield _Candidate(rank, link)


def _sureness(table: Relation, column: str, target: Relation, key: str) -> int:
    """Says how surely the name of `column` means the key of `target`."""
    name, wanted = column_name(column), column_name(key)
    if not name.stem or (not name.marker and _AMOUNTS.intersection(name.stem)):
        return 0
    whole = likeness(name.stem, target.name)
    endings = [name.stem[start:] for start in range(1, len(name.stem))]
    has_role = any(likeness(ending, target.name) == 3 for ending in endings)
    is_specific = bool(wanted.stem and (wanted.marker or likeness(wanted.stem, target.name) > 1))
    is_marked = name.marker in ("id", "fk", "key", wanted.marker) and bool(name.marker)
    if is_specific and name.spelling == wanted.spelling:
        return _CERTAIN if whole > 1 else _LIKELY
    if is_marked and whole == 3:
        return _CERTAIN
    if is_marked and has_role:
        return _LIKELY
    if is_specific and name.marker == wanted.marker and wanted.stem in endings:
        return _LIKELY
    if _is_one(name.stem, target):
        return _LIKELY
    if (is_marked or not name.marker) and _is_role_for(name.stem, table, target):
        return _LIKELY if target is table else _POSSIBLE
    if not name.marker and any(_is_one(ending, target) for ending in endings):
        return _POSSIBLE
    if is_marked and name.stem[1:2] == ("in",) and _is_one(name.stem[:1], target):
        return _POSSIBLE
    if is_marked and whole and wanted.stem[: len(name.stem)] == name.stem and target is not table:
        return _POSSIBLE
    if is_marked and whole and target is not table and not wanted.stem:
        return _LIKELY if whole == 2 and len(name.stem[-1]) > 2 else _POSSIBLE
    return _UNNAMED


def _is_one(stem: tuple[str, ...], target: Relation) -> bool:
    """Whether the words name one row of the table. A plural is more often a count."""
    return likeness(stem, target.name) == 3 and stem[-1] == singular(stem[-1])


def _is_role_for(stem: tuple[str, ...], table: Relation, target: Relation) -> bool:
    """Whether a word such as `manager` or `author` is a role that the target's rows play."""
    kind = subject_of(target.name)
    if target is table:
        # A shop's manager is no shop.
        is_person = kind[-1] in _STAFF | _USERS | _STAFF_ROLES
        return "".join(stem) in _OWN_KIND or (is_person and "".join(stem) in _SUPERIORS)
    is_staff = stem[-1] in _STAFF_ROLES and len(kind) == 1 and kind[0] in _STAFF
    return is_staff or (stem[-1] in _USER_ROLES and len(kind) == 1 and kind[0] in _USERS)


def _names_other_column(column: str, target: Relation, key: str) -> bool:
    """Whether `column` means a column that is not the key, as country_code and countries.code."""
    name, wanted = column_name(column), column_name(key)
    if name.spelling == wanted.spelling:
        return likeness(name.stem, target.name) == 3
    if wanted.spelling not in ("code", "name"):
        return False
    stem = name.stem[:-1] if name.stem[-1:] == ("name",) else name.stem
    return likeness(stem, target.name) == 3 and name.marker in ("", wanted.marker)


def _extends(table: Relation, column: str, target: Relation, sureness: int) -> bool:
    """Whether a table's own key also refers to `target`, and not the other way round."""
    noun = column_name(column).stem[-1:]
    ours, theirs = (
        (likeness(column_name(column).stem, t.name), likeness(noun, t.name), t.size, _has_names(t))
        for t in (table, target)
    )
    return sureness >= _LIKELY and theirs > ours


def _has_names(table: Relation) -> bool:
    return any("name" in column.lower() for column in table.columns)


def _share_found(
    table: Relation, column: str, target: Relation, key: str, sureness: int
) -> float | None:
    """Returns the share of the column's values that the key has, if it is enough to be sure."""
    if sureness == _UNNAMED and not _could_be_distinctive(table, column, target, key):
        return None
    values = table.references((column,))
    if not values:
        return 0.0 if sureness == _CERTAIN else None
    if sureness == _UNNAMED and len(values) < 3:
        return None
    # Rows count as well as values, since one value such as 0 often stands for "none".
    found = [rows for value, rows in values.items() if target.rows_with((key,), value)]
    share = max(len(found) / len(values), sum(map(len, found)) / sum(map(len, values.values())))
    return share if share >= _SHARE_NEEDED[sureness] else None


def _could_be_distinctive(table: Relation, column: str, target: Relation, key: str) -> bool:
    """Whether values alone can show a link. Small numbers and dates agree by chance."""
    firsts = map(str, islice(filter(None, table.columns[column]), _VALUES_TRIED))
    first = next((value for value in firsts if target.rows_with((key,), (value,))), None)
    if first is None or (target is table and table.columns[column] == table.columns[key]):
        return False
    if not _NOT_DISTINCTIVE.fullmatch(first):
        return True
    numbers = [value for (value,) in target.index((key,))]
    is_year = all(re.fullmatch(r"(1[5-9]|20)\d\d", number) for number in numbers)
    is_long = all(number.isdigit() and len(number) > 3 for number in numbers)
    return is_long and not is_year and column_name(key).marker in ("id", "ssn")


def _composite_links(
    table: Relation, tables: Mapping[str, Relation], keys: Keys, linked: set[str]
) -> Iterator[Link]:
    """Finds another table's key of several columns, where this table has all of them by name."""
    ours = {column_name(column).spelling: column for column in table.columns}
    for target in tables.values():
        key = keys[target.name] or tuple(target.columns)[:2]
        columns = tuple(ours.get(column_name(column).spelling, "") for column in key)
        if target is table or len(key) < 2 or "" in columns or linked.issuperset(columns):
            continue
        # Two tables of figures by shop and year share a key, and neither refers to the other.
        if not any(likeness(column_name(column).stem[:1], target.name) > 1 for column in key):
            continue
        values = table.references(columns)
        found = sum(bool(target.rows_with(key, value)) for value in values)
        is_twin = table.is_unique(columns) and table.size >= target.size
        if found >= 0.9 * len(values) > 0 and not is_twin and target.is_unique(key):
            yield Link(columns=columns, to=target.name, key=key, inferred=True)
