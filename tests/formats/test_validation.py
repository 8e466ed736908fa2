import re

from tests.support import COURSE, HEADER, write_files


def test_the_quality_properties(kb, tmp_path):
    result = kb.validate(write_files(tmp_path, COURSE))
    assert (result.nodes, result.edges, result.foundations) == (14, 18, 2)
    assert (result.longest_chain, result.components, result.errors) == (6, 1, [])
    (warning,) = result.warnings
    assert "line 14: Review (#13) repeats the label of #12 on line 13" in warning


def test_every_fault_is_named_with_its_line(kb, tmp_path):
    rows = "1,A,2|3,X\n2,B,1,X\n3,C,1,X\n4,D,4,X\n5,E,99,X\n5,F,,X\n"
    result = kb.validate(write_files(tmp_path, {"learning-graph.csv": HEADER + rows}))
    assert sorted(re.search(r"line \d+: [^.]+", error)[0] for error in result.errors) == [
        "line 2: cycle: A (#1) -> B (#2) -> A (#1)",
        "line 2: cycle: A (#1) -> C (#3) -> A (#1)",
        "line 5: self-reference: D (#4) depends on itself, which is a cycle",
        "line 6: unknown id '99'",
        "line 7: repeated id '5', first used on line 6 of learning-graph",
    ]
    assert sum("not connected" in warning for warning in result.warnings) == 2


def test_a_clique_has_its_first_cycles_named(kb, tmp_path):
    rows = (
        f"{i},C{i},{'|'.join(str(j) for j in range(1, 41) if j != i)},X\n" for i in range(1, 41)
    )
    result = kb.validate(write_files(tmp_path, {"learning-graph.csv": HEADER + "".join(rows)}))
    assert len(result.errors) == 26
    assert "more cycles" in result.errors[-1]


def test_published_graphs_match_their_known_values(kb, shared):
    calculus = kb.validate(shared / "ckg/domains/calculus")
    assert (calculus.nodes, calculus.edges, calculus.foundations, calculus.longest_chain) == (
        380,
        538,
        2,
        23,
    )
    assert "cycle" in kb.validate(shared / "ckg/domains/learning-linux").errors[0]
