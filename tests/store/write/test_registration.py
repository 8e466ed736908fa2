import pytest

from kgplatform import KgError
from kgplatform.plan import Anchor, Plan, Step, Walk
from tests.support import clean, stored

THEIRS = "MATCH (n:Person|Book WHERE NOT n:Kg)"


@pytest.fixture
def library(kb, films):
    """The user's own graph. It shares the label Person with a domain that we loaded."""
    kb.cypher(
        """CREATE (ann:Person {code: 1, name: 'Ann Lee', domain: 'theirs'}),
                  (raj:Person:Editor {code: 2, name: 'Raj Rao'}),
                  (tides:Book {code: 3, title: 'On Tides', year: 1999}),
                  (moss:Book {code: 4, title: 'Moss and Ferns', year: 2011}),
                  (ann)-[:WROTE {share: 0.5}]->(tides), (ann)-[:WROTE]->(moss),
                  (raj)-[:WROTE]->(tides), (raj)-[:EDITED]->(moss),
                  (ann)-[:LIVES_IN]->(:Town {name: 'Outside'})""",
        write=True,
    )
    yield
    kb.cypher("MATCH (n:Person|Book|Town WHERE NOT n:Kg) DETACH DELETE n", write=True)


def snapshot(kb):
    return kb.cypher(
        f"""{THEIRS} RETURN elementId(n), labels(n), properties(n),
            [(n)-[r]-(m) | [elementId(r), properties(r), elementId(m)]] ORDER BY elementId(n)"""
    )


@pytest.mark.parametrize(
    "id_key",
    [["--id-key", "code"], pytest.param([], marks=pytest.mark.system)],
    ids=["key", "element id"],
)
def test_their_graph_is_unchanged_by_register_ask_bench_and_drop(kb, kg, library, id_key, tmp_path):
    before = snapshot(kb)
    result = kg("register", "library", "--label", "Person", "--label", "Book", *id_key, "--json")
    assert [(d["nodes"], d["edges"]) for d in result.json["domains"]] == [(4, 4)]
    assert snapshot(kb) == before

    assert kb.search("plants", "library")[0]["name"] == "Moss and Ferns"
    assert kb.ask("What is On Tides?", "library").items == ["On Tides", "Book"]
    (ann,) = kb.find("ann lee", "library")
    everything = kb.run(Plan(Walk(Anchor(ann.id), Step(direction="any"), None)), "library")
    assert everything.items == ["Moss and Ferns", "On Tides", "Raj Rao"]
    scores = kb.bench("library", retrievers="random", per_category=2).retrievers["random"]
    assert (scores["failed"], scores["metrics"]["relationship_precision"]) == (0, 1)
    kb.export("library", tmp_path)
    assert [len(part) for part in clean(tmp_path)] == [4, 4]
    assert [node[:3] for node in clean(tmp_path)[0]] == [n[:3] for n in stored(kb, "library")[0]]
    assert snapshot(kb) == before

    kb.drop("library")
    assert snapshot(kb) == before
    assert kb.cypher("MATCH (n:KgName) RETURN n") == []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("library", {"labels": "book"}, "No node of yours has the label 'book'"),
        ("library", {"labels": "Feature Film"}, "No node of yours"),
        ("library", {"labels": ["Person", "Book"], "id_key": "year"}, "does not identify"),
        ("library", {"labels": "Book", "name_key": "isbn"}, "--name-key"),
        ("films", {"labels": "Book"}, "already a loaded domain"),
    ],
)
def test_mistakes_are_named(kb, library, name, options, message):
    with pytest.raises(KgError, match=message):
        kb.register(name, **options)


def test_a_models_query_stays_inside_the_registered_labels(kb, library, model, ask):
    kb.register("library", ["Person", "Book"], embeddings=False)
    model.says("MATCH (a)-[*]->(b) RETURN count(*)", "MATCH ()-[r]->() RETURN count(r)")
    assert ask("How many edges?", "library", "text2cypher").value == 4
    assert "variable-length" in model.heard()
    kb.drop("library")


@pytest.fixture
def office(kb):
    kb.cypher(
        """CREATE (a:Clerk {id: 1, title: 'Dr', firstName: 'Ann', lastName: 'Lee', note: ' '}),
                  (b:Clerk {id: 2, title: 'Dr', lastName: 'Rao'}), (:Memo {id: 3, path: 'a.txt'}),
                  (:Visit {id: 4, at: localtime('09:15')}), (:Memo {id: 5, name: 'Rota'}),
                  (a)-[:PAID]->(b), (a)-[:PAID]->(b)""",
        write=True,
    )
    yield ["Clerk", "Memo", "Visit"]
    kb.drop("office")
    kb.cypher("MATCH (n:Clerk|Memo|Visit) DETACH DELETE n", write=True)


def test_their_nodes_get_readable_names_and_export_as_they_are(kb, office, tmp_path, caplog):
    kb.register("office", office, embeddings=False)
    nodes, edges = stored(kb, "office")
    assert [node[1] for node in nodes] == ["Ann Lee", "Rao", "a.txt", "Visit 4", "Rota"]
    for format_name in ("tables", "graphml"):
        kb.export("office", tmp_path / format_name, format=format_name)
        exported = clean(tmp_path / format_name)
        assert ([node[:3] for node in exported[0]], exported[1]) == ([n[:3] for n in nodes], edges)
        assert "('note', ' ')" in exported[0][0][3]
    assert len(edges) == 2

    kb.register("office", office, name_key="title", embeddings=False)
    assert "all 2 Clerk nodes are named 'Dr'" in caplog.text
