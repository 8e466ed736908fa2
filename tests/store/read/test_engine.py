import json
import random

import networkx as nx
import pytest

from kgplatform import KgError
from kgplatform.plan import (
    All,
    Among,
    Anchor,
    Compare,
    Degree,
    Difference,
    Edges,
    Filter,
    Intersection,
    Path,
    Plan,
    Step,
    Top,
    Union,
    Walk,
)
from tests.support import HEADER, chain

ADA, BO, CY, DI = map(Anchor, ["ada", "bo", "cy", "di"])
ACTED, CAST, ANY = Step("ACTED_IN"), Step("ACTED_IN", "in"), Step(direction="any")
NEEDS, UNLOCKS = Step("DEPENDS_ON"), Step("DEPENDS_ON", "in")
FILM = "Feature Film"


@pytest.mark.parametrize(
    ("selection", "ids"),
    [
        (Walk(ADA, ACTED), "f1 f2"),
        (Walk(Walk(ADA, ACTED), CAST), "ada bo"),
        (Walk(CY, Step(direction="any", label="Person")), "bo di"),
        (Walk(CY, Step(("DIRECTED", "FOLLOWS"))), "bo f3"),
        (Walk(DI, Step("FOLLOWS"), None), "bo cy"),
        (Walk(Anchor("f1"), ANY, 2), "ada cy di f3 f2"),
        (Walk(DI, Step("reviewed it", where=(Compare("rating", ">", 50),))), "f3"),
        (Walk(DI, Step(where=(Compare("rating", "<", 50),)), None), "f1"),
        (Intersection(Walk(ADA, ACTED), Walk(BO, ACTED)), "f2"),
        (Difference(Walk(ADA, ACTED), Walk(BO, ACTED)), "f1"),
        (Union(Walk(ADA, ACTED), Walk(BO, ACTED)), "f3 f1 f2"),
        (Filter(All(FILM), Compare("released", ">=", 2005)), "f3 f2"),
        (Filter(All(), Compare("name", "CONTAINS", "Road")), "f2"),
        (Filter(All("Person"), Degree(ACTED, "=", 0)), "cy di"),
        (Path(ADA, CY, ANY), "ada f1 di cy"),
        (Path(ADA, CY, Step()), ""),
        (Path(ADA, ADA, Step()), "ada"),
        (Top(All(FILM), CAST), "f2"),
        (Top(All("Person"), ACTED), "ada bo"),
        (Top(All("Person"), "born", 2), "cy bo"),
        (Top(All("Person"), "born", lowest=True), "ada"),
        (Walk(Anchor("nobody"), ANY), ""),
        (Walk(Among(("bo", "cy", "bo", "nobody")), Step("DIRECTED")), "f3"),
    ],
    ids=str,
)
def test_nodes(kb, films, selection, ids):
    answer = kb.run(Plan(selection), films)
    assert answer.status == "answered", answer.error
    assert [node.id for node in answer.evidence.nodes] == ids.split()
    ends = {end for edge in answer.edges for end in (edge.source, edge.target)}
    assert ends <= {node.id for node in answer.nodes}
    assert [row["node"]["id"] for row in kb.cypher(answer.explain().rstrip(";"))] == ids.split()


@pytest.mark.parametrize(
    ("selection", "edges"),
    [
        (Edges(Anchor("f2"), ANY, ADA), ["ada ACTED_IN f2", "ada DIRECTED f2"]),
        (Edges(ADA, ANY, except_types=("ACTED_IN",)), ["ada DIRECTED f2"]),
        (Edges(All(), Step("FOLLOWS", "any")), ["cy FOLLOWS bo", "di FOLLOWS cy"]),
        (Edges(DI, Step(where=(Compare("rating", "=", 90),))), ["di reviewed it f3"]),
        (Edges(Union(BO, CY), Step(), Walk(ADA, ACTED)), ["bo ACTED_IN f2"]),
    ],
    ids=str,
)
def test_edges_keep_their_stored_direction(kb, films, selection, edges):
    answer = kb.run(Plan(selection), films)
    assert [f"{edge.source} {edge.type} {edge.target}" for edge in answer.edges] == edges
    assert answer.items == []
    assert len(answer.to_pandas()) == kb.run(Plan(selection, "count"), films).value == len(edges)


