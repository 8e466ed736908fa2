import gzip
import io
import json
from datetime import date

import networkx as nx
import pandas as pd
import pytest

from kgplatform.formats.builder import GraphBuilder
from kgplatform.formats.sources import find_sources
from tests.support import FILMS, clean, errors, read, workbook, write_files

NODES, EDGES = (pd.read_csv(io.StringIO(FILMS[name])) for name in ("nodes.csv", "edges.csv"))


def graphml():
    graph = nx.MultiDiGraph()
    for row in NODES.convert_dtypes().to_dict("records"):
        graph.add_node(row.pop("id"), **{k: v for k, v in row.items() if v is not None})
    for row in EDGES.convert_dtypes().to_dict("records"):
        graph.add_edge(row.pop("source"), row.pop("target"), **{k: v for k, v in row.items() if v})
    return "\n".join(nx.generate_graphml(graph))


SAME_GRAPH = {
    "pandas": {"nodes.csv": NODES.to_csv(), "edges.csv": EDGES.to_csv()},
    "tsv-gzip": {
        "nodes.tsv": FILMS["nodes.csv"].replace(",", "\t"),
        "edges.tsv.gz": gzip.compress(FILMS["edges.csv"].replace(",", "\t").encode()),
    },
    "parquet": {
        "nodes.parquet": NODES.convert_dtypes().to_parquet(),
        "edges.parquet": EDGES.convert_dtypes().to_parquet(),
    },
    "two workbooks": {"nodes.xlsx": workbook(a=NODES), "edges.xlsx": workbook(a=EDGES)},
    "one workbook": {"graph.xlsx": workbook(nodes=NODES, edges=EDGES)},
    "neo4j-admin": {
        "things.csv": FILMS["nodes.csv"].replace(
            "id,name,kind,born,released", ":ID,name,:LABEL,born:int,released:int"
        ),
        "links.csv": FILMS["edges.csv"].replace(
            "source,type,target,rating", ":START_ID,:TYPE,:END_ID,rating:int"
        ),
    },
    "numbers as text": {
        "nodes.xlsx": workbook(a=NODES.astype("string").fillna("n/a")),
        "edges.xlsx": workbook(a=EDGES),
    },
    "titles and spellings": {
        "nodes.csv": "Name,My films\n\n" + FILMS["nodes.csv"].replace("id,name", "Node ID,NAME"),
        "edges.csv": FILMS["edges.csv"].replace("source,type,target", "Start Node,Rel,End Node"),
    },
    "graphml": {"graph.graphml": graphml()},
}


@pytest.mark.parametrize("name", SAME_GRAPH)
def test_every_format_gives_the_same_graph(tmp_path, name):
    assert clean(write_files(tmp_path / "a", SAME_GRAPH[name])) == clean(
        write_files(tmp_path / "b", FILMS)
    )


def test_labels_types_and_property_types_reach_the_store(kb, films):
    schema = kb.schema(films)
    assert [(each.name, each.count, each.properties) for each in schema.labels] == [
        ("Feature Film", 3, {"released": "INTEGER"}),
        ("Person", 4, {"born": "INTEGER"}),
    ]
    assert [(p.type, p.target, p.count, p.properties) for p in schema.patterns] == [
        ("ACTED_IN", "Feature Film", 4, {}),
        ("DIRECTED", "Feature Film", 2, {}),
        ("FOLLOWS", "Person", 2, {}),
        ("reviewed it", "Feature Film", 2, {"rating": "INTEGER"}),
    ]


def test_neo4j_admin_headers_with_id_spaces_lists_and_several_labels(tmp_path):
    files = {
        "people.csv": "personId:ID(Person),name,:LABEL,born:date,x:IGNORE\n"
        "1,Ann,Person;Actor,1970-05-01,z\n",
        "movies.csv": "movieId:ID(Movie),title\n1,Tides\n",
        "roles.csv": ":START_ID(Person),roles:string[],:END_ID(Movie),:TYPE\n"
        "1,Eve;Mum,1,ACTED_IN\n",
    }
    graph = read(write_files(tmp_path, files)).graph
    assert list(graph.nodes) == [
        ("Movie:1", "Tides", ("Movie",), {"movieId": "1", "title": "Tides"}),
        ("Person:1", "Ann", ("Actor", "Person"), {"personId": "1", "born": date(1970, 5, 1)}),
    ]
    assert list(graph.edges) == [("Person:1", "ACTED_IN", "Movie:1", {"roles": ["Eve", "Mum"]})]


