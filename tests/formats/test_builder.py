import json
from datetime import date

import pytest

from tests.support import read, write_files


def test_only_identical_edges_are_merged(tmp_path):
    edges = "source,type,target,sum\na,PAID,b,1\na,PAID,b,2\na,PAID,b,1\n"
    parsed = read(write_files(tmp_path, {"nodes.csv": "id\na\nb\n", "edges.csv": edges}))
    assert parsed.graph.edges.properties.columns == {"sum": [1, 2]}
    assert parsed.warnings[0].line == 4


def test_a_databases_identical_edges_are_all_kept(tmp_path):
    edges = ":START_ID,:TYPE,:END_ID\n" + "a,PAID,b\n" * 3
    parsed = read(write_files(tmp_path, {"nodes.csv": "id\na\nb\n", "edges.csv": edges}))
    assert (len(parsed.graph.edges), parsed.warnings) == (3, [])


TEXTS = {"born": "24/08/2017", "size": "12", "zip": "01234", "category": "1"}
GRAPHML = "<graphml>{}<graph><node id='a'>{}</node></graph></graphml>".format(
    "".join(f"<key id='{key}' attr.name='{key}' attr.type='string'/>" for key in TEXTS),
    "".join(f"<data key='{key}'>{text}</data>" for key, text in TEXTS.items()),
)
JSON = json.dumps({"nodes": [{"id": "a", **TEXTS}], "edges": []})


@pytest.mark.parametrize("files", [{"graph.json": JSON}, {"graph.graphml": GRAPHML}], ids=min)
def test_text_in_json_and_graphml_gets_its_type(tmp_path, files):
    properties = read(write_files(tmp_path, files)).graph.nodes.properties.of(0)
    assert properties == TEXTS | {"born": date(2017, 8, 24), "size": 12}
