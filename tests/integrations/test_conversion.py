import sys
from datetime import date

import networkx as nx
import numpy as np
import py2neo
import pytest

from kgplatform import InputError, KgError
from tests.support import stored

AWKWARD = {
    "nodes.csv": ":ID,name,:LABEL,type,since:date,tags:string[]\n"
    "a,Ann,Person;Author,admin,2020-01-31,x;y\nb,Book,Book,,,\nc,Alone,Book,,,\n",
    "edges.csv": ":START_ID,:TYPE,:END_ID,key:int\na,READ,b,1\na,READ,b,2\nb,CITES,b,\n",
}


@pytest.fixture
def copy(kb):
    yield "converted"
    if "converted" in [row["name"] for row in kb.domains()]:
        kb.drop("converted")


@pytest.mark.parametrize("library", ["networkx", "py2neo"])
def test_a_round_trip_loses_nothing(kb, load, copy, library):
    original = load(AWKWARD).name
    converted = getattr(kb, f"to_{library}")(original)
    result = getattr(kb, f"load_{library}")(converted, copy, embeddings=False)
    assert (result.nodes, result.edges, result.warnings) == (3, 3, [])
    assert stored(kb, copy) == stored(kb, original)


def test_networkx_algorithms_run_on_a_domain(kb, course):
    graph = kb.to_networkx(course)
    needed = sorted(graph.nodes[each]["name"] for each in nx.descendants(graph, "5"))
    assert needed == ["Function", "Graphing"]
    assert graph.nodes["5"]["category"] == "LIMIT"
    assert graph.edges["5", "1", 0] == {"_type": "DEPENDS_ON"}


def test_a_plain_networkx_graph_can_be_a_course(kb, copy):
    graph = nx.DiGraph([("Limit", "Function"), ("Derivative", "Limit"), ("Limit", "Derivative")])
    graph.nodes["Limit"].update(rank=np.int64(2), seen=date(2020, 1, 31))
    result = kb.load_networkx(graph, copy, label="Concept", edge_type="DEPENDS_ON")
    assert "cycle" in result.warnings[0]
    assert kb.ask("What depends on Function?", copy).items == ["Limit"]
    assert kb.to_networkx(copy).nodes["Limit"]["rank"] == 2


def test_keys_that_would_merge_are_refused(kb, copy):
    with pytest.raises(InputError, match="repeated id '1'"):
        kb.load_networkx(nx.Graph([(1, "1")]), copy)
    assert copy not in [row["name"] for row in kb.domains()]


def test_what_py2neo_reads_from_the_server_loads_as_the_same_graph(kb, load, copy):
    original = load(AWKWARD).name
    _, address = kb._database.connection()
    uri = address.uri.replace("neo4j", "bolt", 1)
    theirs = py2neo.Graph(uri, auth=(address.username, address.password), name=address.database)
    query = "MATCH (n:Kg {domain: $domain}) OPTIONAL MATCH (n)-[r]->() RETURN n, r"
    kb.load_py2neo(theirs.run(query, domain=original).to_subgraph(), copy, embeddings=False)
    theirs.service.connector.close()
    assert stored(kb, copy) == stored(kb, original)


def test_py2neo_is_named_when_it_is_missing_or_misused(kb, course, monkeypatch):
    with pytest.raises(KgError, match="to_subgraph"):
        kb.load_py2neo([], "never")
    monkeypatch.setitem(sys.modules, "py2neo", None)
    with pytest.raises(KgError, match=r"\[py2neo\]"):
        kb.to_py2neo(course)
