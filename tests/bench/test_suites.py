"""Generated gold is checked twice: against networkx on the source files, and against the engine."""

import operator
from itertools import islice

import networkx as nx
import pytest

from kgplatform import plan
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.question_files import read_cases
from kgplatform.bench.suites import ckg, structural
from kgplatform.bench.suites.structural.sampler import Sampler
from tests.support import HEADER, ROOT, read

SAMPLE = ROOT / "import" / "music-theory"


def queries_of(kb, domain):
    return kb._catalog.read(domain, GoldQueries)


def network(path):
    graph, result = read(path).graph, nx.MultiDiGraph()
    for node_id, name, labels, properties in graph.nodes:
        result.add_node(node_id, **{**properties, "name": name, "labels": labels})
    result.add_edges_from((source, target, kind) for source, kind, target, _ in graph.edges)
    return result


def incident(graph, node, link):
    """(far node, edge) for each edge of the node that fits the link."""
    found = []
    if link.direction != "in":
        found += [(b, (a, kind, b)) for a, b, kind in graph.out_edges(node, keys=True)]
    if link.direction != "out":
        found += [(a, (a, kind, b)) for a, b, kind in graph.in_edges(node, keys=True)]
    return [
        (far, edge)
        for far, edge in found
        if link.type in (None, edge[1]) and link.far in (None, *graph.nodes[far]["labels"])
    ]


def by_networkx(graph, spec):
    def reached(nodes, link):
        return {far for node in nodes for far, _ in incident(graph, node, link)}

    link, anchors = spec.links[0], spec.anchors
    starts = anchors[:1] or [n for n, labels in graph.nodes("labels") if link.near in labels]
    first, edges = (
        reached(starts, link),
        [pair for n in starts for pair in incident(graph, n, link)],
    )
    match spec.shape:
        case "absent_node":
            return {n for n, name in graph.nodes("name") if name == spec.word} or None
        case "absent_property":
            return graph.nodes[anchors[0]].get(spec.word)
        case "absent_type":
            return first or None
        case "neighbours" if test := spec.threshold:
            passes = {"<": operator.lt, ">": operator.gt}[test.operator]
            return {
                n for n in first if passes(graph.nodes[n].get(test.key, test.value), test.value)
            }
        case "neighbours":
            return first
        case "but_not":
            return first - reached(anchors[1:], spec.links[1])
        case "both":
            return first & reached(anchors[1:], spec.links[1])
        case "hops":
            for later in spec.links[1:]:
                first = reached(first, later)
            return first - set(anchors)
        case "edges_between":
            return {edge for far, edge in edges if far == anchors[1]}
        case "edges_except":
            return {edge for _, edge in edges if edge[1] != spec.word}
        case "count_neighbours":
            return len(first)
        case "count_edges" | "count_all_edges":
            return len({edge for _, edge in edges})
    degrees = {node: len(reached([node], link)) for node in starts}
    most = max(degrees.values())
    return {node for node in starts if degrees[node] == most}


def hand_built(spec):
    steps = [plan.Step(link.type or (), link.direction, label=link.far) for link in spec.links]
    a, *others = [plan.Anchor(anchor) for anchor in spec.anchors] or [plan.All(spec.links[0].near)]
    walk = plan.Walk(a, steps[0])
    match spec.shape:
        case "absent_node":
            return plan.Plan(plan.Filter(plan.All(), plan.Compare("name", "=", spec.word)))
        case "absent_property":
            return plan.Plan(plan.Top(a, spec.word))
        case "neighbours" if test := spec.threshold:
            return plan.Plan(plan.Filter(walk, plan.Compare(test.key, test.operator, test.value)))
        case "neighbours" | "absent_type":
            return plan.Plan(walk)
        case "but_not":
            return plan.Plan(plan.Difference(walk, plan.Walk(others[0], steps[1])))
        case "both":
            return plan.Plan(plan.Intersection(walk, plan.Walk(others[0], steps[1])))
        case "hops":
            for step in steps[1:]:
                walk = plan.Walk(walk, step)
            return plan.Plan(plan.Difference(walk, a))
        case "edges_between":
            return plan.Plan(plan.Edges(a, steps[0], others[0]))
        case "edges_except":
            return plan.Plan(plan.Edges(a, steps[0], except_types=(spec.word,)))
        case "count_neighbours":
            return plan.Plan(walk, "count")
        case "count_edges" | "count_all_edges":
            return plan.Plan(plan.Edges(a, steps[0]), "count")
    return plan.Plan(plan.Top(a, steps[0]))


