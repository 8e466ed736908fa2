import pytest

QUESTION = "What are the prerequisites for Limit?"
DRAFT = "Limit needs Function [1]. It also needs Magic."


def test_citations_are_resolved_and_an_invented_one_is_flagged(model, ask, course):
    model.says("It needs Function [1] and Graphing [2, 99].")
    answer = ask(QUESTION, course, prose="direct")
    assert [(c.number, c.retrieved, c.fact) for c in answer.citations] == [
        (1, True, "Function"),
        (2, True, "Graphing"),
        (99, False, ""),
    ]
    assert answer.text.endswith("Warning: [99] cites nothing that was retrieved.")
    assert answer.items == ["Function", "Graphing"]


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ([{"support": [1, 2]}], DRAFT),
        (
            [{"support": [1, 0]}, "Limit needs Function [1].", {"support": [1]}],
            "Limit needs Function [1].",
        ),
        ([{"support": [1, 0]}, "It needs Magic. And Luck.", {"support": [0, 77]}], DRAFT),
        ([{"support": [1, 0]}, "NONE"], DRAFT),
        (["not json"], DRAFT),
    ],
    ids=["sound", "improved", "worse", "emptied", "unchecked"],
)
def test_refining_keeps_the_draft_unless_the_revision_is_better(model, ask, course, script, text):
    model.says(DRAFT, *script)
    assert ask(QUESTION, course, prose="refine").text == text


def test_with_no_evidence_no_model_is_asked(model, ask, course):
    assert ask("What is Zebra?", course, prose="direct").status == "not_found"
    assert ask("What are the prerequisites for Function?", course, prose="direct").items == []
    assert model.requests == []


@pytest.mark.parametrize(
    ("domain", "question", "truth"),
    [
        ("course", "Why does Function depend on Limit?", "none"),
        ("course", "Why is Chain Rule a prerequisite of Slope?", "Slope depends on Graphing"),
        (
            "films",
            "Since Bo Reed acted in North Wind, who else is in it?",
            "Bo Reed acted in Last Tide",
        ),
        ("films", "Why was Salt Road directed by Cy Vale?", "Cy Vale directed Last Tide"),
    ],
)
def test_a_false_premise_is_contradicted_from_the_graph(
    model, ask, course, films, domain, question, truth
):
    answer = ask(question, domain, "cot-agent", prose="direct")
    assert (answer.value, model.requests) == (False, [])
    assert "The graph does not say so" in answer.text
    assert truth in answer.text


@pytest.mark.parametrize(
    ("domain", "question"),
    [
        ("course", "Why does Chain Rule depend on Function?"),
        ("course", "Why does Function not depend on Limit?"),
        ("course", "Why doesn't Function depend on Limit?"),
        ("films", "Why was Salt Road directed by Ada Stone?"),
    ],
)
def test_a_true_premise_is_left_alone(kb, course, films, domain, question):
    assert kb.ask(question, domain).status == "unsupported"
