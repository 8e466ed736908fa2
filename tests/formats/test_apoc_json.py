import json
from datetime import date

import pytest

from tests.support import clean, errors, read, write_files

ANN = {
    "type": "node",
    "id": "0",
    "labels": ["Admin", "User"],
    "properties": {"name": "Ann", "type": "staff", "label": "A", "kids": ["Cy"], "age": 42},
}
BOB = {"type": "node", "id": "1", "labels": ["User"], "properties": {"name": "Bob"}}
KNOWS = {
    "id": "0",
    "type": "relationship",
    "label": "KNOWS",
    "properties": {"since": 1993},
    "start": {key: ANN[key] for key in ("id", "labels", "properties")},
    "end": {key: BOB[key] for key in ("id", "labels", "properties")},
}


def lines(*values):
    return "\n".join(map(json.dumps, values))


LAYOUTS = {
    "JSON_LINES": lines(ANN, BOB, KNOWS),
    "ARRAY_JSON": json.dumps([ANN, BOB, KNOWS]),
    "JSON": json.dumps({"nodes": [ANN, BOB], "rels": [KNOWS]}),
    "JSON_ID_AS_KEYS": json.dumps({"nodes": {"0": ANN, "1": BOB}, "rels": {"0": KNOWS}}),
    "only relationships": lines(KNOWS),
    "bare ends": lines(KNOWS | {"start": {"id": "0"}, "end": {"id": "1"}}, ANN, BOB),
    "rows": lines({"a": ANN, "r": KNOWS, "b": BOB}, {"a": BOB, "r": KNOWS, "b": None}),
    "paths": lines({"p": {"length": 1, "rels": [KNOWS], "nodes": [ANN, BOB]}}),
}


@pytest.mark.parametrize("name", ["all.json", "all.jsonl"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_the_same_graph(tmp_path, layout, name):
    parsed = read(write_files(tmp_path, {name: LAYOUTS[layout]}) / name)
    assert parsed.errors + parsed.warnings == []
    assert list(parsed.graph.nodes) == [
        ("0", "Ann", ("Admin", "User"), {"type": "staff", "label": "A", "kids": ["Cy"], "age": 42}),
        ("1", "Bob", ("User",), {}),
    ]
    assert list(parsed.graph.edges) == [("0", "KNOWS", "1", {"since": 1993})]


def test_nodes_alone_and_without_labels(tmp_path):
    write_files(
        tmp_path, {"a.json": json.dumps({"nodes": [{"type": "node", "id": "7"}], "rels": []})}
    )
    assert read(tmp_path / "a.json").graph.nodes.labels == [("Node",)]


def test_dates_names_and_parallel_relationships(tmp_path):
    call = {"type": "node", "id": "5", "labels": ["Call"], "properties": {"on": "2015-07-04"}}
    parsed = read(write_files(tmp_path, {"a.json": lines(call, KNOWS, KNOWS | {"id": "1"})}))
    assert next(iter(parsed.graph.nodes)) == ("5", "Call 5", ("Call",), {"on": date(2015, 7, 4)})
    assert len(parsed.graph.edges) == 2


def test_a_column_that_is_no_record_is_named(tmp_path):
    write_files(tmp_path, {"a.json": lines({"r": KNOWS, "score": 3})})
    (warning,) = read(tmp_path / "a.json").warnings
    assert "'score' is no node or relationship" in warning.message


def test_two_different_nodes_with_one_id(tmp_path):
    write_files(tmp_path, {"a.json": lines(ANN, BOB | {"id": "0"})})
    ((line, message),) = errors(tmp_path / "a.json")
    assert (line, message[:11]) == (2, "repeated id")


@pytest.mark.parametrize("kinds", [({}, {}), ({"type": "node"}, {"type": "edge"})])
def test_json_lines_of_plain_nodes_and_edges(tmp_path, kinds):
    nodes = [{"id": name[0], "name": name, "kind": "User"} for name in ("Ann", "Bob")]
    edge = {"source": "A", "relation": "KNOWS", "target": "B"}
    files = {
        "a.jsonl": lines(edge | kinds[1], *(node | kinds[0] for node in nodes)),
        "b.json": json.dumps({"nodes": nodes, "edges": [edge]}),
    }
    write_files(tmp_path, files)
    assert clean(tmp_path / "a.jsonl") == clean(tmp_path / "b.json")
