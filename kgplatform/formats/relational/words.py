"""Reads the words in the names of tables and columns, and makes labels and edge types of them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

Words = tuple[str, ...]

# The words that mark a column as a key, and the one spelling under which each is compared.
_MARKERS = {word: word for word in ("id", "code", "key", "ref", "fk", "pk", "uuid", "sk", "ssn")}
_MARKERS |= dict.fromkeys(("no", "num", "nr", "number"), "no")
_TABLE_PREFIXES = {"ref", "tbl", "dim", "lkp"}
_PREPOSITIONS = {"by", "to", "in", "of", "for", "from", "with", "on", "at"}
_IRREGULAR = {"people": "person", "children": "child", "men": "man", "women": "woman"}
_IRREGULAR |= {"analyses": "analysis", "diagnoses": "diagnosis", "quizzes": "quiz", "menus": "menu"}
_IRREGULAR |= {"shelves": "shelf", "indices": "index", "heroes": "hero", "skus": "sku"}
# The first pattern that ends a word gives its singular.
_ENDINGS = (
    (r"(ss|us|is|ics|news|series|species|alias|atlas|canvas|lens|^.{0,2}s)$", r"\1"),
    (r"(movie|cookie|calorie|rookie|^tie|^pie|cache|niche)s$", r"\1"),
    (r"ies$", "y"),
    (r"(ss|sh|ch|x|[^aeo]us|alias|lens)es$", r"\1"),
    (r"s$", ""),
)


class ColumnName(NamedTuple):
    """`BillingAddressId` has the `stem` (billing, address) and the `marker` "id"."""

    stem: Words
    marker: str

    @property
    def spelling(self) -> str:
        return "".join(self.stem) + self.marker


@cache
def words_in(name: str) -> Words:
    """Splits a name at its punctuation, capitals and digits.

    >>> words_in("HTMLPageIDs"), words_in("club_ID_2")
    (('html', 'page', 'ids'), ('club', 'id', '2'))
    """
    breaks = r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)"
    return tuple(
        filter(None, re.split(r"[\s_\x00-/:-@\[-`{-~]+", re.sub(breaks, " ", name).lower()))
    )


@cache
def singular(word: str) -> str:
    """
    >>> [singular(word) for word in ("cities", "addresses", "campuses", "houses", "status")]
    ['city', 'address', 'campus', 'house', 'status']
    """
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    rules = (re.sub(ending, to, word) for ending, to in _ENDINGS if re.search(ending, word))
    return next(rules, word)


@cache
def column_name(column: str) -> ColumnName:
    words = tuple(word for word in words_in(column) if not word.isdigit())
    if not words:
        return ColumnName(words_in(column), "")
    if words[-1] in _MARKERS:
        return ColumnName(words[:-1], _MARKERS[words[-1]])
    if words[0] in ("id", "fk"):
        return ColumnName(words[1:], "id")
    if glued := re.fullmatch(r"(.+)(id|code|key|no|num|number|ssn)", words[-1]):
        return ColumnName((*words[:-1], glued[1]), _MARKERS[glued[2]])
    return ColumnName(words, "")


@cache
def subject_of(table: str) -> Words:
    """Says what one row of a table is, by making the main noun of its name singular.

    >>> subject_of("Ref_Colors"), subject_of("Products_for_Hire")
    (('color',), ('product', 'for', 'hire'))
    """
    words = list(words_in(table)) or ["row"]
    if len(words) > 1 and words[0] in _TABLE_PREFIXES:
        del words[0]
    noun = next((i for i, word in enumerate(words[1:-1]) if word in _PREPOSITIONS), -1)
    words[noun] = singular(words[noun])
    return tuple(words)


def likeness(stem: Words, table: str) -> int:
    """Returns 3 if `stem` is the table's name, 2 if its last words or short for it, 1 if a part."""
    subject, words = tuple(map(singular, subject_of(table))), tuple(map(singular, stem))
    if not words:
        return 0
    if "".join(words) == "".join(subject):
        return 3
    if len(words) == len(subject) and all(map(_is_short_for, words, subject)):
        return 2
    if subject[-len(words) :] == words and not _PREPOSITIONS.intersection(subject):
        return 2
    return int(all(any(_is_short_for(word, full) for full in subject) for word in words))


def label_for(table: str) -> str:
    return "".join(word.capitalize() for word in subject_of(table))


def link_type(columns: Sequence[str], table: str, key: Sequence[str]) -> str:
    """Names the edge of a foreign key, after the role that its column gives the other table.

    >>> link_type(["StuID"], "Students", ["StuID"]), link_type(["ReportsTo"], "Staff", ["id"])
    ('HAS_STUDENT', 'REPORTS_TO')
    >>> link_type(["src_apid"], "airports", ["apid"]), link_type(["sold_by_rep_id"], "r", ["id"])
    ('HAS_SRC_AIRPORT', 'SOLD_BY')
    """
    subject, name, target = subject_of(table), column_name(columns[0]), column_name("".join(key))
    is_marked = name.marker in ("id", "code", "key", "fk", target.marker)
    role = name.stem if is_marked else tuple(w for w in words_in(columns[0]) if not w.isdigit())
    if len(columns) > 1 or not role or likeness(role, table) == 3:
        role = subject
    elif name == target or (name.marker and likeness(role, table)):
        role = role if set(role) <= set(subject) else subject  # It may be an abbreviation.
    elif role[-1:] == target.stem and likeness(role[-1:], table) and role[-1] not in subject:
        role = (*role[:-1], *subject)
    if "by" in role[1:]:
        return edge_type(role[: role.index("by", 1) + 1])
    if role[-1] in _PREPOSITIONS or role[0] in ("has", "is"):
        return edge_type(role)
    return edge_type(("has", *role, *filter(str.isdigit, words_in(columns[0])[-1:])))


def join_type(table: str, source: str, target: str) -> str:
    """Names the edge of a join table. If its name only lists its ends, a verb is supplied.

    >>> join_type("PlaylistTrack", "Playlist", "Track"), join_type("Lives_in", "Student", "Dorm")
    ('HAS_TRACK', 'LIVES_IN')
    """
    words = words_in(table)
    rest = [w for w in words if not (likeness((w,), source) or likeness((w,), target))]
    if words[:1] == ("has",):
        return edge_type(words)
    fillers = {"has", "to", "x", "xref", "link", "map", "join"}
    is_run_together = likeness((*subject_of(source), *subject_of(target)), table) == 3
    if is_run_together or (len(words) > 1 and fillers.issuperset(rest)):
        return edge_type(("has", *subject_of(target)))
    if len(words) > 2 and words[0] not in rest and words[1] in _PREPOSITIONS - {"of"}:
        return edge_type((*words[1:-1], singular(words[-1])))  # Products_in_Events is IN_EVENT.
    return edge_type(words or ("related", "to"))


def edge_type(words: Sequence[str]) -> str:
    return "_".join(words).upper()


def _is_short_for(short: str, word: str) -> bool:
    """Whether `short` starts the word, or has its first letter and some others, as `dept` does."""
    letters = iter(word)
    is_contraction = len(short) <= 4 and short[0] == word[0] and all(c in letters for c in short)
    return word.startswith(short) or is_contraction
