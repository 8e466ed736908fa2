"""Turns one of ZOGRASCOPE's queries, which are trees of undirected edges, into a sketch."""

import re

from kgplatform.language.reader.catalog import Catalog, Hop
from kgplatform.language.reader.sketch import Clause, Sketch, Term, Test, Variable
from training.alignment import Alignment
from training.pattern import Pattern, UnusableError

_NODE = re.compile(r'(?:-\[:(\w+)\]-)?\((x\d+):(\w+)(?: WHERE x\d+\.(\w+) = "([^"]*)")?\)')
_RETURN = re.compile(r"RETURN (COUNT\(DISTINCT )?(x\d+)(?:\.(\w+))?")
_ORDER = re.compile(r"ORDER BY (x\d+)\.(\w+) (ASC|DESC)")


def sketch_of(cypher: str, catalog: Catalog, words: Alignment, pattern: Pattern) -> Sketch:
    nodes: dict[str, Variable] = {}
    joined: set[tuple[str, str, str]] = set()
    values: dict[str, tuple[str, str]] = {}
    before = ""
    for edge_type, name, label, key, value in _NODE.findall(cypher):
        nodes.setdefault(name, pattern.node(catalog.labels[label]))
        if edge_type and (before, edge_type, name) not in joined:
            joined.add((before, edge_type, name))
            hop = _hop(catalog, nodes[before], edge_type, label)
            pattern.merge(nodes[name], pattern.extend(nodes[before], hop).end)
        values |= {name: (key, value)} if key else {}
        before = name

    def term(name: str, key: str | None, function: str = "") -> Term:
        label = nodes[name].label
        item = label if key in (None, "name") else catalog.properties(label).get(str(key))
        if item is None:
            raise UnusableError("a property that the graph lacks")
        return Term(nodes[name], item, function)

    returned, order = _RETURN.search(cypher), _ORDER.search(cypher)
    assert returned
    tests = [
        Test(tested, "=", (words.span(value, tested.item),))
        for name, (key, value) in values.items()
        for tested in [term(name, key)]
    ]
    tests.sort(key=lambda test: test.spans)
    tests += [
        Test(term(name, None), "exists")
        for name, node in nodes.items()
        if len(pattern.leaving(node)) == 1 and name not in (*values, returned[2])
    ]
    return Sketch(
        "table",
        (term(returned[2], returned[3], "count" if returned[1] else ""),),
        tuple(Clause((test,)) for test in tests),
        ((term(order[1], order[2]), order[3] == "DESC"),) if order else (),
        1 if order else None,
    )


def _hop(catalog: Catalog, start: Variable, edge_type: str, label: str) -> Hop:
    for direction in ("out", "in"):
        for hop in catalog.hops(start.label, edge_type, direction, label):
            return Hop(hop.edge, "any") if hop.arrival is start.label else hop
    raise UnusableError("an edge that the graph lacks")
