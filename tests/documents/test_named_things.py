"""The graph that an ingest builds with no model, and the second hop along it."""

import threading

import networkx as nx
import pytest

from kgplatform.documents.chunking import chunks_of
from kgplatform.documents.resolution import resolve
from kgplatform.documents.spotting.things import spot
from kgplatform.models.embedder import Embedder
from tests.documents.test_extraction import REPORT, facts
from tests.support import COURSE, stored

HARBOUR = {
    "lamp.md": "# Skerry Lamp\nSkerry Lamp is a lighthouse that was designed by Ines Varga.",
    "varga.md": "# Ines Varga\nInes Varga was an engineer. She grew up in Tornby.",
    "tide.md": "# Tides\nA **neap tide** is the weakest tide of the month, even at Skerry Lamp.",
}
# Nearer to the question below in their words than the text that answers it.
RIVALS = {f"{n}.md": f"Lighthouse {n} has a bright lamp." for n in range(8)}


def edges(kb, domain):
    query = """MATCH (a:Kg {domain: $domain})-[r]->(b)
        RETURN a.name AS a, type(r) AS type, b.name AS b, r.description AS sentence"""
    rows = kb.cypher(query, {"domain": domain})
    return {(*sorted([r["a"], r["b"]]), r["type"]): r["sentence"] for r in rows}


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("# Chapter 2: Optics\nLight bends.\n## Summary\nIt bends.", {"Optics"}),
        ("We met Tom Wood. Later we met Tom Woods.", {"Tom Wood", "Tom Woods"}),
        ("We sold Falk Inc and then Falk GmbH.", {"Falk Inc", "Falk GmbH"}),
        ("# Home (film)\nHome is a film.\n# Rest\nThey went home.", {"Home (film)", "Rest"}),
        ("In May, French pilots left the Bank of Spain.", {"Bank of Spain"}),
        ("Ice that creeps is called a **glacier**.", {"glacier"}),
        ("```sql\nSELECT Big Table\n```", set()),
        ("# Bees\nBees hum.\n## References\nSee Ola Berg.", {"Bees"}),
        ('" " is the space character.', set()),
        ("# कमल\nफूल\n# कमला\nनाम\n# B+\ngood\n# B-\nfair", {"कमल", "कमला", "B+", "B-"}),
        ("Ada (a) (b) (c) (d) (e), " * 20, {"Ada"}),
    ],
)
def test_what_counts_as_a_thing(read, text, things):
    found = spot(chunks_of("a.md", read("a.md", text), 512, 50))
    assert set(resolve({}, None, named=found).nodes.names) == things


def test_the_graph_can_be_searched_asked_and_exported(ingest, kb, kg, name, tmp_path):
    assert ingest(HARBOUR)["communities"]
    assert edges(kb, name)["Ines Varga", "Skerry Lamp", "MENTIONED_WITH"] == (
        "Skerry Lamp is a lighthouse that was designed by Ines Varga."
    )
    assert kb.search("Varga", name)[0]["name"] == "Ines Varga"
    assert "Ines Varga" in kb.ask("What is connected to Skerry Lamp?", name).items
    themes = kb.ask("What are the main themes?", name)
    assert (themes.status, "Skerry Lamp" in themes.text) == ("answered", True)
    kg("export", name, "--out", tmp_path / "out")


def test_being_named_together_answers_no_other_question(ingest, kb, name):
    ingest(HARBOUR, "--no-embeddings")
    for question in ("Who owns Skerry Lamp?", "Who are Ines Varga's relatives?"):
        for retriever in ("auto", "ckg"):
            assert kb.ask(question, name, retriever=retriever).items == []


def test_the_graph_follows_edits_and_steps_aside_for_the_users_own(ingest, load, kb, name):
    ingest(HARBOUR, "--no-embeddings")
    ingest({"lamp.md": HARBOUR["lamp.md"].replace("Ines Varga", "Pia Holm")}, "--no-embeddings")
    assert ("Ines Varga", "Skerry Lamp", "MENTIONED_WITH") not in edges(kb, name)
    before = edges(kb, name)
    assert ("Pia Holm", "Skerry Lamp", "MENTIONED_WITH") in before
    load(COURSE)
    assert [len(part) for part in stored(kb, name)] == [14, 18]
    assert edges(kb, f"{name}/extracted") == before


@pytest.mark.parametrize("is_text_first", [True, False])
def test_a_graph_from_python_is_the_users_own(ingest, kb, name, is_text_first):
    if is_text_first:
        ingest(HARBOUR, "--no-embeddings")
    kb.load_networkx(nx.DiGraph([("Reef", "Buoy")]), name, embeddings=False)
    ingest(HARBOUR | {"new.md": "We met Pia Holm."}, "--no-embeddings")
    assert {node[1] for node in stored(kb, name)[0]} == {"Reef", "Buoy"}


def test_a_model_adds_types_and_relations_to_it(model, ingest, kb, name):
    text = {"a.md": "Ines Varga built Skerry Lamp. Pia Holm saw Skerry Lamp."}
    ingest(text, "--no-embeddings")
    ids = {node[1]: node[0] for node in stored(kb, name)[0]}
    model.says(facts(("Ines Varga:Person", "built", "Skerry Lamp:Lighthouse")), REPORT)
    ingest({}, "--extract", "--no-embeddings")
    assert set(edges(kb, name)) == {
        ("Ines Varga", "Skerry Lamp", "BUILT"),
        ("Pia Holm", "Skerry Lamp", "MENTIONED_WITH"),
    }
    assert {node[1]: node[0] for node in stored(kb, name)[0]} == ids


@pytest.mark.parametrize("has_titles", [True, False])
def test_the_second_hop_finds_what_the_first_passage_leads_to(ingest, kb, name, has_titles):
    texts = {file: text if has_titles else text.split("\n")[1] for file, text in HARBOUR.items()}
    ingest(texts | RIVALS)
    question = "Which is the home town of the designer of the Skerry Lamp lighthouse?"

    def sources(retriever):
        return [each.source for each in kb.ask(question, name, retriever=retriever).passages]

    assert "notes/varga.md" in sources("auto")
    assert "notes/varga.md" not in sources("rag") + sources("bm25")


def test_another_writer_does_not_wait_while_text_is_embedded(ingest, load, kb, monkeypatch):
    real, finished = Embedder.embed_passages, []

    def embed(self, texts):
        if not finished:
            other = threading.Thread(target=lambda: kb.drop(load(COURSE, name="other").name))
            other.start()
            other.join(60)
            finished.append(not other.is_alive())
        return real(self, texts)

    monkeypatch.setattr(Embedder, "embed_passages", embed)
    assert (ingest(HARBOUR)["embedded"], finished) == (3, [True])
