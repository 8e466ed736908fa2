"""The generator's plumbing, against a scripted model. None of this says how good a graph is."""

import csv
import itertools
import json
import random

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.author.course.repair import repaired
from tests.scripted import USAGE, Say
from tests.support import ROOT, read

COURSE = ROOT / "import" / "python-programming" / "course-description.md"
UNITS = {"units": ["Basics", "Functions"]}
CONCEPTS = [
    {"concepts": ["Value", "Statement", "Variable"]},
    {"concepts": ["Function", "Scope", "Recursion"]},
]
FOUNDATIONS = {"foundations": ["Value", "Statement"]}
NEEDS = {
    "Variable": ["Value", "Statement"],
    "Function": ["Variable"],
    "Scope": ["Function"],
    "Recursion": ["Scope"],
}


def answers(**needs):
    return {"answers": [{"concept": concept, "needs": each} for concept, each in needs.items()]}


OPENING = [UNITS, *CONCEPTS, FOUNDATIONS]
FLAWLESS = [*OPENING, answers(**NEEDS)]


@pytest.fixture
def generate(kg, tmp_path):
    def run(*options, concepts=6, code=0):
        arguments = ["--out", tmp_path / "out", "--concepts", concepts, "--json", *options]
        return kg("generate", COURSE, *arguments, code=code)

    return run


def needs_in(path):
    graph = read(path).graph
    names = dict(zip(graph.nodes.ids, graph.nodes.names, strict=True))
    needs = {}
    for concept, _, needed, _ in graph.edges:
        needs.setdefault(names[concept], []).append(names[needed])
    return needs


