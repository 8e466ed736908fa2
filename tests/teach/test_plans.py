import csv
import io

import pytest
from markdown_it import MarkdownIt

from kgplatform.core.errors import DomainError, InputError, KgError
from tests.support import HEADER, chain


def test_a_plan_goes_in_stages_to_its_goal(kb, course):
    plan = kb.plan("Chain Rule", course)
    assert [[step.name for step in stage] for stage in plan.stages] == [
        ["Function", "Set Theory"],
        ["Domain and Range", "Graphing"],
        ["Limit", "Slope"],
        ["Derivative"],
        ["Chain Rule"],
    ]
    assert plan.to_dict()["stages"] == [["1", "2"], ["3", "4"], ["5", "9"], ["10"], ["11"]]
    assert plan.steps[3].reason == "Needed for Limit and Slope."


def test_mastering_a_concept_implies_its_prerequisites(kg, course):
    found = kg("plan", "Derivative", "Continuity", "-d", course, "--mastered", "limit", "--json")
    assert found.json["items"] == [
        "Set Theory",
        "Slope",
        "Domain and Range",
        "Derivative",
        "Continuity",
    ]
    assert [node["name"] for node in found.json["mastered"]] == ["Function", "Graphing", "Limit"]
    done = kg("plan", "Function", "-d", course, "--mastered", "Limit").stdout
    assert done == "Function: nothing is left to learn.\nFunction is already mastered.\n"


def test_names_are_resolved_or_explained(kb, course, films):
    assert kb.plan("lhopitals rule", course).notes == (
        "'lhopitals rule' was read as L'Hôpital's Rule.",
    )
    for spelling in ("#13", "13", "Review (#13)"):
        assert kb.plan(spelling, course).items[-2:] == ["Chain Rule", "Review"]
    with pytest.raises(DomainError, match=r"Review \(#12\), Review \(#13\)"):
        kb.plan("Review", course)
    with pytest.raises(DomainError, match=r"(?s)Zebras.*Quasars"):
        kb.plan("Limit", course, mastered=["Zebras", "Slope", "Quasars"])
    with pytest.raises(DomainError, match="not a learning graph"):
        kb.plan("Ada Stone", films)


def test_a_cycle_is_reported_and_kept_together(kb, load):
    name = load(HEADER + "1,A,,X\n2,B,1|4,X\n3,C,1,X\n4,D,2,X\n5,E,3|4,X\n").name
    plan = kb.plan("E", name)
    assert plan.items == ["A", "B", "D", "C", "E"]
    assert plan.cycles == (("2", "4"),)
    assert "B and D depend on each other" in str(plan)
    assert kb.plan("B", name).items == ["A", "D", "B"]
    assert "cycle with D" in kb.recommend(name, mastered="A", question="B?").suggestions[0].reason


def test_a_long_chain_is_planned_whole(kb, load):
    assert len(kb.plan("Step 1100", load(chain(1100)).name).stages) == 1100


def test_names_stay_text_in_every_format(kb, load, tmp_path):
    names = ["=1+1", "A* <b>[x](y)</b> **_z_** \\", 'end"] --> q["#1; `x`']
    rows = io.StringIO()
    csv.writer(rows).writerows([i + 1, name, i or "", "X"] for i, name in enumerate(names))
    domain = load(HEADER + rows.getvalue()).name
    plan = kb.plan("#3", domain)
    tokens = [
        t for block in MarkdownIt().parse(plan.render("markdown")) for t in block.children or []
    ]
    assert {token.type for token in tokens} == {"text", "strong_open", "strong_close"}
    assert set(names) <= {token.content for token in tokens}
    assert [row[2] for row in csv.reader(io.StringIO(plan.render("csv")))][1] == "'=1+1"
    diagram = plan.render("mermaid").splitlines()
    assert [line.strip() for line in diagram if "-->" in line] == ["c1 --> c2", "c2 --> c3"]
    assert [line.count('"') for line in diagram[1:4]] == [2, 2, 2]
    ticked = tmp_path / "plan.md"
    ticked.write_text(plan.render("markdown").replace("[ ]", "[x]", 2), encoding="utf-8")
    assert kb.plan("#3", domain, mastered_file=ticked).items == names[2:]


def test_a_saved_plan_is_marked_and_read_back_but_never_overwritten(kg, kb, course, tmp_path):
    sheet = tmp_path / "plan.csv"
    kg("plan", "#12", "#13", "-d", course, "--out", sheet)
    assert len(kb.plan("#13", course, mastered_file=sheet).items) == 9
    lines = sheet.read_text(encoding="utf-8").splitlines()
    marked = "\n".join(line + "x" * (",Review (#12)," in line) for line in lines)
    sheet.write_text(marked, encoding="utf-8")
    left = kg("plan", "#13", "-d", course, "--mastered-file", sheet, "--json").json["items"]
    assert left == ["Slope", "Derivative", "Chain Rule", "Review"]
    with pytest.raises(KgError, match="--force"):
        kb.plan("#13", course).save(sheet)
    assert sheet.read_text(encoding="utf-8") == marked


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"# So far\r\n\r\nLimit  \r\n#9\r\n"),
        ("a.txt", "Limit\nSlope".encode("utf-16")),
        ("a.md", b"## Done\n1. Limit\n- Slope\n"),
        ("a.md", b"Week 1\n- [X] Limit\n- [ ] Derivative\n* [x] Slope\n"),
        ("a.csv", b"Limit\nSlope\n"),
        ("a.csv", b"Limit,Slope\n"),
        ("a.csv", b"Mastered\nLimit\nSlope\n"),
        ("a.csv", b"\xef\xbb\xbfConcept;Mastered\nLimit;TRUE\nDerivative;no\nSlope;1\n"),
        ("a.csv", b"Name,Ann\nWeek,Concept,Completed\n1,Limit,x\n1,Slope,x\n2,Derivative,\n"),
        ("a.csv", b"Concept,Unit\nLimit,A\nSlope,B\n"),
        ("a.csv", b"Name,Topic,Points,Status,Done\nLimit,one,5,core,x\nSlope,two,5,core,x\n"),
        ("a.json", b'["Limit", 9]'),
    ],
)
def test_files_of_mastered_concepts(kb, course, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert kb.plan("Derivative", course, mastered_file=tmp_path / name).items == ["Derivative"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Concept,Got it\nLimit,yes\nSlope,no\n", "line 1: 'Got it' looks like"),
        ("a.txt", "Limit\n\nZebras\n", "line 3: course has nothing called 'Zebras'"),
        ("a.csv", "Concept,Done\nLimit,soon\n", "line 2: 'soon' is neither yes nor no"),
        ("a.csv", "Concept,Done\n,x\n", "line 2: is marked, but has no name"),
        ("a.json", '{"Limit": true}', "expected a list of names"),
    ],
)
def test_a_bad_file_is_named_with_its_line(kb, course, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        kb.plan("Derivative", course, mastered_file=tmp_path / name)
