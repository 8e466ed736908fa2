from tests.support import read, write_files


def test_only_identical_edges_are_merged(tmp_path):
    edges = "source,type,target,sum\na,PAID,b,1\na,PAID,b,2\na,PAID,b,1\n"
    parsed = read(write_files(tmp_path, {"nodes.csv": "id\na\nb\n", "edges.csv": edges}))
    assert parsed.graph.edges.properties.columns == {"sum": [1, 2]}
    assert parsed.warnings[0].line == 4
