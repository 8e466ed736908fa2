import sqlite3
from contextlib import closing

import pytest

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT, age INTEGER, sex TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, title TEXT, price REAL, kind TEXT);
CREATE TABLE invoices (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, total REAL, issued DATE
);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY, invoice_id INTEGER REFERENCES invoices,
    product_id INTEGER REFERENCES products, unit_price REAL, quantity INTEGER
);
INSERT INTO customers VALUES
    (1, 'Ann Lee', 'USA', 30, 'F'), (2, 'Bob Ray', 'France', 50, 'M'),
    (3, 'Cy Moss', 'USA', 61, 'M'), (4, 'Di Vale', 'Spain', NULL, 'F');
INSERT INTO products VALUES
    (1, 'Trombone', 90, 'brass'), (2, 'Flute', 10, 'wind'), (3, 'Tuba', 200, 'brass');
INSERT INTO invoices VALUES
    (1, 1, 90.5, '2021-01-20'), (2, 1, 10, '2022-03-04'), (3, 2, 1.5, '2022-04-03');
INSERT INTO lines VALUES (1, 1, 1, 90, 1), (2, 2, 2, 5, 2), (3, 3, 2, 0.5, 3);
"""
WORDS = """
[values]
USA = ["United States"]
[paths]
"(Customer)<-[HAS_CUSTOMER]-(Invoice)<-[HAS_INVOICE]-(Line)-[HAS_PRODUCT]->(Product)" = ["bought"]
[measures]
"Line.unit_price * quantity" = ["revenue"]
"""


@pytest.fixture(scope="session")
def shop(kb, tmp_path_factory):
    """A small database with a vocabulary."""
    folder = tmp_path_factory.mktemp("shop")
    with closing(sqlite3.connect(folder / "music-shop.sqlite")) as database:
        database.executescript(SHOP)
    (folder / "words.toml").write_text(WORDS)
    path, words = folder / "music-shop.sqlite", folder / "words.toml"
    return kb.load_domain(path, embeddings=False, vocabulary=words)[0].name
