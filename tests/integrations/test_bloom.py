import json
import re

import pytest

from kgplatform import KgError
from tests.support import HEADER


@pytest.fixture
def kit(kb, tmp_path):
    def write(domain):
        files = kb.bloom(domain, tmp_path / "kit")
        return json.loads(files[0].read_text()), files[1].read_text(), files[2:]

    return write


def found(kb, perspective, text, **values):
    """The names that a search phrase draws, and how many edges."""
    (phrase,) = (each for each in perspective["templates"] if each["text"] == text)
    cells = [cell for row in kb.cypher(phrase["cypher"], values) for cell in row.values() if cell]
    drawn = [each for cell in cells for each in (cell if isinstance(cell, list) else [cell])]
    names = {each["name"] for each in drawn if "_labels" in each}
    return names, sum("_type" in each for each in drawn)


def shapes(value, path=""):
    """For each place in a document, the JSON types found there; for an object, its keys."""
    if path.endswith(("/labels", "/stats/relationshipTypes")) and isinstance(value, dict):
        value = list(value.values())  # Keyed by the graph's own names.
    if isinstance(value, dict):
        yield path, frozenset(value)
        for key, item in value.items():
            yield from shapes(item, f"{path}/{key}")
    else:
        yield path, type(value)
        for item in value if isinstance(value, list) else ():
            yield from shapes(item, f"{path}[]")


@pytest.mark.parametrize("domain", ["course", "films"])
def test_it_has_the_structure_of_a_real_export(kit, shared, request, domain):
    (export,) = (shared / "bloom").glob("*.json")
    ours = set(shapes(kit(request.getfixturevalue(domain))[0]))
    # That export suggests values by label and key only, never by a query.
    assert ours - set(shapes(json.loads(export.read_text()))) == {
        ("/templates[]/params[]/cypher", str)
    }


def test_a_course_is_coloured_by_category_and_captioned_by_name(kit, course):
    perspective, style, _ = kit(course)
    (category,) = perspective["categories"]
    assert (category["labels"], category["captionKeys"]) == (["Concept"], ["name"])
    colours = {rule["conditionValue"]: rule["color"] for rule in category["styleRules"]}
    assert colours.keys() == {"FOUND", "LIMIT", "DERIV"}
    assert len(set(colours.values())) == 3
    assert "kg_embedding" in [each["name"] for each in category["properties"] if each["exclude"]]
    assert f'node.Concept {{\n  color: {category["color"]};\n  caption: "{{name}}";' in style


def test_a_courses_phrases_draw_the_right_graphs(kb, kit, course):
    perspective, _, _ = kit(course)

    def draws(text, **values):
        names, edges = found(kb, perspective, text, **values)
        return ", ".join(sorted(names)), edges

    assert draws("prerequisites of $concept", concept="Limit") == ("Function, Graphing, Limit", 2)
    assert draws("prerequisites of $concept", concept="Function") == ("Function", 0)
    assert draws("dependents of $concept", concept="Slope") == ("Derivative, Slope", 1)
    everything = ("Derivative, Function, Graphing, Limit, Slope", 6)
    assert draws("all prerequisites of $concept", concept="Derivative") == everything
    assert draws("all dependents of $concept", concept="Continuity") == ("Continuity, Review", 1)
    path = "path from $start to $goal"
    assert draws(path, start="Function", goal="Derivative") == ("Derivative, Function, Limit", 2)
    assert draws(path, start="Limit", goal="Limit") == ("Limit", 0)
    assert draws("foundations") == ("Function, Set Theory", 0)
    limits = ("Approach to Infinity, Continuity, Limit, Review", 3)
    assert draws("category $category", category="Limits") == limits
    assert draws("category $category", category="LIMIT") == limits
    assert draws("whole graph")[1] == kb.show(course)["edges"]


def test_any_graph_gets_phrases_from_its_schema(kb, kit, films):
    perspective, style, _ = kit(films)
    assert [each["name"] for each in perspective["categories"]] == ["Feature Film", "Person"]
    acted = found(kb, perspective, "person $name acted in which feature film", name="Bo Reed")
    assert acted == ({"Bo Reed", "Salt Road", "Last Tide"}, 2)
    critics = "which person reviewed it feature film $name"
    assert found(kb, perspective, critics, name="Last Tide") == ({"Last Tide", "Di Moss"}, 1)
    assert found(kb, perspective, "neighbours of $node", node="Cy Vale")[1] == 3
    copy = kb._catalog.record(films).copy
    assert re.findall(r"^node\.(.*) \{", style, re.MULTILINE) == ["Kg", copy, "Person"]


@pytest.fixture
def odd_names(kb, load):
    files = {
        "nodes.csv": 'id,name,type\na,"say ""$name"" \\",A`b $domain\nb,it\'s,../../up\n',
        "edges.csv": "source,type,target\na,costs $goal,b\n",
    }
    yield load(files, name='$name "x"').name
    kb.drop('$name "x"')


@pytest.fixture
def edgeless(load):
    return load(HEADER + "1,Alone,,A\n").name


@pytest.fixture
def registered(kb):
    kb.cypher("CREATE (:Ship {title: 'Fram'})-[:TOWS]->(:Ship {title: 'Maud'})", write=True)
    yield kb.register("fleet", "Ship", embeddings=False).name
    kb.drop("fleet")
    kb.cypher("MATCH (n:Ship) DETACH DELETE n", write=True)


@pytest.mark.parametrize("domain", ["course", "films", "odd_names", "edgeless", "registered"])
def test_every_phrase_and_script_runs_and_draws_something(kb, kit, request, domain):
    perspective, _, scripts = kit(request.getfixturevalue(domain))
    assert len(scripts) == len(perspective["templates"])
    for phrase, script in zip(perspective["templates"], scripts, strict=True):
        assert re.findall(r"\$\w+", phrase["text"]) == [each["name"] for each in phrase["params"]]
        first = {p["name"][1:]: kb.cypher(p["cypher"])[0]["suggestion"] for p in phrase["params"]}
        assert kb.cypher(phrase["cypher"], first)
        assert script.parent.name == "scripts"
        assert kb.cypher(script.read_text(encoding="utf-8"))


def test_a_changed_file_is_kept_unless_forced(kb, kg, course, tmp_path):
    files = kg("bloom", course, "--out", tmp_path, "--json").json["files"]
    assert files[0] == str(tmp_path / "perspective.json")
    assert "scripts" in kg("bloom", course, "--out", tmp_path).stdout
    (tmp_path / "style.grass").write_text("mine")
    with pytest.raises(KgError, match=r"style\.grass exists.*--force"):
        kb.bloom(course, tmp_path)
    assert (tmp_path / "style.grass").read_text() == "mine"
    kg("bloom", course, "--out", tmp_path, "--force")
    assert "node.Concept" in (tmp_path / "style.grass").read_text()
