"""Questions about a student's position and a course's book."""

import pytest

from tests.support import COURSE, write_files
from tests.teach.test_alternatives import CATALOGUE

LISTED = {
    "01-lines/index.md": "# Lines\n## Concepts Covered\n1. Function\n2. Graphing\n3. Slope\n\n"
    "## Slope\nA slope is rise over run. Later comes the derivative, and the derivative again.",
    "01-lines/quiz.md": "# Quiz\n## Concepts Covered\n1. Chain Rule",
    "02-change/index.md": "# Change\n## Concepts Covered\n- **Limits**: first\n- Derivative\n"
    "- Fluxions\n\n## Rates\nThe derivative is a limit of slopes.",
    "index.md": "# Contents\nFirst the chain rule.",
}
GLOSSARY = "## Function\nA rule with one output.\n\n## Abacus\nA frame of beads."


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (
            "I know Limit and Set Theory, what is left before Chain Rule?",
            ["Domain and Range", "Slope", "Derivative"],
        ),
        ("I know Limit and Slope. What is left before Derivative?", []),
        (
            "I passed Limit but failed Graphing. What do I still need for Derivative?",
            ["Graphing", "Slope"],
        ),
        ("How many concepts are left before Derivative if I know Graphing?", 2),
        ("Can I skip Slope and still do Continuity?", True),
        ("Can I skip Graphing and still do Continuity?", False),
        ("If I skip Graphing, will I struggle with Continuity?", True),
        ("I know Limit and Slope. Am I ready for Derivative?", True),
        ("I know Limit. Am I ready for Derivative?", False),
        (
            "If they fail Derivative, what will they struggle with?",
            ["L'Hôpital's Rule", "Chain Rule", "Review"],
        ),
        (
            "I know Graphing and Set Theory. What can I start next?",
            ["Domain and Range", "Limit", "Slope", "Input/Output"],
        ),
        ("What can I start next?", ["Function", "Set Theory"]),
    ],
)
def test_a_students_position(kb, course, question, expected):
    answer = kb.ask(question, course)
    assert answer.status == "answered"
    assert (answer.items if isinstance(expected, list) else answer.value) == expected
    assert {end for e in answer.edges for end in (e.source, e.target)} <= {
        n.id for n in answer.nodes
    }


def test_an_unknown_name_is_never_passed_over(kb, course):
    answer = kb.ask("I know Limit and Quantum Foam, what is left before Chain Rule?", course)
    assert answer.status != "answered"


def test_questions_respect_alternatives(kb, load):
    name = load(CATALOGUE).name
    assert kb.ask("Can I skip ART 101 and still take ART 200?", name).value is True
    assert kb.ask("Can I skip HIS 110 and still take ART 211?", name).value is False
    assert kb.ask("If I fail ART 101, which courses can't I take?", name).items == []
    left = kb.ask("I have passed ART 101. What is left before ART 200?", name)
    assert [*left.items, "ART 200"] == kb.plan("ART 200", name, mastered="ART 101").items
    assert kb.ask("How many courses are there?", name).value == 10
    assert kb.ask("What are the corequisites of ART 210?", name).items == ["HIS 110"]


@pytest.fixture
def book(kb, load, tmp_path):
    name = load(COURSE).name
    write_files(tmp_path / "docs", {"glossary.md": GLOSSARY})
    for path, text in LISTED.items():
        folder, _, file = path.rpartition("/")
        write_files(tmp_path / "docs" / "chapters" / folder, {file: text})
    kb.ingest(tmp_path / "docs", name, embeddings=False)
    return name


def test_chapters_go_by_their_lists(kb, book, course):
    assert kb.ask("Where is Derivative taught?", book).items == ["Chapter 2: Change"]
    covered = kb.ask("What does chapter 2 cover?", book)
    assert (covered.items, "Fluxions" in covered.text) == (["Limit", "Derivative"], True)
    for question in ("What does chapter 9 cover?", "Where is Chain Rule taught?"):
        assert kb.ask(question, book).status == "not_found"
    assert "kg ingest" in kb.ask("Where is Limit taught?", course).text


def test_a_plan_links_each_concept_to_its_reading(kb, book):
    plan = kb.plan("Slope", book)
    assert 'Slope (goal) [Chapter 1: Lines, "Slope"]' in str(plan)
    assert "(docs/chapters/01-lines/index.md)" in plan.render("markdown")


def test_the_book_is_checked_against_the_course(kb, book):
    found = kb.analyze(book)
    assert (found.early_uses, found.unmatched_terms) == ([], ["Abacus"])
    assert {"Function", "Slope"}.isdisjoint(node.name for node in found.undefined)
    assert "Graphing" in [node.name for node in found.undefined]
    assert len(found.untaught) == 9


def test_one_file_with_no_lists_goes_by_its_headings(kb, load, tmp_path):
    name = load(COURSE).name
    text = (
        "# Calculus\n## Chapter 3: Lines\nA limit comes later.\n### Slope\nRise over run.\n"
        "## Chapter 4: Change\n### Limits\nThey need the slope."
    )
    kb.ingest(write_files(tmp_path / "text", {"book.md": text}), name, embeddings=False)
    answer = kb.ask("Which chapter covers Limit?", name)
    assert (answer.items, "no 'Concepts Covered'" in answer.text) == (["Chapter 4: Change"], True)
    assert kb.ask("What does chapter 3 cover?", name).items == ["Slope"]
