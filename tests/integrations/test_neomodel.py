import pytest

from kgplatform import KgError, KnowledgeBase
from kgplatform.integrations.neomodel import Chunk, Concept, Domain, Node
from tests.support import COURSE, write_files


@pytest.fixture(autouse=True)
def connected(kb):
    kb.connect_neomodel()


def names(nodes):
    return sorted(node.name for node in nodes)


def test_concepts_and_their_edges(course):
    limit = Concept.nodes.get(domain=course, name="Limit")
    assert (limit.uid, limit.category_name) == ("5", "Limits")
    assert names(limit.prerequisites) == ["Function", "Graphing"]
    assert names(limit.dependents.filter(category="DERIV")) == ["Derivative"]
    assert Concept.nodes.get(domain=course, uid="9").name == "Slope"


def test_domains_are_read_and_never_changed(course):
    domain = Domain.nodes.get(name=course)
    assert (domain.learning_graph, domain.schema["nodes"], len(domain.concepts)) == (True, 14, 14)
    for change in (domain.save, domain.delete):
        with pytest.raises(KgError, match="read-only"):
            change()


def test_any_graphs_nodes(films):
    assert names(Node.nodes.filter(domain=films, name__startswith="S")) == ["Salt Road"]


def test_chunks_lead_to_their_document_and_their_concepts(kb, load, tmp_path):
    domain = load(COURSE).name
    notes = write_files(tmp_path / "notes", {"rise.md": "# Rise\n\nSlope is rise over run.\n"})
    kb.ingest(notes, domain, embeddings=False)
    (chunk,) = Domain.nodes.get(name=domain).chunks
    assert isinstance(chunk, Chunk)
    assert (chunk.heading, "rise over run" in chunk.text) == ("Rise", True)
    assert chunk.document.single().name.endswith("rise.md")
    (slope,) = chunk.mentions
    assert (type(slope), slope.name, list(slope.mentioned_in)) == (Concept, "Slope", [chunk])


def test_a_saved_concept_is_answered_from_and_outlives_a_reload(load, home):
    domain = load(COURSE).name
    added = Concept(domain=domain, uid="mine", name="Integral").save()
    added.prerequisites.connect(Concept.nodes.get(domain=domain, name="Derivative"))
    load(COURSE)
    with KnowledgeBase(home) as fresh:
        assert fresh.ask("What are the prerequisites for Integral?", domain).items == ["Derivative"]
