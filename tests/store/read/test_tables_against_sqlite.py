"""Random tables on a random graph must give the rows that the same question gives in SQL."""

import json
import random
import sqlite3
from collections import Counter
from itertools import count

import pytest

from kgplatform.plan import (
    Aggregate,
    All,
    Among,
    AnyOf,
    Arithmetic,
    Condition,
    Field,
    Join,
    Order,
    Plan,
    Step,
    Table,
    Without,
)
from kgplatform.plan.table import fields_in
from tests.support import write_files

IDS = [f"n{i}" for i in range(10)]
TABLES_PER_SEED = 12


def random_graph(rng):
    """It has missing values, names that repeat, parallel edges and loops."""

    def some(values):
        return rng.choice([None, *values])

    nodes = [(i, rng.choice("pqrstu"), "AB"[n % 2], some(range(4))) for n, i in enumerate(IDS)]
    edges = [(rng.choice(IDS), "ST"[n % 2], rng.choice(IDS), some(range(4))) for n in range(30)]
    return nodes, edges + [(*edge[:3], 5) for edge in edges[:8]]


@pytest.fixture(scope="module")
def database(kb, tmp_path_factory):
    for seed, name in enumerate(["random-decoy", "random"]):
        nodes, edges = random_graph(random.Random(seed))
        graph = {
            "nodes": [dict(zip(["id", "name", "type", "x"], row, strict=True)) for row in nodes],
            "edges": [dict(zip(["source", "type", "target", "x"], e, strict=True)) for e in edges],
        }
        folder = write_files(tmp_path_factory.mktemp(name), {"graph.json": json.dumps(graph)})
        kb.load_domain(folder, name=name, embeddings=False)
    sql = sqlite3.connect(":memory:")
    sql.execute("CREATE TABLE node (id, name, label, x)")
    sql.execute("CREATE TABLE edge (id, source, name, target, x)")
    sql.executemany("INSERT INTO node VALUES (?, ?, ?, ?)", nodes)
    sql.executemany(
        "INSERT INTO edge VALUES (?, ?, ?, ?, ?)", [(i, *e) for i, e in enumerate(edges)]
    )
    yield sql
    sql.close()
    kb.drop("random")
    kb.drop("random-decoy")


class RandomTables(random.Random):
    def join(self, nodes):
        way, label = self.choice(["out", "in", "any"]), self.choice(["A", "B", None, None])
        return Join(self.randrange(nodes), Step(self.choice("ST"), way, label=label))

    def field(self, nodes, key="x"):
        node = self.randrange(nodes)
        return Field(node, key, on_edge=node > 0 and self.random() < 0.4)

    def number(self, nodes):
        if self.random() < 0.2:
            return Arithmetic(self.field(nodes), self.choice("+-*/"), self.field(nodes))
        return self.field(nodes)

    def aggregate(self, nodes):
        if self.random() < 0.3:
            return Aggregate("count", self.field(nodes, None))
        function = self.choice(["count", "sum", "avg", "min", "max"])
        return Aggregate(function, self.number(nodes), self.random() < 0.2)

    def test(self, nodes, depth=0):
        node, comparison = Field(self.randrange(nodes)), self.choice(["=", "<>", "<", ">="])
        match self.randrange(7 if depth == 2 else 10):
            case 0:
                return Condition(self.field(nodes), "MISSING")
            case 1:
                return Condition(node, "IN", Among(tuple(self.sample(IDS, 6))))
            case 2:
                return Condition(node, "IN", tuple(self.sample("pqrstu", 4)))
            case 3:
                return Condition(self.number(nodes), comparison, self.field(nodes))
            case 4:
                mean = Table(All("A"), columns=(Aggregate("avg", Field(0, "x")),))
                return Condition(self.field(nodes), self.choice("<>"), mean)
            case 5 | 6:
                return Condition(self.number(nodes), comparison, self.randrange(4))
            case 7:
                return AnyOf(tuple((self.test(nodes, depth + 1),) for _ in range(2)))
        joins = tuple(self.join(nodes + i) for i in range(self.randrange(3)))
        return Without(joins, (self.test(nodes + len(joins), depth + 1),))

    def table(self):
        nodes = self.randint(1, 4)
        columns = [self.field(nodes, self.choice(["x", None])) for _ in range(self.randint(1, 2))]
        ranked, having, groups = self.number(nodes), (), ()
        if self.random() < 0.6:
            columns = [*columns[1:], *(self.aggregate(nodes) for _ in range(self.randint(1, 2)))]
            ranked, groups = self.aggregate(nodes), (Field(0),) * (self.random() < 0.3)
            having = (Condition(self.aggregate(nodes), ">", 1),) * (self.random() < 0.3)
        order = (Order(ranked, self.random() < 0.5),) * (self.random() < 0.5)
        return Table(
            self.choice([All(), All("A"), Among(tuple(self.sample(IDS, 5)))]),
            joins=tuple(self.join(i) for i in range(1, nodes)),
            where=tuple(self.test(nodes) for _ in range(self.randrange(3))),
            columns=tuple(columns),
            groups=groups,
            having=having,
            order=order,
            limit=self.choice([None, 1, 3]) if order else None,
            distinct=not order and self.random() < 0.3,
        )


def alias(field):
    return f"{'r' if field.on_edge else 'n'}{field.node}"


