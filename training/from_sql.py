"""Turns one of Spider's queries into a sketch over the graph that its database was loaded as."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import sqlglot
from sqlglot import exp

from kgplatform.language.reader.catalog import Catalog
from kgplatform.language.reader.mentions import Span
from kgplatform.language.reader.sketch import Clause, Sketch, Term, Test, Variable
from kgplatform.language.reader.values import FALSE, TRUE
from training.alignment import Alignment
from training.pattern import InexpressibleError, Pattern, UnusableError
from training.sql_rows import Row

_OPERATORS: dict[type, str] = {
    exp.EQ: "=",
    exp.NEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_FUNCTIONS = {exp.Count: "count", exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}
_LIKE = [["=", "starts"], ["ends", "contains"]]
_SAME_COUNT = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}
_FLAGS = dict.fromkeys(TRUE, "true") | dict.fromkeys(FALSE, "false")


@dataclass
class Database:
    catalog: Catalog
    tables: Mapping[str, Any]
    words: Alignment
    pattern: Pattern


def sketch_of(sql: str, database: Database) -> Sketch:
    try:
        tree = sqlglot.parse_one(sql.replace('"', "'"), read="sqlite")
    except sqlglot.errors.SqlglotError as error:
        raise UnusableError("SQL that does not parse") from error
    sketch = _combined(tree, database)
    in_order = sorted(sketch.clauses, key=lambda clause: clause.tests[0].spans or (Span(99, 99),))
    return replace(sketch, clauses=tuple(in_order))


def _combined(tree: Any, database: Database) -> Sketch:
    if isinstance(tree, exp.Select):
        return Select(tree, database).sketch()
    if not isinstance(tree.this, exp.Select) or not isinstance(tree.expression, exp.Select):
        raise InexpressibleError("several set operations")
    first, second = Select(tree.this, database), Select(tree.expression, database)
    ours, theirs = first.column(), second.column()
    if ours.item is theirs.item and ours.item.holder.kind == "label":
        database.pattern.merge(ours.variable, theirs.variable)
    else:
        first.join(first.tree.expressions[0], second, second.tree.expressions[0])
    sketch, other = first.sketch(), second.sketch()
    if other.limit or (sketch.limit and not isinstance(tree, exp.Except)):
        raise InexpressibleError("a set operation on a ranking")
    if isinstance(tree, exp.Except):
        return replace(sketch, clauses=(*sketch.clauses, _negated(other.clauses)))
    if isinstance(tree, exp.Intersect):
        return replace(sketch, clauses=sketch.clauses + other.clauses)
    if len(sketch.clauses) != 1 or len(other.clauses) != 1 or sketch.clauses[0].is_negated:
        raise InexpressibleError("a union of several tests")
    term = sketch.tests[0].term
    tests = [replace(t, term=term) if t.term.item is term.item else t for t in other.tests]
    return replace(sketch, clauses=(Clause((*sketch.tests, *tests)),))


def _negated(clauses: tuple[Clause, ...]) -> Clause:
    if not clauses or any(len(clause.tests) > 1 or clause.is_negated for clause in clauses):
        raise InexpressibleError("a negation of alternatives")
    return Clause(tuple(clause.tests[0] for clause in clauses), is_negated=True)


class Select:
    def __init__(self, tree: Any, database: Database) -> None:
        self.tree, self._database = tree, database
        self._pattern, self._words = database.pattern, database.words
        if not isinstance(tree, exp.Select):
            raise InexpressibleError("a set operation in a subquery")
        joins = tree.args.get("joins", [])
        sources = [tree.args["from_"].this, *(join.this for join in joins)]
        if not all(isinstance(source, exp.Table) for source in sources):
            raise InexpressibleError("a query over a query")
        self._rows = {
            source.alias_or_name.lower(): Row(
                source.name, database.tables, database.catalog, self._pattern
            )
            for source in sources
        }
        for part in (part for join in joins for part in _parts(join.args.get("on"), exp.And)):
            if not isinstance(part, exp.EQ):
                raise UnusableError("a join that is no equality")
            self.join(part.this, self, part.expression)

    def join(self, ours: Any, other: "Select", theirs: Any) -> None:
        (row, column), (other_row, other_column) = self._place(ours), other._place(theirs)
        row.join(column, other_row, other_column)

    def column(self) -> Term:
        return self._term(self.tree.expressions[0])

    def sketch(self) -> Sketch:
        tree = self.tree
        conditions = [tree.args[key].this for key in ("where", "having") if tree.args.get(key)]
        parts = [part for condition in conditions for part in _parts(condition, exp.And)]
        clauses = [clause for part in parts for clause in self._clauses(part)]
        columns = tuple(dict.fromkeys(map(self._term, tree.expressions)))
        ordered = tree.args["order"].expressions if tree.args.get("order") else []
        order = tuple((self._term(each.this), bool(each.args.get("desc"))) for each in ordered)
        limit: Span | int | None = None
        if tree.args.get("limit"):
            if not order:
                raise UnusableError("a limit with no order")
            rows = tree.args["limit"].expression.name
            limit = 1 if rows == "1" else self._words.span(rows, None)
        distinct = bool(tree.args.get("distinct") or tree.args.get("group"))
        sketch = Sketch("table", columns, tuple(clauses), order, limit, distinct=distinct)
        sketch = _as_a_ranking(
            replace(sketch, group=self._group(sketch)), bool(tree.args.get("group"))
        )
        return replace(sketch, clauses=sketch.clauses + self._bare_joins(sketch))

    def _clauses(self, condition: Any) -> list[Clause]:
        is_negated = isinstance(condition, exp.Not)
        inner = condition.this.unnest() if is_negated else condition
        if isinstance(inner, exp.In) and (query := inner.args.get("query")):
            other = Select(query.unnest(), self._database)
            self.join(inner.this, other, other.tree.expressions[0])
            if (sketch := other.sketch()).limit:
                raise InexpressibleError("membership of a ranking")
            return [_negated(sketch.clauses)] if is_negated else list(sketch.clauses)
        if isinstance(inner, exp.Is):
            return [Clause((Test(self._term(inner.this), "present" if is_negated else "missing"),))]
        is_negated = is_negated or bool(inner.args.get("negate"))
        return [Clause(tuple(map(self._test, _parts(inner, exp.Or))), is_negated)]

    def _test(self, condition: Any) -> Test:
        if type(condition) not in (*_OPERATORS, exp.Between, exp.Like):
            raise InexpressibleError("a test of another kind")
        term, words = self._term(condition.this), self._words
        item = None if term.function else term.item
        if isinstance(condition, exp.Between):
            ends = (_constant(condition.args[end]) for end in ("low", "high"))
            return Test(term, "between", tuple(words.span(end, item) for end in ends))
        operator, right = _OPERATORS.get(type(condition), "="), condition.expression
        if isinstance(right, exp.Subquery):
            other = Select(right.unnest(), self._database).sketch()
            if other.columns[0].item is not term.item or other.columns[0].function == "sum":
                raise InexpressibleError("a comparison with another property")
            return Test(term, operator, other=other)
        value = _constant(right)
        if isinstance(condition, exp.Like) and term.item.kind == "text":
            operator = _LIKE[value.startswith("%")][value.endswith("%")]
        value = value.strip("%")
        if value.lower() == "null" and operator in ("=", "<>") and not words.has(value, item):
            return Test(term, "missing" if operator == "=" else "present")
        if not words.has(value, item):
            if term.function == "count" and operator in _SAME_COUNT and value.isdigit():
                operator, value = (
                    _SAME_COUNT[operator][0],
                    str(int(value) + _SAME_COUNT[operator][1]),
                )
            elif operator == "=" and item and len(item.values) <= 2 and value.lower() in _FLAGS:
                return Test(term, _FLAGS[value.lower()])
        if term.item.kind == "flag":
            return Test(term, _FLAGS.get(value.lower(), "true"))
        return Test(term, operator, (words.span(value, item),))

    def _term(self, value: Any) -> Term:
        value = value.unalias().unnest()
        if isinstance(value, exp.Star) or isinstance(value.this, exp.Star):
            row = self._finest()
            if not isinstance(value, exp.Count):
                if not row.is_node:
                    raise InexpressibleError("every column of a join table")
                return Term(row.variable, row.item, "all")
            return self._counted(row)
        if function := _FUNCTIONS.get(type(value)):
            is_distinct = isinstance(value.this, exp.Distinct)
            argument = value.this.expressions[0] if is_distinct else value.this
            term = self._term(argument)
            if function == "count" and "key" in term.item.traits and is_distinct:
                return Term(term.variable, term.item.holder, "count")
            if function == "count" and not is_distinct:
                return self._counted(self._finest())
            return replace(term, function=function)
        row, column = self._place(value)
        return row.term(column)

    def _counted(self, row: Row) -> Term:
        """A join table's rows are counted as the nodes at one end, if the question names those."""
        linked = self._words.linked
        others = [c for c in self.tree.find_all(exp.Column) if not c.find_ancestor(exp.Join)]
        spoken_of = {
            self._pattern.same(self._term(column).variable)
            for column in others
            if column.parent_select is self.tree and not column.find_ancestor(exp.Count)
        }
        ends = [end for end in row.ends if self._pattern.same(end) not in spoken_of]

        def strength(variable: Variable) -> float:
            return float(linked.links_to(variable.label)[:, :5].sum(1).max())

        best = max([*(ends if len(ends) == 1 else []), row.variable], key=strength)
        return Term(best, best.label, "count")

    def _finest(self) -> Row:
        """The table whose rows are those of the whole join: no other refers to it."""
        rows = list(self._rows.values())
        referred_to = {self._pattern.same(end) for row in rows for end in row.targets}
        return next((r for r in rows if self._pattern.same(r.variable) not in referred_to), rows[0])

    def _group(self, sketch: Sketch) -> Term | None:
        keys = self.tree.args["group"].expressions if self.tree.args.get("group") else []
        shown = [term for term in sketch.columns if not term.is_aggregate]
        for term in map(self._term, keys):
            same = self._pattern.same(term.variable)
            beside = [each.item for each in shown if self._pattern.same(each.variable) == same]
            if term.item in beside:
                continue
            if "key" not in term.item.traits or "foreign key" in term.item.traits:
                return term
            if not any({"naming", "unique"} <= item.traits for item in beside):
                return Term(term.variable, term.item.holder)
        return None

    def _bare_joins(self, sketch: Sketch) -> tuple[Clause, ...]:
        """A joined table of which nothing is said must have a match, unless it is a parent."""
        pattern, clauses = self._pattern, []
        used = {pattern.same(term.variable) for term in sketch.terms}
        names = {name for row in self._rows.values() for name in row.link_names}
        own = {pattern.same(v) for row in self._rows.values() for v in (row.variable, *row.ends)}
        for node in sorted(own - used, key=lambda variable: variable.copy):
            links = [link for link in pattern.leaving(node) if link.name in names]
            is_shared = len(pattern.leaving(node)) > len(links)
            if len(links) == 1 and links[0].name not in used and not is_shared:
                is_parent = links[0].hop.direction == "in" and links[0].hop.edge.name[:4] == "HAS_"
                clauses += [] if is_parent else [Clause((Test(Term(node, node.label), "exists"),))]
        return tuple(clauses) or self._bare_subquery(sketch)

    def _bare_subquery(self, sketch: Sketch) -> tuple[Clause, ...]:
        """All that `IN (SELECT owner FROM pet)` asks for is a row of that table."""
        first, row, same = sketch.columns[0], self._finest(), self._pattern.same
        is_bare = self.tree.parent and not sketch.clauses and row.is_node
        is_joined = len(self._pattern.leaving(first.variable)) == 1
        is_other = same(row.variable) != same(first.variable) and first.item.holder.kind == "label"
        if is_bare and is_joined and is_other and "foreign key" not in first.item.traits:
            return (Clause((Test(Term(row.variable, row.item), "exists"),)),)
        return ()

    def _place(self, value: Any) -> tuple[Row, str]:
        value = value.this if isinstance(value, exp.Distinct) else value
        if not isinstance(value, exp.Column):
            raise InexpressibleError("arithmetic")
        rows = [self._rows[value.table.lower()]] if value.table.lower() in self._rows else []
        for row in rows or self._rows.values():
            if row.has(value.name):
                return row, value.name
        raise UnusableError("a column that the graph lacks")


