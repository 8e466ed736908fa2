"""Chooses the properties that name a label's nodes, for loaded and registered graphs alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from kgplatform.core.phrases import words_of

Columns = Mapping[str, Sequence[object]]

_NAMES = ("name", "fullname", "displayname")
_TITLES = ("title", "label", "caption", "headline", "subject")
_FIRST_NAME = re.compile(r"(.*?)(?:firstname|fname|givenname|forename|namefirst|namegiven|first)")
_LAST_NAME = re.compile(r"(.*?)(?:lastname|lname|familyname|surname|namelast|namefamily|last)")
_NAME_ENDINGS = ("name", "title")
_DESCRIPTIONS = {"desc", "description", "details", "path", "summary"}
_CODES = {"code", "no", "number", "num", "reg", "ref", "sku", "slug", "symbol", "abbreviation"}
_CONTACTS = {"address", "email", "phone", "url"}
_REFERENCES = {"id", "uid", "uuid", "guid", "key"}
_SECRETS = {"password", "passwd", "pwd", "secret", "token", "hash", "salt", "ssn"}
_CATEGORIES = {"type", "kind", "category", "class", "group", "status", "gender", "sex", "role"}
_OPAQUE = re.compile(r"(?=.*\d)[0-9a-f-]{16,}|[-+.,:/\d]+|\d{4}-\d\d-\d\d[ T].*", re.IGNORECASE)
_LONGEST = 80
_MOST = 0.9
# How little a key may sound like a name, on the scale of `_rank`, and still be chosen.
_NAME_LIKE, _LIKELY, _ANY = 1, 4, 5


def name_keys(label: str, columns: Columns, weakest: int = _ANY) -> tuple[str, ...]:
    """Returns the key that names these nodes, or the keys of a first and a last name, or none.

    `columns` has each property's values, node by node, with None for a gap. A sample will do.

    >>> name_keys("Employee", {"Title": ["Boss"], "FirstName": ["Ann"], "LastName": ["Lee"]})
    ('FirstName', 'LastName')
    >>> name_keys("Script", {"language": ["R", "R"], "path": ["clean.R", "plot.R"]})
    ('path',)
    >>> name_keys("Call", {"seconds": [38, 1], "kind": ["SMS", "SMS"]})
    ()
    """
    filled = {key: [v for v in cells if v not in (None, "")] for key, cells in columns.items()}
    filled = {key: values for key, values in filled.items() if values}
    spelt = {"".join(words_of(key)): key for key in reversed(filled)}
    own = "".join(words_of(label))
    stems = (own, own.removesuffix("s"), own.removesuffix("es"), re.sub("ies$", "y", own))

    def called(*spellings: str) -> tuple[str, ...]:
        return next(((spelt[each],) for each in spellings if each in spelt), ())

    rows = max(map(len, columns.values()), default=0)
    return (
        called(*_NAMES, *(f"{stem}name" for stem in stems))
        or _first_and_last_name(spelt)
        or called(_TITLES[0], *(f"{stem}title" for stem in stems))
        or _identifying_key(filled, rows, stems, weakest)
    )


def naming_order(label: str, ids: Sequence[str], columns: Columns) -> list[tuple[str, ...]]:
    """Returns the choice of `name_keys`, then one for the nodes that lack those keys, and so on.

    Ids that are words are names already, and give way only to a key that says it is a name.

    >>> naming_order("File", ["1", "2"], {"path": ["a.py", None], "filename": [None, "b.csv"]})
    [('filename',), ('path',)]
    """
    order: list[tuple[str, ...]] = []
    weakest = _NAME_LIKE if are_words(ids) else _ANY
    while keys := name_keys(label, columns, weakest):
        order.append(keys)
        values = zip(*(columns[key] for key in keys), strict=True)
        rest = [row for row, each in enumerate(values) if all(v in (None, "") for v in each)]
        columns = {key: [cells[row] for row in rest] for key, cells in columns.items()}
        weakest = min(weakest, _LIKELY)
    return order


def are_words(ids: Sequence[str]) -> bool:
    """Whether nearly all ids are like `Alice` or `New York`, and not like `17` or `S-1a`."""
    words = sum(bool(re.fullmatch(r"\D*[^\W\d_]{3}\D*|[^\x00-\x7f]+", i[:_LONGEST])) for i in ids)
    return bool(ids) and words >= _MOST * len(ids)


def alike_names(labels: Iterable[Sequence[str]], names: Iterable[str]) -> list[str]:
    """Returns a warning for each label that has several nodes and only one name among them."""
    by_label = defaultdict(list)
    for own, name in zip(labels, names, strict=True):
        by_label[":".join(own)].append(name)
    return [
        f"all {len(found):,} {label} nodes are named '{found[0]}'. "
        "Choose the property that tells them apart with --name-key."
        for label, found in by_label.items()
        if len(found) > 1 and len(set(found)) == 1
    ]


def has_first_and_last_name(keys: Iterable[str]) -> bool:
    return bool(_first_and_last_name({"".join(words_of(key)): key for key in keys}))


def _first_and_last_name(spelt: Mapping[str, str]) -> tuple[str, ...]:
    """Pairs keys that start alike, as customer_first_name and customer_last_name do."""
    firsts, lasts = (
        {match[1]: key for word, key in spelt.items() if (match := pattern.fullmatch(word))}
        for pattern in (_FIRST_NAME, _LAST_NAME)
    )
    shared = sorted(firsts.keys() & lasts.keys(), key=lambda start: (len(start), start))
    # A bare `first` or `last` counts, but date_first and date_last are no names.
    for start in shared:
        if not start or "name" in firsts[start].lower():
            return firsts[start], lasts[start]
    return ()


def _identifying_key(
    filled: Columns, rows: int, stems: Sequence[str], weakest: int
) -> tuple[str, ...]:
    """Returns the likeliest of the keys whose short texts tell most of the nodes apart."""
    ranks = {}
    for key, values in filled.items():
        words = words_of(key)
        if not words or _SECRETS.intersection(words) or words[-1] in _REFERENCES | _CATEGORIES:
            continue
        rank = _rank(words, stems)
        # The more a key sounds like a name, the more gaps it may have. A name may be repeated too.
        needed = max(
            rows / 2, _MOST * (rows if rank == _ANY else len(values)) * (rank > _NAME_LIKE)
        )
        if rank <= weakest and len({v for v in values if _is_readable(v, rank)}) >= needed:
            ranks[key] = rank
    return (min(ranks, key=ranks.__getitem__),) if ranks else ()


def _rank(words: Sequence[str], stems: Sequence[str]) -> int:
    """Says how much a key sounds like a name. The lowest is the likeliest."""
    if "".join(words) in (*stems, *_TITLES):
        return 0
    if words[-1].endswith(_NAME_ENDINGS):
        return _NAME_LIKE
    kinds = (_DESCRIPTIONS, _CODES, _CONTACTS)
    return next((rank for rank, kind in enumerate(kinds, 2) if words[-1] in kind), _ANY)


def _is_readable(value: object, rank: int) -> bool:
    if not isinstance(value, str) or "\n" in value or "\0" in value:
        return False
    return len(value) <= _LONGEST * (3 if rank <= _NAME_LIKE else 1) and not _OPAQUE.fullmatch(
        value
    )
