"""Building from saved studies."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.support import read


def study(number, conditions=(), interventions=(), mesh=None, results=None, **modules):
    listed = [i if isinstance(i, dict) else {"type": "DRUG", "name": i} for i in interventions]
    protocol = {
        "identificationModule": {"nctId": f"NCT{number:08}"} | modules.pop("names", {}),
        "conditionsModule": {"conditions": list(conditions)},
        "armsInterventionsModule": {"interventions": listed, "armGroups": modules.pop("arms", [])},
    }
    derived = {
        f"{kind}BrowseModule": {
            "meshes": [{"id": "D1", "term": term} for term in terms],
            "ancestors": [{"id": "D2", "term": term} for term in ancestors],
        }
        for kind, (terms, ancestors) in (mesh or {}).items()
    }
    return {
        "protocolSection": protocol | modules,
        "derivedSection": derived,
        "resultsSection": results,
    }


class Built:
    def __init__(self, folder, result):
        self.folder, self.result = folder, result
        graph = read(folder).graph
        self.concepts = {name: properties for _, name, _, properties in graph.nodes}
        names = dict(zip(graph.nodes.ids, graph.nodes.names, strict=True))
        self.needs = {name: set() for name in self.concepts}
        for concept, _, needed, _ in graph.edges:
            self.needs[names[concept]].add(names[needed])

    def of(self, category):
        return {name for name, each in self.concepts.items() if each["category"] == category}


@pytest.fixture
def build(kg, tmp_path):
    def run(*studies, text=None, path=None, options=(), code=0):
        if path is None:
            path = tmp_path / "saved.json"
            path.write_text(json.dumps({"studies": studies}) if text is None else text)
        out = tmp_path / "built"
        arguments = ["--from", path, "--out", out, "--json", *options]
        result = kg("build", "clinicaltrials", *arguments, code=code)
        if code:
            return result.stderr
        assert kg("validate", out, "--json").json["errors"] == []
        return Built(out, result.json)

    return run


@pytest.mark.system
def test_the_recorded_trials_become_a_domain_that_benchmarks(build, kg, kb, shared):
    built = build(path=shared / "clinicaltrials" / "obesity_studies.json")
    check = kg("validate", built.folder, "--json").json
    assert (check["errors"], check["warnings"]) == ([], [])
    assert check["nodes"] >= 50
    assert check["longest_chain"] >= 3
    assert len(built.of("TRIAL")) == len(list(built.folder.glob("corpus/NCT*.md"))) == 46
    assert all(built.of(code) for code in ("FOUND", "DRUG", "PATH", "COMPL", "SPEC", "COMBO"))
    assert all(each["trials"] for each in built.concepts.values())
    assert built.concepts["Metformin"]["trials"] == ["NCT01677923", "NCT06896981"]
    kb.load_domain(built.folder, name="trials", embeddings=False)
    try:
        scores = kg("bench", "-d", "trials", "--limit", 40, "--json").json["retrievers"]["auto"]
    finally:
        kb.drop("trials")
    assert (scores["questions"], scores["failed"]) == (40, 0)
    assert scores["metrics"]["f1"] > 0.95


def test_every_recorded_reply_builds_alone_and_all_together(build, shared):
    folder = shared / "clinicaltrials" / "recorded"
    replies = sorted(set(folder.iterdir()) - {folder / "requests.json"})
    trials = [build(path=reply, options=["--force"]).result["trials"] for reply in replies]
    assert trials == [1, 1, 1, 1, 3, 3, 2, 3, 5, 5]
    together = build(path=folder, options=["--force"])
    assert together.result["trials"] == 20
    assert together.needs["Gemcitabine + nab-Paclitaxel"] == {"Gemcitabine", "nab-Paclitaxel"}


@pytest.mark.parametrize(
    ("typed", "drugs", "combinations"),
    [
        ("Warfarin 2.5 mg Oral Tablet", {"Warfarin"}, set()),
        ("warfarin (AB-123), 5 mg/kg once daily", {"Warfarin"}, set()),
        ("Warfarin + Placebo", {"Warfarin"}, set()),
        ("Warfarin or Aspirin", {"Warfarin", "Aspirin"}, set()),
        ("Warfarin plus Aspirin 81mg", {"Warfarin", "Aspirin"}, {"Aspirin + Warfarin"}),
        ("Warfarin/Digoxin 5 mg/1 mg", {"Warfarin", "Digoxin"}, {"Digoxin + Warfarin"}),
        ("Placebo matching Aspirin and Digoxin", set(), set()),
        ("Aspirin with Warfarin", {"Warfarin", "Aspirin"}, {"Aspirin + Warfarin"}),
        ("Insulin, Human", {"Insulin, Human"}, set()),
        ("Normal saline", set(), set()),
        ("Platinum-containing", {"Platinum-containing"}, set()),
        ("CD19+ CAR-T cells", {"CD19+ CAR-T cells"}, set()),
        ("AB-12 10 mg", {"AB-12"}, set()),
    ],
)
def test_agents_are_found_in_what_sponsors_type(build, typed, drugs, combinations):
    built = build(study(1, interventions=[typed]), study(2, interventions=["Warfarin"]))
    assert {d for d in built.of("DRUG") if "NCT00000001" in built.concepts[d]["trials"]} == drugs
    assert built.of("COMBO") == combinations


def test_a_code_is_its_drug_but_an_ingredient_is_not_its_regimen(build):
    built = build(
        study(1, interventions=[{"type": "DRUG", "name": "Examplimab", "otherNames": ["EX-101"]}]),
        study(2, interventions=["EX-101"]),
        study(3, interventions=[{"type": "DRUG", "name": "FOLFOX", "otherNames": ["Oxaliplatin"]}]),
        study(4, interventions=["Oxaliplatin"]),
    )
    assert built.of("DRUG") == {"Examplimab", "FOLFOX", "Oxaliplatin"}
    assert built.concepts["Examplimab"]["trials"] == ["NCT00000001", "NCT00000002"]
    assert built.needs["Examplimab"] == {"Monoclonal Antibodies"}


@pytest.mark.parametrize(
    ("label", "combinations"), [("Both", {"Aspirin + Digoxin"}), ("Doctor's choice", set())]
)
def test_an_arm_is_a_combination_unless_it_is_a_choice(build, label, combinations):
    given = ["Drug: Aspirin", "Drug: Digoxin"]
    arm = {"label": label, "type": "EXPERIMENTAL", "interventionNames": given}
    assert build(study(1, [], ["Aspirin", "Digoxin"], arms=[arm])).of("COMBO") == combinations


def test_conditions_are_merged_split_and_ranked(build):
    above = ["Lung Diseases", "Joint Diseases"]
    built = build(
        study(1, ["Asthma or Gout"], mesh={"condition": (["Asthma", "Gout", "Fear"], above)}),
        study(2, ["Severe Asthma (SA)", "asthma"]),
        study(3, ["Non-Hodgkin Lymphoma", "Hodgkin Lymphoma", "Lymphoma, Hodgkin's"]),
    )
    assert {name: built.needs[name] for name in built.of("FOUND")} == {
        "Lung Diseases": set(),
        "Asthma": {"Lung Diseases"},
        "Severe Asthma": {"Asthma"},
        "Gout": set(),
        "Non-Hodgkin Lymphoma": set(),
        "Hodgkin Lymphoma": set(),
    }


def test_a_parent_that_another_study_contradicts_is_not_believed(build):
    built = build(
        study(1, ["Gout"], mesh={"condition": (["Gout", "Asthma"], ["Lung Diseases"])}),
        study(2, ["Gout"], mesh={"condition": (["Fear", "Gout"], ["Emotions", "Arthritis"])}),
    )
    assert built.needs["Gout"] == set()


def test_populations_and_common_adverse_events(build):
    events = [
        {"term": term, "stats": [{"numAffected": count, "numAtRisk": 100}]}
        for term, count in (("Headache", 20), ("Rash", 1))
    ]
    built = build(
        study(1, ["Headache"], results={"adverseEventsModule": {"otherEvents": events}}),
        study(2, ["Headache"], eligibilityModule={"sex": "FEMALE", "minimumAge": "6 Months"}),
    )
    assert built.of("COMPL") == {"Headache (adverse event)"}
    assert built.needs["Headache (adverse event)"] == {"Headache Trial (NCT00000001)"}
    assert built.of("SPEC") == {"Female Participants", "Children and Adolescents"}


def test_any_field_may_be_missing_or_of_the_wrong_type(build, shared):
    studies = json.loads((shared / "clinicaltrials" / "obesity_studies.json").read_text())
    whole = min(studies["studies"], key=lambda each: len(str(each)))
    event = {"term": "Rash", "stats": [{"numAffected": 9, "numAtRisk": 10}]}
    whole["resultsSection"] = {"adverseEventsModule": {"otherEvents": [event]}}

    def damaged(value, depth):
        if isinstance(value, dict | list) and depth:
            keys = list(value) if isinstance(value, dict) else range(min(len(value), 1))
            for key in keys:
                for other in (None, [7], *damaged(value[key], depth - 1)):
                    yield value | {key: other} if isinstance(value, dict) else [other]

    variants = json.loads(json.dumps(list(damaged(whole, depth=5))))
    for number, variant in enumerate(variants):
        if isinstance(variant["protocolSection"], dict):
            variant["protocolSection"]["identificationModule"] = {"nctId": f"NCT{number:08}"}
    built = build(*variants)
    assert built.result["trials"] == len(variants) - 2 > 100
    assert "Skipped 2 record(s)" in built.result["warnings"][0]


ONE, TWO = study(1, ["Gout"]), study(2, ["Asthma"])


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([TWO, ONE]),
        json.dumps([{"studies": [ONE], "nextPageToken": "x"}, {"studies": [TWO, study(1)]}]),
        f"\ufeff{json.dumps(ONE)}\r\n{json.dumps({'studies': [TWO]}, indent=1)}\r\n",
    ],
)
def test_every_shape_of_file_gives_the_same_folder(build, text):
    assert build(ONE, TWO).result == build(text=text).result  # A change would need --force.


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"studies": []}', "No studies were found"),
        ('{"studies": [{}]}', "No study has an NCT number"),
        ('{"FullStudiesResponse": {}}', "is not a reply"),
        ("NCT Number,Title\n", "is not a reply"),
        ('{"studies": []}\n{"studies":\n [}', "saved.json, line 3"),
    ],
)
def test_a_file_without_studies_writes_nothing(build, tmp_path, text, message):
    assert message in build(text=text, code=1)
    assert not (tmp_path / "built").exists()


def test_edited_files_are_kept_and_stale_ones_named(build):
    page = build(ONE, TWO).folder / "corpus" / "NCT00000001.md"
    page.write_text("my notes")
    assert "NCT00000001.md exists" in build(ONE, TWO, code=1)
    assert page.read_text() == "my notes"
    assert "NCT00000002.md" in build(ONE, options=["--force"]).result["warnings"][0]


def test_a_sponsors_text_stays_text(build):
    text = "=1+1 <b>x</b> [a](b) *c* &amp; \ud800"
    names = {"briefTitle": f"# {text}", "acronym": text}
    built = build(study(1, [text], [text], names=names, descriptionModule={"briefSummary": text}))
    assert "'=1+1" in (built.folder / "learning-graph.csv").read_text()
    page = MarkdownIt().render((built.folder / "corpus" / "NCT00000001.md").read_text())
    assert "<p># =1+1 &lt;b&gt;x&lt;/b&gt; [a](b) *c* &amp;amp;</p>" in page
    assert "<b>" not in page
