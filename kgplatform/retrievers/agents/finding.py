"""Builds the plan of an agent's query: a set of nodes, of edges or, if it needs one, a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import cast

from kgplatform import plan
from kgplatform.plan.table import Test
from kgplatform.plan.tree import NodeSet
from kgplatform.retrievers.agents.comparisons import Comparisons
from kgplatform.retrievers.agents.fields import ALL_KEYS, EDGE_COUNT, EDGES, YES_NO
from kgplatform.retrievers.agents.joins import Joins
from kgplatform.retrievers.agents.patterns import ANY, NOT, Link, Sketch, Variable
from kgplatform.retrievers.agents.queries import Condition, Query, mended
from kgplatform.retrievers.agents.workspace import BadCallError, ResultSet, Workspace

_NO_FIELDS = (EDGES, EDGE_COUNT, YES_NO)


def build(space: Workspace, query: Query) -> ResultSet:
    first = query.columns[0]
    if first in _NO_FIELDS and (query.columns[1:] or query.order or query.limit):
        raise BadCallError(f"{first} takes no other column, order or limit. Count a label.")
    if first == YES_NO:
        return replace(_Builder(space, replace(query, columns=())).result(), returns="exists")
    if first in _NO_FIELDS:
        edges = _Builder(space, replace(query, columns=())).edges()
        return ResultSet(edges, frozenset(), "count" if first == EDGE_COUNT else "elements")
    fields = [field for each in query.columns for field in _fields(each, space)]
    return _Builder(space, replace(query, columns=fields)).result()


def _fields(column: str, space: Workspace) -> list[str]:
    if column in _NO_FIELDS:
        raise BadCallError(f"{column} must be the only column. Count a label or a relation.")
    if (label := column.removesuffix(ALL_KEYS)) != column:
        keys = space.property_types(frozenset([label])).keys() - {space.name_key}
        return [label, *(f"{label}.{key}" for key in sorted(keys))]
    return [column]


def _table_of(space: Workspace, field: str) -> plan.Table:
    if not isinstance(table := build(space, Query([field])).selection, plan.Table):
        raise BadCallError(f"Compare with a number, and not with {field}.")
    return table


class _Builder:
    def __init__(self, space: Workspace, query: Query) -> None:
        self._space, self._sketch, self._query = space, Sketch(space), mended(query, space)
        self._tests = Comparisons(space, self._sketch, partial(_table_of, space))
        self._columns = [self._tests.terms[text] for text in self._query.columns]

    def result(self) -> ResultSet:
        query, sketch, tests = self._query, self._sketch, self._tests
        if totals := self._totals_of_groups():
            return totals
        where, other_row = self._without_clash()
        sketch.links += [sketch.link(*each.words) for each in where if each.is_link]
        alternatives = [sketch.link(*each.words) if each.is_link else each for each in query.any_of]
        ordered = [tests.terms[query.order.by]] if query.order else []
        shown = [tests.owner(term) for term in (*self._columns, *ordered)]
        late = [each for each in where if not (each.is_link or tests.narrow(each))]
        for each in (*late, *alternatives):
            shown += [_open_end(each)] if isinstance(each, Link) else tests.owners(each)
        root = self._root([*shown, *sketch.links], where)
        sketch.connect(root, [each for each in shown if isinstance(each, Variable)])
        # "Who works with Ada" is the others, but their average or their best includes her.
        is_a_list = not query.order and all(t.function in (None, "count") for t in self._columns)
        joins = Joins(root, sketch.links, shown, spares_origin=is_a_list)
        made = [*(tests.in_a_table(each, joins) for each in late), *joins.where]
        if alternatives:
            made.append(plan.AnyOf(tuple((self._passed(each, joins),) for each in alternatives)))
        if isinstance(other_row, plan.Table):
            shared = tests.value(replace(self._columns[0], function=None), joins)
            made.append(plan.Condition(shared, "IN", other_row))
        elif other_row:
            root.keep(other_row)
        is_a_set = len(self._columns) <= 1 and all(term.is_node for term in self._columns)
        if is_a_set and not (joins.made or made or query.order or query.limit):
            is_counted = any(term.function for term in self._columns)
            return ResultSet(root.all_nodes, root.labels, "count" if is_counted else "elements")
        return ResultSet(self._table(root, joins, made), root.labels)

    def edges(self) -> plan.Edges:
        """The edges between the first link's ends. There, "not" means every other relation."""
        sketch, tests = self._sketch, [each for each in self._query.where if not each.is_link]
        links = [each for each in self._query.where if each.is_link]
        if not links and (named := next(filter(self._is_equal_to_a_name, tests), None)):
            tests.remove(named)
            links = [Condition(named.object, ANY, ANY)]
        if not links or self._query.any_of:
            raise BadCallError(
                f'Give the edges as a link in where, such as ("{ANY}", TYPE, "{ANY}").'
            )
        ends = {links[0].subject, links[0].object, ANY}
        verbs = [each.verb for each in links if {each.subject, each.object} <= ends]
        verb = "|".join(each for each in verbs if each != ANY and not each.startswith(NOT)) or ANY
        wanted = sketch.link(links[0].subject, verb, links[0].object)
        others = [
            sketch.link(*each.words) for each in links if not {each.subject, each.object} <= ends
        ]
        sketch.links += [wanted, *others]
        if wanted.depth != 1 or not all(map(self._tests.narrow, tests)):
            raise BadCallError("Explore the nodes first, and give their handle in a plain link.")
        sketch.connect(wanted.source)
        start, end = sorted((wanted.source, wanted.target), key=lambda each: not each.is_given)
        for side in (start, end):
            if Joins(side, [each for each in sketch.links if each is not wanted]).made:
                raise BadCallError("The other links may not form a ring.")
        left_out = (v.removeprefix(NOT) for v in verbs if v.startswith(NOT))
        return plan.Edges(
            start.all_nodes,
            wanted.step_from(start),
            end.all_nodes if end.is_narrowed else None,
            except_types=tuple(name for each in left_out for name in self._space.types(each)),
        )

    def _totals_of_groups(self) -> ResultSet | None:
        """ "How many farms grow over two crops" tests each farm's group, and then counts farms."""
        query, known = self._query, self._tests.terms
        if not (self._columns and all(term.function for term in self._columns)):
            return None
        if query.order and query.limit and not known[query.order.by].function:
            raise BadCallError("A total takes no order or limit. Explore the nodes first.")
        owner = self._columns[0].owner
        tested = (known[each.subject] for each in query.where if not each.is_link)
        if not any(term.function and term.owner != owner for term in tested):
            return None
        if owner not in self._space.labels or any(t.owner != owner for t in self._columns):
            raise BadCallError("With a test of a total, the other totals must be of one label.")
        groups = build(self._space, replace(query, columns=[owner])).selection
        among = plan.Condition(plan.Field(), "IN", cast(plan.Table, groups))
        whole = _Builder(self._space, Query(query.columns))
        root = whole._sketch.variable(owner)
        return ResultSet(whole._table(root, Joins(root, []), [among]), root.labels)

    def _is_equal_to_a_name(self, test: Condition) -> bool:
        return test.verb == "=" and self._tests.names_a_node(test)

    def _root(self, parts: Sequence[Variable | Link], where: Sequence[Condition]) -> Variable:
        if not (parts or where):
            raise BadCallError("Give a condition in where.")
        first = parts[0] if parts else next(self._tests.owners(where[0]))
        return first.source if isinstance(first, Link) else first

    def _without_clash(self) -> tuple[list[Condition], plan.Table | NodeSet | None]:
        """Two tests that no value passes together are of two rows, which share the first column.

        That gives the conditions for one row, and the first column of the other.
        """
        where = list(self._query.where)
        for a, b in combinations((each for each in where if not each.is_link), 2):
            if self._columns and self._tests.clash(a, b):
                shared = self._query.columns[0]
                if self._columns[0].function:
                    shared = shared.partition("(")[2][:-1].removeprefix("distinct ")
                other = build(self._space, Query([shared], [c for c in where if c != a]))
                found = other.selection if isinstance(other.selection, plan.Table) else other.nodes
                return [each for each in where if each != b], found
        return where, None

    def _passed(self, alternative: Condition | Link, joins: Joins) -> Test:
        if isinstance(alternative, Condition):
            return self._tests.in_a_table(alternative, joins)
        near = _open_end(alternative)
        if alternative.other_than(near) in joins.numbers:
            raise BadCallError("A link in any_of needs a name, or a label of its own, at one end.")
        among = plan.Condition(plan.Field(joins.number(near)), "IN", alternative.reached_at(near))
        return plan.Without(where=(among,)) if alternative.is_negated else among

    def _table(self, root: Variable, joins: Joins, tests: Sequence[Test]) -> plan.Table:
        query, value = self._query, partial(self._tests.value, joins=joins)
        conditions = (test for test in tests if isinstance(test, plan.Condition))
        having = tuple(test for test in conditions if isinstance(test.left, plan.Aggregate))
        order = [query.order] if query.order else []
        return plan.Table(
            root.all_nodes,
            joins=tuple(joins.made),
            where=tuple(test for test in tests if test not in having),
            columns=tuple(map(value, self._columns))
            or tuple(t.left for t in having)
            or (plan.Field(),),
            having=having,
            order=tuple(plan.Order(value(self._tests.terms[by]), down) for by, down in order),
            limit=query.limit,
            distinct=query.distinct,
        )


def _open_end(link: Link) -> Variable:
    """The end that an alternative is about, where the other is a name or any node."""
    return link.target if link.source.is_given or link.source.word == ANY else link.source
