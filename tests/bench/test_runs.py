import csv
import json

import pytest

from kgplatform import KgError
from tests.support import chain, write_files

QUESTIONS = [
    {
        "id": "q1",
        "question": "What are the prerequisites for Limit?",
        "expect": ["Function", "Graphing"],
    },
    {"id": "q2", "question": "How many concepts are there?", "expect": 14},
    {"id": "q3", "question": "What is <b>Zebra</b>?", "expect": None},
    {
        "id": "q4",
        "question": "=Why does an edge join Slope and Graphing?",
        "expect": [["Slope", "DEPENDS_ON", "Graphing"]],
    },
]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def questions(tmp_path, course):
    return (
        write_files(tmp_path, {"q.jsonl": lines({"domain": course} | q for q in QUESTIONS)})
        / "q.jsonl"
    )


def test_a_run_is_saved_and_scores_the_same_again(kg, questions):
    report = kg("bench", "--questions", questions, "--retriever", "ckg", "--json").json
    scores = report["retrievers"]["ckg"]
    assert (scores["questions"], scores["failed"], scores["metrics"]["f1"]) == (4, 0, 0.75)
    assert kg("report", "--json").json == kg("report", report["run"], "--json").json == report
    assert report["run"] in kg("runs").stdout


def test_a_function_sees_only_the_text_and_its_failures_stay_in_the_denominator(kb, questions):
    seen = []

    def mine(question, context):
        seen.append((question, context.domain))
        if "many" in question:
            raise RuntimeError("out of ideas")
        return {
            "Limit?": ["Function", "Unicorn"],
            "Graphing?": [("9", "DEPENDS_ON", "4"), ("9", "X", "1")],
        }.get(question.split()[-1])

    scores = kb.bench(retrievers=mine, questions=questions).retrievers["mine"]
    assert seen == [(each["question"], "course") for each in QUESTIONS]
    assert (scores["questions"], scores["failed"]) == (4, 1)
    assert scores["metrics"]["f1"] == pytest.approx((0.5 + 0 + 1 + 2 / 3) / 4)
    assert scores["metrics"]["hallucination_rate"] == 0.25
    assert scores["metrics"]["relationship_precision"] == 0.5
    assert scores["metrics"]["hub_node_recall"] == 1


def test_a_python_file_and_a_file_of_predictions(kg, questions, tmp_path):
    predictions = [
        {"id": "q1", "nodes": ["1", "Graphing"]},
        {"question": QUESTIONS[1]["question"], "value": 7},
    ]
    write_files(
        tmp_path, {"theirs.jsonl": lines(predictions), "own.py": "def nothing(q, c): return None"}
    )
    chosen = [
        "--retriever",
        tmp_path / "theirs.jsonl",
        "--retriever",
        f"{tmp_path / 'own.py'}:nothing",
    ]
    scores = kg("bench", "--questions", questions, *chosen, "--json").json["retrievers"]
    assert (scores["theirs"]["failed"], scores["theirs"]["metrics"]["f1"]) == (2, 0.25)
    assert scores["theirs"]["metrics"]["count_proxy"] == 0.5
    assert (scores["nothing"]["failed"], scores["nothing"]["metrics"]["f1"]) == (0, 0.25)


def test_the_answers_of_kg_ask_are_a_file_of_predictions(kg, questions, tmp_path):
    answers = kg("ask", "--questions", questions, "--json").lines
    (tmp_path / "asked.jsonl").write_text(
        lines(q | a for q, a in zip(QUESTIONS, answers, strict=True))
    )
    report = kg(
        "bench", "--questions", questions, "--retriever", tmp_path / "asked.jsonl", "--json"
    )
    assert report.json["retrievers"]["asked"]["metrics"]["f1"] == 0.75


def test_an_interrupted_run_resumes_where_it_stopped(kb, kg, questions):
    asked = []

    def flaky(question, context):
        asked.append(question)
        if len(asked) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kb.bench(retrievers=flaky, questions=questions)
    unfinished = kb.report()
    assert "not finished" in unfinished.notes[0]
    assert "not finished" in kg("report", "--fail-under", "0", code=1).stderr
    with (unfinished.folder / "outcomes.jsonl").open("a") as file:
        file.write('{"half a li')
    assert kb.bench(retrievers=flaky, resume="latest").retrievers["flaky"]["questions"] == 4
    assert len(asked) == 5


def test_a_run_is_not_resumed_on_changed_data(kb, load):
    report = kb.bench(load(chain(5)).name)
    load(chain(6))
    with pytest.raises(KgError, match="has changed"):
        kb.bench(resume=report.id)


