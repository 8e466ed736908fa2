import json

import pytest

from kgplatform.formats.format import ReadOptions
from kgplatform.formats.sources import find_sources
from tests.support import HEADER, read, write_files

EDGES = {"edges.csv": "source,target\n"}


@pytest.mark.parametrize(
    ("nodes", "names"),
    [
        ("id,type,path,filename\nS-1,Script,a.py,\nD-9,Data,,b.csv", ["a.py", "b.csv"]),
        (
            "id,type,path,filename\n1,File,a.py,\n2,File,,b.csv\n3,Call,,",
            ["a.py", "b.csv", "Call 3"],
        ),
        ("id,title,first_name,LastName\n1,Dr,Ann,Lee\n2,Dr,,Rao", ["Ann Lee", "Rao"]),
        ("id,type,title,fname,lname\n1,Film,Tides,,\n2,Star,,Ann,Lee", ["Tides", "Ann Lee"]),
        ("id,type,make,plate\n1,Car,Audi,AB 12\n2,Car,Audi,CD 34", ["AB 12", "CD 34"]),
        (
            "id,type,day,status\n1,Call,2020-01-01,open\n2,Call,2020-01-02,shut",
            ["Call 1", "Call 2"],
        ),
        ("id,type,password,hex\n1,User,swordfish,10305fdb9613b698a9", ["User 1"]),
        ("id,type,name\n1,User,Ann\n2,User,", ["Ann", "User 2"]),
        ("id,type,email\nAlice,User,a@b.org\nNew York,User,c@d.org", ["Alice", "New York"]),
        ("id\nTP53\n17", ["TP53", "Node 17"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_node_gets_a_readable_name(tmp_path, nodes, names):
    parsed = read(write_files(tmp_path, {"nodes.csv": nodes} | EDGES))
    assert (parsed.graph.nodes.names, parsed.warnings) == (names, [])


def read_by(key, folder, files):
    return find_sources([write_files(folder, files)])[0].read(ReadOptions(name_key=key))


AIRPORTS = [{"id": "1", "type": "Port", "name": "Austin", "code": "AUS"}]
FILES = [
    {"nodes.csv": "id,name,code\n1,Austin,AUS\n"},
    {"learning-graph.csv": HEADER.strip() + ",code\n1,Austin,,,AUS\n"},
    {"graph.json": json.dumps({"nodes": AIRPORTS, "edges": []})},
    {
        "graph.graphml": "<graphml><graph><node id='1'><data key='name'>Austin</data>"
        "<data key='code'>AUS</data></node></graph></graphml>"
    },
]


@pytest.mark.parametrize("files", FILES, ids=min)
def test_the_name_key_overrides_and_no_value_is_lost(tmp_path, files):
    ((_, name, _, properties),) = read_by("code", tmp_path, files).graph.nodes
    assert (name, properties) == ("AUS", {"code": "AUS", "source_name": "Austin"})
    assert read_by("id", tmp_path, files).graph.nodes.names == ["1"]
    (error,) = read_by("title", tmp_path, files).errors
    assert "no node has the property 'title'" in error.message


def test_the_name_key_may_be_the_column_that_names_the_nodes_anyway(tmp_path):
    parsed = read_by("ConceptLabel", tmp_path, FILES[1])
    assert (parsed.graph.nodes.names, parsed.errors) == (["Austin"], [])


def test_names_that_are_all_alike_are_warned_of(tmp_path):
    files = {"nodes.csv": "id,name,code,zone\n1,port,AUS,US\n2,port,ATL,US\n"} | EDGES
    (warning,) = read_by(None, tmp_path, files).warnings
    assert "all 2 Node nodes are named 'port'" in warning.message
    assert read_by("code", tmp_path, files).warnings == []
    assert "named 'US'" in read_by("zone", tmp_path, files).warnings[0].message
