"""The plumbing of runs that call a model. The scores of a scripted model mean nothing."""

import json

import pytest

from kgplatform.bench.outcomes import JUDGE_DIMENSIONS
from kgplatform.bench.suites.questions import spending
from tests.scripted import KEY, Say
from tests.support import ROOT

GRADES = dict.fromkeys(JUDGE_DIMENSIONS, 8)
KEYED = ROOT / "import" / "web-security" / "questions.jsonl"


@pytest.fixture
def one(tmp_path, course):
    case = {
        "domain": course,
        "question": "What are the prerequisites for Limit?",
        "names": {"5": "Limit"},
    }
    (tmp_path / "q.jsonl").write_text(json.dumps(case | {"expect": ["Function", "Graphing"]}))
    return ["--questions", tmp_path / "q.jsonl", "--json"]


@pytest.mark.system
def test_a_model_gets_27_questions_an_estimate_and_bounded_concurrency(
    kg, model, films, home, monkeypatch
):
    monkeypatch.setenv("KG_MODEL_CONCURRENCY", "3")
    model.says(Say("NONE", delay=0.05))
    result = kg("bench", "-d", films, "--retriever", "text2cypher", "--json")
    scores = result.json["retrievers"]["text2cypher"]
    assert [part["questions"] for part in scores["by_category"].values()] == [3] * 9
    assert (scores["metrics"]["tokens"], scores["token_basis"]) == (110, "model tokens")
    assert "Estimate: 54 model calls, about $" in result.stderr
    assert 1 < model.most_active <= 3
    assert not any(KEY in file.read_text() for file in (home / "runs").rglob("*.json*"))


@pytest.mark.system
def test_max_cost_refuses_a_dear_run_and_stops_one_that_overruns(kg, model, films, monkeypatch):
    command = ["bench", "-d", films, "--retriever", "none", "--limit", 9]
    model.says("ANSWER: UNKNOWN")
    assert "over --max-cost" in kg(*command, "--max-cost", "0.001", code=1).stderr
    assert (
        "KG_MODEL_PRICE" in kg(*command, "--max-cost", "1", "--model", "openai:own", code=1).stderr
    )
    assert model.requests == []

    monkeypatch.setattr(spending, "check_estimate", lambda *_: None)
    assert "--resume" in kg(*command, "--max-cost", "0.001", code=1).stderr
    assert len(model.requests) == 3
    assert kg("bench", "--resume", "--json").json["retrievers"]["none"]["questions"] == 9
    assert len(model.requests) == 9


def test_a_failed_call_costs_its_case_and_a_bad_key_stops_the_run(kg, model, one):
    model.says(400)
    assert kg("bench", "--retriever", "none", *one).json["retrievers"]["none"]["failed"] == 1
    model.says(401)
    assert "API key" in kg("bench", "--retriever", "none", *one, code=1).stderr


def test_generate_gives_every_retriever_one_prompt_and_scores_the_prose(kg, model, one):
    model.says("Function and Graphing mostly matter [1].")
    scores = kg("bench", "--retriever", "ckg", "--retriever", "random", *one, "--generate").json[
        "retrievers"
    ]
    assert model.requests[0]["system"] == model.requests[1]["system"]
    assert (scores["ckg"]["metrics"]["f1"], scores["ckg"]["metrics"]["token_f1"]) == (
        1,
        pytest.approx(2 / 3),
    )


def test_the_coach_is_a_second_model(kg, model, one):
    model.says("an outline", "Function [1].")
    kg("bench", "--retriever", "ckg", *one, "--generate", "coach", "--coach", "anthropic:big")
    assert [request["model"] for request in model.requests] == ["big", "claude-sonnet-4-6"]
    assert "an outline" in model.heard()


def test_rephrase_keeps_only_questions_that_keep_the_names(kg, model, one):
    same = "List the prerequisites of Limit"
    model.says(
        {
            "plain": same,
            "paraphrased": same,
            "synonym": "Limit glorps onto what?",
            "paraphrases": [same] * 3 + ["?", "Limit needs Function."],
        }
    )
    scores = kg("bench", "--retriever", "ckg", "--rephrase", *one).json["retrievers"]["ckg"]
    assert (scores["questions"], scores["by_style"]["synonym"]["metrics"]["f1"]) == (6, 0)
    assert scores["metrics"]["paraphrase_stability"] > 0
    assert "Graphing" not in model.heard()


def test_the_judge_is_blind_and_stands_beside_the_set_scores(kg, model, one):
    model.says(GRADES, "ANSWER: Function", GRADES | {"accuracy": 3})
    scores = kg("bench", "--retriever", "ckg", "--retriever", "none", *one, "--judge").json[
        "retrievers"
    ]
    metrics = scores["ckg"]["metrics"]
    assert (metrics["f1"], metrics["judge_overall"], metrics["judge_lift_over_none"]) == (
        1,
        8,
        pytest.approx(1),
    )
    assert "ckg" not in model.heard(0)


@pytest.mark.parametrize("reply", ["great!", GRADES | {"accuracy": 11}, Say("", "refusal"), 400])
def test_a_judge_that_fails_leaves_the_case_flagged_and_ungraded(kg, model, one, reply):
    model.says(reply)
    report = kg("bench", "--retriever", "ckg", *one, "--judge").json
    scores = report["retrievers"]["ckg"]
    assert (
        scores["judge_failed"],
        scores["metrics"]["judge_overall"],
        scores["metrics"]["f1"],
    ) == (1, None, 1)
    assert any("judge failed" in note for note in report["notes"])


def test_abstention_asks_a_copy_without_the_evidence(kb, kg, model, course, one):
    model.says("ANSWER: Function")
    domains = kb.domains()
    scores = kg("bench", "--suite", "abstention", "--retriever", "ckg", *one).json["retrievers"]
    assert (scores["ckg"]["metrics"]["f1"], scores["ckg"]["metrics"]["f1_lift_over_none"]) == (1, 1)
    assert kb.domains() == domains


def test_saturation_compares_the_whole_graph_with_a_thinned_one(kg, one):
    parts = kg("bench", "--suite", "saturation", *one).json["retrievers"]["auto"]["by_category"]
    assert [parts[name]["metrics"]["recall"] for name in ("complete", "thinned")] == [1, 0.5]


@pytest.mark.system
@pytest.mark.parametrize("suite", ["abstention", "saturation", "false-premise"])
def test_these_suites_make_their_own_questions(kb, web, suite):
    scores = kb.bench(web, suite=suite, retrievers=["ckg", "random"], per_category=4).retrievers
    assert (scores["random"]["questions"], scores["random"]["failed"]) == (
        8 if suite == "saturation" else 4,
        0,
    )
    if suite == "false-premise":
        assert [each["metrics"]["f1"] for each in scores.values()] == [1, 0]


def test_the_samples_keys_name_real_nodes(kb, web):
    cases = [json.loads(line) for line in KEYED.read_text().splitlines()]
    assert all(case["key"] and all(kb.find(name, web) for name in case["expect"]) for case in cases)


def test_a_writer_that_declines_does_not_cost_the_evidence_its_score(kg, model, one):
    model.says("NONE")
    report = kg("bench", "--retriever", "ckg", *one, "--generate").json
    assert [report["retrievers"]["ckg"]["metrics"][m] for m in ("f1", "token_f1")] == [1, 0]
    assert kg("compare", report["run"], report["run"], "--json").json["metric"] == "token_f1"
