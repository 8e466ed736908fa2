"""Set wording with a name that the graph lacks, has twice or spells otherwise."""

import pytest


@pytest.mark.parametrize(
    ("question", "status", "candidates"),
    [
        ("What are the prerequisites for Review?", "ambiguous", ["Review (#12)", "Review (#13)"]),
        ("What is Rule?", "ambiguous", ["Chain Rule", "L'Hôpital's Rule"]),
        ("What is the prerequisite chain from Function to Zebra?", "not_found", []),
        ("List all ZOO concepts in this knowledge graph", "not_found", []),
        ("What are the prerequisites for No Such Number?", "not_found", []),
        ("What is the hardest concept?", "unsupported", []),
        ("What is Slope's weight?", "unsupported", []),
        ("Who won the match?", "unsupported", []),
        ("", "unsupported", []),
        ("to " * 600, "unsupported", []),
    ],
    ids=lambda value: str(value)[:40],
)
def test_nothing_is_guessed(kb, course, question, status, candidates):
    answer = kb.ask(question, course)
    assert (answer.status, answer.candidates, answer.items) == (status, candidates, [])


def test_a_slip_is_put_right_and_the_answer_says_so(kb, course):
    answer = kb.ask("What are the prerequisites for Chian Rule?", course)
    assert answer.items == ["Derivative", "Domain and Range"]
    assert "Took 'Chian Rule' as Chain Rule (spelling)." in answer.text
