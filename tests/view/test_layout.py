import itertools

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kgplatform.view import layers, layout
from tests.support import read


@st.composite
def graphs(draw):
    """With cycles, loops, repeated edges and lone nodes."""
    count = draw(st.integers(1, 40))
    node = st.integers(0, count - 1)
    return count, draw(st.lists(st.tuples(node, node), max_size=60))


def gaps(points):
    """Between each two nodes, in cells."""
    return [np.abs(a - b) / layout.CELL for a, b in itertools.combinations(points, 2)]


@given(graphs())
def test_layers_put_a_concept_below_its_prerequisites_in_a_cell_of_its_own(graph):
    count, links = graph
    points = layers.layered(count, links)
    digraph = nx.DiGraph(links)
    for concept, prerequisite in links:
        if not nx.has_path(digraph, prerequisite, concept):
            assert points[concept, 1] > points[prerequisite, 1]
    assert all(gap.max() > 0.999 for gap in gaps(points))


@given(graphs())
def test_a_web_keeps_its_nodes_apart_and_is_the_same_each_time(graph):
    points = layout.organic(*graph)
    assert np.array_equal(points, layout.organic(*graph))
    assert all(np.hypot(*gap) > 0.8 for gap in gaps(points))


def test_a_web_puts_neighbours_closer_than_strangers():
    points = layout.organic(20, [(node, (node + 1) % 20) for node in range(20)])
    distances = np.linalg.norm(points - points[0], axis=1)
    assert set(distances.argsort()[:3]) == {0, 1, 19}


def test_few_edges_of_a_real_course_sweep_across_it(shared):
    graph = read(shared / "ckg/domains/computer-science").graph
    rows = {node_id: row for row, node_id in enumerate(graph.nodes.ids)}
    links = [(rows[source], rows[target]) for source, _, target, _ in graph.edges]
    x = layers.layered(len(rows), links)[:, 0]
    assert np.mean([abs(x[a] - x[b]) > np.ptp(x) / 3 for a, b in links]) < 0.02
