"""No plan, and no recommendation by graph or hybrid, puts a concept before its prerequisite.

The checks walk the edges themselves, and share no code with what they check.
"""

import random

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.core.ordering import needs_of
from kgplatform.course.course import Course, reachable_counts
from kgplatform.course.position import Position
from kgplatform.plan.evidence import Node
from kgplatform.teach.analysis import analyze
from kgplatform.teach.recommendation import recommend
from kgplatform.teach.strategies import Student
from kgplatform.teach.study_plan import study_plan
from tests.support import read


class AnyReader:
    """Order must hold whatever a question is taken to mean, so this one reads it at random."""

    has_vectors = True

    def __init__(self, concepts, chance):
        self._chance = chance
        self._named = chance.sample(concepts, min(len(concepts), chance.randint(0, 2)))

    def named(self, text):
        return self._named

    def similarity(self, text, concepts):
        return {concept: self._chance.random() for concept in concepts}


def below(graph, concepts):
    return {*concepts, *(other for c in concepts for other in nx.descendants(graph, c))}


def check_plan(plan, graph, goals, mastered):
    order = [step.id for step in plan.steps]
    assert sorted(order) == sorted(below(graph, goals) - below(graph, mastered))
    assert not order or order[-1] in goals
    stage = {step.id: step.stage for step in plan.steps}
    assert list(stage.values()) == sorted(stage.values())
    for concept, needed in graph.subgraph(order).edges:
        assert stage[needed] < stage[concept] or nx.has_path(graph, needed, concept)


def check_recommendation(result, graph, mastered, asked_about=()):
    known, ids = below(graph, mastered), [each.id for each in result.suggestions]
    assert len(set(ids)) == len(ids)
    assert bool(ids) == (len(known) < len(graph))
    for concept in ids:
        assert concept not in known
        assert all(nx.has_path(graph, each, concept) for each in set(graph[concept]) - known)
    if wanted := set(asked_about) - known:
        assert ids[0] in below(graph, wanted)


def check_students(course, graph, chance, students):
    concepts = list(graph)
    for _ in range(students):
        mastered = chance.sample(concepts, chance.randint(0, min(len(concepts), 12)))
        goals = chance.sample(concepts, chance.randint(1, min(len(concepts), 3)))
        check_plan(study_plan(Position(course, mastered), goals), graph, goals, mastered)
        reader = AnyReader(concepts, chance)
        for strategy in ("graph", "hybrid"):
            result = recommend(Student(course, mastered, "?"), reader, strategy, len(concepts))
            check_recommendation(result, graph, mastered, reader.named("?"))


@pytest.fixture(scope="module")
def acyclic(shared):
    """Each acyclic reference domain's folder, its course, and its edges for checking."""
    found = []
    for folder in sorted((shared / "ckg" / "domains").iterdir()):
        source = read(folder).graph
        graph = nx.DiGraph(zip(source.edges.sources, source.edges.targets, strict=True))
        graph.add_nodes_from(source.nodes.ids)
        if nx.is_directed_acyclic_graph(graph):
            found.append((folder, Course.of(source), graph))
    assert len(found) == 43
    return found


def test_order_holds_in_the_reference_domains(acyclic):
    for folder, course, graph in acyclic:
        check_students(course, graph, random.Random(folder.name), students=10)


@pytest.mark.long
def test_order_holds_for_every_goal_and_through_the_database(acyclic, kb):
    for folder, course, graph in acyclic:
        for goal in graph:
            check_plan(study_plan(Position(course), [goal]), graph, [goal], [])
        name, chance = f"order-{folder.name}", random.Random(folder.name)
        kb.load_domain(folder, name=name)
        for _ in range(10):
            goal, *mastered = chance.sample(list(graph), chance.randint(1, 12))
            names = [f"#{concept}" for concept in mastered]
            check_plan(kb.plan(f"#{goal}", name, mastered=names), graph, [goal], mastered)
            for strategy in ("graph", "hybrid"):
                question = f"I want to learn {course.name(goal)}"
                result = kb.recommend(name, mastered=names, question=question, strategy=strategy)
                check_recommendation(result, graph, mastered)
        kb.drop(name)


_IDS = st.sampled_from("12345678")
_EDGES = st.lists(st.tuples(_IDS, _IDS), min_size=1, max_size=14)


def course_with(edges):
    graph = nx.DiGraph(edges)
    needs = needs_of(graph, ((source, "DEPENDS_ON", target, {}) for source, target in edges))
    return Course((Node(i, f"C{i}", "Concept") for i in graph), needs), graph


@given(_EDGES, st.integers())
def test_only_a_cycle_may_break_the_order(edges, seed):
    check_students(*course_with(edges), random.Random(seed), students=5)


@given(_EDGES)
def test_redundant_edges_can_all_go_and_the_counts_are_right(edges):
    course, graph = course_with(edges)
    redundant = {
        (e.concept.id, e.prerequisite.id) for e in analyze(course, 1, None).redundant_edges
    }
    pruned = nx.restricted_view(graph, [], redundant)
    for concept in graph:
        assert nx.descendants(pruned, concept) == nx.descendants(graph, concept)
        assert reachable_counts(course.graph)[concept] == len(nx.descendants(graph, concept))
        assert course.reach[concept] == len(nx.ancestors(graph, concept))
    if nx.is_directed_acyclic_graph(graph):
        assert set(pruned.edges) == set(nx.transitive_reduction(graph).edges)
