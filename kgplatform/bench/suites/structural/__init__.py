"""Nine categories of question for any graph, made from its schema alone."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kgplatform.bench.cases import Case, Gold, QuestionSet
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites.structural.cypher import gold_of, gold_query
from kgplatform.bench.suites.structural.sampler import DeadEndError, Sampler
from kgplatform.bench.suites.structural.spec import QuestionSpec
from kgplatform.bench.suites.structural.wording import STYLES, question
from kgplatform.plan.evidence import Cypher

_PER_CATEGORY = 10
_FAILED_DRAWS_IN_A_ROW = 200
_NEEDS = {
    "out_of_scope": "a node with a name of its own",
    "direct_node": "an edge",
    "negative_node": "two nodes whose neighbours overlap and differ",
    "multi_hop": "a chain of two edges",
    "intersection_node": "two nodes whose neighbours overlap and differ",
    "direct_edge": "an edge between two nodes with names of their own",
    "negative_edge": "a node with edges of two types",
    "aggregation_node": "an edge",
    "aggregation_edge": "an edge",
}
CATEGORIES = tuple(_NEEDS)


class Draw(NamedTuple):
    spec: QuestionSpec
    cypher: Cypher
    gold: Gold


def generate(queries: GoldQueries, seed: int, per_category: int | None) -> QuestionSet:
    questions, sampler, domain = QuestionSet(), Sampler(queries), queries.domain.name
    for category in CATEGORIES:
        drawn = list(islice(draws(queries, sampler, category, seed), per_category or _PER_CATEGORY))
        for number, draw in enumerate(drawn, start=1):
            questions.cases += cases_of(queries, draw, category, f"{domain}_{category}_{number}")
        if not drawn:
            questions.skipped.setdefault(domain, {})[category] = f"it needs {_NEEDS[category]}"
    return questions


def draws(queries: GoldQueries, sampler: Sampler, category: str, seed: int) -> Iterator[Draw]:
    """Yield distinct questions of a category with their gold, until the graph seems to run out."""
    sampler.chance.seed(f"{seed} {category}")
    seen: set[QuestionSpec] = set()
    failures = 0
    while failures < _FAILED_DRAWS_IN_A_ROW:
        failures += 1
        try:
            spec = getattr(sampler, category)()
        except DeadEndError:
            continue
        if spec not in seen:
            seen.add(spec)
            cypher = gold_query(queries, spec)
            if gold := gold_of(queries, spec, cypher):
                failures = 0
                yield Draw(spec, cypher, gold)


def cases_of(queries: GoldQueries, draw: Draw, category: str, group: str) -> Iterator[Case]:
    spec, cypher, gold = draw
    ends = (end for source, _, target in gold.edges or () for end in (source, target))
    names = queries.names([*spec.anchors, *(gold.nodes or ()), *ends])
    for style in STYLES:
        yield Case(
            id=f"{group}_{style}",
            domain=queries.domain.name,
            question=question(spec, names, style),
            gold=gold,
            category=category,
            style=style,
            hop_depth=spec.hop_depth,
            group=group,
            names=names,
            cypher=(cypher,),
        )
