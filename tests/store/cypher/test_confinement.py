import pytest

from kgplatform import KgError
from kgplatform.store.cypher.confinement import confine
from kgplatform.store.read import confined
from tests.support import FILMS


def run(kb, domain, query):
    return kb._catalog.read(domain, lambda stored: confined.run(stored, query, 100))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("MATCH ()-[r]->() RETURN count(r)", 10),
        ("match (n) return count(*);", 7),
        ("MATCH (a), (b) RETURN count(*)", 49),
        ("MATCH (:Person|`Feature Film`) RETURN count(*)", 7),
        ("MATCH (n:!Person) RETURN count(n)", 3),
        ("MATCH (n:Person:Kg) RETURN count(n)", 4),
        ("MATCH (n IS Person) RETURN count(n)", 4),
        ("MATCH (n:%) RETURN count(n)", 7),
        ("MATCH ({name: 'Bo Reed'}) RETURN count(*)", 1),
        ("MATCH (n WHERE n.born > (1900 + 60)) RETURN count(n)", 2),
        ("MATCH (WHERE true) RETURN count(*)", 7),
        ("MATCH (where) RETURN count(where)", 7),
        ("MATCH (a {id: 'bo'}), return = (b) RETURN count(*)", 7),
        ("MATCH /* ( */ ( // )\n n) RETURN count(n)", 7),
        ("MATCH (n) WHERE n.name <> 'MATCH (x) \\' (y)' RETURN count(n)", 7),
        ("OPTIONAL MATCH ((n)) RETURN count(n)", 7),
        ("MATCH ((a)-[:FOLLOWS]->(b)){1,2} RETURN count(*)", 3),
        ("MATCH p = ANY SHORTEST (a {id: 'di'})-[:FOLLOWS]->+(b) RETURN count(p)", 2),
        ("MATCH p = shortestPath((a {id: 'di'})-[*]-(b {id: 'ada'})) RETURN sum(length(p))", 2),
        ("RETURN COUNT { (n) }", 7),
        ("MATCH (show), (use) RETURN count(DISTINCT show)", 7),
        ("MATCH (match) WITH match, (1 + 1) AS x RETURN count(*)", 7),
        ("RETURN COUNT { (), () }", 49),
        ("RETURN COUNT { p = (n:Person) WHERE (n.born > 1960) }", 2),
        ("RETURN COUNT { ANY SHORTEST (n) }", 7),
        ("RETURN size(COLLECT { MATCH (n) RETURN n })", 7),
        ("RETURN size([(a)-->(b) | b])", 10),
        ("RETURN CASE WHEN EXISTS { (:Concept) } THEN 1 ELSE 0 END", 0),
        ("RETURN CASE WHEN exists((:Concept)--()) THEN 1 ELSE 0 END", 0),
        ("CALL () { MATCH (n) RETURN n UNION ALL MATCH (n) RETURN n } RETURN count(n)", 14),
        ("MATCH (n) CALL (n) { MATCH (n)-->(m) RETURN m } RETURN count(DISTINCT (m))", 5),
        ("MATCH (n:Person) WHERE NOT (n)-[:ACTED_IN]->() AND (n:Person) RETURN count(n)", 2),
        ("MATCH (n {id: 'bo'}) RETURN (n.born) - (1900) + date.truncate('year', date()).day", 71),
        (
            "WITH 'Set Theory' AS name RETURN size([x IN [1] WHERE (x) > 0])",
            1,
        ),
    ],
)
def test_a_query_sees_its_own_domain_only(kb, films, course, query, expected):
    assert run(kb, films, query).rows == [[[expected]]]


@pytest.mark.parametrize(
    "query",
    [
        "INSERT (:X)",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) RETURN n; MATCH (n) RETURN n",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "CALL db.labels()",
        "CALL db.labels",
        "CALL `db`.`labels`() YIELD label RETURN label",
        "SHOW INDEXES",
        "USE system SHOW USERS",
        "CYPHER runtime=slotted MATCH (n) RETURN n",
        "RETURN apoc.version()",
        "MATCH \\u0028n) RETURN count(n)",
        "MATCH (n:$('Concept')) RETURN n",
        "RETURN size([(a)\N{EM DASH}\N{EM DASH}(b) | b])",
        "MATCH (n RETURN n",
        "RETURN 'open",
    ],
)
def test_what_could_write_or_reach_further_is_refused(kb, films, query):
    with pytest.raises(KgError, match=r"may not use|not read-only|closed"):
        run(kb, films, query)


def test_names_of_other_domains_and_unknown_properties_are_warned_of(kb, films, course):
    warnings = run(kb, films, "MATCH (n:Concept)-[:DEPENDS_ON]->() RETURN n.shoe_size").warnings
    assert warnings[:2] == [
        "There is no label Concept.",
        "There is no relationship type DEPENDS_ON.",
    ]
    assert "shoe_size" in warnings[2]


def test_a_node_added_by_hand_is_seen(kb, load):
    name = load(FILMS).name
    kb.cypher("CREATE (:Kg:Person {domain: $d, id: 'e', name: 'Ed'})", {"d": name}, write=True)
    assert run(kb, name, "MATCH (n:Person) RETURN count(n)").rows == [[[5]]]


def test_the_match_modes_of_later_servers_are_confined_too():
    query = confine("MATCH REPEATABLE ELEMENTS (a), (b) RETURN 1", "D").query
    assert query == "MATCH REPEATABLE ELEMENTS (a:D), (b:D) RETURN 1"