def _as_a_ranking(sketch: Sketch, is_grouped: bool) -> Sketch:
    """Two other ways in which SQL asks for the row with the highest or lowest value."""
    extremes = [term for term in sketch.columns if term.is_aggregate]
    is_beside_columns = len(extremes) == 1 < len(sketch.columns) and not is_grouped
    if is_beside_columns and extremes[0].function in ("min", "max"):
        columns = tuple(replace(term, function="") for term in sketch.columns)
        order = (replace(extremes[0], function=""), extremes[0].function == "max")
        return replace(sketch, columns=columns, order=(order,), limit=1)
    match sketch.tests:
        case [
            Test(term, "=", other=Sketch(columns=[Term(function="min" | "max" as end)], clauses=()))
        ]:
            if not extremes and not sketch.order:
                return replace(sketch, clauses=(), order=((term, end == "max"),), limit=1)
    return sketch


def _parts(condition: Any, joiner: type) -> list[Any]:
    if condition is None:
        return []
    condition = condition.unnest()
    if isinstance(condition, joiner):
        return _parts(condition.this, joiner) + _parts(condition.expression, joiner)  # type: ignore[attr-defined]
    return [condition]


def _constant(value: Any) -> str:
    if isinstance(value, exp.Neg):
        return f"-{value.this.name}"
    if not isinstance(value, exp.Literal):
        raise InexpressibleError("a comparison of two columns")
    return str(value.name)