def test_a_result_that_is_cut_says_so_and_has_its_total(kb, films):
    cut = kb.run(Plan(All()), films, limit=3)
    assert (len(cut.items), cut.truncated, cut.total) == (3, True, 7)
    assert "7 in all" in cut.text
    assert not kb.run(Plan(All()), films, limit=7).truncated
    assert kb.run(Plan(Edges(All(), Step()), "count"), films, limit=2).value == 10


def test_names_and_values_stay_text(kb, load):
    label, edge_type, key = "A`) DETACH DELETE n //", "x\\u0060]->() $id", "we'ird\n$domain`"
    name = '"}) RETURN 1 // \\ $id'
    nodes = [{"id": i, "name": name + i, "type": label, key: name} for i in "ab"]
    edges = [{"source": "a", "relation": edge_type, "target": "b"}]
    domain = load({"graph.json": json.dumps({"nodes": nodes, "edges": edges})}).name
    walk = Walk(Anchor("a"), Step(edge_type, label=label), None)
    answer = kb.run(Plan(Filter(walk, Compare(key, "=", name))), domain)
    assert (answer.items, answer.nodes[0].type, answer.edges[0].type) == (
        [name + "b"],
        label,
        edge_type,
    )
    assert kb.cypher(answer.explain())[0]["node"]["id"] == "b"


@pytest.mark.parametrize("seed", range(3))
def test_walks_and_paths_agree_with_networkx_on_graphs_with_cycles(kb, load, seed):
    graph = nx.gnm_random_graph(25, 45, seed=seed, directed=True)
    rows = (f"{n + 1},C{n},{'|'.join(str(m + 1) for m in graph[n])},A\n" for n in graph)
    domain = load(HEADER + "".join(rows)).name
    for a, b in (random.Random(seed + i).sample(range(25), 2) for i in range(12)):
        start, goal = Anchor(str(a + 1)), Anchor(str(b + 1))
        reached = kb.run(Plan(Walk(start, NEEDS, None)), domain).items
        assert set(reached) == {f"C{n}" for n in nx.descendants(graph, a)}
        path = min(nx.all_shortest_paths(graph, a, b)) if nx.has_path(graph, a, b) else []
        assert kb.run(Plan(Path(start, goal, NEEDS)), domain).items == [f"C{n}" for n in path]


def test_the_cheapest_path_agrees_with_networkx(kb, load):
    rng, graph = random.Random(0), nx.MultiDiGraph()
    edges = [(*rng.choices(range(20), k=2), rng.choice([None, *range(9)])) for _ in range(60)]
    graph.add_nodes_from(range(20))
    graph.add_weighted_edges_from(edge for edge in edges if edge[2] is not None)
    rows = "".join(f"{a},ROAD,{b},{'' if km is None else km}\n" for a, b, km in edges)
    nodes = "id,name\n" + "".join(f"{n},{n}\n" for n in graph)
    domain = load({"nodes.csv": nodes, "edges.csv": f"source,type,target,km\n{rows}"}).name
    for a, b in ((rng.randrange(20), rng.randrange(20)) for _ in range(12)):
        plan = Plan(Path(Anchor(str(a)), Anchor(str(b)), Step("ROAD"), "km"))
        answer = kb.run(plan, domain)
        assert answer.value == nx.single_source_dijkstra_path_length(graph, a).get(b)
        if stops := list(map(int, answer.items)):
            assert (stops[0], stops[-1], nx.path_weight(graph, stops, "weight")) == (
                a,
                b,
                answer.value,
            )

    refund = "MATCH (:Kg {domain: $d})-[r]->() WITH r LIMIT 1 SET r.km = -1"
    kb.cypher(refund, {"d": domain}, write=True)
    with pytest.raises(KgError, match="negative km"):
        kb.run(plan, domain)


