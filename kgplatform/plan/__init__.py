"""A plan says what to fetch from a graph of any schema, and prints as one English sentence.

>>> treats = Step("treats", "in", label="Compound")
>>> print(Plan(Walk(Anchor("D1", "asthma"), treats), "count"))
the number of Compound nodes with a treats edge to asthma
"""

from kgplatform.plan import english as english  # Importing it is what lets plans print.
from kgplatform.plan.tree import (
    All,
    Anchor,
    Compare,
    Degree,
    Difference,
    Edges,
    Filter,
    Intersection,
    Path,
    Plan,
    Relation,
    Step,
    Top,
    Union,
    Walk,
)

__all__ = [
    "All",
    "Anchor",
    "Compare",
    "Degree",
    "Difference",
    "Edges",
    "Filter",
    "Intersection",
    "Path",
    "Plan",
    "Relation",
    "Step",
    "Top",
    "Union",
    "Walk",
]
