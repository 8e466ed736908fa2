import json
import sys

import pytest

from kgplatform import KnowledgeBase
from kgplatform.bench.suites.next_concept.textbook import read_textbook
from kgplatform.bench.suites.next_concept.traces import from_numbering, from_questions
from kgplatform.core.errors import InputError, MissingExtraError, UsageError
from kgplatform.core.ordering import Needs
from kgplatform.course.course import Course
from kgplatform.models import reranker
from tests.support import COURSE, read, write_files

SUITE = "next-concept"
QUIZ = """\
#### 1. How steep is this line?

1. Very
2. Not at all

??? question "Show Answer"
    **Concept Tested:** Slope

#### 2. When does the chain rule apply?

    **Concept Tested:** Chain Rule

#### 3. A question about two things?

    **Concept Tested:** Limit, Slope
"""


def chapter(*concepts):
    listed = "".join(f"{number}. {name}\n" for number, name in enumerate(concepts, start=1))
    return f"# A chapter\n\n## Concepts Covered\n\n{listed}\n## Next\n\n1. Continuity\n"


@pytest.fixture
def book(tmp_path):
    folder = write_files(tmp_path / "books" / "course", COURSE)
    chapters = {
        "2-start.md": chapter("Set Theory", "Function", "Graphing", "Slope", "Limit"),
        "10-end.md": chapter("Domain and Range", "Derivative", "Chain Rule", "Review", "Review"),
    }
    write_files(folder / "chapters", chapters)
    write_files(folder / "quizzes", {"1.md": QUIZ})
    return folder


@pytest.fixture
def own(tmp_path):
    def write(*traces):
        path = tmp_path / "traces.jsonl"
        path.write_text("".join(json.dumps({"domain": "course"} | t) + "\n" for t in traces))
        return path

    return write


