import sys

import pytest

from kgplatform import KnowledgeBase
from kgplatform.core.errors import DomainError, MissingExtraError, UsageError
from kgplatform.models import reranker
from tests.scripted import USAGE
from tests.support import COURSE, write_files


def test_meaning_ranks_what_the_student_is_ready_for(kb, course):
    asked = {"mastered": ["Graphing"], "question": "How steep is this line?"}
    result = kb.recommend(course, **asked)
    assert result.items[0] == "Slope"
    assert sorted(result.items) == ["Input/Output", "Limit", "Set Theory", "Slope"]
    assert result.suggestions[0].reason == (
        "It is close to your question. It builds on Graphing, which you have mastered."
    )
    assert kb.recommend(course, **asked, strategy="graph").items[0] == "Limit"


@pytest.mark.parametrize("strategy", ["graph", "hybrid"])
def test_a_question_out_of_reach_gets_the_next_step_toward_it(kg, course, strategy):
    mastered = ["--mastered", "Limit", "--mastered", "Domain and Range"]
    asked = ["--question", "Why does the chain rule work?", "--strategy", strategy]
    found = kg("recommend", "-d", course, *mastered, *asked, "--json").json
    first = found["suggestions"][0]
    assert (found["items"][0], first["path"], first["ready"]) == ("Slope", ["9", "10", "11"], True)
    assert "a step toward Chain Rule, which you asked about" in first["reason"]
    ends = {edge[end] for edge in found["edges"] for end in ("source", "target")}
    assert ends <= {node["id"] for node in found["nodes"]}
    assert {"source": "10", "type": "DEPENDS_ON", "target": "9"} in found["edges"]
    assert found["reply"] is None


def test_hybrid_also_steps_toward_a_concept_that_is_not_named(kb, course):
    first = kb.recommend(course, mastered="Limit", question="differentiation").suggestions[0]
    assert (first.name, first.path) == ("Slope", ("9", "10"))


def test_vector_ignores_the_order_and_says_so(kb, course):
    first = kb.recommend(course, question="the chain rule", strategy="vector").suggestions[0]
    assert (first.name, first.ready, first.missing) == ("Chain Rule", False, ("3", "10"))
    assert "first learn Domain and Range and Derivative" in first.reason


def test_with_no_question_or_nothing_left(kb, course):
    assert kb.recommend(course).items == ["Function", "Set Theory"]
    assert kb.recommend(course, mastered=["Limit", "Set Theory"], k=1).items == ["Domain and Range"]
    assert len(kb.recommend(course, mastered="Limit", strategy="vector").items) == 5
    finished = kb.recommend(course, mastered=["#7", "#12", "#13", "#14"], question="limit")
    assert (finished.items, finished.notes) == ([], ("Every concept of the course is mastered.",))
    for wrong in ({"strategy": "vector"}, {"strategy": "best"}, {"k": 0}):
        with pytest.raises(UsageError):
            kb.recommend(course, **wrong)


def test_a_question_that_fits_nothing_is_said_to(kb, course):
    for strategy in ("hybrid", "graph", "vector"):
        found = kb.recommend(
            course, question="How do I feed a sourdough starter?", strategy=strategy
        )
        assert (found.items, found.notes) == ([], ("Nothing in the course fits the question.",))
    assert kb.recommend(course, question="What should I study next?").items[0] == "Function"
    assert kb.recommend(course, question="How steep is this line?").notes == ()


@pytest.mark.parametrize(
    "question",
    [
        "I don't understand limits",
        "i know slope but limits make no sense to me",
        "Limits. I am so confused.",
        "What is a limit?",
        "What are limits? I don't get them",
        "I failed the quiz on limits",
    ],
)
def test_a_confused_student_is_sent_back(kb, course, question):
    first, *others = kb.recommend(course, mastered="Derivative", question=question).suggestions
    assert (first.name, first.reason.split()[0]) == ("Limit", "Review")
    assert not {"Slope", "Approach to Infinity"} & {each.name for each in others}


