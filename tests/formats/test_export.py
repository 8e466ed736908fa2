import csv
import json
from datetime import UTC, date, time

import networkx as nx
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from kgplatform import KgError
from kgplatform.core.graph import Graph
from kgplatform.core.temporal import parse_datetime, standard_time
from kgplatform.formats.export import export
from tests.support import HEADER, clean, content, stored

ODD = st.text(alphabet="ab1 ,;|\"'=-<&é\n[.:#", max_size=6)
LOOKALIKES = [
    "1",
    "2",
    "1.0",
    "2.0",
    "007",
    "0",
    "true",
    "NA",
    "None",
    "2020-01-31",
    "14:44",
    "[1]",
]
TEXT = st.sampled_from(LOOKALIKES) | ODD.map(str.strip).filter(bool)
SCALARS = [TEXT, st.integers(-(2**63), 2**63 - 1), st.floats(allow_nan=False), st.booleans()]
ZONED = [parse_datetime(f"2020-01-02T03:04{zone}") for zone in ("Z", "[Asia/Tokyo]")]
NOT_IN_JSON = [
    *(
        ODD,
        st.dates(),
        st.datetimes(),
        st.sampled_from(ZONED),
        st.just(standard_time(time(3, tzinfo=UTC))),
    ),
    st.times(),
]


@st.composite
def graphs(draw, *, learning, for_json=False):
    """Any graph that the store can hold, with no reader's rules applied to it."""
    scalars = SCALARS + NOT_IN_JSON * (not for_json)
    scalars = [
        each.map(lambda v: v.replace(fold=0) if hasattr(v, "fold") else v) for each in scalars
    ]
    values = st.one_of(*scalars, *(st.lists(each, max_size=3) for each in scalars))
    keys = ["x", "a:b", "my key", "label", "type", "title", "source", "category", "category_name"]
    properties = st.dictionaries(st.sampled_from(keys), values, max_size=3)
    graph, ids = Graph(), draw(st.lists(TEXT, min_size=1, max_size=5, unique=True))
    for node_id in ids:
        labels = ["Concept"] if learning else draw(st.sets(TEXT, min_size=1, max_size=2))
        graph.nodes.append(node_id, draw(TEXT), tuple(sorted(labels)), draw(properties))
    ends = st.lists(st.tuples(*[st.sampled_from(ids)] * 2), max_size=5, unique=learning)
    for source, target in draw(ends):
        edge = ("DEPENDS_ON", target, {}) if learning else (draw(TEXT), target, draw(properties))
        for _ in range(1 if learning else draw(st.integers(1, 2))):
            graph.edges.append(source, *edge)
    return graph


@pytest.mark.parametrize(
    ("format_name", "strategy"),
    [
        (None, graphs(learning=True)),
        ("json", graphs(learning=True, for_json=True)),
        ("tables", graphs(learning=False)),
        ("graphml", graphs(learning=False)),
    ],
    ids=["default", "json", "tables", "graphml"],
)
@seed(1)
@given(data=st.data())
def test_any_graph_comes_back_the_same(tmp_path_factory, format_name, strategy, data):
    graph, folder = data.draw(strategy), tmp_path_factory.mktemp("export")
    export(graph, folder, format_name, overwrite=False)
    assert clean(folder) == content(graph)


def course_of(ids, categories, copies=1):
    graph = Graph()
    for node_id, category in zip(ids, categories, strict=True):
        graph.nodes.append(node_id, f"Step {node_id}", ("Concept",), {"category": category})
    for _ in range(copies):
        graph.edges.append(ids[-1], "DEPENDS_ON", ids[0], {})
    return graph


@pytest.mark.parametrize("format_name", ["csv", "json", "tables", "graphml"])
@pytest.mark.parametrize(
    ("ids", "categories"), [("123", ["CORE", "CORE", "1"]), (["1.0", "2.0"], ["1.0", "2.0"])]
)
def test_ids_and_categories_like_numbers_come_back(tmp_path, format_name, ids, categories):
    export(course_of(ids, categories), tmp_path, format_name, overwrite=False)
    assert clean(tmp_path) == content(course_of(ids, categories))


def test_a_course_with_identical_edges_needs_a_format_that_keeps_them(tmp_path):
    graph = course_of("12", "AB", copies=2)
    for format_name in ("csv", "json"):
        with pytest.raises(KgError, match="cannot hold"):
            export(graph, tmp_path, format_name, overwrite=False)
    for format_name in (None, "graphml"):
        export(graph, tmp_path / str(format_name), format_name, overwrite=False)
        assert clean(tmp_path / str(format_name)) == content(graph)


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