@pytest.fixture(autouse=True)
def without_pytorch(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    reranker.cross_encoder.cache_clear()


def test_what_is_mastered_comes_from_the_chapters_and_never_from_edges(book):
    course = Course.of(read(book).graph)
    order, asked = read_textbook(book, course)
    assert order == ["2", "1", "4", "9", "5", "3", "10", "11", "12", "13"]
    assert asked == [("How steep is this line?", "9"), ("When does the chain rule apply?", "11")]
    traces = list(from_questions(course, "course", order, asked, seed=1))
    assert [(t.mastered, t.expected) for t in traces[:3:2]] == [
        (["2", "1", "4"], ["9"]),
        ([], ["1"]),
    ]
    assert [t.parts(course)["wording"] for t in traces[::3]] == [
        "does not name it",
        "names the concept",
    ]
    edgeless = Course(course.concepts.values(), dict.fromkeys(course.concepts, Needs()))
    again = from_questions(edgeless, "course", order, asked, seed=1)
    assert [t.mastered for t in again] == [t.mastered for t in traces]
    by_number = [
        {t.id: t.mastered for t in from_numbering(c, "", 9, 1)} for c in (course, edgeless)
    ]
    assert by_number[0]
    assert by_number[0].items() <= by_number[1].items()


def test_the_real_textbooks_give_their_questions(shared):
    counts = {}
    for name in ("calculus", "intro-to-graph", "us-geography"):
        folder = shared / "textbooks" / name
        order, asked = read_textbook(folder, Course.of(read(folder).graph))
        counts[name] = (len(order), len(asked))
    assert counts == {
        "calculus": (380, 203),
        "intro-to-graph": (200, 69),
        "us-geography": (200, 136),
    }


def test_a_textbook_is_benchmarked(kg, course, book, tmp_path):
    page = tmp_path / "page.html"
    result = kg("bench", "--suite", SUITE, "--questions", book.parent, "--html", page, "--json")
    found = result.json["retrievers"]
    assert list(found) == ["vector", "graph", "hybrid"]
    assert "rerank is left out" in result.stderr
    assert {(each["questions"], each["failed"]) for each in found.values()} == {(6, 0)}
    hybrid, vector = found["hybrid"]["metrics"], found["vector"]
    assert (hybrid["accuracy"], hybrid["order_violations"]) == (1, 0)
    assert vector["by_student"]["not ready"]["metrics"]["order_violations"] == 1
    assert (hybrid["grounding"], hybrid["cold_p95_seconds"]) == (None, None)
    assert (hybrid["cost_per_1000_sessions"], hybrid["warm_p95_seconds"] > 0) == (0, True)
    assert "synthetic" in page.read_text(encoding="utf-8")


def test_any_learning_graph_can_be_benchmarked_and_resumed(kb, kg, course):
    assert "synthetic" in kg("bench", "--suite", SUITE, "-d", course, "--limit", 4).stdout
    report = kb.bench(course, suite=SUITE, retrievers="graph", limit=12)
    whole = report.to_pandas()[["case", "returned", "thinned_returned"]]
    outcomes, manifest = report.folder / "outcomes.jsonl", report.folder / "manifest.json"
    outcomes.write_text("".join(outcomes.read_text().splitlines(keepends=True)[:5]))
    manifest.write_text(json.dumps(report.manifest | {"finished": False}))
    assert len(whole) == 12
    assert kb.bench(resume=report.id).to_pandas()[whole.columns].equals(whole)


def test_a_strategy_is_also_scored_without_the_edges_behind_the_label(kb, course, own):
    trace = {"mastered": ["Limit"], "question": "What is a derivative?", "about": "Derivative"}
    report = kb.bench(suite=SUITE, retrievers="hybrid", questions=own(trace))
    (row,) = report.to_pandas().to_dict("records")
    assert (row["returned"], row["accuracy"], row["order_violations"]) == ("Slope", 1, 0)
    held_out = [row[f"held_out_{key}"] for key in ("returned", "accuracy", "order_violations")]
    assert held_out == ["Derivative", 0, 1]


def test_own_traces_in_a_table_and_faulty_ones(kb, course, own, tmp_path):
    table = tmp_path / "traces.csv"
    table.write_text("mastered,question,expect\nLimit|Slope,,Derivative|Continuity\n,,Slope\n")
    found = kb.bench(
        course, suite=SUITE, retrievers=["graph", "vector"], questions=table
    ).retrievers
    assert found["graph"]["metrics"]["accuracy"] == 0.5
    assert (found["vector"]["questions"], found["vector"]["failed"]) == (2, 1)
    with pytest.raises(InputError, match=r'(?s)line 1: .*Zebras.*line 2: needs "expect"'):
        kb.bench(suite=SUITE, questions=own({"expect": "Zebras"}, {"question": "Why?"}))
    with pytest.raises(MissingExtraError):
        kb.bench(course, suite=SUITE, retrievers="rerank")
    with pytest.raises(UsageError, match="--rephrase"):
        kb.bench(course, suite=SUITE, rephrase=True)


@pytest.mark.parametrize(
    ("script", "grounding", "judge_failed", "failed"),
    [
        (["Study Slope [1].", {"supported": True}], 1, 0, 0),
        (["Study Slope [1].", {"supported": False}], 0, 0, 0),
        (["Study Slope [1]. Newton agrees [99].", {"supported": True}], 0, 0, 0),
        (["Study Slope [1].", "It seems fine to me."], 0, 1, 1),
        (["Study Slope [1].", 400], 0, 1, 1),
        ([400], 0, 0, 1),
    ],
)
def test_a_failed_judge_is_never_a_pass(
    model, home, course, own, script, grounding, judge_failed, failed
):
    model.says(*script)
    traces = own({"mastered": "Graphing", "question": "What is slope?", "expect": "Slope"})
    with KnowledgeBase(home) as with_model:
        report = with_model.bench(suite=SUITE, retrievers="graph", questions=traces, judge=True)
    found = report.retrievers["graph"]
    metrics = found["metrics"]
    assert (metrics["grounding"], metrics["judge_failed"]) == (grounding, judge_failed)
    assert (metrics["accuracy"], found["failed"]) == (1, failed)
    assert (metrics["cost_per_1000_sessions"] > 0) == (script != [400])


@pytest.mark.long
def test_cold_latency_leaves_the_users_server_alone(kb, course):
    pid = kb.server.start().pid
    report = kb.bench(course, suite=SUITE, retrievers="hybrid", limit=1, costs=True)
    assert report.retrievers["hybrid"]["metrics"]["cold_p95_seconds"] is not None
    assert kb.server.status().pid == pid