@pytest.mark.system
def test_what_is_not_measured_is_null_until_it_is(kb, course):
    def measured(**options):
        return kb.bench(course, retrievers=["ckg", "random"], **options).retrievers["random"][
            "metrics"
        ]

    optional = ["build_seconds", "update_seconds", "build_bytes", "f1_deviation_over_repeats"]
    plain, full = measured(limit=10), measured(limit=10, repeats=2, costs=True)
    assert [plain[name] for name in [*optional, "paraphrase_stability", "structure_premium"]] == [
        None
    ] * 6
    assert all(full[name] > 0 for name in optional)
    assert (full["build_embedded_texts"], full["update_embedded_texts"]) == (14, 1)
    assert not any("scratch" in row["name"] for row in kb.domains())


def test_a_paired_comparison(kg, course):
    run = kg("bench", "-d", course, "--retriever", "random", "--retriever", "ckg", "--json").json[
        "run"
    ]
    result = kg("compare", f"{run}:random", "latest:ckg", "--json").json
    assert 0.5 < result["interval"][0] < result["difference"] < result["interval"][1]
    assert (result["second_mean"], result["worse"]) == (1, 0)
    assert "95% interval" in kg("compare", f"{run}:random", f"{run}:ckg").stdout
    assert f"{run}:ckg" in kg("compare", run, run, code=2).stderr


def test_the_reports_keep_text_as_text(kg, questions, tmp_path):
    outputs = ["--html", tmp_path / "r.html", "--csv", tmp_path / "r.csv", "--all-metrics"]
    shown = kg("bench", "--questions", questions, "--retriever", "random", *outputs).stdout
    assert "not measured" in shown
    page = (tmp_path / "r.html").read_text()
    assert "What is &lt;b&gt;Zebra&lt;/b&gt;?" in page
    assert not any(sign in page for sign in ("<b>", "<script", "http://", "https://"))
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert rows[3]["question"].startswith("'=Why")


def test_fail_under(kg, questions):
    kg("bench", "--questions", questions, "--fail-under", "0.75")
    assert "auto 0.7500" in kg("report", "--fail-under", "0.76", "--json", code=1).stderr


def test_questions_about_a_missing_domain_count_as_failed(kg, questions):
    questions.write_text(questions.read_text() + lines([QUESTIONS[0] | {"domain": "absent"}]))
    result = kg("bench", "--questions", questions, "--json")
    assert [result.json["retrievers"]["auto"][key] for key in ("questions", "failed")] == [5, 1]
    assert "absent" in result.stderr


def test_questions_in_a_spreadsheet(kb, course, tmp_path):
    table = (
        "Question;Expect\nWhat depends on Graphing?;Limit|Slope\n"
        "Is Limit a prerequisite of Slope?;FALSE\nWho?;\n"
    )
    report = kb.bench(course, questions=write_files(tmp_path, {"q.csv": table}))
    assert report.to_pandas()["f1"].tolist() == [1, 1, 1]


def test_an_expected_name_that_the_domain_lacks_is_warned_of(kb, course, tmp_path, caplog):
    table = 'question,expect\nWhat depends on Graphing?,"Limit, Slope"\n'
    kb.bench(course, questions=write_files(tmp_path, {"q.csv": table}))
    assert "such as 'Limit, Slope' in q.csv:2" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"domain": "course", "expect": 1}', "no question"),
        ('{"domain": "course", "question": "q"}', "no answer"),
        ('{"question": "q", "expect": 1}', "no domain"),
        ('{"domain": "course", "question": "q", "expect": [["a", "b"]]}', '"expect" must be'),
        ("{oops", "not valid JSON"),
    ],
)
def test_a_bad_question_is_named_with_its_line(kb, questions, line, message):
    questions.write_text(f"{questions.read_text()}\n{line}\n")
    with pytest.raises(KgError, match=rf"q\.jsonl, line 6: .*{message}"):
        kb.bench(questions=questions)


def test_the_shared_question_files_are_read(kb, shared, movies):
    scores = kb.bench(movies, retrievers="random", questions=shared / "questions").retrievers[
        "random"
    ]
    assert (scores["questions"], len(scores["by_category"])) == (45, 9)


@pytest.mark.parametrize("option", ["--html", "--csv", "--save-questions"])
def test_a_users_file_is_replaced_only_with_force(kg, home, questions, tmp_path, option):
    (mine := tmp_path / "mine").write_text("my notes")
    run = ["bench", "--questions", questions, "--retriever", "ckg"]
    assert "--force" in kg(*run, option, mine, code=1).stderr
    kg(*run)
    assert "--force" in kg("report", option, mine, code=1).stderr
    assert mine.read_text() == "my notes"
    kg("report", option, mine, "--force")
    assert "Limit" in mine.read_text() or "ckg" in mine.read_text()
    assert (home / "runs").stat().st_mode & 0o777 == 0o700