def review_of(folder):
    with (folder / "review.csv").open(encoding="utf-8-sig") as file:
        return {row["ConceptLabel"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("model", ["anthropic", "openai"], indirect=True)
def test_a_description_becomes_a_graph_a_sheet_and_a_bill(model, generate, kg, tmp_path):
    model.says(*FLAWLESS)
    result, out = generate(), tmp_path / "out"
    assert (out / "learning-graph.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "ConceptID,ConceptLabel,Dependencies,TaxonomyID",
        *("1,Value,,BASIC", "2,Statement,,BASIC", "3,Variable,1|2,BASIC"),
        *("4,Function,3,FUNCT", "5,Scope,4,FUNCT", "6,Recursion,5,FUNCT"),
    ]
    assert kg("validate", out, "--json").json["warnings"] == []
    assert needs_in(out / "review.csv") == NEEDS
    assert review_of(out)["Variable"]["Unlocks"] == "3"
    usage = result.json["usage"]
    assert (usage["calls"], usage["input_tokens"]) == (5, 5 * USAGE[0])
    assert (usage["cost_usd"] is None) == (model.provider == "openai")
    assert json.loads((out / "generation.json").read_text())["usage"] == usage
    assert result.stderr.index("Estimate") < result.stderr.index("Concepts")
    assert all("json_schema" in json.dumps(request) for request in model.requests)
    assert ('"maxItems":' in model.heard()) == (model.provider == "openai")


def test_faults_go_back_to_the_model(model, generate, tmp_path):
    faulty = answers(Variable=["Value", "Statement", "Scope"], Function=["Variable", "Lambda"])
    faulty["answers"].append({"concept": "scopes", "needs": ["function", "Scope"]})
    model.says(*OPENING, faulty, answers(**NEEDS))
    result = generate().json
    for problem in ("makes a cycle", "'Lambda' is not in the list", "need itself", "no answer"):
        assert problem in model.heard()
    assert (result["correction_rounds"], result["repairs"], result["warnings"]) == (1, [], [])
    assert needs_in(tmp_path / "out") == NEEDS


def test_what_the_model_will_not_mend_is_repaired_and_listed(model, generate, tmp_path):
    model.says(*OPENING, answers(**NEEDS | {"Variable": ["Value", "Statement", "Scope"]}))
    assert "repaired by rule" in generate().stderr
    assert len(model.requests) == 6
    assert needs_in(tmp_path / "out") == NEEDS
    changed = {name for name, row in review_of(tmp_path / "out").items() if row["Repaired"]}
    assert changed == {"Variable"}


def test_a_correction_that_makes_things_worse_is_undone(model, generate, tmp_path):
    first = answers(**NEEDS | {"Scope": ["Function", "Scope"]})
    model.says(*OPENING, first, answers(Scope=["Closure", "Namespace"]))
    generate()
    assert needs_in(tmp_path / "out") == NEEDS


def test_repeats_and_cut_off_replies_are_made_up_for(model, generate, tmp_path):
    model.says(
        "I would be glad to help!",
        '```json\n{"units": ["1. Basics", "basics", "Functions"]}\n```',
        Say('{"concepts": ["Value", "Values", 7, "Statement", "Vari', stop="max_tokens"),
        {"concepts": ["Variable"]},
        CONCEPTS[1],
        FOUNDATIONS,
        Say(json.dumps(answers(**NEEDS))[:-20], stop="max_tokens"),
        answers(Recursion=["Scope"]),
    )
    assert generate().json["repairs"] == []
    assert needs_in(tmp_path / "out") == NEEDS
    assert "'Values'" in review_of(tmp_path / "out")["Value"]["Check"]


def test_asked_one_at_a_time_no_cycle_is_on_offer(model, generate):
    needs = NEEDS | {"Variable": ["Value", "Statement", "Recursion"], "Function": ["Value"]}
    model.says(*OPENING, *(answers(**{concept: each}) for concept, each in needs.items()))
    assert generate("--batch-size", 1).json["repairs"] == []
    schema = model.requests[-1]["output_config"]["format"]["schema"]
    offered = schema["properties"]["answers"]["items"]["properties"]["needs"]["items"]["enum"]
    assert offered == ["Value", "Statement", "Function", "Scope"]


def test_a_model_that_repeats_one_answer_is_pointed_out(model, generate):
    ideas = [f"Idea {letter}" for letter in "ABCDEFGHIJ"]
    same = answers(**dict.fromkeys(ideas[2:], ideas[:2]))
    model.says({"units": ["All"]}, {"concepts": ideas}, {"foundations": ideas[:2]}, same)
    assert "8 concepts were given the very same" in generate(concepts=10).stderr


def test_a_model_that_runs_dry_gives_a_smaller_graph(model, generate):
    model.says(UNITS, CONCEPTS[0])
    result = generate(concepts=200).json
    assert result["nodes"] == 3
    assert "only 3 distinct concepts of 200" in result["warnings"][0]
    assert len(model.requests) < 15


@pytest.mark.parametrize(
    ("reply", "message"), [("No.", "no usable list"), ({"list": ["x", "x"]}, "only 1 distinct")]
)
def test_a_useless_model_fails_clearly_and_soon(model, generate, tmp_path, reply, message):
    model.says(reply)
    assert message in generate(code=1).stderr
    assert len(model.requests) <= 5
    assert not (tmp_path / "out" / "learning-graph.csv").exists()


class Dice:
    """A script that knows nothing but the schema of the request in hand."""

    def __init__(self, model, seed):
        self.model, self.chance, self.numbers = model, random.Random(seed), itertools.count()

    def __len__(self):
        return 1

    def __getitem__(self, _):
        return self.value(self.model.requests[-1]["response_format"]["json_schema"]["schema"])

    def value(self, schema):
        if schema["type"] == "object":
            return {key: self.value(each) for key, each in schema["properties"].items()}
        if schema["type"] == "array":
            count = self.chance.randint(schema["minItems"], schema["maxItems"])
            return [self.value(schema["items"]) for _ in range(count)]
        odd = self.chance.choice(["=Sum", 'A|"B"', "Größe,\n", "\ud800 C++"])
        return self.chance.choice(schema.get("enum") or [f"{odd} {next(self.numbers)}"])


@pytest.mark.parametrize("model", ["openai"], indirect=True)
@pytest.mark.parametrize("size", [30, 200, 260])
def test_random_answers_still_end_in_a_sound_graph(model, generate, kg, tmp_path, size):
    model.script = Dice(model, seed=size)
    generate(concepts=size)
    for path in (tmp_path / "out", tmp_path / "out" / "review.csv"):
        check = kg("validate", path, "--json").json
        assert (check["nodes"], check["components"], check["errors"]) == (size, 1, [])


@given(st.dictionaries(st.sampled_from("abcdefg"), st.lists(st.sampled_from("abcdefgx"))))
def test_any_answers_are_repaired_to_one_dag_and_every_change_is_listed(needs):
    graph, faults = repaired("abcdefg", needs)
    assert sorted(graph) == list("abcdefg")
    assert nx.is_directed_acyclic_graph(graph)
    assert nx.is_weakly_connected(graph)
    changed = {c for c in graph if set(graph.succ[c]) != set(needs.get(c, "?"))}
    assert changed == {fault.concept for fault in faults}


@pytest.mark.parametrize("calls", range(1, len(FLAWLESS)))
def test_a_run_resumes_without_asking_twice(model, generate, tmp_path, calls):
    model.says(*FLAWLESS[:calls], 400)
    assert "Run the same command" in generate(code=1).stderr
    model.says(*FLAWLESS[calls:])
    assert generate().json["usage"]["calls"] == len(FLAWLESS)
    assert len(model.requests) == len(FLAWLESS) - calls
    assert needs_in(tmp_path / "out") == NEEDS


def test_max_cost_refuses_the_estimate_and_stops_an_overrun(model, generate, monkeypatch):
    monkeypatch.setenv("KG_MODEL_PRICE", "0,1000")  # A cent for each scripted call.
    model.says(UNITS, *({"concepts": [f"Idea {number}"]} for number in range(6)))
    assert "over --max-cost" in generate("--max-cost", "0.1", code=1).stderr
    assert model.requests == []
    monkeypatch.setattr("tests.scripted.USAGE", (100, 100))
    assert "Stopped at --max-cost" in generate("--max-cost", "0.25", code=1).stderr
    assert len(model.requests) == 3


def test_an_experts_edits_are_not_overwritten(model, generate, tmp_path):
    model.says(*FLAWLESS)
    generate()
    generate()
    sheet = tmp_path / "out" / "review.csv"
    sheet.write_text("my verdicts")
    assert "review.csv exists" in generate(code=1).stderr
    assert "exists" in generate(concepts=7, code=1).stderr
    assert sheet.read_text() == "my verdicts"
    generate("--force")
    assert needs_in(sheet) == NEEDS
    assert len(model.requests) == len(FLAWLESS)


@pytest.mark.parametrize(
    ("saved", "message"), [('{"format_version": 2}', "newer"), ("[", "damaged")]
)
def test_an_unreadable_checkpoint_is_named(model, generate, tmp_path, saved, message):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / ".kg-generate.json").write_text(saved)
    assert message in generate(code=1).stderr


def test_the_folder_is_named_after_the_course(model, kg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.says(*FLAWLESS)
    said = kg("generate", COURSE, "--concepts", 6).stdout
    assert "kg load-domain introduction-to-python-programming" in said


def test_with_no_model_only_a_dry_run_works(generate, tmp_path):
    assert "KG_MODEL" in generate(code=1).stderr
    assert generate("--dry-run").json["estimate"]["cost_usd"] is None
    assert not (tmp_path / "out").exists()
