import pytest

from tests.support import HEADER, read, write_files


def test_tables_whose_names_differ_in_a_dash_are_both_read(tmp_path):
    edges = {"edges-knows.csv": "from,to\na,b\n", "edges_knows.csv": "from,to\nb,a\n"}
    assert len(read(write_files(tmp_path, {"nodes.csv": "id\na\nb\n"} | edges)).graph.edges) == 2


@pytest.mark.parametrize(
    ("chosen", "other", "is_named"),
    [
        ("learning-graph.csv", "learning-graph.xlsx", True),
        ("learning-graph.csv", "Learning Graph.csv", True),
        ("learning-graph.csv", "learning-graph.json", False),
        ("nodes.csv", "nodes.tsv", True),
    ],
)
def test_a_file_that_is_passed_over_is_named(tmp_path, caplog, chosen, other, is_named):
    files = {chosen: HEADER + "1,Sets,,A\n", other: "{}"}
    assert read(write_files(tmp_path, files)).graph.nodes.names == ["Sets"]
    assert caplog.text.count(f"Skipped {tmp_path / other}") == is_named
