"""Nine categories of question for any graph, made from its schema alone."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from kgplatform.bench.cases import Case, Gold, QuestionSet
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.suites.recipes import Recipe
from kgplatform.bench.suites.structural_gold import gold_of, gold_query
from kgplatform.bench.suites.structural_sampler import DeadEndError, Sampler
from kgplatform.bench.suites.structural_wording import STYLES, question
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
    recipe: Recipe
    cypher: Cypher
    gold: Gold


def generate(oracle: Oracle, seed: int, per_category: int | None) -> QuestionSet:
    questions, sampler, domain = QuestionSet("structural"), Sampler(oracle), oracle.domain.name
    for category in CATEGORIES:
        drawn = list(islice(draws(oracle, sampler, category, seed), per_category or _PER_CATEGORY))
        for number, draw in enumerate(drawn, start=1):
            questions.cases += cases_of(oracle, draw, category, f"{domain}_{category}_{number}")
        if not drawn:
            questions.skipped.setdefault(domain, {})[category] = f"it needs {_NEEDS[category]}"
    return questions


def draws(oracle: Oracle, sampler: Sampler, category: str, seed: int) -> Iterator[Draw]:
    """Distinct, usable recipes, until the graph seems to have no more."""
    sampler.chance.seed(f"{seed} {category}")
    seen: set[Recipe] = set()
    failures = 0
    while failures < _FAILED_DRAWS_IN_A_ROW:
        failures += 1
        try:
            recipe = getattr(sampler, category)()
        except DeadEndError:
            continue
        if recipe not in seen:
            seen.add(recipe)
            cypher = gold_query(oracle, recipe)
            if gold := gold_of(oracle, recipe, cypher):
                failures = 0
                yield Draw(recipe, cypher, gold)


def cases_of(oracle: Oracle, draw: Draw, category: str, group: str) -> Iterator[Case]:
    recipe, cypher, gold = draw
    ends = (end for source, _, target in gold.edges or () for end in (source, target))
    names = oracle.names([*recipe.anchors, *(gold.nodes or ()), *ends])
    for style in STYLES:
        yield Case(
            id=f"{group}_{style}",
            domain=oracle.domain.name,
            question=question(recipe, names, style),
            gold=gold,
            category=category,
            style=style,
            hop_depth=recipe.hop_depth,
            group=group,
            names=names,
            cypher=(cypher,),
        )
