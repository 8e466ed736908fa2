"""Checks the graphs of Chinook and of Spider's databases against SQL on the same files."""

import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date, time

import pandas as pd
import pytest

from kgplatform.formats.relational.database import read_sqlite
from kgplatform.formats.relational.mapping import Mapping
from kgplatform.formats.relational.planning import Planner
from tests.formats.relational.support import sound
from tests.support import ROOT, content, stored

pytestmark = pytest.mark.long

SPIDER = sorted((ROOT.parent / "shared/data/people/spider/databases").glob("*.sqlite"))
each_database = pytest.mark.parametrize(
    "file",
    ["tables/chinook.sqlite", *(f"people/spider/databases/{path.name}" for path in SPIDER)],
    ids=lambda file: file.rpartition("/")[2],
)


def agrees(cell, value):
    if not isinstance(cell, str) or isinstance(value, str):
        return cell == value
    if value is None:
        return not cell.strip()
    if isinstance(value, bool):
        return cell.strip().lower() == str(value).lower()
    if isinstance(value, time):
        return pd.Timestamp(cell).time() == value
    if isinstance(value, date):
        return any(pd.Timestamp(value) == pd.to_datetime(cell, dayfirst=first) for first in (0, 1))
    return float(cell) == value


def joined(database, table, link):
    """Returns the pairs of row ids that SQL joins by a foreign key."""
    on = " AND ".join(f'a."{a}" = b."{b}"' for a, b in zip(link.columns, link.key, strict=True))
    query = f'SELECT a._rowid_, b._rowid_ FROM "{table}" a JOIN "{link.to}" b ON {on}'
    return database.execute(query).fetchall()


def check_against_sql(path, parsed):
    graph, mapping = parsed.graph, parsed.mapping
    nodes, ids, wanted = iter(graph.nodes), {}, []
    join_edges = (edge for edge in graph.edges if edge[3])
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        assert set(mapping.tables) == {name for (name,) in tables if not name.startswith("sqlite_")}
        for table, plan in mapping.tables.items():
            keys = database.execute(f'PRAGMA foreign_key_list("{table}")').fetchall()
            linked = {(link.to.lower(), c.lower()) for link in plan.links for c in link.columns}
            assert {(key[2].lower(), key[3].lower()) for key in keys} <= linked
            pairs = [joined(database, table, link) for link in plan.links]
            counts = [Counter(row for row, _ in each) for each in pairs]
            ends = list(map(dict, pairs))
            cursor = database.execute(f'SELECT _rowid_, * FROM "{table}"')
            columns = [plan.rename.get(name, name) for name, *_ in cursor.description[1:]]
            for row, *cells in cursor:
                if plan.edge and all(count[row] == 1 for count in counts):
                    values = next(join_edges)[3]
                    start, end = ((k.to, e[row]) for k, e in zip(plan.links, ends, strict=True))
                    wanted.append((start, end))
                else:
                    ids[table, row], name, labels, values = next(nodes)
                    assert name.strip()
                    assert plan.edge or labels == (plan.label,)
                for column, cell in zip(columns, cells, strict=True):
                    value = values.get(column, values.get(f"{column}_text"))
                    assert agrees(cell, value), (table, column, cell, value)
            for link, each in zip(plan.links, pairs, strict=True):
                wanted += [((table, a), (link.to, b)) for a, b in each if (table, a) in ids]
    assert next(nodes, None) is None
    assert len(set(ids.values())) == len(ids)
    found = Counter(zip(graph.edges.sources, graph.edges.targets, strict=True))
    assert found == Counter((ids[start], ids[end]) for start, end in wanted)


@each_database
@pytest.mark.filterwarnings("ignore:Parsing dates")
def test_counts_links_and_values_agree_with_sql(shared, file):
    check_against_sql(shared / file, sound(shared / file))


@each_database
def test_neo4j_holds_that_same_graph(kb, shared, file, request):
    (result,) = kb.load_domain(shared / file, embeddings=False)
    request.addfinalizer(lambda: kb.drop(result.name))
    assert stored(kb, result.name) == content(sound(shared / file).graph)
    assert kb.load_domain(shared / file, embeddings=False)[0].changes == 0


def test_most_keys_are_found_again_once_they_are_undeclared(shared):
    declared, inferred = set(), set()
    for path in SPIDER:
        tables = {table.name: table for table in read_sqlite(path, Mapping(), []) if table.size}
        for name, table in tables.items():
            declared |= {(path, name, frozenset(link.columns), link.to) for link in table.links}
            table.key, table.links = (), []
        for name, plan in Planner(tables, Mapping(), None, is_kept=False).mapping().tables.items():
            inferred |= {(path, name, frozenset(link.columns), link.to) for link in plan.links}
    assert len(declared & inferred) >= 0.9 * len(inferred)
    assert len(declared & inferred) >= 0.88 * len(declared)
