import json

import networkx as nx
import pytest

from kgplatform.core.graph import Graph
from kgplatform.documents.communities import communities_of
from kgplatform.documents.extraction import ChunkFacts, Entity, Triple
from kgplatform.documents.resolution import resolve
from kgplatform.models.embedder import embedder_named
from tests.scripted import Say
from tests.support import COURSE, stored, write_files

NO_VECTORS = "--no-embeddings"
REPORT = {"title": "A group", "summary": "They are related."}


def facts(*triples):
    """A model's reply. Each triple is written "Name:Type", "predicate", "Name:Type"."""
    ends = [end.split(":") for triple in triples for end in triple[::2]]
    return {
        "entities": [{"name": name, "type": kind, "description": ""} for name, kind in ends],
        "relations": [
            {"source": a.split(":")[0], "type": kind, "target": b.split(":")[0]}
            for a, kind, b in triples
        ],
    }


ADA = facts(("Ada:Person", "works for", "Acme Ltd:Company"))
BO = facts(("Bo:person", "worksFor", "ACME Ltd.:Organization"))
FILES = {"a.md": "Ada works for Acme Ltd.", "b.md": "Bo works for ACME Ltd."}


def triples(kb, domain):
    query = """MATCH (a {domain: $domain})-[r {extracted: true}]->(b)
        RETURN a.name AS a, type(r) AS type, b.name AS b, r.chunks AS chunks"""
    return {
        (row["a"], row["type"], row["b"]): row["chunks"]
        for row in kb.cypher(query, {"domain": domain})
    }


def resolved(*replies):
    by_chunk = {
        str(index): ChunkFacts(
            tuple(Entity(**each) for each in reply["entities"]),
            tuple(Triple(**each) for each in reply["relations"]),
        )
        for index, reply in enumerate(replies)
    }
    return resolve(by_chunk, embedder_named("all-MiniLM-L6-v2"))


def test_spellings_merge_and_namesakes_do_not():
    planet = facts(("Mercury:Planet", "orbits", "the Sun:Star"))
    metal = facts(("Mercury:Metal", "is sold by", "Acme:Corporation"))
    graph = resolved(ADA, BO, planet, metal)
    assert sorted(zip(graph.nodes.names, graph.nodes.labels, strict=True)) == [
        ("Acme Ltd", ("Company",)),
        ("Ada", ("Person",)),
        ("Bo", ("Person",)),
        ("Mercury", ("Metal",)),
        ("Mercury", ("Planet",)),
        ("the Sun", ("Star",)),
    ]
    assert graph.edges.types == ["WORKS_FOR", "WORKS_FOR", "ORBITS", "IS_SOLD_BY"]


def test_communities_come_in_levels():
    graph = Graph()
    network = nx.ring_of_cliques(60, 4)
    for node in network:
        graph.nodes.append(str(node), f"N{node}", ("Thing",), {})
    for source, target in network.edges:
        graph.edges.append(str(source), "KNOWS", str(target), {})
    found = {each.id: each for each in communities_of(graph)}
    children = [each for each in found.values() if each.level]
    assert sum(len(each.members) for each in found.values() if not each.level) == 240
    assert children
    assert all(set(each.members) < set(found[each.parent].members) for each in children)
    assert list(found) == [each.id for each in communities_of(graph)]


def test_only_what_changed_is_extracted_and_only_its_own_facts_leave(model, ingest, kb, name):
    model.says(429, 429, 429, ADA, BO, REPORT)
    result = ingest(FILES, "--extract")
    assert [result[key] for key in ("entities", "relations", "communities", "failed")] == [
        3,
        2,
        1,
        [],
    ]
    (chunk,) = triples(kb, name)["Ada", "WORKS_FOR", "Acme Ltd"]
    query = "MATCH (c:Chunk {id: $id})-[:MENTIONS]->(n) RETURN c.source AS source, count(n) AS n"
    assert kb.cypher(query, {"id": chunk}) == [{"source": "notes/a.md", "n": 2}]

    model.says(500)
    assert (ingest({}, "--extract")["entities"], model.requests) == (3, [])

    model.says(facts(("Cy:Person", "works for", "Acme Ltd:Company")), REPORT)
    ingest({"b.md": "Cy works for Acme Ltd."}, "--extract")
    assert len(model.requests) == 2
    assert "Ada" not in model.heard(0)

    model.says(500)
    kb.remove("notes/b.md", name)
    assert list(triples(kb, name)) == [("Ada", "WORKS_FOR", "Acme Ltd")]
    query = "MATCH (n {domain: $name}) RETURN properties(n) AS all"
    assert "Cy" not in str(kb.cypher(query, {"name": name}))
    assert not model.requests


