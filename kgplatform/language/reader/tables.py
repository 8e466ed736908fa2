"""Turns a sketch into a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from typing import Any

from kgplatform.language.reader.catalog import Item
from kgplatform.language.reader.conditions import TEXT_TESTS, compared_with, conditions
from kgplatform.language.reader.mentions import Span
from kgplatform.language.reader.sketch import Clause, Sketch, Term, Test, Variable
from kgplatform.language.reader.values import UnreadError, Values
from kgplatform.plan import table as parts
from kgplatform.plan.table import Aggregate, AnyOf, Condition, Field, Join, Order, Table, Without
from kgplatform.plan.tree import All, Step

Numbers = dict[Variable, int]


class Tables:
    def __init__(self, values: Values, properties: Sequence[Item]) -> None:
        self._values, self._properties = values, properties

    def table(self, sketch: Sketch) -> Table:
        if split := self._split_at_a_contradiction(sketch):
            return split
        plain = [clause for clause in sketch.clauses if clause.is_plain]
        terms = [
            *sketch.columns,
            *sketch.extra_columns,
            *(term for term, _ in sketch.order),
            *filter(None, [sketch.group]),
        ]
        needed = _lineages(term.variable for term in (*terms, *(c.tests[0].term for c in plain)))
        for clause in sketch.clauses:
            if not clause.is_negated:  # What all of a clause's alternatives go through is shared.
                each = [_lineages([test.term.variable]) for test in clause.tests]
                needed += [variable for variable in each[0] if all(variable in e for e in each)]
        joins, numbers = _joins(needed, {sketch.root: 0})
        where: list[parts.Test] = []
        having: list[Any] = []
        for clause in sketch.clauses:
            is_aggregated = any(test.term.is_aggregate for test in clause.tests)
            tests = self._clause(clause, sketch, numbers)
            if is_aggregated and not all(isinstance(test, Condition) for test in tests):
                raise UnreadError("it tests a count or a total in a way that no plan can")
            (having if is_aggregated else where).extend(tests)
        limit = (
            self._values.number(sketch.limit) if isinstance(sketch.limit, Span) else sketch.limit
        )
        if isinstance(limit, float) or (limit is not None and limit < 1):
            raise UnreadError(f"{limit} is no number of rows")
        table = Table(
            All(sketch.root.label.name),
            joins=joins,
            where=tuple(where),
            columns=tuple(
                dict.fromkeys(self._columns(sketch.columns + sketch.extra_columns, numbers))
            ),
            groups=(_field(sketch.group, numbers),) if sketch.group else (),
            having=tuple(having),
            order=tuple(Order(_value(term, numbers), descends) for term, descends in sketch.order),
            limit=limit,
            distinct=sketch.distinct,
        )
        return _of_the_chosen(table) if table.is_grouped and not table.keys else table

    def _columns(self, terms: Iterable[Term], numbers: Numbers) -> Iterable[parts.Value]:
        for term in terms:
            if term.function != "all":
                yield _value(term, numbers)
                continue
            own = [i for i in self._properties if i.owner is term.item and not i.factors]
            yield Field(numbers[term.variable])
            yield from (Field(numbers[term.variable], item.name) for item in own)

    def _clause(self, clause: Clause, sketch: Sketch, numbers: Numbers) -> list[parts.Test]:
        if len(clause.tests) > 1 and any(test.term.is_aggregate for test in clause.tests):
            raise UnreadError("it has alternatives that count or add up")
        if clause.is_negated:
            joins, inner = _joins(_lineages(t.term.variable for t in clause.tests), numbers)
            tests = tuple(each for test in clause.tests for each in self._test(test, inner))
            if not (joins or tests):
                raise UnreadError("it is not clear what it rules out")
            is_of_text = any(test.operator in TEXT_TESTS for test in clause.tests)
            if not (joins or is_of_text) and _is_of_values(sketch):
                # "Countries with no singer over 40" rules out countries, and not only singers.
                others = self.table(Sketch("table", sketch.columns[:1], _each_alone(clause.tests)))
                tests = (Condition(_field(sketch.columns[0], numbers), "IN", others),)
            return [Without(joins, tests)]
        alternatives = []
        for test in clause.tests:
            joins, inner = _joins(test.term.variable.lineage, numbers)
            tests = tuple(self._test(test, inner))
            alternatives.append((Without((), (Without(joins, tests),)),) if joins else tests)
        if len(alternatives) > 1 and not all(alternatives):
            raise UnreadError("one of its alternatives always holds")
        return [AnyOf(tuple(alternatives))] if len(alternatives) > 1 else list(alternatives[0])

    def _test(self, test: Test, numbers: Numbers) -> list[parts.Test]:
        left = _value(test.term, numbers)
        if test.other:
            return compared_with(left, test.operator, self.table(test.other))
        return conditions(left, test, self._values)

    def _split_at_a_contradiction(self, sketch: Sketch) -> Table | None:
        """No singer is over 40 and under 30, but a country can have both kinds.

        Where single nodes are asked for, "from France and Spain" means either.
        """
        plain = [clause for clause in sketch.clauses if clause.is_plain]
        for first, second in combinations(plain, 2):
            one, other = first.tests[0], second.tests[0]
            if not self._contradict(one, other):
                continue
            rest = tuple(clause for clause in sketch.clauses if clause not in (first, second))
            if _is_of_values(sketch):
                table = self.table(replace(sketch, clauses=(*rest, first), distinct=True))
                second_kind = self.table(Sketch("table", sketch.columns[:1], (*rest, second)))
                shared = Condition(table.columns[0], "IN", second_kind)
                return replace(table, where=(*table.where, shared))
            if one.term.variable != sketch.root:
                raise UnreadError("it may ask for both of two things, or for either")
            return self.table(replace(sketch, clauses=(*rest, Clause((one, other)))))
        return None

    def _contradict(self, one: Test, other: Test) -> bool:
        item = one.term.item
        if one.term != other.term or item.kind == "list" or one.term.function:
            return False
        if not (one.spans and other.spans):
            return False
        if one.operator == other.operator == "=":
            return True
        above, below = sorted((one, other), key=lambda test: test.operator, reverse=True)
        if item.kind != "number" or (above.operator[0], below.operator[0]) != (">", "<"):
            return False
        return self._values.numbers(above.spans[0]) > self._values.numbers(below.spans[0])


def _is_of_values(sketch: Sketch) -> bool:
    """Whether the question is about the values of a property that many nodes share."""
    first = sketch.columns[0]
    is_shared = first.item.owner and not first.item.traits & {"naming", "key", "unique"}
    return bool(is_shared) and len(sketch.columns) == 1 and not first.function


def _each_alone(tests: Iterable[Test]) -> tuple[Clause, ...]:
    return tuple(Clause((test,)) for test in tests)


def _of_the_chosen(table: Table) -> Table:
    """An aggregate over the nodes that a ranking or a test of groups picks out."""
    if not (table.having or table.order):
        return table
    chosen = replace(table, columns=(Field(0),))
    counted = parts.fields_in(*(each for each in chosen.values if isinstance(each, Aggregate)))
    shown = parts.fields_in(*table.columns)
    if any(field.node == 0 for field in counted) or any(field.node for field in shown):
        raise UnreadError("it is not clear what it groups by")
    if table.order and not table.limit:
        raise UnreadError("it sorts a single value")
    return Table(table.source, where=(Condition(Field(0), "IN", chosen),), columns=table.columns)


def _lineages(variables: Iterable[Variable]) -> list[Variable]:
    return [each for variable in variables for each in variable.lineage]


def _joins(variables: Iterable[Variable], numbers: Numbers) -> tuple[tuple[Join, ...], Numbers]:
    """The joins for the variables that have no number yet, and the numbers with theirs added."""
    numbers, joins = dict(numbers), []
    for variable in variables:
        if variable not in numbers and variable.parent and (hop := variable.hop):
            step = Step(hop.edge.name, hop.direction, label=variable.label.name)
            joins.append(Join(numbers[variable.parent], step, None if variable.is_deep else 1))
            numbers[variable] = len(numbers)
    return tuple(joins), numbers


def _field(term: Term, numbers: Numbers) -> Field:
    item, is_on_edge = term.item, term.item.holder.kind == "edge"
    if is_on_edge and term.variable.is_deep:
        raise UnreadError("it asks about the edges of a whole chain")
    part: Any = term.part or None
    key = item.name if item.owner else None
    return Field(numbers[term.variable], key, on_edge=is_on_edge, part=part)


def _value(term: Term, numbers: Numbers) -> parts.Value:
    field = _field(term, numbers)
    function: Any = term.function
    factors: list[Field | parts.Arithmetic] = [replace(field, key=key) for key in term.item.factors]
    if factors:
        product = reduce(lambda a, b: parts.Arithmetic(a, "*", b, term.item.name), factors)
        return Aggregate(function or "sum", product)
    is_distinct = function == "count" and bool(field.key)
    return Aggregate(function, field, is_distinct) if function else field
