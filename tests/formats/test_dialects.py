import csv
from collections import Counter
from datetime import UTC, date, datetime, time

import pytest

from tests.support import errors, read, write_files

APOC = """"_id","_labels","name","tags","_start","_end","_type","name","since"
"0",":Person:Pilot","Ina Berg","[""a"",""b""]",,,,,
"1",":Company","Nordflug","",,,,,
,,,,"0","1","WORKS_AT","first job","2011"
,,,,"0","1","WORKS_AT","first job","2011"
"""
TYPED_APOC = "_id:id,_labels:label,name,tags,_start:id,_end:id,_type:label,name,since:int\n"


@pytest.mark.parametrize("text", [APOC, TYPED_APOC + APOC.partition("\n")[2]], ids=["all", "typed"])
def test_apocs_single_file(tmp_path, text):
    parsed = read(write_files(tmp_path, {"all.csv": text}))
    assert parsed.errors + parsed.warnings == []
    assert list(parsed.graph.nodes) == [
        ("0", "Ina Berg", ("Person", "Pilot"), {"tags": ["a", "b"]}),
        ("1", "Nordflug", ("Company",), {}),
    ]
    edge = ("0", "WORKS_AT", "1", {"name": "first job", "since": 2011})
    assert list(parsed.graph.edges) == [edge, edge]


def test_apocs_columns_may_be_in_any_order(tmp_path):
    text = "since,_type,_start,_end,name,_id,_labels\n,,,,Ina,0,:Pilot\n2011,KNOWS,0,0,,,\n"
    graph = read(write_files(tmp_path, {"all.csv": text})).graph
    assert (graph.nodes.names, list(graph.edges)) == (
        ["Ina"],
        [("0", "KNOWS", "0", {"since": 2011})],
    )


def test_gremlin_csv_under_any_file_names(tmp_path):
    files = {
        "v1.csv": "~id,~label,type:String,desc:String(single),ok:Bool,tags:String(set)[],"
        "a\\:b:Int\n"
        "1,port;hub,port,Austin,true,x\\;y;z,3\n",
        "v2.csv": "~id,day:Date,at:Date\n2,2020-01-31,2020-01-31T10:00\n",
        "e.csv": "~id,~from,~to,~label,dist:Double\ne1,1,2,route,8\n",
    }
    graph = read(write_files(tmp_path, files)).graph
    port = {"type": "port", "desc": "Austin", "ok": True, "tags": ["x;y", "z"], "a:b": 3}
    times = {"day": date(2020, 1, 31), "at": datetime(2020, 1, 31, 10, tzinfo=UTC)}
    assert list(graph.nodes) == [
        ("1", "Austin", ("hub", "port"), port),
        ("2", "vertex 2", ("vertex",), times),
    ]
    assert list(graph.edges) == [("1", "route", "2", {"id": "e1", "dist": 8.0})]


@pytest.mark.parametrize(
    ("files", "line", "message"),
    [
        ({"all.csv": APOC + ",,,,0,7,KNOWS,,\n"}, 6, "unknown id '7'"),
        ({"all.csv": APOC + "5,,,,0,1,KNOWS,,\n"}, 6, "both a node and an edge"),
        ({"v.csv": "~id\n1\n", "e.csv": "~id,~from\n1,1\n"}, 1, "~from and ~to"),
        ({"v.csv": "~id,n:Int\n1,x\n"}, 2, "not of type int"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, files, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, files))
    assert (found_line, message in text) == (line, True)


def rows_of(files):
    return [row for file in files for row in csv.DictReader(file.read_text("utf-8").splitlines())]


def as_type_of(value, cell):
    if isinstance(value, date):
        return datetime.strptime(cell, "%d/%m/%Y").date()
    return time.fromisoformat(cell) if isinstance(value, time) else type(value)(cell)


@pytest.mark.long
@pytest.mark.parametrize(
    ("folder", "system", "typed"),
    [
        ("tables/air-routes", ["~id", "~label", "~from", "~label", "~to"], {"elev": int}),
        (
            "people/pole/graph",
            [":ID", ":LABEL", ":START_ID", ":TYPE", ":END_ID"],
            {"date": date, "call_date": date, "call_time": time, "call_duration": int},
        ),
    ],
    ids=["air-routes", "pole"],
)
def test_a_public_graph_is_stored_as_its_files_have_it(kb, kg, shared, folder, system, typed):
    folder, (id_key, label_key, *edge_keys) = shared / folder, system
    assert kg("load-domain", folder, "--name", "public", "--no-embeddings").exit_code == 0
    graph = kb._catalog.read("public", lambda domain: domain.graph())
    kb.drop("public")

    def values(row, stored):
        cells = {
            key.partition(":")[0]: cell.strip() for key, cell in row.items() if key not in system
        }
        given = {"source_id" if key == "id" else key: cell for key, cell in cells.items() if cell}
        return {k: as_type_of(stored[k], v) for k, v in given.items()}

    rows = {row[id_key]: row for row in rows_of(folder.glob("*nodes*"))}
    assert sorted(graph.nodes.ids) == sorted(rows)
    for node_id, name, labels, properties in graph.nodes:
        row = rows[node_id]
        stored = properties | ({"name": name} if "name" in row else {})
        assert labels == (row[label_key],)
        assert stored == values(row, stored)
        assert name in (*map(str.strip, row.values()), f"{labels[0]} {node_id}")
        assert name not in (node_id, labels[0])
    for key, kind in typed.items():
        assert set(map(type, graph.nodes.properties.columns[key])) - {type(None)} == {kind}

    edges = rows_of(set(folder.iterdir()) - set(folder.glob("*nodes*")))
    assert Counter(
        (*ends, *sorted(map(str, properties.values()))) for *ends, properties in graph.edges
    ) == Counter(
        (*map(row.get, edge_keys), *sorted(v for k, v in row.items() if v and k not in edge_keys))
        for row in edges
    )