def test_a_later_namesake_takes_no_id_edge_or_note(model, ingest, kb, name):
    model.says(facts(("Bo:Person", "got", "B-:C++ grade")), REPORT)
    ingest({"b.md": "Bo got B-."}, "--extract", NO_VECTORS)
    grades = "MATCH (n:`C++Grade` {domain: $d}) "
    kb.cypher(grades + "SET n.note = n.id", {"d": name}, write=True)
    model.says(facts(("Ada:Person", "मिला", "B+:C++ grade")), REPORT)
    ingest({"a.md": "Ada got B+."}, "--extract", NO_VECTORS)
    assert set(triples(kb, name)) == {("Bo", "GOT", "B-"), ("Ada", "मिला", "B+")}
    noted = kb.cypher(grades + "WHERE n.note = n.id RETURN n.name AS name", {"d": name})
    assert noted == [{"name": "B-"}]


@pytest.mark.system
def test_what_failed_is_listed_and_tried_again(model, ingest, kb, name):
    nested = {
        "entities": [{"name": {"first": "Bo"}, "type": "P", "description": ""}],
        "relations": [],
    }
    cut = Say(json.dumps(BO)[:40], stop="max_tokens")
    model.says(ADA, nested, nested, cut, cut, REPORT)
    result = ingest(FILES | {"c.md": "Cy is idle."}, "--extract")
    assert [each["source"] for each in result["failed"]] == ["notes/b.md", "notes/c.md"]
    assert [kind for _, kind, _ in triples(kb, name)].count("WORKS_FOR") == 1
    model.says(BO, facts(), REPORT)
    result = ingest({}, "--extract")
    assert (result["failed"], result["extracted"], result["relations"]) == ([], 2, 2)


def test_a_reply_off_its_schema_keeps_what_fits(model, ingest, kb, name, tmp_path):
    ontology = write_files(tmp_path, {"o.json": '{"relations": ["works for"]}'}) / "o.json"
    copied = ("Mira Olsen:Person", "works for", "Acme:Company")
    reply = facts(("Ada:Person", "works for", "Acme:Company"), ("Ada:P", "likes", "Bo:P"), copied)
    del reply["entities"][0]["description"]
    reply["relations"][0]["confidence"] = 0.9
    model.says(reply, REPORT)
    assert ingest({"a.md": FILES["a.md"]}, "--ontology", ontology, NO_VECTORS)["failed"] == []
    assert list(triples(kb, name)) == [("Ada", "works for", "Acme")]


def test_a_failed_report_is_named(model, kg, name, tmp_path):
    model.says(ADA, "not JSON")
    folder = write_files(tmp_path, {"a.md": FILES["a.md"]})
    assert "the report on A" in kg("ingest", folder, "-d", name, "--extract", NO_VECTORS).stderr


def test_an_import_leaves_no_earlier_extraction_behind(model, ingest, load, kb, name, shared):
    model.says(ADA, REPORT)
    load(COURSE)
    ingest({"a.md": FILES["a.md"]}, "--extract", NO_VECTORS)
    kb.load_domain(shared / "graphrag" / "dulce-v3", name=name, embeddings=False, replace=True)
    assert [row["name"] for row in kb.domains() if name in row["name"]] == [name]


@pytest.mark.system
def test_an_interrupted_run_resumes(model, ingest, kg, name, tmp_path):
    model.says(ADA, 401)
    kg("ingest", write_files(tmp_path / "notes", FILES), "-d", name, "--extract", code=1)
    model.says(BO, REPORT)
    assert (ingest({}, "--extract")["relations"], len(model.requests)) == (2, 2)


