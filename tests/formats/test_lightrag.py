import json

import networkx as nx

from tests.support import COURSE, write_files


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
    kb.load_domain(
        write_files(tmp_path / "course", COURSE), name=name, embeddings=False, replace=True
    )
    assert not kb.cypher("MATCH (n:KgText {domain: $name}) RETURN n", {"name": name})
