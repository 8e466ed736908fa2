"""The plain query for a table. Its tests are the compiler's own, shortened where types allow."""

from collections.abc import Iterable
from dataclasses import replace

from kgplatform.plan import Aggregate, Condition, Field, Order, Table
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.table import Test, Value, fields_in, is_node
from kgplatform.plan.table_english import headings
from kgplatform.plan.tree import NodeSet, Returns
from kgplatform.store.cypher import dates
from kgplatform.store.cypher.match_compiler import (
    Joins,
    MatchCompiler,
    no_returns,
    optional_branches,
)
from kgplatform.store.cypher.plain.clauses import Clause, Clauses, aliased, ordering
from kgplatform.store.cypher.plain.patterns import Patterns, may_repeat
from kgplatform.store.cypher.syntax import inline_parameters, literal, quoted
from kgplatform.store.cypher.table_compiler import per_row

_ORDERINGS = ("=", "<>", "<", "<=", ">", ">=")

Terms = dict[Value, str]  # How the query refers to each value at some point.


class PlainTable(MatchCompiler):
    """The answer says how many rows tie within a limit, so the query needs only a LIMIT."""

    def __init__(self, patterns: Patterns, evidence: Evidence) -> None:
        super().__init__(patterns.scope, patterns.schema)
        self._patterns, self._evidence = patterns, evidence
        self._new = patterns.variables.new
        self._variables: dict[Field, str] = {}
        self._edges_used: set[int] = set()

    def query(self, table: Table, returns: Returns) -> str:
        if returns == "elements":
            query = self._listing(table)
        else:
            result = "AS count" if returns == "count" else "> 0 AS answer"
            query = f"{self._table(table)}\nRETURN count(*) {result}"
        return inline_parameters(query, self._parameters)

    def _listing(self, table: Table) -> str:
        evidence = self._evidence
        clauses, terms = self._rows(table, evidence.rows)
        limit = table.limit and max(table.limit, evidence.total or 0)
        limit = len(evidence.rows) if evidence.truncated else limit
        cuts_ties = evidence.truncated or bool(table.limit and not table.order)
        keys = self._sorting(table, terms, clauses, breaks_ties=cuts_ties)
        cells = [terms[column] for column in table.columns]
        is_drawn = all(map(is_node, table.columns))
        is_named = not is_drawn and any(is_node(column) for column in table.columns)
        distinct = "DISTINCT " * table.distinct
        if distinct and (keys or is_named):  # Two nodes of one name are two rows.
            cells, keys, distinct = self._distinct(table, terms, clauses, keys), [], ""
        if not is_drawn:
            cells = list(map(self._shown, table.columns, cells))
        items = ", ".join(
            c if c not in cells[:i] else f"{c} AS {self._new(c)}" for i, c in enumerate(cells)
        )
        last = clauses[-1]
        if not last.tests and last.text == f"WITH DISTINCT {items}":
            distinct, _ = "DISTINCT ", clauses.pop()
        elif table.is_grouped and not table.distinct and cells == list(terms.values()):
            items = _returned(clauses, items)
        clauses.add(f"RETURN {distinct}{items}{ordering(keys, limit)}")
        return str(clauses)

    def _table(self, table: Table) -> str:
        outer = self._variables, self._edges_used
        clauses, terms = self._rows(table, ())
        keys = self._sorting(table, terms, clauses, breaks_ties=True)
        cells = [terms[column] for column in table.columns]
        if table.order and table.limit:
            rank = f"[{', '.join(self._ranks(table, terms))}]"
            clauses.add(f"WITH *{ordering(keys)}")
            if table.distinct:
                clauses.add(f"WITH [{', '.join(cells)}] AS row, collect({rank})[0] AS rank")
                cells, rank = ["row[0]"], "rank"
            clauses.add(f"WITH collect([{cells[0]}, {rank}]) AS ranked")
            best = f"[item IN ranked[..{table.limit}] | item[1]]"
            clauses.add(f"UNWIND [item IN ranked WHERE item[1] IN {best} | item[0]] AS c0")
        elif table.distinct:
            first, *_ = self._distinct(table, terms, clauses, keys)
            clauses.add(f"WITH {first} AS c0{ordering([], table.limit)}")
        else:
            clauses.add(f"WITH {cells[0]} AS c0{ordering(keys, table.limit)}")
        self._variables, self._edges_used = outer
        return str(clauses)

    def _distinct(self, table: Table, terms: Terms, clauses: Clauses, keys: list[str]) -> list[str]:
        """Keeps the first of equal rows, and returns what their cells are called from here on."""
        if keys:
            clauses.add(f"WITH *{ordering(keys)}")
        names = {
            term: term if term.isidentifier() else self._name(column, table)
            for column in table.columns
            for term in [terms[column]]
        }
        clauses.add(f"WITH DISTINCT {', '.join(aliased(*each) for each in names.items())}")
        return [names[terms[column]] for column in table.columns]

    def _sorting(
        self, table: Table, terms: Terms, clauses: Clauses, *, breaks_ties: bool
    ) -> list[str]:
        keys = []
        for order, rank in zip(_order(table), self._ranks(table, terms), strict=True):
            if not (isinstance(order.by, Aggregate) and order.by.function == "count"):
                if table.limit:
                    clauses.where(f"{terms[order.by]} IS NOT NULL")
                elif order.descending:  # Cypher would put missing values first.
                    keys.append(f"{rank} IS NULL")
            keys.append(f"{rank} DESC" if order.descending else rank)
        for column in table.columns if breaks_ties and (table.keys or not table.is_grouped) else ():
            keys += self._alike([(column, terms[column])])
            keys += [self._scope.id(terms[column])] * is_node(column)
        return keys

    def _ranks(self, table: Table, terms: Terms) -> list[str]:
        return [self._alike([(each.by, terms[each.by])])[0] for each in _order(table)]

    def _rows(self, table: Table, answer: tuple[tuple[object, ...], ...]) -> tuple[Clauses, Terms]:
        """Clauses that yield each row once, in no order. `answer` has the rows, if known."""
        clauses = self._matched(table)
        values = [*table.columns, *(each.by for each in _order(table))]
        repeats = bool(table.joins) or may_repeat(table.source)
        if not table.is_grouped:
            if repeats and (table.order or not table.distinct):
                kept = self._elements(*values) or [self._value(Field(0))]
                clauses.add(f"WITH DISTINCT {', '.join(kept)}")
            return clauses, {v: self._value(v) for v in values}

        values += [*table.keys, *(v for v in table.values if isinstance(v, Aggregate))]
        values += [per_row(table, t.right) for t in table.having if isinstance(t.right, Field)]
        terms = {
            v: self._value(v) if is_node(v) else self._name(v, table) for v in dict.fromkeys(values)
        }
        self._group(table, terms, clauses, repeats, _positive_columns(table, answer))
        tests, after = [], list[str]()
        for test in table.having:
            if isinstance(test.left, Aggregate):
                right = terms[per_row(table, test.right)] if isinstance(test.right, Field) else ""
                tests.append(self._condition(test, terms[test.left], right, after))
        clauses += map(Clause, after)
        if not (table.keys or answer):  # The average of nothing is no row.
            tests.append(f"coalesce({', '.join(terms[c] for c in table.columns)}) IS NOT NULL")
        clauses.where(*tests)
        return clauses, terms

    def _group(
        self, table: Table, terms: Terms, clauses: Clauses, repeats: bool, positive: set[Value]
    ) -> None:
        """A node that is in several matches must count once towards a sum or an average."""
        aggregates = [value for value in terms if isinstance(value, Aggregate)]
        items = {v: self._value(v) for v in terms if not isinstance(v, Aggregate)}
        fragile = [each for each in aggregates if repeats and _counts_repeats(each)]
        sources = set(self._elements(*aggregates))
        grouping = {items[key] for key in items if is_node(key)}
        is_uniform = all(sources <= {*self._elements(each), *grouping} for each in fragile)
        if fragile and is_uniform:
            kept = dict.fromkeys(self._elements(*aggregates), "")
            for key, term in items.items():
                if set(self._elements(key)) <= sources | grouping:
                    kept |= dict.fromkeys(self._elements(key), "")
                else:
                    kept[term] = items[key] = terms[key]
            listed = (aliased(term, name or term) for term, name in kept.items())
            clauses.add(f"WITH DISTINCT {', '.join(listed)}")
        results = items | {
            v: self._aggregate(v, self._value(v.of), v in positive) for v in aggregates
        }
        names, totals = dict(terms), []
        for each in () if is_uniform else fragile:
            once = ", ".join([*self._elements(each), self._value(each.of)])
            results[each], names[each] = f"collect(DISTINCT [{once}])", self._new("items")
            total = f"{self._aggregate(each, 'item[-1]', each in positive)} AS {terms[each]}"
            totals.append(f"CALL ({names[each]}) {{ UNWIND {names[each]} AS item RETURN {total} }}")
        clauses.add(f"WITH {', '.join(aliased(results[v], name) for v, name in names.items())}")
        clauses += map(Clause, totals)

    def _aggregate(self, aggregate: Aggregate, value: str, is_positive: bool) -> str:
        function, of = aggregate.function, aggregate.of
        if function in ("min", "max"):
            shown, (rank,) = self._shown(of, value), self._alike([(of, value)])
            if rank == shown:
                return f"{function}({shown})"
            return f"{function}(CASE WHEN {value} IS NOT NULL THEN [{rank}, {value}] END)[1]"
        result = f"{function}({'' if _counts_repeats(aggregate) else 'DISTINCT '}{value})"
        if function == "sum" and not is_positive:  # Cypher's sum of no values is 0.
            return f"CASE WHEN count({value}) > 0 THEN {result} END"
        return result

    def _matched(self, table: Table) -> Clauses:
        joins, clauses = table.joins, Clauses()
        before = clauses.before
        tests: list[Test] = [*table.where, *no_returns(joins, 1)]
        tests += [test for test in table.having if not isinstance(test.left, Aggregate)]
        used = fields_in(*table.values, *table.groups, *tests)
        self._edges_used = {field.node for field in used if field.on_edge}
        self._variables = {Field(0): self._patterns.match(table.source, clauses)}
        branches, bound = optional_branches(table), {0}
        required = set(range(len(joins) + 1)).difference(*branches)
        self._join(clauses, joins, required, bound, tests, before)
        for branch in branches:
            inner = Clauses()
            self._join(inner, joins, branch, bound, tests, before)
            if len(inner) == 1:
                clauses.add(f"OPTIONAL {inner}")
            else:
                names = (name for field, name in self._variables.items() if field.node in branch)
                clauses.add(f"OPTIONAL CALL (*) {inner.braced('RETURN ' + ', '.join(names))}")
        return clauses

    def _joined(
        self, joins: Joins, wanted: set[int], bound: set[int], tests: list[Test], before: list[str]
    ) -> list[str]:
        clauses = Clauses()
        self._join(clauses, joins, wanted, bound, tests, before)
        return list(map(str, clauses))

    def _join(
        self,
        clauses: Clauses,
        joins: Joins,
        wanted: set[int],
        bound: set[int],
        tests: list[Test],
        before: list[str],
    ) -> None:
        """Neo4j picks the node to start from, so the joins stay in their order."""
        for number in sorted(wanted - bound):
            join, edge = joins[number - 1], ""
            here = self._variables[Field(join.parent)]
            there = self._variables[Field(number)] = self._new(join.step.label or join.step.noun)
            node = self._scope.node(there, join.step.label)
            if join.depth != 1:
                self._patterns.reach(clauses, here, join.step, join.depth, there, node)
                continue
            if number in self._edges_used:
                edge = self._new(" ".join(join.step.type_names) or "edge")
                self._variables[Field(number, on_edge=True)] = edge
            self._patterns.follow(clauses, here, join.step, node, edge)
        bound |= wanted
        clauses.where(*self._take_ready(tests, joins, bound, before))

    def _condition(self, test: Condition, left: str, right: str, before: list[str]) -> str:
        field, comparison, other = test.left, test.operator, test.right
        if isinstance(field, Field) and not field.part:
            is_text = field.key is None or self._patterns.stored_types(field) <= {"STRING"}
            is_search = comparison in ("CONTAINS", "STARTS WITH", "ENDS WITH")
            if is_search and is_text and isinstance(other, str) and other.isascii():
                return f"toLower({self._shown(field, left)}) {comparison} {literal(other.lower())}"
            if not is_search and self._patterns.compares_directly(field, other):
                return f"{left} {comparison} {literal(other)}"
        if isinstance(other, Table) and comparison in _ORDERINGS and self._is_figure(other):
            return f"{self._shown(field, left)} {comparison} {self._figure(other, before)}"
        return super()._condition(test, left, right, before)

    def _is_figure(self, table: Table) -> bool:
        is_single = len(table.values) == 1 and table.is_grouped and not table.keys
        return is_single and not self._date_types(table.columns[0])

    def _figure(self, table: Table, before: list[str]) -> str:
        """The variable of a single aggregate, which a subquery works out first."""
        outer = self._variables, self._edges_used
        clauses, terms = self._rows(table, ((None,),))
        self._variables, self._edges_used = outer
        name = terms[table.columns[0]]
        result = f"RETURN {_returned(clauses, name)}"
        before.append(f"CALL () {clauses.braced(result)}")
        return name

    def _member(self, variable: str, nodes: NodeSet, before: list[str]) -> str:
        return self._patterns.member(variable, nodes, before)

    def _ahead(self, body: str, result: str, before: list[str]) -> str:
        name = self._new("found")
        before.append(f"CALL () {Clauses([Clause(body)]).braced(f'RETURN {result} AS {name}')}")
        return name

    def _value(self, value: Value | int | float) -> str:
        if not isinstance(value, Field):
            return super()._value(value)
        variable = self._variables[Field(value.node, on_edge=value.on_edge)]
        if value.key is None:
            return variable
        held = f"{variable}.{quoted(value.key)}"
        if not value.part:
            return held
        if self._date_types(replace(value, part=None)):
            return f"date({held})" if value.part == "date" else f"{held}.{value.part}"
        return dates.day(held) if value.part == "date" else f"({dates.day(held)}).{value.part}"

    def _elements(self, *values: Value) -> list[str]:
        elements = (Field(field.node, on_edge=field.on_edge) for field in fields_in(*values))
        return list(dict.fromkeys(map(self._value, elements)))

    def _name(self, value: Value, table: Table) -> str:
        return self._new(headings(replace(table, columns=(value,)))[0])


def _returned(clauses: Clauses, names: str) -> str:
    """The items of a RETURN of just what was grouped. It takes the place of a last, bare WITH."""
    if clauses[-1].tests or not clauses[-1].text.startswith("WITH"):
        return names
    return clauses.pop().text.removeprefix("WITH ")


def _order(table: Table) -> list[Order]:
    return [
        Order(per_row(table, each.by, each.descending), each.descending) for each in table.order
    ]


def _counts_repeats(aggregate: Aggregate) -> bool:
    """Whether Cypher's own aggregate would change if a match came twice."""
    of_elements = isinstance(aggregate.of, Field) and aggregate.of.key is None
    return not (aggregate.distinct or of_elements or aggregate.function in ("min", "max"))


def _positive_columns(table: Table, rows: Iterable[tuple[object, ...]]) -> set[Value]:
    """The columns where a 0 in place of a missing value would bring no row into the answer."""
    tested = {test.left for test in table.having} | {o.by for o in table.order if not o.descending}
    return {
        column
        for column, cells in zip(table.columns, zip(*rows, strict=True), strict=False)
        if column not in tested and all(isinstance(c, int | float) and c > 0 for c in cells)
    }
