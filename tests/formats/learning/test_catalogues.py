import pytest

from kgplatform.core.ordering import needs_of
from kgplatform.core.requirements import ordered, worded
from kgplatform.formats.export import export
from kgplatform.formats.validation import validate_files
from tests.support import clean, content, errors, read

DEGREE = """\
Curriculum,Forestry,,,,,,,,,
Institution,,,,,,,,,,
Degree Type,BS,,,,,,,,,
System Type,semester,,,,,,,,,
CIP,,,,,,,,,,
Courses,,,,,,,,,,
Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours
1,Botany,BIO,101,,,,4
2,Soils,GEO,101,,1,,3
3,Soils Lab,GEO,102,,,2,1
Additional Courses,,,,,,,
Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours
4,Silviculture,FOR,210,1;2,3,,3
Course Learning Outcomes,,,,,,,
Course ID,Learning Outcome ID,Learning Outcome,Description,Requisites,Hours,,
1,1,Leaves,Tell leaves apart,,3,,
"""


def catalogue(tmp_path, cell, more=""):
    path = tmp_path / "catalogue.csv"
    rows = "".join(f"{name},\n" for name in ("A", "B", "C", "D", "Rock and Roll", "Art (Old)"))
    path.write_text(f'Course,Prerequisites\n{rows}Z,"{cell}"\n{more}')
    return path


@pytest.mark.parametrize(
    ("cell", "meaning"),
    [
        ("(A or B) and C", "(A or B) and C"),
        ("[a OR b] & c.", "(A or B) and C"),
        ("A or B; C", "(A or B) and C"),
        ("A or B|C", "(A or B) and C"),
        ("A or B, and C", "(A or B) and C"),
        ("C and one of A, B", "(A or B) and C"),
        ("C and either A or B", "(A or B) and C"),
        ("C; one of A, B or D", "(A or B or D) and C"),
        ("A, B, or C", "A or B or C"),
        ("A, B and C", "A and B and C"),
        ("C, one of A, B", "(A or B) and C"),
        ("one of the following: (A, B) and C", "(A or B) and C"),
        ("either A or B, and C", "(A or B) and C"),
        ("either (A and B) or C", "(A and B) or C"),
        ("A || B", "A or B"),
        ("Prerequisite: A with a grade of C or better, and junior standing", "A"),
        ("Consent of instructor or A and/or B", "A or B"),
        ("Consent of instructor", ""),
        ("A/B", "A or B"),
        ("(A and (B or C)) or D", "(A and (B or C)) or D"),
        ("(A and B) or (A and C)", "(A and B) or (A and C)"),
        ("Rock and Roll or Art (Old)", "Art (Old) or Rock and Roll"),
        ("A and (A or B)", "A"),
        ("A or consent of instructor", "A"),
    ],
)
def test_a_catalogues_wording(tmp_path, cell, meaning):
    parsed = read(catalogue(tmp_path, cell))
    before = needs_of(["Z"], parsed.graph.edges)["Z"].before
    assert (parsed.errors, worded(ordered(before, str))) == ([], meaning)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("A and B or C", "can be read two ways"),
        ("A, B or C", "could mean one of the three"),
        ("(A or B", "a bracket is left open"),
        ("A or B)", "do not pair up"),
        ("A or (B) C", "is missing"),
        ("either A or B, C", "where the choice ends"),
        ("one of: A; B", "where the choice ends"),
        ("credit or concurrent registration in A", "under Corequisites"),
        ("A or Q", "unknown id 'Q'"),
    ],
)
def test_wording_with_no_one_meaning_is_refused(tmp_path, cell, message):
    ((line, found),) = errors(catalogue(tmp_path, cell))
    assert (line, message in found) == (8, True)


def test_the_layout_of_curricular_analytics(tmp_path):
    (tmp_path / "degree.csv").write_text(DEGREE)
    parsed = read(tmp_path / "degree.csv")
    assert (parsed.errors, parsed.warnings, parsed.graph.is_learning_graph) == ([], [], True)
    assert list(parsed.graph.nodes)[1][::3] == (
        "2",
        {"alias": "GEO 101", "Number": 101, "Credit Hours": 3, "category": "GEO"},
    )
    assert list(parsed.graph.edges) == [
        ("2", "COREQUISITE", "1", {}),
        ("3", "COREQUISITE", "2", {"strict": True}),
        ("4", "DEPENDS_ON", "1", {}),
        ("4", "DEPENDS_ON", "2", {}),
        ("4", "COREQUISITE", "3", {}),
    ]


def test_codes_identify_courses_only_if_the_prerequisites_use_them(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Code,Title,Prerequisites\nB1,Botany,\nS1,Soils,B1\n")
    assert read(path).graph.nodes.ids == ["B1", "S1"]
    path.write_text("Course,Concept,Prerequisites\nB1,Leaf,\nS1,Clay,Leaf\n")
    assert read(path).graph.nodes.ids == ["Leaf", "Clay"]
    path.write_text("Concept,Course,Prerequisites\nLeaf,Leaf,\nClay,Soils,Leaf\n")
    assert read(path).graph.nodes.ids == ["Leaf", "Clay"]
    rows = "BIO,101,Botany,\nBIO,102,Moss,\nGEO,101,Soils,BIO 101 or 102\nGEO,102,Clay,GEO101\n"
    path.write_text(f"Subject,Number,Title,Prerequisites\n{rows}")
    assert read(path).graph.edges.targets == ["BIO 101", "BIO 102", "GEO 101"]


@pytest.mark.parametrize("format_name", [None, "csv", "json", "tables", "graphml"])
def test_an_export_keeps_alternatives_and_corequisites(tmp_path, format_name):
    path = tmp_path / "degree.csv"
    path.write_text(DEGREE.replace("1;2,3,", "(1 and 2) or 3,1 or 2,"))
    graph = read(path).graph
    export(graph, tmp_path / "out", format_name, overwrite=False)
    assert clean(tmp_path / "out") == content(graph)


def test_only_a_circle_with_no_way_out_is_a_cycle(tmp_path):
    sound = validate_files(catalogue(tmp_path, "A or Y", "Y,Z\n"))
    assert (sound.errors, sound.longest_chain) == ([], 3)
    assert "cycle" in validate_files(catalogue(tmp_path, "X or Y", "Y,Z\nX,Z\n")).errors[0]
    path = tmp_path / "lab.csv"
    path.write_text("Course,Prerequisites,Corequisites\nLecture,,Lab\nLab,,Lecture\n")
    assert validate_files(path).errors == []
    path.write_text("Course,Prerequisites,Corequisites\nLecture,,Lab\nLab,Lecture,\n")
    assert "cycle" in validate_files(path).errors[0]
