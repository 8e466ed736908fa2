"""Compiles a table to one Cypher statement: its matches, then its groups, order and limit."""

from collections.abc import Iterable
from textwrap import indent

from kgplatform.core.schema import Schema
from kgplatform.plan import Aggregate, Field, Order, Table
from kgplatform.plan.evidence import Cypher
from kgplatform.plan.table import Value, fields_in, is_node
from kgplatform.store.cypher.compiler import part, subquery, where_clause
from kgplatform.store.cypher.match_compiler import MatchCompiler, variable_of
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.templates import template


class CompiledTable(MatchCompiler):
    """A table in Cypher, ready to be listed or counted. Its columns are c0, c1 and so on."""

    def __init__(self, table: Table, scope: Scope, schema: Schema) -> None:
        super().__init__(scope, schema)
        self._columns = table.columns
        self._input = self._table(table)

    def count(self) -> Cypher:
        return Cypher(template("plan/count").fill(input=self._input), self._parameters)

    def rows(self, limit: int) -> Cypher:
        cells = ", ".join(
            self._scope.summary(f"c{i}") if is_node(column) else self._shown(column, f"c{i}")
            for i, column in enumerate(self._columns)
        )
        query = f"{self._input}\nRETURN [{cells}] AS cells LIMIT $limit"
        return Cypher(query, self._parameters | {"limit": limit})

    def _table(self, table: Table) -> str:
        order = [Order(per_row(table, o.by, o.descending), o.descending) for o in table.order]
        values = [*table.columns, *(each.by for each in order)]
        if table.is_grouped:
            values += [*table.keys, *(v for v in table.values if isinstance(v, Aggregate))]
            values += [per_row(table, t.right) for t in table.having if isinstance(t.right, Field)]
        names = {value: f"v{i}" for i, value in enumerate(dict.fromkeys(values))}
        clauses = [self._grouped(table, names) if table.is_grouped else self._listed(table, names)]

        cells = [f"c{i}" for i in range(len(table.columns))]
        ranks = [f"rank{i}" for i in range(len(order))]
        results = [names[column] for column in table.columns]
        results += [self._alike([(each.by, names[each.by])])[0] for each in order]
        clauses.append(f"WITH {_aliased(results, cells + ranks)}")
        if table.limit:
            clauses.append(where_clause(f"{rank} IS NOT NULL" for rank in ranks))
        sorting = [
            f"{rank} IS NULL, {rank} DESC" if each.descending else rank
            for rank, each in zip(ranks, order, strict=True)
        ]
        if table.distinct and order:  # Of equal rows, the one that ranks best stands for all.
            clauses += [
                f"WITH * ORDER BY {', '.join(sorting)}",
                f"WITH {', '.join(cells)}, collect([{', '.join(ranks)}])[0] AS best",
                f"WITH {', '.join(cells)}, {_aliased(_items('best', len(ranks)), ranks)}",
            ]
        for column, cell in zip(table.columns, cells, strict=True):
            sorting += self._alike([(column, cell)]) + [self._scope.id(cell)] * is_node(column)
        kept = f"{'DISTINCT ' * table.distinct}{', '.join(cells + ranks)}"
        clauses.append(f"WITH {kept} ORDER BY {', '.join(sorting)}")
        body = "\n".join(filter(None, clauses))
        if not table.limit:
            return body
        k = self._bind("k", table.limit)
        if not order:
            return f"{body} LIMIT {k}"
        return part(
            "first_rows",
            input=body,
            cells=f"[{', '.join(cells)}]",
            rank=f"[{', '.join(ranks)}]",
            k=k,
            columns=_aliased(_items("cells", len(cells)), cells),
        )

    def _listed(self, table: Table, names: dict[Value, str]) -> str:
        clauses = [self._matches(table)]
        if table.joins:
            clauses.append(f"WITH DISTINCT {', '.join(_elements(*names) or ['n0'])}")
        return "\n".join([*clauses, f"WITH {_aliased(map(self._value, names), names.values())}"])

    def _grouped(self, table: Table, names: dict[Value, str]) -> str:
        results, totals = [], []
        for value, name in names.items():
            if not isinstance(value, Aggregate):
                results.append(f"{self._value(value)} AS {name}")
            elif value.function in ("sum", "avg"):
                results.append(f"collect(DISTINCT {self._item(value)}) AS {name}_items")
                result = "total" if value.function == "sum" else "toFloat(total) / size"
                total = template("plan/total").fill(items=f"{name}_items", result=result, name=name)
                totals.append(f"CALL ({name}_items) {{\n{indent(total, '  ')}\n}}")
            else:
                results.append(f"{self._aggregate(value)} AS {name}")
        body = "\n".join([self._matches(table), f"WITH {', '.join(results)}", *totals])

        before: list[str] = []
        tests = []
        for test in table.having:
            if isinstance(test.left, Aggregate):
                other = test.right
                right = names[per_row(table, other)] if isinstance(other, Field) else ""
                tests.append(self._condition(test, names[test.left], right, before))
        if not table.keys:  # The average of nothing is no row, rather than an empty one.
            tests.append(f"coalesce({', '.join(names[c] for c in table.columns)}) IS NOT NULL")
        if before:
            body = "\n".join([*before, subquery(body, ", ".join(names.values()))])
        return f"{body}\nWITH * {where_clause(tests)}" if tests else body

    def _aggregate(self, aggregate: Aggregate) -> str:
        of, function = aggregate.of, aggregate.function
        value = self._value(of)
        if function == "count":
            if aggregate.distinct or (isinstance(of, Field) and of.key is None):
                return f"count(DISTINCT {value})"
            return f"count(DISTINCT CASE WHEN {value} IS NOT NULL THEN {self._item(aggregate)} END)"
        shown, (rank,) = self._shown(of, value), self._alike([(of, value)])
        if rank == shown:
            return f"{function}({shown})"
        return f"{function}(CASE WHEN {value} IS NOT NULL THEN [{rank}, {value}] END)[1]"

    def _item(self, aggregate: Aggregate) -> str:
        """A value with what it is from, so that DISTINCT takes each node or edge once."""
        sources = [] if aggregate.distinct else _elements(aggregate)
        return f"[{', '.join([*sources, self._value(aggregate.of)])}]"


def per_row(table: Table, value: Value, highest: bool = False) -> Value:
    """A group may have many values of a field that does not define it. Its best one is used."""
    if not table.is_grouped or isinstance(value, Aggregate) or value in table.keys:
        return value
    return Aggregate("max" if highest else "min", value)


def _elements(*values: Value) -> list[str]:
    return sorted(set(map(variable_of, fields_in(*values))))


def _items(name: str, count: int) -> list[str]:
    return [f"{name}[{i}]" for i in range(count)]


def _aliased(values: Iterable[str], names: Iterable[str]) -> str:
    return ", ".join(f"{value} AS {name}" for value, name in zip(values, names, strict=True))