@pytest.mark.parametrize(
    ("plan", "columns", "rows"),
    [
        (Plan(Walk(ADA, ACTED)), ("name",), [("North Wind",), ("Salt Road",)]),
        (Plan(Walk(ADA, ACTED), "count"), ("count",), [(2,)]),
        (Plan(Walk(CY, ACTED), "exists"), ("answer",), [(False,)]),
        (Plan(Among(("ada", "di")), "values", "born"), ("name", "born"), [("Ada Stone", 1950)]),
        (Plan(Top(All("Person"), "born")), ("name", "born"), [("Cy Vale", 1990)]),
        (
            Plan(Edges(DI, ANY, Anchor("f3")), "details"),
            ("source", "type", "target", "rating"),
            [("Di Moss", "reviewed it", "Last Tide", 90)],
        ),
    ],
)
def test_every_result_is_also_a_table(kb, films, plan, columns, rows):
    evidence = kb.run(plan, films).evidence
    assert (evidence.columns, list(evidence.rows)) == (columns, rows)


def test_a_ladder_with_exponentially_many_paths_is_no_trouble(kb, load):
    rungs = (
        f"{i},C{i},{f'{(i - 1) // 2 * 2 - 1}|{(i - 1) // 2 * 2}' if i > 2 else ''},A\n"
        for i in range(1, 121)
    )
    domain = load(HEADER + "".join(rungs)).name
    assert kb.run(Plan(Walk(Anchor("120"), NEEDS, None), "count"), domain).value == 118
    path = kb.run(Plan(Path(Anchor("1"), Anchor("120"), UNLOCKS)), domain).items
    assert path == [f"C{i}" for i in [*range(1, 118, 2), 120]]


@pytest.mark.system
def test_a_chain_ten_thousand_deep(kb, load):
    domain = load(chain(10_000)).name
    assert kb.run(Plan(Walk(Anchor("10000"), NEEDS, None), "count"), domain).value == 9_999
    assert len(kb.run(Plan(Path(Anchor("1"), Anchor("10000"), UNLOCKS)), domain).items) == 10_000


@pytest.mark.system
def test_a_hub_is_answered_within_the_time_limit(kb, load):
    spokes = "".join(f"{i},Spoke {i},1,A\n" for i in range(2, 23_002))
    domain = load(f"{HEADER}1,Hub,,A\n{spokes}").name
    around = Walk(Anchor("1"), ANY)
    assert kb.run(Plan(around), domain).total == 23_000
    assert kb.run(Plan(Difference(around, Anchor("2")), "count"), domain).value == 22_999
    assert kb.run(Plan(Edges(Anchor("1"), ANY, around), "count"), domain).value == 23_000
    assert len(kb.run(Plan(Path(Anchor("2"), Anchor("23001"), ANY)), domain).items) == 3


def test_an_edge_added_across_domains_is_not_followed(kb, course, load):
    name = load(chain(2)).name
    link = """MATCH (a:Kg {domain: $a, id: '1'}), (b:Kg {domain: $b, id: '5'})
              CREATE (a)-[:DEPENDS_ON]->(b)"""
    kb.cypher(link, {"a": name, "b": course}, write=True)
    assert kb.run(Plan(Walk(Anchor("2"), NEEDS, None)), name).items == ["Step 1"]
    assert "Step 1" not in kb.run(Plan(Walk(Anchor("1"), UNLOCKS, None)), course).items


@pytest.mark.parametrize(
    "build",
    [
        lambda: Compare("a", "= 1 OR 1 =", 1),
        lambda: Step("T", "sideways"),
        lambda: Walk(ADA, ANY, 0),
        lambda: Plan(ADA, "everything"),
    ],
)
def test_a_malformed_plan_is_refused_when_it_is_built(build):
    with pytest.raises(KgError):
        build()
