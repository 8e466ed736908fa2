import json
from datetime import date
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform import InputError
from kgplatform.bench.metrics.tables import same_table
from tests.support import write_files

NEEDS = "What are the prerequisites for Limit?"
HOW_MANY = "How many prerequisites does Limit have?"
UNKNOWN = "What is Zebra?"
LINES = [
    ("right", NEEDS, {"rows": [["graphing"], ["FUNCTION"]]}),
    ("right", NEEDS, {"rows": [["Function"]], "rows_with_ties": [["Function"], ["Graphing"]]}),
    ("right", NEEDS, {"ids": ["1"], "ids_with_ties": [4, 1], "cypher": "MATCH ..."}),
    ("right", HOW_MANY, {"rows": [[2]]}),
    ("right", UNKNOWN, {"expect": None}),
    ("wrong", NEEDS, {"rows": [["Function"]]}),
    ("wrong", NEEDS, {"expect": ["Function"]}),
    ("wrong", NEEDS, {"expect": None}),
    ("wrong", HOW_MANY, {"ids": ["1", "4"]}),
    ("declined", UNKNOWN, {"rows": []}),
]


@pytest.fixture
def questions(course, tmp_path):
    lines = (json.dumps({"domain": course, "question": q} | gold) for _, q, gold in LINES)
    return write_files(tmp_path, {"questions.jsonl": "\n".join(lines)}) / "questions.jsonl"


@pytest.mark.parametrize(
    ("cell", "expected", "is_same"),
    [
        (2.504, 2.5, True),
        (2.51, 2.5, False),
        (1200, "1,200.0", True),
        (2**60 + 1, str(2**60), False),
        ("Café ", "CAFÉ", True),
        ("2007-05-18T00:00:00", "18 May 2007", True),
        ("2007-05-18T09:30:00", "18 May 2007", False),
        (date(2017, 8, 9), "9/08/2017", True),
        ("2012-08-09", "08/09/2012", True),
        ("2017-08-27", "28/08/2017", False),
        ("00:29:00", "00:29", True),
        (True, "true", True),
        (None, 0, False),
        (["a", 1], ["A", 1.0], True),
    ],
)
def test_cells_agree_in_any_spelling(cell, expected, is_same):
    assert same_table([[cell]], [[expected]]) == is_same


def tables(width):
    return st.lists(st.tuples(*[st.integers(0, 1)] * width), min_size=1, max_size=4)


@pytest.mark.parametrize(("width", "spare"), [(1, 2), (1, 3), (2, 1), (3, 0), (3, 2), (2, -1)])
@given(data=st.data())
def test_it_agrees_with_trying_every_choice_of_columns(width, spare, data):
    rows, expected = data.draw(tables(width + spare)), data.draw(tables(width))
    choices = [
        {tuple(row[i] for i in kept) for row in rows}
        for kept in permutations(range(width + spare), width)
    ]
    assert same_table(rows, expected) == (set(expected) in choices and spare <= 2)
    assert all(same_table(rows, list(choice)) == (spare <= 2) for choice in choices[-2:])


def test_many_columns_that_look_alike_are_scored_at_once():
    diagonal = [[int(i == j) for j in range(18)] for i in range(18)]
    expected = [row[:16] for row in diagonal[:16]]
    assert not same_table(diagonal, expected)
    assert same_table([row[::-1] for row in diagonal[:16]], expected)


def test_right_wrong_and_declined_are_told_apart_and_saved(kb, kg, questions, tmp_path):
    verdicts, report = ["right", "wrong", "declined"], kb.bench(questions=questions)
    scores = kb.report(report.id).to_pandas()[verdicts]
    assert scores.idxmax(axis=1).tolist() == [verdict for verdict, *_ in LINES]
    assert scores.sum().tolist() == [5, 4, 1]

    page, saved = tmp_path / "page.html", tmp_path / "saved.jsonl"
    passed = kg("report", "--max-wrong", "0.4", "--html", page, "--save-questions", saved)
    assert "Declined" in passed.stdout
    assert "Graphing" in page.read_text(encoding="utf-8")
    failed = kg("bench", "--questions", saved, "--max-wrong", "0.39", code=1)
    assert "wrong answers is over 0.39: auto 0.4000" in failed.stderr


def test_answers_are_predictions_and_a_comparison_fails_on_a_drop(kb, kg, questions, tmp_path):
    answers = kg("ask", "--questions", questions, "--json").stdout
    write_files(tmp_path, {"same.jsonl": answers, "one.jsonl": answers.splitlines()[0]})
    systems = ["auto", tmp_path / "same.jsonl", tmp_path / "one.jsonl"]
    kb.bench(questions=questions, retrievers=systems)
    assert kg("compare", "latest:auto", "latest:same", "--json").json["better"] == 0
    kg("compare", "latest:one", "latest:auto", "--max-drop", 0)
    dropped = kg("compare", "latest:auto", "latest:one", "--max-drop", "0.1", "--json", code=1)
    assert dropped.json["difference"] < -0.1
    assert "F1 dropped by" in dropped.stderr


@pytest.mark.parametrize(
    "gold",
    [{"rows": ["a"]}, {"rows": [[1], [1, 2]]}, {"ids": "1"}, {"ids": [], "ids_with_ties": 1}],
)
def test_bad_rows_or_ids_are_named_with_their_line(kb, course, tmp_path, gold):
    write_files(tmp_path, {"q.jsonl": json.dumps({"question": NEEDS} | gold)})
    with pytest.raises(InputError, match=r"line 1.*_with_ties. must be lists of"):
        kb.bench(course, questions=tmp_path / "q.jsonl")
