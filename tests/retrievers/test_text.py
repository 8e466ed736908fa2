import pytest

from kgplatform.retrievers.registry import OF_TEXT
from tests.support import COURSE, stored, write_files

BOOK = {
    "glossary.md": "## Limits\nThe value that a function nears.\n\n"
    "## Secant\nA line through two points.",
    "limits.md": "# Limits\nZeno's runner halves the gap for ever, and yet arrives.",
    "slopes.md": "# Slope\nSlope is rise over run.\n\n"
    "# Hills\nA steep hill tires a runner. Graphing shows it.",
}


@pytest.fixture(scope="module")
def book(kb, tmp_path_factory):
    """Beside a decoy with the same graph and file names, and other text."""
    folder = tmp_path_factory.mktemp("book")
    for name, files in {
        "book": BOOK,
        "book-decoy": dict.fromkeys(BOOK, "# Limit\nDecoy runner."),
    }.items():
        kb.load_domain(write_files(folder / name, COURSE), embeddings=False)
        kb.ingest(write_files(folder / name / "text", files), name)
    yield "book"
    kb.drop("book")
    kb.drop("book-decoy")


@pytest.fixture(scope="module")
def dulce(kb, shared):
    yield kb.load_domain(shared / "graphrag" / "dulce-v3")[0].name
    kb.drop("dulce-v3")


def test_what_is_x_gets_its_definition_and_stays_exact(kb, book):
    answer = kb.ask("What is Limit?", book)
    assert (answer.retriever, answer.items) == ("hybrid", ["Limit", "LIMIT"])
    assert answer.text.endswith("The value that a function nears. (text/glossary.md, Limits)")
    assert [each.source for each in kb.passages("5", book)] == [
        "text/glossary.md",
        "text/limits.md",
    ]


@pytest.mark.parametrize(
    ("question", "retriever", "status"),
    [
        ("Why does Zeno's runner arrive?", "hybrid", "answered"),
        ("What is a secant?", "hybrid", "answered"),
        ("What are the prerequisites for Limit?", "ckg", "answered"),
        ("What are the prerequisites for Secant?", "ckg", "not_found"),
        ("Which famous concepts depend on Slope?", "ckg", "unsupported"),
        ("What is Zorblax Slope?", "ckg", "not_found"),
        ("Which chapter has the hardest runner?", "ckg", "unsupported"),
        ("Why do volcanoes erupt?", "hybrid", "not_found"),
        ("What is the value that a function approaches?", "hybrid", "answered"),
        ("What does the concept of slope mean?", "hybrid", "answered"),
        ("How does Steep Slope relate to Limit?", "ckg", "not_found"),
        ("What do I need to understand before steep slope?", "ckg", "not_found"),
    ],
)
def test_auto_sends_explanations_to_the_text(kb, book, question, retriever, status):
    answer = kb.ask(question, book)
    assert (answer.retriever, answer.status) == (retriever, status)
    assert "Decoy" not in str(answer.to_dict())


@pytest.mark.parametrize(
    ("question", "retriever"),
    [
        ("What tires Zorblax?", "rag"),
        ("What is Zorblax Slope?", "hybrid"),
        ("What are the prerequisites for Secant?", "hybrid"),
    ],
)
def test_a_shared_word_does_not_answer_for_an_absent_name(kb, book, question, retriever):
    assert kb.ask(question, book, retriever=retriever).status == "not_found"


def test_the_graph_constrains_hybrid_and_rag_walks_no_edge(kb, book):
    question = "What are the prerequisites for Slope?"
    hybrid, rag = (kb.ask(question, book, retriever=name) for name in ("hybrid", "rag"))
    assert hybrid.items == ["Graphing"]
    assert {passage.heading for passage in hybrid.evidence.passages} == {"Slope", "Hills"}
    assert (len(rag.evidence.passages), rag.items, rag.edges) == (5, [], [])


def test_a_model_writes_from_passages_and_is_not_asked_to_improvise(model, ask, book):
    model.says("He arrives [1].")
    answer = ask("Why does Zeno's runner arrive?", book)
    assert (answer.text, answer.citations[0].element.source) == (
        "He arrives [1].",
        "text/limits.md",
    )
    assert ask("Who won the cup in 1966?", book, "rag").status == "not_found"
    assert ask("What is Limit?", book).status == "answered"
    assert len(model.requests) == 1


def test_a_retriever_that_lacks_its_index_says_how_to_make_it(kb, course, book):
    assert "kg ingest" in kb.ask("Why?", course, retriever="rag").error
    assert "--extract" in kb.ask("Why?", book, retriever="graphrag").error


