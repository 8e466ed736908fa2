"""A reply from text is the sentence that answers, or there is none."""

import json

import pytest

from kgplatform.documents.chunking import chunks_of
from kgplatform.documents.readers.sections import Section
from kgplatform.language.statements import facts_of
from tests.support import COURSE, write_files

TEXTS = {
    "otters.md": "# Otters\nOtters have thick fur, and otters swim well. "
    "They feed on crabs, eels and frogs. A holt is the den of an otter. Pups are born in spring.",
    "tools.md": "# Sea otters\nSea otters carry three tools:\n\n- a stone\n- a shell\n- a stick\n\n"
    "```text\nA raft is a code for mating.\n```\n\n"
    "<details>\n<summary>Kelp picture</summary>\nType: diagram\n\nKelp is a green bar.\n"
    "</details>\n\nA float is a group of resting otters.",
    "check.md": "#### 1. Which river has most otters?\n\n1. The Amazon has most otters\n"
    "2. The Tay\n\nThe correct answer is **B**.",
    "list.md": "Where do beavers sleep?\n\nA. Beavers sleep in trees.\nB. Beavers sleep in lodges.",
    "glossary.md": "## Agile\nBuilding in short rounds, called sprints.\n\n## Spraint\nOtter dung.",
    "prices.md": "| Item | Price |\n|---|---|\n| Fish pail | 4 |\n| Crab net | 9 |",
}


@pytest.fixture(scope="module")
def otters(kb, tmp_path_factory):
    yield kb.ingest(write_files(tmp_path_factory.mktemp("t") / "zoo", TEXTS), "zoo").domain
    kb.drop("zoo")


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What do otters eat?", "They feed on crabs, eels and frogs. (zoo/otters.md, Otters)"),
        ("What is a holt?", "A holt is the den of an otter. (zoo/otters.md, Otters)"),
        ("Define spraint", "Otter dung. (zoo/glossary.md, Spraint)"),
        ("What is a float?", "A float is a group of resting otters. (zoo/tools.md, Sea otters)"),
        (
            "How much does the fish pail cost?",
            "| Item | Price |\n|---|---|\n| Fish pail | 4 | (zoo/prices.md)",
        ),
        (
            "What is the price of the crab net?",
            "| Item | Price |\n|---|---|\n| Crab net | 9 | (zoo/prices.md)",
        ),
    ],
)
def test_the_reply_is_what_answers_and_its_source(kb, otters, question, reply):
    answer = kb.ask(question, otters)
    assert (answer.status, answer.text, len(answer.passages)) == ("answered", reply, 5)


@pytest.mark.parametrize(
    "question",
    [
        "How many years do otters live?",
        "Who won the cup in 1966?",
        "What is fur?",
        "Why are there holts?",
        "What is a sprint?",
        "What is a raft?",
        "What is kelp?",
        "What is the definition of fur?",
        "What are the main symptoms?",
        "What is the price of the lobster net?",
        "What is the weight of the crab net?",
        "Which river has most otters?",
        "Where do beavers sleep?",
    ],
)
def test_what_no_fact_answers_is_declined_with_the_near_passages(kb, otters, question):
    answer = kb.ask(question, otters)
    assert (answer.status, len(answer.passages), answer.rows) == ("not_found", 5, [])


@pytest.mark.parametrize("retriever", ["auto", "ckg", "hybrid", "graphrag"])
@pytest.mark.parametrize("question", ["What is related to Otters?", "What are the main themes?"])
def test_every_answer_from_text_has_the_five_best_passages(kb, otters, question, retriever):
    assert len(kb.ask(question, otters, retriever=retriever).passages) >= 5


def test_code_that_is_cut_into_chunks_is_still_code():
    text = "Run this.\n\n```\n" + "Tea is a drink.\n" * 60 + "```\n\nThen rest."
    chunks = chunks_of("a.md", [Section((), text)], 64, 0)
    assert [facts for chunk in chunks if (facts := facts_of(chunk))] == ["Run this.", "Then rest."]


def test_a_concept_with_no_definition_says_where_it_is_mentioned(load, kb, tmp_path):
    name = load(COURSE).name
    text = {"glossary.md": "## Calculus\nThe study of change, by values called limits."}
    kb.ingest(write_files(tmp_path / "text", text), name, embeddings=False)
    assert kb.ask("What is Limit?", name).text.endswith(
        "No definition of it is known. It is mentioned in: text/glossary.md, Calculus."
    )


def test_the_suite_scores_passages_and_replies(kg, otters, tmp_path):
    lines = [
        {"question": "What do otters eat?", "answers": ["eels"], "sources": ["otters.md"]},
        {"question": "What is a holt?", "answers": ["a burrow"], "sources": ["Otters"]},
        {"question": "Who won the cup in 1966?", "answers": []},
    ]
    files = {"q.jsonl": "\n".join(map(json.dumps, lines)), "b.csv": "question,sources\nWho?,owls"}
    folder, command = write_files(tmp_path, files), ["bench", "--suite", "passages", "-d", otters]
    found = kg(*command, "--questions", folder / "q.jsonl", "--json").json["retrievers"]
    assert list(found) == ["hybrid", "rag", "bm25"]
    metrics = found["hybrid"]["metrics"]
    assert [metrics[key] for key in ("found", "right", "wrong", "declined")] == [1, 0.5, 0.5, 1]
    assert "called 'owls'" in kg(*command, "--questions", folder / "b.csv", code=1).stderr


@pytest.mark.system
def test_a_real_page(kb, shared):
    name = kb.ingest(shared / "documents" / "wiki_duck.html", "real-page").domain
    assert "grasses, aquatic plants, fish" in kb.ask("What do ducks eat?", name).text
    kb.drop(name)
