"""Repairs a model's dependencies by rule, so that they form one connected acyclic graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import networkx as nx

# Edges run from a concept to its prerequisite.
Dag: TypeAlias = "nx.DiGraph[str]"


@dataclass(frozen=True)
class Fault:
    """`problem` is what the model is told, and `repair` what is done if it does no better."""

    concept: str
    problem: str
    repair: str


def acyclic(concepts: Sequence[str], needs: Mapping[str, Sequence[str]]) -> tuple[Dag, list[Fault]]:
    """The graph without unknown names and cycles. `concepts` are in teaching order.

    Dependencies on earlier concepts cannot form a cycle, so it is one on a later concept that goes.
    """
    rank = {concept: index for index, concept in enumerate(concepts)}
    graph: Dag = nx.DiGraph()
    graph.add_nodes_from(concepts)
    faults, forward = [], []
    for concept in concepts:
        if concept not in needs:
            faults.append(Fault(concept, "It got no answer.", "It was given no prerequisites."))
        for needed in needs.get(concept, ()):
            if needed not in rank:
                faults.append(Fault(concept, f"'{needed}' is not in the list.", "It was dropped."))
            elif needed == concept:
                faults.append(Fault(concept, "It cannot need itself.", "That was dropped."))
            elif rank[needed] < rank[concept]:
                graph.add_edge(concept, needed)
            else:
                forward.append((concept, needed))
    # Of two that would close a cycle together, the one that reaches further ahead is less likely.
    for concept, needed in sorted(forward, key=lambda edge: rank[edge[1]] - rank[edge[0]]):
        if nx.has_path(graph, needed, concept):
            problem = f"Needing '{needed}' makes a cycle, since '{needed}' builds on it."
            faults.append(Fault(concept, problem, "That dependency was dropped."))
        else:
            graph.add_edge(concept, needed)
    return graph, faults


def repaired(
    concepts: Sequence[str], needs: Mapping[str, Sequence[str]]
) -> tuple[Dag, list[Fault]]:
    """One connected DAG of all the concepts, and everything that was changed to get it."""
    graph, faults = acyclic(concepts, needs)
    for concept, needed in list(_bridges(graph, concepts)):
        graph.add_edge(concept, needed)
        problem = f"No chain of prerequisites joins it to earlier concepts such as '{needed}'."
        faults.append(Fault(concept, problem, f"It was made to depend on '{needed}'."))
    return graph, faults


def _bridges(graph: Dag, concepts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Edges that join each disconnected part to the concept taught just before it starts."""
    rank = {concept: index for index, concept in enumerate(concepts)}
    parts = [sorted(part, key=rank.__getitem__) for part in nx.weakly_connected_components(graph)]
    main = max(parts, key=len)
    for part in parts:
        if start := rank[part[0]]:
            # The main part keeps its foundations: what comes before it is just one more.
            built_on_others = (concept for concept in part if graph.succ[concept])
            yield next(built_on_others, part[0]) if part is main else part[0], concepts[start - 1]