def by_engine(kb, domain, spec):
    answer = kb.run(hand_built(spec), domain)
    assert answer.status == "answered", answer.error
    edges = {(edge.source, edge.type, edge.target) for edge in answer.edges}
    return answer.value or {node.id for node in answer.evidence.nodes} or edges or None


@pytest.fixture(scope="module")
def music(kb):
    return kb.load_domain(SAMPLE, embeddings=False)[0].name


@pytest.fixture(
    params=[
        "music",
        pytest.param("movies", marks=pytest.mark.system),
        pytest.param("hetionet", marks=pytest.mark.long),
    ]
)
def graph_and_source(request):
    domain = request.getfixturevalue(request.param)
    return domain, SAMPLE if request.param == "music" else request.getfixturevalue(
        "shared"
    ) / domain


@pytest.mark.parametrize("each", [4, pytest.param(10, marks=pytest.mark.long)])
def test_structural_gold_agrees_with_networkx_and_with_a_built_plan(kb, graph_and_source, each):
    domain, source = graph_and_source
    graph, queries = network(source), queries_of(kb, domain)
    sampler, checked = Sampler(queries), 0
    for category in structural.CATEGORIES:
        for spec, _, gold in islice(structural.draws(queries, sampler, category, 42), each):
            expected = gold.value or set(gold.nodes or gold.edges or ()) or None
            assert (expected is None) == (category == "out_of_scope")
            assert by_networkx(graph, spec) == expected, spec
            assert by_engine(kb, domain, spec) == expected, spec
            checked += 1
    assert checked == each * (8 if source == SAMPLE else 9)


@pytest.mark.system
def test_random_is_near_the_floor(kb, graph_and_source):
    report = kb.bench(graph_and_source[0], retrievers="random", suite="structural")
    scores = report.retrievers["random"]
    assert scores["metrics"]["f1"] < 0.15
    assert (scores["failed"], list(scores["by_style"])) == (0, ["paraphrased", "plain", "synonym"])
    assert {part["questions"] for part in scores["by_category"].values()} == {30}


@pytest.mark.parametrize("suite", [ckg, structural])
def test_a_seed_gives_the_same_questions_and_they_survive_a_file(kb, music, suite, tmp_path):
    first, again, other = (
        suite.generate(queries_of(kb, music), seed, 3).cases for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len({case.question for case in first}) == len(first)
    name = suite.__name__.rpartition(".")[2]
    kb.bench(music, suite=name, seed=1, per_category=3).write_questions(tmp_path / "saved.jsonl")
    assert read_cases(tmp_path / "saved.jsonl") == first


def test_edges_within_one_label_are_asked_with_a_direction_and_gaps_are_listed(kb, music):
    questions = structural.generate(queries_of(kb, music), 42, 5)
    assert questions.skipped == {
        music: {"negative_edge": "it needs a node with edges of two types"}
    }
    about_edges = [case.question for case in questions.cases if case.category.endswith("_edge")]
    assert about_edges
    assert all(" from " in question and "between" not in question for question in about_edges)


def test_ckg_gold_agrees_with_networkx_and_accepts_every_tied_path(kb, music):
    graph, cases = network(SAMPLE), ckg.generate(queries_of(kb, music), 42, None).cases
    for case in (case for case in cases if case.category == "T2_dependency"):
        assert set(case.gold.nodes) == set(graph[case.gold.edges[0][0]])
    paths = [case for case in cases if case.category == "T3_path"]
    assert any(case.tied for case in paths)
    for case in paths:
        shortest = nx.all_shortest_paths(graph, case.gold.nodes[-1], case.gold.nodes[0])
        assert {gold.nodes for gold in (case.gold, *case.tied)} == {
            tuple(p[::-1]) for p in shortest
        }


@pytest.mark.system
def test_the_ckg_retriever_is_exact_even_with_cycles_and_repeated_labels(kb, course, music, load):
    knot = load(HEADER + "1,A,,X\n2,B,1|3,X\n3,C,2|1,\n4,D,3|4,Y\n5,E,4,Y\n").name
    scores = kb.bench([course, music, knot], retrievers="ckg").retrievers["ckg"]
    assert [scores["metrics"][m] for m in ("f1", "token_f1", "edge_f1", "exact_match")] == [1] * 4