@pytest.mark.parametrize("edge", ["-[%s*2]-", "-[%s]-{2}"])
def test_a_models_cypher_cannot_walk_through_chunks(model, ask, book, edge):
    query = f"MATCH ({{name: 'Slope'}}){edge}(n) RETURN DISTINCT n"
    model.says(query % "", query % ":DEPENDS_ON")
    assert ask("What is two steps from Slope?", book, "text2cypher").items
    assert "variable-length edge with no type" in model.heard()


def test_passages_are_scored_by_the_gold_that_they_hold(kb, book, tmp_path):
    case = '{"domain": "book", "question": "What does slope need?", '
    case += '"expect": ["Graphing", "Derivative"]}'
    path = write_files(tmp_path, {"q.jsonl": case}) / "q.jsonl"
    metrics = kb.bench(retrievers="rag", questions=path).retrievers["rag"]["metrics"]
    assert (metrics["context_recall"], metrics["recall"]) == (0.5, 0.5)
    assert 0 < metrics["context_utilization"] < 1


@pytest.mark.parametrize("retriever", OF_TEXT)
def test_evidence_is_real_and_repeatable(kb, dulce, retriever):
    nodes, edges = stored(kb, dulce)
    answer, again = (
        kb.ask("Why does Sam Rivera doubt Cruz?", dulce, retriever=retriever) for _ in "12"
    )
    assert answer.evidence.passages
    assert {(n.id, n.name) for n in answer.nodes} <= {node[:2] for node in nodes}
    assert {(e.source, e.type, e.target) for e in answer.edges} <= {edge[:3] for edge in edges}
    assert {end for e in answer.edges for end in (e.source, e.target)} <= {
        n.id for n in answer.nodes
    }
    assert answer.evidence == again.evidence


def test_graphrag_picks_its_search(kb, dulce):
    local = kb.ask("Who is Taylor Cruz?", dulce, retriever="graphrag")
    assert (local.steps, local.items[0]) == (["Ran graphrag-local."], "TAYLOR CRUZ")
    whole = kb.ask("What are the main themes?", dulce)
    assert "Ran graphrag-global." in whole.steps
    assert all(each.source.startswith("Community") for each in whole.evidence.passages)
    assert kb.ask("How is sourdough baked?", dulce, retriever="graphrag").status == "not_found"


@pytest.mark.parametrize(
    ("question", "retriever"),
    [
        ("What are the main causes of inflation?", "auto"),
        ("How is sourdough baked?", "graphrag-global"),
        ("Who is Zorblax Cruz?", "graphrag-local"),
    ],
)
def test_no_model_hears_of_what_an_imported_graph_lacks(model, ask, dulce, question, retriever):
    assert (ask(question, dulce, retriever).status, model.requests) == ("not_found", [])


def test_an_imported_graph_answers_in_its_descriptions(kb, dulce):
    who = kb.ask("Who is Alex Mercer?", dulce).text
    assert "mentor" in who
    assert "chunks" not in who
    pair = kb.ask("How is Alex Mercer related to Taylor Cruz?", dulce)
    assert (len(pair.edges), "leadership role" in pair.text) == (2, True)
    leader = kb.ask("Who leads the Paranormal Military Squad?", dulce)
    assert (leader.retriever, "TAYLOR CRUZ" in leader.items) == ("graphrag", True)
    assert kb.ask("Who works with Jordan Hayes?", dulce).retriever == "graphrag"
    assert kb.ask("Which people are connected to Sam Rivera?", dulce).retriever == "ckg"
    count = kb.ask("How many entities are there?", dulce)
    assert (count.retriever, count.value in (None, 41)) == ("ckg", True)  # Never the untyped alone.


def test_reports_that_a_model_cannot_map_are_given_to_it_whole(model, ask, dulce):
    model.says("Secrecy [1].")
    answer = ask("What are the main themes?", dulce, "graphrag-global")
    assert answer.text == "Secrecy [1]."
    assert "were not mapped" in answer.steps[0]


def test_global_search_maps_and_then_reduces(model, ask, dulce):
    points = [(1, "Minor.", 10), (2, "Major.", 90), (99, "Invented.", 99), (1, "Useless.", 0)]
    keys = ("report", "point", "score")
    model.says({"points": [dict(zip(keys, each, strict=True)) for each in points]}, "Major [1].")
    answer = ask("What are the main themes?", dulce, "graphrag-global")
    assert [passage.text for passage in answer.passages[:2]] == ["Major.", "Minor."]
    assert answer.text == "Major [1]."
