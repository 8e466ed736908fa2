"""Asks questions of a graph that is held in memory, to test how they are read without Neo4j.

Everything but the domain is the product's own code. Plans are evaluated here over Python sets.
"""

import operator
from functools import cached_property
from types import SimpleNamespace

from kgplatform import plan
from kgplatform.answer.asking import Asker
from kgplatform.core.settings import DEFAULT_EMBEDDER
from kgplatform.models.embedder import embedder_named
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.retrievers.registry import AUTO, RETRIEVERS
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.read.domain import Domain
from kgplatform.store.read.introspection import schema_of
from kgplatform.store.record import DomainRecord
from tests.support import read, write_files

OPERATORS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class InMemory(Domain):
    def __init__(self, folder, files, *, embeddings=False):
        graph, scope = read(write_files(folder, files)).graph, Scope(folder.name)
        fields = vars(DomainRecord.of(graph, scope, "", schema_of(graph, scope), [str(folder)]))
        vectors = {"searchable": embeddings, "embedding_model": DEFAULT_EMBEDDER}
        super().__init__(None, DomainRecord(**fields | vectors))
        self.nodes = {i: Node(i, name, labels[0]) for i, name, labels, _ in graph.nodes}
        self.properties = {i: {"name": name, **rest} for i, name, _, rest in graph.nodes}
        self.edges = [(Edge(*edge), properties) for *edge, properties in graph.edges]
        names = {p.get("category"): p.get("category_name") for p in self.properties.values()}
        self.categories = [{"category": code, "name": names[code]} for code in names if code]

    def ask(self, question, retriever=AUTO):
        catalog = SimpleNamespace(open=lambda _: self, read=lambda _, reader: reader(self))
        return Asker(catalog).ask(question, self.name, RETRIEVERS[retriever])

    def nearest_by_vector(self, vector, k):
        scores = zip((1 + self._vectors @ vector) / 2, self.nodes, strict=True)
        return [{"id": i, "score": score} for score, i in sorted(scores, reverse=True)[:k]]

    def run(self, asked, limit):
        nodes, edges, value = [], [], None
        if isinstance(selection := asked.select, plan.Edges):
            ends = self._select(selection.end or plan.All())
            steps = self._follow(self._select(selection.start), selection.step)
            edges = [e for e, end in steps if end in ends and e.type not in selection.except_types]
        elif isinstance(selection, plan.Path) and asked.returns == "exists":
            reached = self._select(plan.Walk(selection.start, selection.step, None))
            return Evidence(plan=asked, value=selection.goal.id in reached)
        else:
            nodes = [self.nodes[i] for i in sorted(self._select(selection))]
        if asked.key:
            (value,) = (self.properties[node.id][asked.key] for node in nodes)
        elif asked.returns in ("count", "exists"):
            value = len(nodes or edges) if asked.returns == "count" else bool(nodes or edges)
        return Evidence(plan=asked, nodes=tuple(nodes), edges=tuple(edges), value=value)

    @cached_property
    def _vectors(self):
        return embedder_named(DEFAULT_EMBEDDER).embed([node.name for node in self.nodes.values()])

    def _select(self, selection):
        match selection:
            case plan.Anchor(node):
                return {node}
            case plan.All(label):
                return {node.id for node in self.nodes.values() if label in (None, node.type)}
            case plan.Walk(start, step, 1):
                return {end for _, end in self._follow(self._select(start), step)}
            case plan.Walk(start, step, None):
                reached = self._select(plan.Walk(start, step))
                while further := {end for _, end in self._follow(reached, step)} - reached:
                    reached |= further
                return reached
            case plan.Filter(nodes, plan.Degree(step, sign, value)):
                test = OPERATORS[sign]
                return {i for i in self._select(nodes) if test(self._degree(i, step), value)}
            case plan.Filter(nodes, test):
                return {i for i in self._select(nodes) if passes(self.properties[i], test)}
            case plan.Intersection(first, second):
                return self._select(first) & self._select(second)
            case plan.Union(first, second):
                return self._select(first) | self._select(second)
            case plan.Difference(first, second):
                return self._select(first) - self._select(second)
            case plan.Top(nodes, plan.Step() as step, 1, lowest=False):
                degrees = {i: self._degree(i, step) for i in self._select(nodes)}
                return {i for i, degree in degrees.items() if degree == max(degrees.values())}
        raise NotImplementedError(f"Ask Neo4j for {selection}.")

    def _degree(self, node, step):
        return len(self._select(plan.Walk(plan.Anchor(node), step)))

    def _follow(self, starts, step):
        """Each edge along the step, with the node at which it arrives."""
        return [
            (edge, far)
            for edge, properties in self.edges
            for way, near, far in ways(edge)
            if near in starts and step.direction in (way, "any")
            if edge.type in (step.type_names or [edge.type])
            if step.label in (None, self.nodes[far].type)
            if all(passes(properties, test) for test in step.where)
        ]


def ways(edge):
    return ("out", edge.source, edge.target), ("in", edge.target, edge.source)


def passes(properties, test):
    value = properties.get(test.key)
    return value is not None and OPERATORS[test.operator](value, test.value)
