import json

import networkx as nx
import pytest

from tests.support import COURSE, read, write_files


@pytest.mark.parametrize(
    ("folder", "edges", "chunks", "reports", "dangling"),
    [
        ("carol-v1", 465, 42, 43, None),
        ("carol-v3", 978, 42, 122, 84),
        ("dulce-v3", 107, 5, 10, None),
    ],
)
def test_both_layouts_of_graphrag(shared, folder, edges, chunks, reports, dangling):
    reading = read(shared / "graphrag" / folder)
    assert (reading.errors, len(reading.graph.edges)) == ([], edges)
    assert sum(len(document.chunks) for document in reading.text.documents) == chunks
    assert len(reading.text.communities) == reports
    assert all(each.members for each in reading.text.communities)
    assert not dangling or f"{dangling} relationship(s) name an entity" in str(reading.warnings[0])


def test_graphrag_answers_without_vectors(kb, shared):
    name = kb.load_domain(shared / "graphrag" / "carol-v1", embeddings=False)[0].name
    answer = kb.ask("Who is the ill son of Bob Cratchit?", name, retriever="graphrag")
    assert "TINY TIM" in [node.name for node in answer.nodes]
    assert answer.evidence.passages[0].source == "book.txt"
    kb.drop(name)


def test_lightrag_loads_answers_and_is_replaced_by_a_later_graph(kb, load, tmp_path):
    graph = nx.Graph()
    about = {"entity_type": "person", "source_id": "chunk-1<SEP>chunk-2"}
    graph.add_node("Ada", entity_id="Ada", description="A pilot.<SEP>She flies gliders.", **about)
    graph.add_edge("Ada", "Bo", weight=2.0, description="Ada trains Bo.", source_id="chunk-1")
    chunks = {"chunk-1": {"content": "Ada trains Bo on Sundays.", "file_path": "club.txt"}}
    files = {
        "graph_chunk_entity_relation.graphml": "\n".join(nx.generate_graphml(graph)),
        "kv_store_text_chunks.json": json.dumps(chunks),
    }
    name = load(files).name
    answer = kb.ask("Who flies gliders?", name, retriever="graphrag")
    assert answer.text.startswith("Ada: A pilot. She flies gliders.")
    assert [each.source for each in answer.evidence.passages] == [
        "club.txt",
        "Community report: Ada, Bo",
    ]
    kb.load_domain(write_files(tmp_path / "course", COURSE), name=name, embeddings=False)
    assert not kb.cypher("MATCH (n:KgText {domain: $name}) RETURN n", {"name": name})
