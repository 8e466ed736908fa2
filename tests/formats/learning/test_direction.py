import json

from tests.support import chain, clean, read, write_files


def test_reversed_json_edges_are_turned_with_a_warning_unless_declared(tmp_path):
    document = {
        "nodes": [{"id": i, "label": f"Step {i}", "group": "A"} for i in range(1, 9)],
        "edges": [{"from": i, "to": i + 1} for i in range(1, 8)],
    }
    declared = document | {"metadata": {"edge_direction": "dependent_to_prerequisite"}}
    write_files(
        tmp_path,
        {"a.csv": chain(8), "b.json": json.dumps(document), "c.json": json.dumps(declared)},
    )
    assert clean(tmp_path / "b.json") == clean(tmp_path / "a.csv")
    assert "reversed" in read(tmp_path / "b.json").warnings[0].message
    assert clean(tmp_path / "c.json")[1][0][:3] == ("1", "DEPENDS_ON", "2")


def test_no_published_graph_is_read_backwards_without_a_word(tmp_path, shared):
    unturned = []
    for folder in sorted(shared.glob("ckg/*domains/*")):
        graph = read(folder).graph
        nodes = [{"id": node_id, "label": name} for node_id, name, *_ in graph.nodes]
        for keys in (("from", "to"), ("to", "from")):
            edges = [dict(zip(keys, (a, b), strict=True)) for a, _, b, _ in graph.edges]
            text = json.dumps({"nodes": nodes, "edges": edges})
            parsed = read(write_files(tmp_path, {"graph.json": text}))
            assert keys[0] == "from" or "edge_direction" in parsed.warnings[0].message
            if parsed.graph.edges.sources != graph.edges.sources:
                unturned.append((folder.name, keys[0]))
    # In one of the 48, the numbering says nothing of the order. It gets the warning.
    assert [first for _, first in unturned] == ["to"]