def test_the_cost_is_estimated_before_anything_is_spent(model, ingest, kb, kg, name, tmp_path):
    assert ingest(FILES, "--extract", "--dry-run")["estimate"]["cost_usd"] > 0
    refused = kg(
        "ingest", tmp_path / "notes", "-d", name, "--extract", "--max-cost", "0.0001", code=1
    )
    assert "Estimate: about 3 model calls" in refused.stderr
    assert not model.requests
    assert name not in [row["name"] for row in kb.domains()]


def test_without_a_model_extraction_says_how_to_set_one(kg, name, tmp_path):
    assert "KG_MODEL" in kg("ingest", tmp_path, "-d", name, "--extract", code=1).stderr


def test_an_ontology_binds_the_model_and_is_remembered(model, ingest, kb, name, tmp_path):
    ontology = {"relations": [{"name": "works for", "source": "Person", "target": "Company"}]}
    write_files(tmp_path, {"ontology.json": json.dumps(ontology)})
    model.says(ADA, REPORT)
    ingest({"a.md": FILES["a.md"]}, "--ontology", tmp_path / "ontology.json", "--chunks", "side")
    model.says(BO)
    assert len(ingest(FILES, "--extract")["failed"]) == 1
    assert list(triples(kb, name)) == [("Ada", "works for", "Acme Ltd")]
    assert not kb.cypher("MATCH (:Chunk {domain: $d})-[r:MENTIONS]->() RETURN r", {"d": name})
    answer = kb.ask("Who employs Ada?", name, retriever="graphrag-local")
    assert answer.evidence.passages[0].source == "notes/a.md"


def test_a_type_in_another_case_gets_the_ontologys(model, ingest, kb, name, tmp_path):
    ontology = {"relations": [{"name": "works for", "source": "Person", "target": "Company"}]}
    write_files(tmp_path, {"ontology.json": json.dumps(ontology)})
    shouted = ("Bo:PERSON", "Works For", "Acme Ltd:company")
    model.says(facts(("Ada:Person", "works for", "Acme Ltd:Company"), shouted), REPORT)
    ingest({"a.md": "Ada and Bo work for Acme Ltd."}, "--ontology", tmp_path / "ontology.json")
    assert set(triples(kb, name)) == {(who, "works for", "Acme Ltd") for who in ("Ada", "Bo")}


@pytest.mark.system
def test_extracted_facts_stay_apart_from_a_graph_that_is_loaded_later(
    model, ingest, load, kb, name
):
    model.says(facts(("Limit:Concept", "depends on", "Chain Rule:Concept")), REPORT)
    ingest({"a.md": "A limit depends on the chain rule."}, "--extract")
    load(COURSE)
    assert [len(part) for part in stored(kb, name)] == [14, 18]
    assert list(triples(kb, f"{name}/extracted")) == [("Limit", "DEPENDS_ON", "Chain Rule")]
    assert [row["name"] for row in kb.domains() if name in row["name"]] == [name]
    question = "What are the prerequisites for Limit?"
    assert sorted(kb.ask(question, name).items) == ["Function", "Graphing"]
    local = kb.ask(question, name, retriever="graphrag")
    assert (sorted(local.items), len(local.edges)) == (["Chain Rule", "Limit"], 1)
    kb.drop(name)
    assert not kb.cypher("MATCH (n) WHERE n.domain STARTS WITH $d RETURN n", {"d": name})


def test_the_suite_scores_triples_with_and_without_the_ontology(model, kg, tmp_path):
    gold = [
        {"sub": "Ada", "rel": "worksFor", "obj": "Acme_Ltd"},
        {"sub": "A", "rel": "r", "obj": "B"},
    ]
    files = {
        "jobs.jsonl": json.dumps({"sent": FILES["a.md"], "triples": gold}),
        "ontology.json": '{"relations": ["works for"]}',
    }
    model.says(ADA, "not JSON")
    options = ["--questions", write_files(tmp_path, files), "--html", tmp_path / "page.html"]
    bound, free = (
        kg("bench", "--suite", "extraction", *options, "--json").json["retrievers"].values()
    )
    assert (bound["metrics"]["precision"], bound["metrics"]["recall"]) == (1, 0.5)
    assert (free["failed"], free["metrics"]["f1"]) == (1, 0)
    assert "Acme_Ltd" not in model.heard(0)
    assert "Pair F1" in kg("report").stdout
