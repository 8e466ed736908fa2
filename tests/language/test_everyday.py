"""Everyday wording, read by the model that ships: on a learning graph, and on a typed graph."""

import subprocess
import sys

import pytest

from kgplatform import KnowledgeBase
from tests.support import ROOT

BEFORE_DERIVATIVE = ["Function", "Graphing", "Limit", "Slope"]
OF_THE_COURSE = [
    ("ok so what comes right before derivatives", ["Limit", "Slope"]),
    ("im lost on derivative, gimme everything it needs all the way down", BEFORE_DERIVATIVE),
    ("Set Theory is an immediate prerequisite for what?", ["Domain and Range"]),
    ("if i skip continuity whats blocked down the line", ["Review"]),
    ("domain and range and limit both build directly on what", ["Function"]),
    ("which LIMIT topics dont directly need Limit", ["Limit", "Review"]),
    ("What does Derivative directly need that Continuity does not?", ["Slope"]),
    ("what stuff has no prereqs at all", ["Function", "Set Theory"]),
    ("how many things come before derivative, counting indirect ones", 4),
    ("Is Slope anywhere upstream of the chian rule?", True),
    ("Is Slope anywhere downstream of the chian rule?", False),
]
OF_THE_FILMS = [
    ("who starred in salt road", ["Ada Stone", "Bo Reed"]),
    ("Which movies were helmed by Cy Vale?", ["Last Tide"]),
    ("Who follows Cy Vale?", ["Di Moss"]),
    ("List the Person nodes that point to Cy Vale through FOLLOWS.", ["Di Moss"]),
    ("Who is followed by Cy Vale?", ["Bo Reed"]),
    ("films ada stone acted in but didnt direct", ["North Wind"]),
    ("Which films released after 2010 has Bo Reed acted in?", ["Last Tide"]),
    ("films from the 1990s", ["North Wind"]),
    ("Who directed the films that Bo Reed acted in?", ["Ada Stone", "Cy Vale"]),
    ("Take the films Cy Vale directed. Who acted in them?", ["Bo Reed"]),
    ("Who acted in the same film as Ada Stone?", ["Bo Reed"]),
    ("Who both acted in and directed Salt Road?", ["Ada Stone"]),
    ("Which films did Di Moss review with a rating above 80?", ["Last Tide"]),
    ("Which film has the largest cast?", ["Salt Road"]),
    ("When was Bo Reed born?", 1970),
    ("Did Ada Stone direct North Wind?", False),
    ("How many acting credits are there?", 4),
    ("How many reviewed edges have a rating below 50?", 1),
    (
        "how is ada stone related to salt road",
        [("ada", "ACTED_IN", "f2"), ("ada", "DIRECTED", "f2")],
    ),
    ("Apart from acting, what links Ada Stone to films?", [("ada", "DIRECTED", "f2")]),
]


def said(answer):
    assert answer.status == "answered", answer.text
    if answer.value is not None:
        return answer.value
    return sorted(answer.items) or sorted((e.source, e.type, e.target) for e in answer.edges)


@pytest.mark.parametrize(("question", "expected"), OF_THE_COURSE)
def test_a_learning_graph(kb, course, question, expected):
    assert said(kb.ask(question, course)) == expected


def test_a_path_runs_from_the_foundation_whichever_is_named_first(kb, course):
    answer = kb.ask("quickest way to continuity if all i know is set theory", course)
    assert answer.items == ["Set Theory", "Domain and Range", "Continuity"]


@pytest.mark.parametrize(("question", "expected"), OF_THE_FILMS)
def test_another_schema(kb, films, question, expected):
    assert said(kb.ask(question, films)) == expected


@pytest.mark.parametrize(
    ("domain", "question"),
    [
        ("course", "Why does Derivative depend on Limit?"),
        ("course", "Explain how Limit leads to Continuity."),
        ("course", "Which prerequisites of Derivative are the hardest?"),
        ("course", "What are the optional prerequisites of Derivative?"),
        ("course", "What needs only Function?"),
        ("films", "Why did Ada Stone direct Salt Road?"),
        ("films", "Explain how Bo Reed acted in Last Tide."),
        ("films", "Who only acted in Salt Road?"),
        ("films", "Which famous people acted in Salt Road?"),
        ("films", "In France, who acted in Salt Road?"),
        ("films", "Who composed Salt Road?"),
        ("films", "What is the budget of Salt Road?"),
        ("films", "Who acted in Winter Harbour?"),
        ("films", "Ada Stone's films"),
        ("films", "Which actresses acted in Salt Road?"),
        ("films", "Who has acted in and directed the same film?"),
        ("films", "Who follows the most people born after 1960?"),
        ("films", "Who reviewed Last Tide and what was the rating?"),
    ],
)
def test_what_is_not_understood_is_declined(kb, request, domain, question):
    answer = kb.ask(question, request.getfixturevalue(domain), retriever="ckg")
    assert answer.status in ("unsupported", "ambiguous", "not_found"), answer.text


def test_a_follow_up_is_about_the_answer_before_and_is_declined_without_one(kb, films):
    cast, question = kb.ask("Who acted in Salt Road?", films), "Which of them directed a film?"
    assert kb.ask(question, films, previous=cast).items == ["Ada Stone"]
    assert kb.ask(question, films).status == "unsupported"


def test_users_may_add_their_own_words(home, kb, films, tmp_path, monkeypatch):
    question = "Who megaphoned Last Tide?"
    assert kb.ask(question, films).status != "answered"
    (tmp_path / "words.toml").write_text('DIRECTED = ["megaphone"]\n')
    monkeypatch.setenv("KG_SYNONYMS", str(tmp_path / "words.toml"))
    with KnowledgeBase(home) as with_words:
        assert with_words.ask(question, films).items == ["Cy Vale"]


@pytest.mark.parametrize(
    "phrase",
    ["people who acted in films ", "Limit and not Slope or ", "not 3 ( # ", "the most of 's "],
)
def test_a_long_tangle_comes_to_an_end(kb, course, films, phrase):
    for domain in (course, films):
        for times in (3, 19):
            assert kb.ask(f"Which {phrase * times}?", domain).status != "failed"


def test_set_wording_with_exact_names_loads_no_model(home, course):
    script = f"""
import sys
from kgplatform import KnowledgeBase
from kgplatform.language.english import dictionary
assert KnowledgeBase().ask("What are the prerequisites for Limit?", "{course}").items
print(dictionary._lines.cache_info().currsize, "onnxruntime" in sys.modules,
      "kgplatform.language.reader.reader" in sys.modules, "pydantic" in sys.modules)"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed.split() == ["0", "False", "False", "False"]
