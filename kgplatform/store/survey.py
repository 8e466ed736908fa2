"""Works out a domain's schema from what is stored."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import product

from kgplatform.schema import Label, Pattern, Schema
from kgplatform.store.database import Runner
from kgplatform.store.scope import Scope
from kgplatform.store.templates import statement

_Types = defaultdict[str, set[str]]


def survey(run: Runner, scope: Scope) -> Schema:
    nodes, labels = _labels(run, scope)
    edges, patterns = _patterns(run, scope)
    return Schema(nodes, edges, labels, patterns)


def _labels(run: Runner, scope: Scope) -> tuple[int, tuple[Label, ...]]:
    rows = run(statement("catalog/node_shapes", scope.every_node(), domain=scope.domain))
    counts: Counter[str] = Counter()
    types: defaultdict[str, _Types] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        for label in scope.own_labels(row["labels"]):
            counts[label] += row["count"]
            for key, value_type in scope.own_properties(dict(row["properties"])).items():
                types[label][key].add(value_type)
    labels = (Label(label, counts[label], _named(types[label])) for label in sorted(counts))
    return sum(row["count"] for row in rows), tuple(labels)


def _patterns(run: Runner, scope: Scope) -> tuple[int, tuple[Pattern, ...]]:
    slots = scope.every_node() | {"other": scope.node("m")}
    rows = run(statement("catalog/edge_shapes", slots, domain=scope.domain))
    counts: Counter[tuple[str, str, str]] = Counter()
    types: defaultdict[tuple[str, str, str], _Types] = defaultdict(lambda: defaultdict(set))
    for row in rows:
        sources, targets = scope.own_labels(row["sources"]), scope.own_labels(row["targets"])
        for triple in product(sources, [row["type"]], targets):
            counts[triple] += row["count"]
            for key, value_type in row["properties"]:
                types[triple][key].add(value_type)
    patterns = (Pattern(*t, counts[t], _named(types[t])) for t in sorted(counts))
    return sum(row["count"] for row in rows), tuple(patterns)


def _named(types: Mapping[str, set[str]]) -> dict[str, str]:
    return {key: " | ".join(sorted(types[key])).replace(" NOT NULL", "") for key in sorted(types)}
