import pytest

from tests.formats.relational.support import SHOP, edges, nodes, read, sound, sqlite
from tests.support import content, write_files


@pytest.fixture
def shop(tmp_path):
    return sqlite(tmp_path / "shop.db", SHOP)


def mapping(folder, text):
    return write_files(folder, {"mapping.toml": text}) / "mapping.toml"


def test_a_written_mapping_gives_the_same_graph(shop, tmp_path):
    sqlite(shop, 'CREATE TABLE "a.""b\xa0é" ("x\ny"); INSERT INTO "a.""b\xa0é" VALUES (1);')
    first = sound(shop)
    again = sound(shop, mapping=mapping(tmp_path, first.mapping.to_toml()))
    assert (again.mapping, content(again.graph)) == (first.mapping, content(first.graph))


def test_everything_can_be_edited(shop, tmp_path):
    text = """
        [tables.customers]
        label = "Client"
        key = "email"
        name = ["name", "id"]
        leave_out = ["email"]
        rename = { referred_by = "sponsor" }
        links = []
        [tables.products]
        skip = true
        [tables.orders]
        links = [{ columns = "buyer", to = "customers", key = "id", type = "PLACED_BY" }]
    """
    parsed = sound(shop, mapping=mapping(tmp_path, text))
    _, name, labels, properties = list(parsed.graph.nodes)[1]
    assert (name, labels) == ("Bob 2", ("Client",))
    assert properties == {"customer_id": 2, "customer_name": "Bob", "sponsor": 1}
    assert {edge[1] for edge in edges(parsed)} == {"PLACED_BY", "HAS_ORDER"}
    assert not any(word in repr(parsed.graph) for word in ("x.org", "Tea"))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("[tables.Customers]", 1, "Did you mean 'customers'?"),
        ("[tables.orders]\n[tables.customers]\nleave_out = ['emial']", 3, "Did you mean 'email'?"),
        ("[tables.orders]\nlable = 'X'", 2, "'lable' is not a setting"),
        ("[tables.orders]\nkey = 3", 2, "wrong kind"),
        ("[tables.orders]\nlabel = X", 2, "not valid TOML"),
        ('[tables.orders]\nlabel = "KgDomain"', 2, "uses 'KgDomain' itself"),
        ('[tables.orders]\nedge = "X"', 2, "only if it has two links"),
        ('[tables.orders]\nrename = { placed = "buyer" }', 2, "two columns"),
        ('[tables.orders]\nlinks = [{ columns = "buyer", to = "x" }]', 2, "'x' is not a table"),
        ('[tables.orders]\nlinks = [{columns = "buyer", to = "order_products"}]', 2, "a `key`"),
    ],
)
def test_a_faulty_mapping_is_refused_with_its_line(shop, tmp_path, text, line, message):
    error = read(shop, mapping=mapping(tmp_path, text)).errors[0]
    assert (error.path.name, error.line) == ("mapping.toml", line)
    assert message in error.message


def test_a_kept_mapping_follows_the_schema_and_remembers_what_was_taken_out(shop, tmp_path):
    text = "[tables.customers]\nlinks = []\nleave_out = 'email'\n[tables.products]\nname = 'price'"
    kept = sound(shop, mapping=mapping(tmp_path, text)).mapping.model_dump_json()
    script = """ALTER TABLE products DROP COLUMN price;
        ALTER TABLE customers ADD COLUMN favourite REFERENCES products DEFAULT 'T-1';"""
    parsed = sound(sqlite(shop, script), kept_mapping=kept)
    assert {kind for start, kind, _ in edges(parsed) if "customers" in start} == {"HAS_FAVOURITE"}
    assert "email" not in nodes(parsed)["customers:1"]
    assert "Tea" in parsed.graph.nodes.names


def test_a_reload_keeps_the_mapping_the_names_and_hand_edits(kb, kg, shop, tmp_path, request):
    load, file = ("load-domain", shop, "--no-embeddings"), tmp_path / "shop.toml"
    request.addfinalizer(lambda: kb.drop("shop"))
    assert "(:Order)-[:HAS_PRODUCT]->(:Product)" in kg(*load, "--save-mapping", file).stdout
    file.write_text(file.read_text().replace("HAS_BUYER", "PLACED_BY"))
    assert "--force" in kg("validate", shop, "--save-mapping", file, code=1).stderr
    kg(*load, "--mapping", file, "--name-key", "email")
    kb.cypher("MATCH (n:Order {domain: 'shop', order_no: 8}) SET n.note = 'late'", write=True)
    file.unlink()

    sqlite(shop, "INSERT INTO orders VALUES (1, '2024-01-01', 2)")
    assert kg("diff", shop, "--json").json["changes"] == 2
    (result,) = kg(*load, "--json").json["domains"]
    assert (result["changes"], result["mapping"]["tables"]["orders"]["label"]) == (2, "Order")
    query = (
        "MATCH (o {domain: 'shop', note: 'late'})-[:PLACED_BY]->(c) RETURN o.id AS o, c.name AS c"
    )
    assert list(kb.cypher(query)) == [{"o": "orders:8", "c": "bob@x.org"}]


def test_a_name_key_is_kept_for_a_graph_in_any_format(load):
    files = {"nodes.csv": "id,name,code\n1,Austin,AUS\n", "edges.csv": "source,type,target\n"}
    assert load(files).mapping is None
    assert load(files, name_key="code").changes == 1
    assert load(files).changes == 0
    assert load(files, name_key="").changes == 1
