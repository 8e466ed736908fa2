import pytest

from tests.support import HEADER, clean, write_files


@pytest.mark.parametrize(
    "text",
    [
        HEADER + '0,A,,X\n1,B,,X\n2,C,"1,0",X\n',
        "id,name,Prerequisite 1,Prerequisite 2\n0,A,,\n1,B,,\n2,C,1,0\n",
        "id,name,Prerequisite,Prerequisite\n0,A,,\n1,B,,\n2,C,1,0\n",
    ],
)
def test_no_dependency_is_lost(tmp_path, text):
    _, edges = clean(write_files(tmp_path, {"learning-graph.csv": text}))
    assert [edge[2] for edge in edges] == ["0", "1"]


@pytest.mark.parametrize(
    ("rows", "edges"),
    [
        ("1,Value,None,X\n2,None,1,X\n3,Optional,2,X\n", ["21", "32"]),
        ("1,Value,,X\n2,None,Value,X\n3,Optional,None,X\n", ["21", "32"]),
    ],
)
def test_none_may_be_a_concept_or_mean_no_dependencies(tmp_path, rows, edges):
    _, found = clean(write_files(tmp_path, {"learning-graph.csv": HEADER + rows}))
    assert [source + target for source, _, target, _ in found] == edges
