import json

import pytest

from tests.support import errors, write_files


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("a.json", '{"nodes": [{"id": 1}],\n"edges": [\n{"from": 1, "to": 2}]}', 3, "unknown id"),
        ("a.json", '{"nodes": [{"id": 1},\n{"id": 1}], "edges": []}', 2, "repeated id"),
        ("a.json", '{"edges": [], "nodes": [{"id": 1, "label": {"en": "A"}}]}', 1, "an object"),
        ("a.json", "7", None, "no list of nodes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, name, content, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, {name: content}) / name)
    assert found_line == line
    assert message in text


def test_json_with_summaries_evidence_assertions_and_bridges(kb, load):
    node = {
        "id": "r1",
        "label": "Rule One",
        "type": "Rule",
        "domain": "chess",
        "summary": "White moves first.",
        "key_points": ["order", "colour"],
        "evidence": {"source": "Handbook", "quote": "White begins."},
    }
    edge = {
        "source": "r1",
        "target": "r2",
        "relation": "DIFFERS_FROM",
        "assertion": "a",
        "bridge": "b",
    }
    document = {"nodes": [node, {"id": "r2", "label": "Rule Two", "type": "Rule"}], "edges": [edge]}
    result = load({"graph.json": json.dumps(document)})
    assert "source_domain" in result.warnings[0]
    (row,) = kb.cypher("MATCH (n:Rule {domain: $d})-[r]->() RETURN n, r", {"d": result.name})
    assert row["r"] == {"_type": "DIFFERS_FROM", "assertion": "a", "bridge": "b"}
    assert row["n"] == {
        "_labels": ["Rule"],
        "domain": result.name,
        "id": "r1",
        "name": "Rule One",
        "source_domain": "chess",
        "summary": "White moves first.",
        "key_points": ["order", "colour"],
        "evidence_source": "Handbook",
        "evidence_quote": "White begins.",
    }
