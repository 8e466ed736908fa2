"""The nodes and edges of a known answer, and the grammar's choices that lead to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from kgplatform.language.reader.catalog import Catalog, Hop, Item
from kgplatform.language.reader.grammar import MOST_HOPS, MOST_SORTS, STUDY_FORMS, takes_another
from kgplatform.language.reader.mentions import Span
from kgplatform.language.reader.sketch import Clause, Reach, Sketch, Term, Test, Variable


class InexpressibleError(Exception):
    """No sketch says this, so the right thing for the reader is to decline."""


class UnusableError(Exception):
    """The answer cannot be tied to the question's words, so it teaches nothing."""


@dataclass(frozen=True)
class Link:
    """`name` stands for the edge in a term."""

    name: Variable
    start: Variable
    hop: Hop
    end: Variable
    is_deep: bool = False

    def reversed(self) -> "Link":
        return replace(self, start=self.end, hop=self.hop.reversed, end=self.start)


class Pattern:
    """A tree with no root. Its variables have no parents, and differ in `copy`."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self._merged: dict[Variable, Variable] = {}
        self._numbers = count()

    def node(self, label: Item) -> Variable:
        return Variable(label, copy=next(self._numbers))

    def extend(self, start: Variable, hop: Hop, is_deep: bool = False) -> Link:
        self.links.append(Link(self.node(hop.edge), start, hop, self.node(hop.arrival), is_deep))
        return self.links[-1]

    def merge(self, kept: Variable, other: Variable) -> None:
        if self.same(kept) != self.same(other):
            self._merged[self.same(other)] = self.same(kept)

    def same(self, variable: Variable) -> Variable:
        return self.same(self._merged[variable]) if variable in self._merged else variable

    def leaving(self, variable: Variable) -> list[Link]:
        links = [replace(k, start=self.same(k.start), end=self.same(k.end)) for k in self.links]
        both_ways = (each for link in links for each in (link, link.reversed()))
        return [link for link in both_ways if link.start == self.same(variable)]

    def routes(self, start: Variable, way: tuple[Link, ...] = ()) -> Iterator[tuple[Link, ...]]:
        for link in self.leaving(start):
            if link.name not in [each.name for each in way]:
                yield (*way, link)
                yield from self.routes(link.end, (*way, link))


class Choices:
    """Mirrors `Grammar`: the value to send it at each decision."""

    def __init__(self, pattern: Pattern, catalog: Catalog) -> None:
        self._pattern, self._catalog = pattern, catalog
        self._made: dict[Variable, Variable] = {}
        self._mentioned: set[Variable] = set()

    def of(self, sketch: Sketch) -> Iterator[Any]:
        self._mentioned = {self._pattern.same(term.variable) for term in sketch.terms}
        yield sketch.form
        if sketch.form == "table":
            yield from self._table(sketch)
        elif sketch.form in STUDY_FORMS:
            for role, span in sketch.roles:
                yield from ("more", *span, role)
            yield "stop"
        elif sketch.form != "decline":
            yield sketch.columns[0].item
            yield from self._route(sketch.columns[0].variable)
            yield from self._clauses(sketch.clauses)
            if sketch.form not in ("whether", "describe"):
                yield from self._reach(sketch.form, sketch.reach)

    def _table(self, sketch: Sketch) -> Iterator[Any]:
        for column in sketch.columns:
            yield from self._term(column)
        yield "stop"
        yield from self._clauses(sketch.clauses)
        yield from self._order(sketch)
        if any(term.is_aggregate for term in sketch.terms):
            yield "by another" if sketch.group else "by columns"
            yield from list(self._term(sketch.group))[1:] if sketch.group else ()
        elif all(term.item.owner for term in sketch.columns):
            yield "once" if sketch.distinct else "all"

    def _clauses(self, clauses: tuple[Clause, ...], nested: bool = False) -> Iterator[Any]:
        for clause in clauses:
            words = ("not", "with") if clause.is_negated else ("and", "or")
            for place, test in enumerate(clause.tests):
                yield words[place > 0]
                yield from self._test(test, nested)
        yield "stop"

    def _test(self, test: Test, nested: bool) -> Iterator[Any]:
        term = test.term
        yield from (term.function, term.item, test.operator)
        if takes_another(term.item, term.function, test.operator) and not nested:
            yield test.other.columns[0].function if test.other else "words"
        elif test.other:
            raise InexpressibleError("a comparison with another query")
        if other := test.other:
            inner = Choices(self._pattern, self._catalog)
            yield from inner._route(other.columns[0].variable)
            yield from inner._clauses(other.clauses, nested=True)
            yield from () if other.columns[0].function else inner._order(other)
        for span in test.spans:
            yield from span
        yield from self._route(term.variable)

    def _order(self, sketch: Sketch) -> Iterator[Any]:
        kind = {None: "sort", 1: "top one"}.get(sketch.limit, "top few")  # type: ignore[arg-type]
        yield kind if sketch.order else "none"
        for term, descends in sketch.order[: MOST_SORTS if kind == "sort" else 1]:
            yield from self._term(term)
            yield "down" if descends else "up"
        if kind == "sort" and 0 < len(sketch.order) < MOST_SORTS:
            yield "stop"
        yield from sketch.limit if isinstance(sketch.limit, Span) else ()

    def _reach(self, form: str, reach: Reach) -> Iterator[Any]:
        yield "along" if reach.along else "except" if reach.without else "any"
        yield from filter(None, [reach.along])
        for edge in reach.without:
            yield from (edge, "any" if edge is reach.without[-1] else "except")
        yield "named" if reach.name else "label" if reach.label else "anywhere"
        yield from filter(None, [reach.label])
        yield from reach.name or ()
        yield from [reach.cost] if form.endswith("path") else ()

    def _term(self, term: Term) -> Iterator[Any]:
        yield from (term.function, term.item)
        yield from self._route(term.variable)
        if term.item.kind == "date" and not term.function:
            yield term.part

    def _route(self, goal: Variable) -> Iterator[Any]:
        pattern, made = self._pattern, self._made
        goal = pattern.same(goal)
        if not made:
            link = next((each for each in pattern.links if each.name == goal), None)
            link = link and (link.reversed() if link.hop.direction == "in" else link)
            start = pattern.same(link.start) if link else goal
            made[start] = Variable(start.label)
            if link:
                self._make(replace(link, start=start, hop=Hop(link.hop.edge, "out")))
            return
        if goal in made:
            yield made[goal], False
            return
        routes = [
            route
            for start in made
            for route in pattern.routes(start)
            if goal in (route[-1].end, route[-1].name)
        ]
        if not routes:
            raise UnusableError("tables that are not joined")
        route = min(routes, key=len)
        yield made[route[0].start], True
        hops = list(self._shortened(route))
        if len(hops) > MOST_HOPS:
            raise InexpressibleError("too long a join")
        for hop, is_deep in hops:
            yield from (hop, "any" if is_deep else "one")
        yield from [None] if len(hops) < MOST_HOPS else ()
        for link in route:
            self._make(link)

    def _shortened(self, route: tuple[Link, ...]) -> Iterator[tuple[Hop, bool]]:
        """Takes a vocabulary's path in place of its edges, if nothing is said of its middle."""
        while route:
            hop, length = route[0].hop, 1
            for path in (item for item in self._catalog.items if item.hops):
                part = route[: len(path.hops)]
                is_bare = all(
                    link.end not in self._mentioned and len(self._pattern.leaving(link.end)) == 2
                    for link in part[:-1]
                )
                for whole in (Hop(path, "out"), Hop(path, "in")):
                    if is_bare and whole.spelt_out == [link.hop for link in part]:
                        hop, length = whole, len(part)
            yield hop, route[0].is_deep
            route = route[length:]

    def _make(self, link: Link) -> None:
        child = Variable(link.hop.arrival, self._made[link.start], link.hop, link.is_deep)
        while child in self._made.values():
            child = replace(child, copy=child.copy + 1)
        self._made[self._pattern.same(link.end)] = self._made[link.name] = child
