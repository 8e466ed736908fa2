import csv

import pandas as pd
import pytest

from kgplatform.core.errors import InputError, UsageError
from tests.support import stored, workbook

# Ann has failed Graphing and what rests on it. Bo has failed only Limit. Cy has passed both.
BOOKS = {
    "rows": "Student,Concept,Score\nAnn,Graphing,40\nAnn,Limit,10\nAnn,Function,99\n"
    "Bo,Graphing,70\nBo,Limit,69.5\nCy,Limit,100\nCy,Graphing,\n",
    "columns": "Name,Email,Function,Graphing,Limit,Average\nAnn,a@x,99%,40%,10%,50\n"
    "Bo,b@x,,70%,69%,70\nCy,c@x,,,100%,100\nAverage,,99,55,60,\n",
    "fractions": "Student;Function;Graphing;Limit\nAnn;0,99;0,4;0,1\nBo;;0,7;0,69\nCy;-;EX;1\n",
    "points": "Student,Function,Graphing,Limit\nAnn,10/10,4/10,1 / 10\nBo,,14/20,2/3\nCy,,,5/5\n",
    "out of": "Student,Topic,Points,Out of\nAnn,Graphing,4,10\nAnn,Limit,1,10\nAnn,Function,5,5\n"
    "Bo,Graphing,14,20\nBo,Limit,13,20\nCy,Limit,3,3\n",
    "a row of points": "Student,ID,Section,Function (71),Graphing (72),Limit (73),Final Score\n"
    "  Points Possible,,,5,10,200,(read only)\nAnn,1,A,5,4,20,3\nBo,2,A,,7,100,4\nCy,3,A,,,200,5\n",
    "two names": "First name,Surname,Quiz: Function (/5),Quiz: Graphing (/10),Quiz: Limit (/20)\n"
    "Ann,,5,4,2\nBo,,-,7,13\nCy,,-,-,20\n",
    "words": "Student,Function,Graphing,Limit\nAnn,yes,no,F\nBo,,B+,not yet\nCy,,,x\n",
    "turned": "Concept,Ann,Bo,Cy\nFunction,99,,\nGraphing,40,70,\nLimit,10,69,100\n",
    "retakes": "Student,Concept,Score,Date\nAnn,Graphing,40,2026-01-05\nAnn,Limit,10,2026-01-05\n"
    "Ann,Function,99,2026-01-05\nBo,Graphing,90,2026-02-01\nBo,Graphing,9,2026-01-05\n"
    "Bo,Limit,9,2026-01-05\nCy,Limit,100,2026-01-05\n",
    "a total": "Student,Concept,Points Earned,Total\nAnn,Graphing,80,200\nAnn,Limit,1,10\n"
    "Ann,Function,5,5\nBo,Graphing,14,20\nBo,Limit,99,200\nCy,Limit,3,3\n",
    "points in headers": "Last Name,First Name,Function [Total Pts: 5 Score] |1,"
    "Graphing [Total Pts: 200 Score] |2,Limit [Total Pts: 1 Score] |3\n"
    ",Ann,5,90,0\n,Bo,,140,0.5\n,Cy,Needs Grading,,1\n",
    "both kinds": "Student,Function,Graphing (Real),Graphing (Percentage),Limit\n,Manual Posting\n"
    "Ann,99,4,40 %,10\nBo,,9,90 %,60\nCy,,-,-,100\n",
    "xlsx": workbook(
        marks=pd.DataFrame(
            {
                "Student": ["Ann", "Bo", "Cy"],
                "Function": [0.99, None, None],
                "Graphing": [0.4, 0.7, None],
                "Limit": [0.1, 0.69, 1],
            }
        )
    ),
}


def saved(tmp_path, content, name="marks.csv"):
    path = tmp_path / (name if isinstance(content, str) else "marks.xlsx")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("layout", BOOKS)
def test_grade_books_as_teachers_export_them(kb, course, tmp_path, layout):
    report = kb.class_report(saved(tmp_path, BOOKS[layout]), course)
    assert [(each.name, each.mastered, each.next[0]) for each in report.students] == [
        ("Ann", ["Function"], "Graphing"),
        ("Bo", ["Function", "Graphing"], "Limit"),
        ("Cy", ["Function", "Graphing", "Limit"], "Approach to Infinity"),
    ]
    assert [(gap.name, gap.who) for gap in report.stuck] == [
        ("Graphing", ["Ann"]),
        ("Limit", ["Bo"]),
    ]
    assert report.notes == []


