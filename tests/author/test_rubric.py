import pytest

from tests.support import ROOT

SAMPLE = (ROOT / "import" / "python-programming" / "course-description.md").read_text()
PLAIN = """\
Bread at Home

Audience: people who have never baked.
Prerequisites: none.
Topics: flour, water, salt, yeast, kneading, proofing, shaping, scoring, steam, crust
Not covered: pastry.
Outcomes:
You can explain gluten, and design a loaf.
"""


@pytest.fixture
def score(kg, tmp_path):
    def run(text, *options, encoding="utf-8", code=0):
        (tmp_path / "course.md").write_bytes(text.encode(encoding))
        return kg("generate", tmp_path / "course.md", "--dry-run", "--json", *options, code=code)

    return run


def lacking(result):
    return {each["name"] for each in result.json["rubric"] if each["suggestion"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_full_description_scores_100_however_it_is_saved(score, encoding):
    result = score(SAMPLE.replace("\n", "  \r\n"), encoding=encoding).json
    assert (result["score"], result["suggestions"]) == (100, [])


@pytest.mark.parametrize(
    ("heading", "criterion", "points"),
    [
        ("Overview", "Overview", 10),
        ("Audience", "Audience", 10),
        ("Prerequisites", "Prerequisites", 10),
        ("Topics", "Topics", 25),
        ("Not covered", "Exclusions", 10),
    ],
)
def test_an_empty_section_costs_its_points_and_no_others(score, heading, criterion, points):
    sections = [heading + "\n" if s.startswith(heading) else s for s in SAMPLE.split("## ")]
    result = score("## ".join(sections))
    assert (lacking(result), result.json["score"]) == ({criterion}, 100 - points)


def test_plain_text_is_read_too(score):
    levels = {f"Outcomes: {level}" for level in ("remember", "apply", "analyze", "evaluate")}
    assert lacking(score(PLAIN)) == {"Overview", *levels}


def test_a_thin_description_can_be_refused_with_its_suggestions(score):
    refusal = score("# Algebra\n\nSome algebra.", "--min-score", 70, code=1).stderr
    assert "scores 5" in refusal
    assert "Not covered" in refusal


def test_an_empty_file_is_an_error(score):
    assert "course.md: is empty" in score(" \n", code=1).stderr


def test_the_descriptions_of_real_textbooks_pass(kg, shared):
    paths = sorted(shared.glob("textbooks/*/course-description.md"))
    scores = [kg("generate", path, "--dry-run", "--json").json["score"] for path in paths]
    assert len(scores) == 5
    assert min(scores) >= 85
