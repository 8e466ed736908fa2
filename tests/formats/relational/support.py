import sqlite3
from contextlib import closing

from kgplatform.formats.format import ReadOptions
from kgplatform.formats.inputs import find_inputs

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT,
    referred_by INTEGER REFERENCES customers);
CREATE TABLE products (sku TEXT PRIMARY KEY, title TEXT, price REAL);
CREATE TABLE orders (order_no INTEGER PRIMARY KEY, placed TEXT, buyer INTEGER REFERENCES customers);
CREATE TABLE order_products (order_no REFERENCES orders, sku REFERENCES products, quantity INT);
INSERT INTO customers VALUES (1, 'Ann', 'ann@x.org', NULL), (2, 'Bob', 'bob@x.org', 1);
INSERT INTO products VALUES ('T-1', 'Tea', 2.5), ('C-1', 'Cup', 4);
INSERT INTO orders VALUES (7, '2024-03-01', 1), (8, '2024-03-02', 2);
INSERT INTO order_products VALUES (7, 'T-1', 3), (7, 'C-1', 1), (8, 'T-1', 2);
"""


def sqlite(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def read(place, **options):
    (found,) = find_inputs([place], mapped="mapping" in options)
    return found.read(ReadOptions(**options))


def sound(place, **options):
    parsed = read(place, **options)
    assert parsed.errors == []
    return parsed


def nodes(parsed):
    return {node_id: properties for node_id, _, _, properties in parsed.graph.nodes}


def edges(parsed):
    return sorted(edge[:3] for edge in parsed.graph.edges)


def warnings(parsed):
    return "\n".join(map(str, parsed.warnings))