def test_the_command_prints_writes_and_stores_nothing(kg, kb, course, tmp_path):
    before = stored(kb, course), kb.cypher("MATCH (n) RETURN count(n) AS n")
    book = saved(tmp_path, BOOKS["rows"].replace("Ann", "=1+<b>"))
    assert "Where the class is stuck" in kg("class", book, "-d", course).stdout
    found = kg("class", book, "-d", course, "--pass-mark", 40, "--json").json
    assert [(gap["name"], gap["students"]) for gap in found["stuck"]] == [("Limit", 1)]
    for name in ("out.csv", "out.html"):
        kg("class", book, "-d", course, "--out", tmp_path / name)
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1][:3] == [
        "'=1+<b>",
        "1",
        "Graphing",
    ]
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert ("=1+&lt;b&gt;" in page, "=1+<b>" in page, "By under 40%" in page) == (True, False, True)
    assert "grade book" in kg("class", book, "-d", course, "--out", book, "--force", code=2).stderr
    assert (stored(kb, course), kb.cypher("MATCH (n) RETURN count(n) AS n")) == before


def test_what_is_no_concept_is_not_judged_and_max_is_a_student(kb, course, tmp_path):
    book = saved(tmp_path, "Student,Limit,Phone\nMax,40,5550100\nBo,90,5550101\n")
    report = kb.class_report(book, course)
    assert [(each.name, len(each.mastered)) for each in report.students] == [("Max", 0), ("Bo", 3)]
    assert "'Phone' is no concept" in report.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "Student,Limit,Slope\nAnn,1.5,40\n",
        "Concept,Percent\nLimit,1\n",
        "Concept,Score,Date\nLimit,20,2/5/2026\nLimit,90,1/5/2026\n",
        "Student,Quiz: Limit,Homework: Limit\nAnn,20,90\n",
        "Concept,Score,Done\nLimit,20,x\n",
    ],
)
def test_a_doubtful_mark_is_not_mastery(kb, course, tmp_path, content):
    assert "Limit" in kb.plan("Limit", course, mastered_file=saved(tmp_path, content)).items


def test_two_students_of_one_name_stay_apart(kb, course, tmp_path):
    report = kb.class_report(saved(tmp_path, "Student,Limit\nAnn,90\nAnn,20\n"), course)
    assert [len(each.mastered) for each in report.students] == [3, 0]


def test_ticks_alone_show_where_the_class_is_behind(kb, course, tmp_path):
    book = saved(tmp_path, "Student,Graphing,Limit,Derivative\nAnn,x,,\nBo,x,,\nCy,x,x,\n")
    assert [(g.name, g.students) for g in kb.class_report(book, course).stuck] == [("Limit", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Student,Limit\nAnn,90\nBo,soon\nCy,80\n", "line 3: 'soon' is neither"),
        ("Student,Limit\nAnn,90\nBo,0.9\n", "line 3: '0.9' may be a fraction"),
        ("Student,Limit\nAnn,900\n", "line 2: '900' is too high"),
        ("Student,Limit\n,90\nBo,80\n", "line 2: has marks, but no student"),
        ("Student,Zebras\nAnn,90\n", "names no concept of course"),
        ("Student,Concept,Level\nAnn,Limit,1\n", "'Level' looks like a column of marks"),
        ("Out of,200\nStudent,Limit,Slope\nAnn,90,90\n", "line 1: gives the most points"),
        ("Student,Limit\nAnn,Developing\n", "line 2: 'Developing' is neither"),
        ("a,b\n1,2\n", "A grade book starts with"),
    ],
)
def test_a_bad_grade_book_is_named_with_its_line(kb, course, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        kb.class_report(saved(tmp_path, content), course)


def test_a_low_score_is_not_mastery_and_students_are_not_merged(kb, course, tmp_path):
    path = saved(tmp_path, "Student,Concept,Score\nAnn,Function,10\n")
    assert kb.plan("Graphing", course, mastered_file=path).items == ["Function", "Graphing"]
    assert kb.plan("Graphing", course, mastered_file=path, pass_mark=10).items == ["Graphing"]
    with pytest.raises(UsageError, match="such as 70"):
        kb.plan("Graphing", course, mastered_file=path, pass_mark=0.7)
    path = saved(tmp_path, BOOKS["rows"])
    with pytest.raises(InputError, match=r"marks of 3 students.*--student"):
        kb.plan("Limit", course, mastered_file=path)
    assert kb.plan("Limit", course, mastered_file=path, student="bo").items == ["Limit"]


def test_a_no_outweighs_what_a_dependent_implies(kb, course, tmp_path):
    path = saved(tmp_path, "Concept,Done\nGraphing,no\nLimit,yes\nFunction,\n")
    plan = kb.plan("Approach to Infinity", course, mastered_file=path)
    assert [[step.name for step in stage] for stage in plan.stages] == [
        ["Graphing"],
        ["Approach to Infinity"],
    ]
    assert kb.recommend(course, mastered_file=path).items[0] == "Graphing"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.md", "- [x] **Graphing**: A goal.\n- [x] **Limit Laws**: Gone.\n"),
        ("plan.csv", "Concept,Done\nGraphing,x\nLimit Laws,x\n"),
    ],
)
def test_a_concept_that_has_gone_from_a_checklist_is_a_warning(kb, course, tmp_path, name, content):
    plan = kb.plan("Limit", course, mastered_file=saved(tmp_path, content, name))
    assert plan.items == ["Limit"]
    assert "'Limit Laws' is no concept of the course" in plan.notes[0]
