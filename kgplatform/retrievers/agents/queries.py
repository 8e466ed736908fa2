"""An agent's query, and the mending of what a small model writes for it.

A grammar that forbade these forms would only make the model write something worse.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgplatform.retrievers.agents.fields import Term, bare_terms, terms
from kgplatform.retrievers.agents.patterns import OTHER
from kgplatform.retrievers.agents.workspace import Workspace, required

COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
OPERATORS = (*COMPARISONS, "contains", "starts with", "ends with")


class Condition(NamedTuple):
    """A link, such as (Farm, GROWS, Rye), or a test, such as (Farm.acres, >, 40)."""

    subject: str
    verb: str
    object: str
    is_link: bool = True

    @property
    def words(self) -> tuple[str, str, str]:
        return self.subject, self.verb, self.object


class Order(NamedTuple):
    by: str
    is_descending: bool


@dataclass(frozen=True)
class Query:
    columns: Sequence[str]
    where: Sequence[Condition] = ()
    any_of: Sequence[Condition] = ()
    order: Order | None = None
    limit: int | None = None
    distinct: bool = False

    @property
    def fields(self) -> Iterator[str]:
        yield from self.columns
        yield from (each.subject for each in (*self.where, *self.any_of) if not each.is_link)
        yield from [self.order.by] if self.order else []


def mended(query: Query, space: Workspace) -> Query:
    """Each field of the result is one of `terms`."""
    known = terms(space.context)
    query = _with_owners(query, space)
    for mend in (_with_extreme_test_as_order, _with_extreme_column_as_order, _with_either):
        query = mend(query, known)
    return _with_far_end_counted(query, space)


def _with_owners(query: Query, space: Workspace) -> Query:
    """A bare key that several labels have is of the one that the rest of the query speaks of."""
    known, bare = terms(space.context), bare_terms(space.context)

    def meanings(text: str) -> list[str]:
        text = text if text in known else required(text, {**known, **bare}, "field")
        return [text] if text in known else bare[text]

    links = [each for each in (*query.where, *query.any_of) if each.is_link]
    plain = [found[0] for text in query.fields if len(found := meanings(text)) == 1]
    used = [
        *(known[text].owner for text in plain),
        *(word for link in links for word in link.words),
    ]
    named = [item.holder.name for item in space.items]

    def merit(text: str) -> tuple[bool, bool, bool, int]:
        owner = known[text].owner
        is_both = owner in used and owner in named
        return is_both, owner in used, owner in named, -[*named, *used, owner].index(owner)

    def full(text: str) -> str:
        return max(meanings(text), key=merit)

    def condition(each: Condition) -> Condition:
        if each.is_link:
            return each
        is_a_field = each.object in bare and each.object not in space.spellings.values()
        value = full(each.object) if is_a_field else each.object
        return each._replace(subject=full(each.subject), object=value)

    return replace(
        query,
        columns=list(dict.fromkeys(map(full, query.columns))),
        where=list(dict.fromkeys(map(condition, query.where))),
        any_of=list(dict.fromkeys(map(condition, query.any_of))),
        order=query.order and Order(full(query.order.by), query.order.is_descending),
    )


def _with_extreme_test_as_order(query: Query, known: dict[str, Term]) -> Query:
    """`acres > max(acres)` and `count(Crop) > count(Crop)` both ask for the most."""
    if any(known[text].function for text in query.columns[:1]):
        return query
    for test in query.where:
        if (order := _as_order(test, known)) and query.order in (None, order):
            rest = [each for each in query.where if each != test]
            return replace(query, where=rest, order=order, limit=query.limit or 1)
    return query


def _as_order(test: Condition, known: dict[str, Term]) -> Order | None:
    if test.is_link or test.verb == "<>":
        return None
    if test.object == test.subject and known[test.subject].function == "count":
        return Order(test.subject, not test.verb.startswith("<"))
    for function, all_the_rest in (("max", "<"), ("min", ">")):
        is_extreme = test.object.lower() in (function, f"{function}({test.subject})".lower())
        if is_extreme and test.verb != all_the_rest:
            return Order(test.subject, function == "max")
    return None


def _with_extreme_column_as_order(query: Query, known: dict[str, Term]) -> Query:
    """`Farm, max(Farm.acres)` is the largest farm, since one farm has no maximum."""
    totals = [text for text in query.columns if known[text].function]
    if len(totals) != 1 or query.order:
        return query
    term, plain = known[totals[0]], totals[0][len("max(") : -1]
    if term.function not in ("min", "max") or Term(term.owner) not in map(known.get, query.columns):
        return query
    columns = [plain if each in totals else each for each in query.columns]
    return replace(query, columns=columns, order=Order(plain, term.function == "max"), limit=1)


def _with_either(query: Query, known: dict[str, Term]) -> Query:
    """No farm is in both Kent and Devon, so farms "in Kent and Devon" are those in either."""
    first = known[query.columns[0]] if query.columns else None
    if not first or query.any_of or not (first.is_node or first.function):
        return query
    equal = [each for each in query.where if each.verb == "="]
    own = [each for each in equal if known[each.subject].owner == first.owner]
    for subject in dict.fromkeys(each.subject for each in own):
        same = [each for each in own if each.subject == subject]
        if len(same) > 1 and "LIST" not in known[subject].kind:
            return replace(query, where=[c for c in query.where if c not in same], any_of=same)
    return query


def _with_far_end_counted(query: Query, space: Workspace) -> Query:
    """Each farm's count of farms is one, so it must be their neighbours that are counted."""
    ranked = {*query.columns[:1]} & space.labels
    if not (ranked and query.order and query.order.by == f"count({query.columns[0]})"):
        return query
    ends = {end for each in query.where if each.is_link for end in (each.subject, each.object)}
    named = {item.name for item in space.items if item.kind == "label"}
    is_looped = any(c.is_link and c.subject == c.object for c in query.where)
    seconds = {OTHER + label for label in ranked if is_looped or OTHER + label in ends}
    others = (
        seconds & terms(space.context).keys() or (ends & space.labels) - ranked or named - ranked
    )
    if len(others) != 1:
        return query
    return replace(query, order=Order(f"count({others.pop()})", query.order.is_descending))