@pytest.mark.parametrize(
    "question",
    [
        "What is next after limits?",
        "I know limits, can you explain derivatives?",
        "I have no trouble with limits",
        "I don't know what to do after limits",
    ],
)
def test_what_is_only_named_is_not_reviewed(kb, course, question):
    assert "Limit" not in kb.recommend(course, mastered="Limit", question=question).items


def test_only_a_near_concept_is_called_close(kb, course):
    found = kb.recommend(course, mastered="Graphing", question="How steep is this line?")
    reasons = {each.name: each.reason for each in found.suggestions}
    assert "close" in reasons["Slope"]
    assert "close" not in reasons["Set Theory"]


def test_a_domain_without_vectors(kb, load):
    name = load(COURSE).name
    result = kb.recommend(name, mastered="Graphing", question="What is slope?")
    assert result.items[0] == "Slope"
    assert "no embeddings" in result.notes[0]
    with pytest.raises(DomainError, match="kg load-domain"):
        kb.recommend(name, question="slope", strategy="vector")


def test_rerank_names_the_extra_that_it_needs(kb, course, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    reranker.cross_encoder.cache_clear()
    with pytest.raises(MissingExtraError, match="sentence-transformers"):
        kb.recommend(course, question="slope", strategy="rerank")


@pytest.mark.long
def test_rerank_with_the_real_cross_encoder(kb, course):
    pytest.importorskip("sentence_transformers")
    result = kb.recommend(course, question="What is the slope of a line?", strategy="rerank")
    scores = [suggestion.score for suggestion in result.suggestions]
    assert result.items[0] == "Slope"
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] < -1  # No cosine is.


@pytest.fixture
def tutored(model, home, course):
    def run(*script, question="What is slope?", **options):
        model.says(*script)
        with KnowledgeBase(home) as with_model:
            return with_model.recommend(course, mastered="Graphing", question=question, **options)

    return run


def test_a_model_adds_a_reply_from_the_facts(tutored, model, kg, course):
    result = tutored("Study Slope next [1]. It rests on Graphing. [4]")
    assert result.reply == "Study Slope next [1]. It rests on Graphing. [4]"
    assert [each.element.__class__.__name__ for each in result.citations] == ["Node", "Edge"]
    assert result.citations[1].fact == "Slope depends on Graphing"
    assert (result.usage.input_tokens, result.usage.output_tokens) == USAGE
    assert "What is slope?" in model.heard()
    assert "Study Slope next" in kg("recommend", "-d", course, "--mastered", "Graphing").stdout
    assert (tutored("Hello [1]", tutor=False).reply, model.requests) == (None, [])


def test_the_tutor_is_shown_the_courses_text(model, home, load, tmp_path):
    name = load(COURSE).name
    text = write_files(tmp_path / "text", {"one.md": "# Lines\n\nSlope is rise over run.\n"})
    model.says("It is rise over run [3].")
    with KnowledgeBase(home) as with_model:
        with_model.ingest(text, name, embeddings=False)
        result = with_model.recommend(name, mastered="Graphing", question="Slope?", k=1)
    assert "Slope is rise over run." in result.citations[0].element.text


@pytest.mark.parametrize(
    ("draft", "reply", "note"),
    [
        ("Study Slope [1]. Newton said so. [99] Go on [1].", "Study Slope [1]. Go on [1].", "Cut"),
        ("Study Slope [1].\n\nNewton said so [1, 0].", "Study Slope [1].", "Cut"),
        ("Study whatever you like.", None, "withheld"),
        ("Newton said so [99].", None, "withheld"),
        (400, None, "There is no tutoring reply"),
    ],
)
def test_a_reply_cites_only_what_was_retrieved(tutored, draft, reply, note):
    result = tutored(draft)
    assert (result.items[0], result.reply) == ("Slope", reply)
    assert note in result.notes[-1]
