"""What a question asks, with its values still as the question's own words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from kgplatform.language.reader.catalog import Hop, Item
from kgplatform.language.reader.mentions import Span


@dataclass(frozen=True)
class Variable:
    """A node of the pattern. `copy` tells apart those that are reached in the same way."""

    label: Item
    parent: "Variable | None" = None
    hop: Hop | None = None
    is_deep: bool = False
    copy: int = 0

    @property
    def lineage(self) -> "list[Variable]":
        """The variables from the first of the pattern to this one."""
        return [*self.parent.lineage, self] if self.parent else [self]


@dataclass(frozen=True)
class Term:
    """A variable's node, the edge that leads to it, or a property of either.

    `function` is an aggregate, "all" for every property of the node, or "" for none.
    """

    variable: Variable
    item: Item
    function: str = ""
    part: str = ""

    @property
    def is_aggregate(self) -> bool:
        return self.function not in ("", "all")


@dataclass(frozen=True)
class Test:
    """`term` is compared with the words in `spans`, or with the result of `other`."""

    term: Term
    operator: str
    spans: tuple[Span, ...] = ()
    other: "Sketch | None" = None


@dataclass(frozen=True)
class Clause:
    """Some test must pass or, if the clause is negated, no match may pass them all."""

    tests: tuple[Test, ...]
    is_negated: bool = False

    @property
    def is_plain(self) -> bool:
        return len(self.tests) == 1 and not self.is_negated


@dataclass(frozen=True)
class Reach:
    """For edges and paths: which types to follow or leave out, and where to arrive."""

    along: Hop | None = None
    without: tuple[Item, ...] = ()
    label: Item | None = None
    name: Span | None = None
    cost: Item | None = None


@dataclass(frozen=True)
class Sketch:
    """`order` pairs a term with whether it descends. `limit` is 1, or the words that give it.

    `extra_columns` are shown after those that were asked for. `roles` are the names in a question
    about a student or a book, each with what it is, such as "known" or "goal".
    """

    form: str
    columns: tuple[Term, ...] = ()
    clauses: tuple[Clause, ...] = ()
    order: tuple[tuple[Term, bool], ...] = ()
    limit: Span | int | None = None
    group: Term | None = None
    distinct: bool = False
    reach: Reach = Reach()
    extra_columns: tuple[Term, ...] = ()
    roles: tuple[tuple[str, Span], ...] = ()

    @property
    def root(self) -> Variable:
        return self.columns[0].variable.lineage[0]

    @property
    def tests(self) -> list[Test]:
        return [test for clause in self.clauses for test in clause.tests]

    @property
    def terms(self) -> list[Term]:
        tested, ordered = [t.term for t in self.tests], [term for term, _ in self.order]
        return [*self.columns, *tested, *ordered, *filter(None, [self.group])]

    @property
    def items(self) -> set[Item]:
        """Every label, edge and property that it speaks of."""
        variables = [each for term in self.terms for each in term.variable.lineage]
        hops = filter(None, [self.reach.along, *(variable.hop for variable in variables)])
        named = [*(term.item for term in self.terms), *(variable.label for variable in variables)]
        reached = [*self.reach.without, self.reach.label, self.reach.cost]
        return {*named, *(hop.edge for hop in hops), *filter(None, reached)}

    def with_variables(self, change: Callable[[Variable], Variable]) -> "Sketch":
        def changed(term: Term) -> Term:
            return replace(term, variable=change(term.variable))

        return replace(
            self,
            columns=tuple(map(changed, self.columns)),
            clauses=tuple(
                replace(clause, tests=tuple(replace(t, term=changed(t.term)) for t in clause.tests))
                for clause in self.clauses
            ),
            order=tuple((changed(term), descends) for term, descends in self.order),
            group=self.group and changed(self.group),
            extra_columns=tuple(map(changed, self.extra_columns)),
        )

    def spans(self) -> Iterator[Span]:
        for test in self.tests:
            yield from test.spans
            yield from test.other.spans() if test.other else ()
        yield from (each for each in (self.limit, self.reach.name) if isinstance(each, Span))
        yield from (span for _, span in self.roles)
