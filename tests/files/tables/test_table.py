import pytest

from kgplatform.files.questions import read_entries
from tests.support import read, write_files


def test_a_stray_separator_before_an_empty_last_cell_is_warned_of(tmp_path):
    nodes = "id,name,note\na,Ann,\nb,Reed, Bo,\nc,Cy,\n"
    parsed = read(write_files(tmp_path, {"nodes.csv": nodes, "edges.csv": "source,target,\n"}))
    assert [(each.line, "more cells" in each.message) for each in parsed.warnings] == [(3, True)]


@pytest.mark.parametrize("question", ["I know Slope; what is next?", "What is P(A|B)?"])
def test_a_table_of_one_column_is_not_split(tmp_path, question):
    (entry,) = read_entries(write_files(tmp_path, {"q.csv": f"question\n{question}\n"}) / "q.csv")
    assert entry.question == question
