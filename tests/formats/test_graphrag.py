import pytest

from tests.support import read


@pytest.mark.parametrize(
    ("folder", "edges", "chunks", "reports", "dangling"),
    [
        ("carol-v1", 465, 42, 43, None),
        ("carol-v3", 978, 42, 122, 84),
        ("dulce-v3", 107, 5, 10, None),
    ],
)
def test_both_layouts_of_graphrag(shared, folder, edges, chunks, reports, dangling):
    parsed = read(shared / "graphrag" / folder)
    assert (parsed.errors, len(parsed.graph.edges)) == ([], edges)
    assert sum(len(document.chunks) for document in parsed.text.documents) == chunks
    assert len(parsed.text.communities) == reports
    assert all(each.members for each in parsed.text.communities)
    assert not dangling or f"{dangling} relationship(s) name an entity" in str(parsed.warnings[0])


def test_graphrag_answers_without_vectors(kb, shared):
    name = kb.load_domain(shared / "graphrag" / "carol-v1", embeddings=False)[0].name
    answer = kb.ask("Who is the ill son of Bob Cratchit?", name, retriever="graphrag")
    assert "TINY TIM" in [node.name for node in answer.nodes]
    assert answer.evidence.passages[0].source == "book.txt"
    kb.drop(name)