def sql_value(value, identity=False):
    match value:
        case Field(key=key):
            return f"{alias(value)}.{key or ('id' if identity else 'name')}"
        case Arithmetic(left, sign, right):
            return f"(1.0 * {sql_value(left)} {sign} {sql_value(right)})"
        case tuple():
            return f"({', '.join(map(repr, value))})"
        case Table():
            return "(SELECT avg(x) FROM node WHERE label = 'A')"
    return str(value)


def sql_matches(joins, first, where):
    """The tables and the tests of the joins from number `first` on."""
    tables, tests = [], [sql_test(test, joins) for test in where]
    for number, join in enumerate(joins[first - 1 :], first):
        step, here, there, r = join.step, f"n{join.parent}.id", f"n{number}.id", f"r{number}"
        tables += [f"edge {r}", f"node n{number}"]
        ways = {
            "out": [(here, there)],
            "in": [(there, here)],
            "any": [(here, there), (there, here)],
        }
        ends = (f"{r}.source = {a} AND {r}.target = {b}" for a, b in ways[step.direction])
        tests += [f"({' OR '.join(ends)})", f"{r}.name = '{step.types}'"]
        tests += [f"n{number}.label = '{step.label}'"] * bool(step.label)
        came = joins[join.parent - 1]
        is_same_type = join.parent and came.step.types == step.types
        if is_same_type and {step.direction, came.step.direction} not in ({"in"}, {"out"}):
            tests.append(f"{there} <> n{came.parent}.id")
    return tables, " AND ".join(["1", *tests])


def sql_test(test, joins):
    match test:
        case AnyOf(alternatives):
            return f"({' OR '.join(sql_test(only, joins) for (only,) in alternatives)})"
        case Without(more, where):
            tables, tests = sql_matches(joins + more, len(joins) + 1, where)
            return f"NOT EXISTS (SELECT 1 FROM {', '.join(['(SELECT 1)', *tables])} WHERE {tests})"
        case Condition(left, "MISSING"):
            return f"{sql_value(left)} IS NULL"
        case Condition(left, _, Among(ids)):
            return f"{alias(left)}.id IN {sql_value(ids)}"
        case Condition(left, _, All(label)):
            return f"{alias(left)}.label LIKE '{label or '%'}'"
    return f"{sql_value(test.left)} {test.operator} {sql_value(test.right)}"


def expected_rows(database, table):
    where = (Condition(Field(0), "IN", table.source), *table.where)
    tables, tests = sql_matches(table.joins, 1, where)
    matches = f"FROM {', '.join(['node n0', *tables])} WHERE {tests}"

    def elements(*values):
        return [f"{alias(field)}.id" for field in fields_in(*values)]

    keys = [sql_value(key, identity=True) for key in table.keys]
    keys = keys if table.is_grouped else elements(*table.values)
    named = ", ".join(["0 AS zero", *map("{} AS k{}".format, keys, count())])
    in_group = "".join(f" AND {key} IS k{i}" for i, key in enumerate(keys))

    def cell(value, identity=False):
        if not isinstance(value, Aggregate):
            return f"(SELECT {sql_value(value, identity)} {matches}{in_group})"
        once = ", ".join([f"{sql_value(value.of, identity=True)} AS v", *elements(value)])
        inner = f"SELECT DISTINCT {once} {matches}{in_group}"
        return (
            f"(SELECT round({value.function}({'DISTINCT' * value.distinct} v), 9) FROM ({inner}))"
        )

    cells = [*map(cell, table.columns), *(cell(each, identity=True) for each in table.columns)]
    cells += [cell(table.order[0].by) if table.order else "0"]
    having = "".join(f" WHERE {cell(test.left)} > 1" for test in table.having)
    groups = f"SELECT DISTINCT {named} {matches if keys else ''}"
    select = f"SELECT {'DISTINCT' * table.distinct} {', '.join(cells)} FROM ({groups}){having}"
    width = len(table.columns)
    rows = [(row[:width], row[-1]) for row in database.execute(select)]
    rows = [row for row in rows if keys or row[0] != (None,) * width]
    ranked = [row for row in rows if row[1] is not None]
    ranked.sort(key=lambda row: row[1], reverse=any(each.descending for each in table.order))
    if table.limit:
        return [row for row in ranked if row[1] in [rank for _, rank in ranked[: table.limit]]]
    return ranked + [row for row in rows if row[1] is None]


def rounded(row):
    return tuple(round(cell, 6) if isinstance(cell, float) else cell for cell in row)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.system) for seed in range(1, 25))]
)
def test_random_tables_agree_with_sqlite(kb, database, seed):
    tables = RandomTables(seed)
    for table in (tables.table() for _ in range(TABLES_PER_SEED)):
        answer = kb.run(Plan(table), "random", limit=10_000)
        assert answer.status == "answered", (table, answer.error)
        found, expected = list(map(rounded, answer.evidence.rows)), expected_rows(database, table)
        assert len(found) == len(expected), (table, answer.explain())
        # Rows that tie may come in any order.
        for rank in {rank for _, rank in expected}:
            places = [i for i, row in enumerate(expected) if row[1] == rank]
            wanted = Counter(rounded(expected[i][0]) for i in places)
            assert Counter(found[i] for i in places) == wanted, (table, answer.explain())
        assert len(set(answer.evidence.columns)) == len(table.columns)
