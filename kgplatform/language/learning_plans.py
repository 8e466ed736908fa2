"""The plan for each kind of question about a learning graph."""

from collections.abc import Callable

from kgplatform.core.graph import CATEGORY, CONCEPT, DEPENDS_ON
from kgplatform.plan import (
    All,
    Compare,
    Degree,
    Edges,
    Filter,
    Intersection,
    Path,
    Plan,
    Relation,
    Step,
    Walk,
)

PREREQUISITES = Step(DEPENDS_ON, "out", noun="prerequisites")
DEPENDENTS = Step(DEPENDS_ON, "in", noun="dependents")
CONCEPTS = All(CONCEPT, noun="concepts")
FOUNDATIONS = Filter(CONCEPTS, Degree(PREREQUISITES, "=", 0))
DEPENDENCIES = Edges(CONCEPTS, Step(DEPENDS_ON, label=CONCEPT))


def in_category(category: str) -> Filter:
    return Filter(CONCEPTS, Compare(CATEGORY, "=", category))


PLANS: dict[str, Callable[..., Plan]] = {
    "describe": lambda a: Plan(a, "details"),
    "prerequisites": lambda a: Plan(Walk(a, PREREQUISITES)),
    "all_prerequisites": lambda a: Plan(Walk(a, PREREQUISITES, None)),
    "dependents": lambda a: Plan(Walk(a, DEPENDENTS)),
    "all_dependents": lambda a: Plan(Walk(a, DEPENDENTS, None)),
    "shared": lambda a, b: Plan(Intersection(Walk(a, PREREQUISITES), Walk(b, PREREQUISITES))),
    "path": lambda a, b: Plan(Path(a, b, DEPENDENTS)),
    "is_prerequisite": lambda a, b: Plan(Path(b, a, PREREQUISITES), "exists"),
    "is_direct_prerequisite": lambda a, b: Plan(Intersection(a, Walk(b, PREREQUISITES)), "exists"),
    "relation": lambda a, b: Plan(Relation(a, b, PREREQUISITES)),
    "edges": lambda a, b: Plan(Edges(a, Step((), "any"), b)),
    "foundations": lambda: Plan(FOUNDATIONS),
    "concepts": lambda: Plan(CONCEPTS),
    "category": lambda category: Plan(in_category(category)),
    "count_concepts": lambda: Plan(CONCEPTS, "count"),
    "count_edges": lambda: Plan(DEPENDENCIES, "count"),
    "count_foundations": lambda: Plan(FOUNDATIONS, "count"),
    "count_category": lambda category: Plan(in_category(category), "count"),
    "count_prerequisites": lambda a: Plan(Walk(a, PREREQUISITES), "count"),
    "count_all_prerequisites": lambda a: Plan(Walk(a, PREREQUISITES, None), "count"),
    "count_dependents": lambda a: Plan(Walk(a, DEPENDENTS), "count"),
    "count_all_dependents": lambda a: Plan(Walk(a, DEPENDENTS, None), "count"),
}
