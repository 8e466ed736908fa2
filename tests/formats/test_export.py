import csv
import json
from datetime import UTC, date, datetime

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform import KgError
from kgplatform.formats.builder import GraphBuilder
from kgplatform.formats.export import export
from tests.support import HEADER, ROOT, clean, content, stored

TEXT = st.text(alphabet="ab1 ,;|\"'=-<&é\n[.:#", min_size=1, max_size=6).map(str.strip).filter(bool)
SCALARS = [TEXT, st.integers(-(2**63), 2**63 - 1), st.floats(allow_nan=False), st.booleans()]
TIMES = [st.dates(), st.just(datetime(2020, 1, 2, 3, 4, tzinfo=UTC))]


@st.composite
def graphs(draw, *, learning, times=True):
    scalars = SCALARS + TIMES * times
    values = st.one_of(*scalars, *(st.lists(each, max_size=3) for each in scalars))
    keys = st.sampled_from(["x", "a:b", "my key", "label", "type", "title", "source", "category"])
    properties = st.dictionaries(keys, values, max_size=3)
    builder, ids = GraphBuilder(), draw(st.lists(TEXT, min_size=1, max_size=5, unique=True))
    for node_id in ids:
        labels = ["Concept"] if learning else draw(st.lists(TEXT, min_size=1, max_size=2))
        builder.add_node(ROOT, None, node_id, draw(TEXT), labels, draw(properties))
    for source, target in draw(st.lists(st.tuples(*[st.sampled_from(ids)] * 2), max_size=5)):
        edge = ("DEPENDS_ON", target, {}) if learning else (draw(TEXT), target, draw(properties))
        builder.add_edge(ROOT, None, source, *edge)
    return builder.finish(ROOT).graph


@pytest.mark.parametrize(
    ("format_name", "strategy"),
    [
        (None, graphs(learning=True)),
        ("json", graphs(learning=True, times=False)),
        ("tables", graphs(learning=False)),
        ("graphml", graphs(learning=False)),
    ],
    ids=["default", "json", "tables", "graphml"],
)
@given(data=st.data())
def test_any_graph_comes_back_the_same(tmp_path_factory, format_name, strategy, data):
    graph, folder = data.draw(strategy), tmp_path_factory.mktemp("export")
    export(graph, folder, format_name, overwrite=False)
    assert clean(folder) == content(graph)


@pytest.mark.parametrize("format_name", ["csv", "json", "tables", "graphml"])
def test_a_stored_course_comes_back_the_same(kb, kg, course, tmp_path, format_name):
    files = kg("export", course, "--out", tmp_path, "--format", format_name, "--json").json["files"]
    assert sorted(map(str, tmp_path.iterdir())) == files
    assert clean(tmp_path) == stored(kb, course)


def test_types_survive_the_store_and_networkx_reads_the_graphml(kb, load, tmp_path):
    nodes = "id,day:date,at:datetime,xs:int[],ok\na,2020-01-31,2020-01-31T10:00:00+02:00,1;2,true\n"
    name = load({"nodes.csv": nodes}).name
    assert load({"nodes.csv": nodes}).changes == 0
    assert kb.cypher("MATCH (n {domain: $d}) RETURN n.day AS day", {"d": name})[0]["day"] == date(
        2020, 1, 31
    )
    (file,) = kb.export(name, tmp_path / "out", format="graphml")
    assert clean(file) == clean(tmp_path / name)
    assert nx.read_graphml(file).nodes["a"]["ok"] is True


def test_a_formula_is_written_as_text(kb, load, tmp_path):
    name = load(HEADER + "1,=1+1,,@A\n").name
    (file,) = kb.export(name, tmp_path / "out")
    assert list(csv.reader(file.read_text().splitlines()))[1] == ["1", "'=1+1", "", "'@A"]
    assert clean(file) == stored(kb, name)


def test_nothing_is_overwritten_or_left_out(kb, course, films, tmp_path):
    (file,) = kb.export(course, tmp_path, format="json")
    assert kb.export(course, tmp_path, format="json") == [file]
    file.write_text("my work")
    with pytest.raises(KgError, match="--force"):
        kb.export(course, tmp_path, format="json")
    assert file.read_text() == "my work"
    kb.export(course, tmp_path, format="json", overwrite=True)
    assert json.loads(file.read_text())["groups"]["LIMIT"] == {"classifierName": "Limits"}
    with pytest.raises(KgError, match="cannot hold"):
        kb.export(films, tmp_path, format="csv")
