from datetime import date

import pytest

from kgplatform.formats.relational import database
from tests.formats.relational.support import SHOP, edges, nodes, read, sound, sqlite, warnings


@pytest.fixture
def graph_of(tmp_path):
    return lambda script: sound(sqlite(tmp_path / "data.db", script))


def test_rows_become_nodes_and_keys_become_edges(graph_of, monkeypatch):
    monkeypatch.setattr(database, "ROWS_AT_ONCE", 1)
    parsed = graph_of(SHOP)
    assert [node[:3] for node in parsed.graph.nodes] == [
        ("customers:1", "Ann", ("Customer",)),
        ("customers:2", "Bob", ("Customer",)),
        ("orders:7", "Order 7", ("Order",)),
        ("orders:8", "Order 8", ("Order",)),
        ("products:T-1", "Tea", ("Product",)),
        ("products:C-1", "Cup", ("Product",)),
    ]
    assert nodes(parsed)["orders:7"] == {"order_no": 7, "placed": date(2024, 3, 1), "buyer": 1}
    assert list(parsed.graph.edges)[:2] == [
        ("customers:2", "REFERRED_BY", "customers:1", {}),
        ("orders:7", "HAS_PRODUCT", "products:T-1", {"order_no": 7, "sku": "T-1", "quantity": 3}),
    ]
    assert ("orders:8", "HAS_BUYER", "customers:2") in edges(parsed)
    assert (len(parsed.graph.edges), parsed.warnings) == (6, [])


def test_no_value_is_lost(graph_of):
    parsed = graph_of("""
        CREATE TABLE sites (id INT PRIMARY KEY, name, domain, site_id, kg_x, photo, mixed, big,
            raw, size, ratio, "a ""b"":c%");
        INSERT INTO sites VALUES (1, ' A ', 'a.org', 'x', 1, x'00ff', 1, '123456789012345678901',
            CAST(x'636166e9' AS TEXT), '12', 9e999, ''),
            (2, NULL, NULL, NULL, NULL, NULL, 'two', 9223372036854775807, NULL, 'N/A', 0.5, NULL);
    """)
    assert nodes(parsed) == {
        "sites:1": {
            "site_id_2": 1,
            "site_name": " A ",
            "site_domain": "a.org",
            "site_id": "x",
            "site_kg_x": 1,
            "photo": "0x00ff",
            "mixed": 1,
            "big": "123456789012345678901",
            "raw": "caf\\xe9",
            "size": 12,
            "ratio_text": "inf",
            'a "b":c%': "",
        },
        "sites:2": {
            "site_id_2": 2,
            "mixed": "two",
            "big": 2**63 - 1,
            "size_text": "N/A",
            "ratio": 0.5,
        },
    }
    assert parsed.graph.nodes.names == ["A", "Site 2"]
    assert "1 text(s) are not UTF-8" in warnings(parsed)


def test_join_rows_that_repeat_or_dangle_are_all_kept(graph_of):
    parsed = graph_of(f"{SHOP} INSERT INTO order_products VALUES (8, 'T-1', 2), (8, 'gone', 9);")
    assert edges(parsed).count(("orders:8", "HAS_PRODUCT", "products:T-1")) == 2
    (loose,) = (i for i in nodes(parsed) if i.startswith("order_products"))
    assert nodes(parsed)[loose] == {"order_no": 8, "sku": "gone", "quantity": 9}
    assert (loose, "HAS_ORDER", "orders:8") in edges(parsed)
    assert "1 row(s) have a sku that is not in 'products'" in warnings(parsed)


def test_a_key_that_points_nowhere_is_counted_and_kept(graph_of):
    parsed = graph_of(f"""{SHOP}
        INSERT INTO orders VALUES (9, NULL, 5), (10, NULL, 5), (11, NULL, NULL);
        CREATE TABLE notes (text, topic REFERENCES absent (id));""")
    assert "2 row(s) have a buyer that is not in 'customers'" in warnings(parsed)
    assert "topic refers to a key of 'absent' that is not there" in warnings(parsed)
    assert nodes(parsed)["orders:9"]["buyer"] == 5


def test_keys_match_as_they_do_in_sql(graph_of):
    parsed = graph_of("""
        CREATE TABLE rooms (wing TEXT, no TEXT, PRIMARY KEY (wing, no));
        CREATE TABLE tags (tag TEXT COLLATE NOCASE PRIMARY KEY);
        CREATE TABLE hosts (id INTEGER PRIMARY KEY);
        CREATE TABLE talks (id INT PRIMARY KEY, w, n, tag REFERENCES TAGS (TAG),
            host TEXT REFERENCES hosts, FOREIGN KEY (w, n) REFERENCES rooms);
        INSERT INTO rooms VALUES ('a|b', 'c'), ('a', 'b|c');
        INSERT INTO tags VALUES ('SQL');
        INSERT INTO hosts VALUES (7);
        INSERT INTO talks VALUES (1, 'a', 'b|c', 'sql', '07');
    """)
    assert [edge[1:] for edge in edges(parsed)] == [
        ("HAS_HOST", "hosts:7"),
        ("HAS_ROOM", "rooms:a|b%7Cc"),
        ("HAS_TAG", "tags:SQL"),
    ]


def test_rows_with_no_key_keep_their_ids_when_others_are_added(graph_of):
    before = nodes(graph_of("CREATE TABLE log (n, m); INSERT INTO log VALUES (1,2), (1,2), (3,4);"))
    after = nodes(graph_of("INSERT INTO log (rowid, n, m) VALUES (0, 5, 6), (-1, 1, 2);"))
    assert (len(before), len(after)) == (3, 5)
    assert before.items() <= after.items()


def test_a_join_table_that_is_referred_to_or_has_its_own_identity_is_nodes(graph_of):
    mapping = graph_of(f"""{SHOP}
        CREATE TABLE reviews (id INT PRIMARY KEY, c REFERENCES customers, p REFERENCES products, s);
        CREATE TABLE customer_products (id INT PRIMARY KEY, p REFERENCES products,
            c REFERENCES customers);
        CREATE TABLE returns (o, s, FOREIGN KEY (o, s) REFERENCES order_products (order_no, sku));
    """).mapping
    assert (mapping.of("reviews").label, mapping.of("order_products").edge) == ("Review", None)
    assert [link.to for link in mapping.of("customer_products").links] == ["customers", "products"]
    assert mapping.of("customer_products").edge == "HAS_PRODUCT"


def test_tables_never_share_a_label_or_take_one_of_ours(graph_of):
    tables = ("item", "items", "kg", "顧客")
    parsed = graph_of("".join(f"CREATE TABLE {t} (n); INSERT INTO {t} VALUES (1);" for t in tables))
    assert parsed.graph.nodes.labels == [("Item",), ("Items",), ("KgRow",), ("顧客",)]


def test_a_database_is_known_by_its_content_and_is_not_written_to(tmp_path):
    path = sqlite(tmp_path / "odd #1?.csv", SHOP)
    before = path.read_bytes()
    assert len(sound(path).graph.nodes) == 6
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    path.write_bytes(before[:5000])
    assert "malformed" in read(path).errors[0].message
    assert "no table with any rows" in str(
        read(sqlite(tmp_path / "e", "CREATE TABLE t (n)")).errors
    )