@pytest.mark.parametrize(
    ("files", "line", "message"),
    [
        (FILMS | {"edges.csv": FILMS["edges.csv"] + "ada,KNOWS,zed,\n"}, 12, "unknown id 'zed'"),
        (FILMS | {"edges.csv": "source,type,target\nada,,bo\n"}, 2, "no type"),
        (FILMS | {"edges.csv": "left,right\nada,bo\n"}, 1, "source,type,target"),
        ({"edges.csv": FILMS["edges.csv"]}, None, "no nodes.csv"),
        ({"nodes.csv": "id,age:int\na,old\n"}, 2, "not of type int"),
        ({"nodes.csv": "id,x,x\na,1,2\n"}, 1, "two columns"),
        ({"nodes.csv": "id,type\na,KgDomain\n"}, 2, "reserved"),
        ({"nodes.csv.gz": gzip.compress(b"id\na\n")[:-9]}, None, "gzip"),
        ({"nodes.csv": "id,t:datetime{timezone:Mars}\na,\n"}, 1, "no time zone"),
        (
            {
                "a.csv": ":ID(A)\n1\n",
                "b.csv": ":ID(B)\n2\n",
                "r.csv": ":START_ID(A),:END_ID(B)\n2,2",
            },
            2,
            "unknown id 'A:2'",
        ),
        ({"nodes.parquet": "no"}, None, "parquet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, files, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, files))
    assert found_line == line
    assert message in text


def test_types_from_a_json_label_a_file_name_and_ends_taken_as_a_pair(tmp_path):
    nodes = [{"id": "a", "type": "Drug"}, {"id": "b", "type": "Illness"}]
    drawn = {"nodes": nodes, "edges": [{"from": "a", "to": "b", "label": "TREATS", "source": "x"}]}
    tables = {
        "nodes_Drug.csv": "id\na\n",
        "nodes_Illness.csv": "id\nb\n",
        "links_TREATS.csv": "source,from,to\nx,a,b\n",
        "links_old.csv": "from,to\nb,a\n",
    }
    graph = clean(write_files(tmp_path / "json", {"graph.json": json.dumps(drawn)}))
    assert graph == clean(write_files(tmp_path / "tables", tables))
    assert graph[1] == [("a", "TREATS", "b", "[('source', 'x')]")]


def test_nodes_with_no_edge_table_are_warned_of(tmp_path, caplog):
    parsed = read(write_files(tmp_path, {"nodes.csv": "id\na\n", "knows.csv": "x,y\na,a\n"}))
    assert "no edges" in parsed.warnings[0].message
    assert "knows.csv" in caplog.text


@pytest.mark.parametrize(
    ("row", "message"), [("c,T,about 3", "not a plain number"), ("Total,,3", "have no type")]
)
def test_a_row_that_is_probably_a_slip_is_warned_of(tmp_path, row, message):
    files = {"nodes.csv": f"id,type,n\na,T,1\nb,T,2\n{row}\n", "edges.csv": "source,target\n"}
    (warning,) = read(write_files(tmp_path, files)).warnings
    assert (warning.line, message in warning.message) == (4, True)


@pytest.mark.parametrize(("label", "expected"), [("KNOWS", "KNOWS"), ("", "Directed")])
def test_gephis_type_column_gives_way_to_its_label(tmp_path, label, expected):
    edges = f"Source,Target,Type,Id,Label\na,#b,Directed,0,{label}\n"
    _, (edge,) = clean(write_files(tmp_path, {"nodes.csv": "Id\na\n#b\n", "edges.csv": edges}))
    assert edge[:3] == ("a", expected, "#b")


@pytest.mark.parametrize(
    ("second", "expected"), [("Person", ("b", ("Person",))), ("Bo", ("Bo", ("Node",)))]
)
def test_a_label_column_is_the_type_if_it_repeats(tmp_path, second, expected):
    nodes, _ = clean(write_files(tmp_path, {"nodes.csv": f"id,label\na,Person\nb,{second}\n"}))
    assert nodes[1][1:3] == expected


@pytest.mark.parametrize(
    "edges",
    [
        ":START_ID(G),:END_ID(G)\naa11,bb22",
        ":START_ID(G),:START_ID(G),:END_ID(G),:END_ID(G)\naa,11,bb,22",
    ],
    ids=["run together", "a column each"],
)
def test_neo4j_admins_composite_ids_and_options(tmp_path, edges):
    nodes = (
        "team:ID(G){label:Player},no:ID(G){id-type:long},name,type,at:datetime{timezone:Asia/Tokyo}\n"
        "aa,11,John,tall,2018-05-10T10:30\nbb,22,Paul,,2018-05-10T10:30[Europe/Berlin]\n"
    )
    graph = read(write_files(tmp_path, {"players.csv": nodes, "passes.csv": edges})).graph
    moments = graph.nodes.properties.columns.pop("at")
    assert [(each.hour, each.tzinfo.zone) for each in moments] == [
        (10, "Asia/Tokyo"),
        (10, "Europe/Berlin"),
    ]
    assert next(iter(graph.nodes)) == (
        "aa:11",
        "John",
        ("Player",),
        {"team": "aa", "no": 11, "type": "tall"},
    )
    assert list(graph.edges) == [("aa:11", "RELATED_TO", "bb:22", {})]


@pytest.mark.parametrize("last", ["2,B,1", "1,A,2", "2.0,A,1", "2,A,9", "2,a.,1", "2,,1"])
def test_edges_added_as_columns_are_read_as_they_are_row_by_row(tmp_path, monkeypatch, last):
    files = {
        "nodes.csv": "id,name\n1,One\n2,Two\n",
        "edges-first.csv": "source,type,target\n1,A,2\n",
        "edges-second.csv": f"source,type,target\n2,A,2\n{last}\n",
    }
    (source,) = find_sources([write_files(tmp_path / "graph", files)])
    as_columns = source.read()
    monkeypatch.setattr(GraphBuilder, "add_if_all_sound", lambda *_: False)
    assert source.read() == as_columns
