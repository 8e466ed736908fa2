import pytest

from tests.support import HEADER, ROOT


@pytest.mark.parametrize(
    ("question", "items"),
    [
        ("What is Limit?", ["Limit", "LIMIT"]),
        ("What are the prerequisites for Limit?", ["Function", "Graphing"]),
        ("what are the direct prerequisites of the limit", ["Function", "Graphing"]),
        ("What are the prerequisites for Function?", []),
        ("What are the prerequisites for lhopitals rule?", ["Approach to Infinity", "Derivative"]),
        ("What are the prerequisites for Review (#13)?", ["Chain Rule"]),
        (
            "What are all the prerequisites of Derivative?",
            ["Function", "Graphing", "Limit", "Slope"],
        ),
        ("What depends on Set Theory?", ["Domain and Range"]),
        (
            "What depends on Slope, directly or indirectly?",
            ["Chain Rule", "Derivative", "L'Hôpital's Rule", "Review"],
        ),
        ("Which prerequisites do Domain and Range and Limit share?", ["Function"]),
        ("What are the foundations?", ["Function", "Set Theory"]),
        (
            "What is the prerequisite chain from Function to Approach to Infinity?",
            ["Function", "Limit", "Approach to Infinity"],
        ),
        (
            "What is the prerequisite chain from Graphing to Derivative?",
            ["Graphing", "Limit", "Derivative"],
        ),
        ("What is the prerequisite chain from Derivative to Function?", []),
        ("What are the prerequisites for Chain Rule that are not in FOUND?", ["Derivative"]),
        (
            "List all LIMIT concepts in this knowledge graph",
            ["Approach to Infinity", "Continuity", "Limit", "Review"],
        ),
        (
            "Which concepts are in the Limits category?",
            ["Approach to Infinity", "Continuity", "Limit", "Review"],
        ),
        ("How does Limit relate to Graphing?", ["Limit", "Graphing", "Function"]),
        ("How does Slope relate to Set Theory?", ["Slope", "Set Theory"]),
    ],
)
def test_questions_about_concepts(kb, course, question, items):
    answer = kb.ask(question, course)
    assert (answer.status, answer.items) == ("answered", items)
    assert answer.reading
    assert answer.cypher


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many concepts are there?", 14),
        ("How many edges are in this graph?", 18),
        ("How many foundations are there?", 2),
        ("How many concepts are in DERIV?", 5),
        ("How many prerequisites does Derivative have?", 2),
        ("How many prerequisites does Derivative have in total?", 4),
        ("How many concepts depend on Review (#12)?", 0),
        ("How many concepts depend on Slope, directly or indirectly?", 4),
        ("Is Function a prerequisite of Chain Rule?", True),
        ("Is Function a direct prerequisite of Chain Rule?", False),
        ("Does Function depend on Limit?", False),
        ("Is Limit a prerequisite of Limit?", False),
    ],
)
def test_counts_and_yes_or_no(kb, course, question, value):
    answer = kb.ask(question, course)
    assert (answer.value, type(answer.value), answer.items) == (value, type(value), [])


def test_the_evidence_proves_the_answer(kb, course):
    answer = kb.ask("How does Limit relate to Graphing?", course)
    assert {(edge.source, edge.target) for edge in answer.edges} == {
        ("5", "4"),
        ("5", "1"),
        ("4", "1"),
    }
    assert answer.text == "Limit depends on Graphing. Their shared direct prerequisites: Function."
    assert answer.to_pandas()["name"].tolist() == answer.items


def test_names_that_differ_only_in_case_or_punctuation_stay_apart(kb, load):
    names = ["C", "C++", "pH", "PH", "The Mole", "Mole", "What is Life?", "A to B", "B to C", "A"]
    domain = load(HEADER + "".join(f"{i},{name},,K{i}\n" for i, name in enumerate(names, 1))).name
    for number, name in enumerate(names, start=1):
        assert kb.ask(f"What is {name}?", domain).items == [name, f"K{number}"]
    assert kb.ask("What is C#?", domain).status == "not_found"
    assert kb.ask("What is ph?", domain).status == "ambiguous"
    assert kb.ask("What is the chain from A to B to C?", domain).status == "ambiguous"


def test_cycles_load_with_a_warning_and_are_answered(kb, load):
    result = load(HEADER + "1,A,3,X\n2,B,1,X\n3,C,2,X\n4,D,4|3,X\n")
    assert len(result.warnings) == 2
    assert kb.ask("What are all the prerequisites of A?", result.name).items == ["B", "C"]
    assert kb.ask("What is the chain from A to D?", result.name).items == ["A", "B", "C", "D"]


def test_a_graph_with_no_prerequisites_declines_questions_about_them(kb, films):
    assert (
        kb.ask("What is Salt Road?", films).text == "Salt Road is a Feature Film. released: 2005."
    )
    assert kb.ask("What are the prerequisites for Salt Road?", films).status != "answered"


def test_the_samples_are_sound(kb):
    for sample in ("python-programming", "music-theory"):
        result = kb.validate(ROOT / "import" / sample)
        assert (result.errors, result.warnings) == ([], [])
        assert result.nodes >= 60
