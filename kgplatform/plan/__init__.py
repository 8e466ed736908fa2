"""A plan says what to fetch from a graph of any schema, and prints as one English sentence.

>>> treats = Step("treats", "in", label="Compound")
>>> print(Plan(Walk(Anchor("D1", "asthma"), treats), "count"))
the number of compounds that treat asthma
"""

# Importing these three is what lets plans print.
from kgplatform.plan import english as english
from kgplatform.plan import study_english as study_english
from kgplatform.plan import table_english as table_english
from kgplatform.plan.plan import Plan
from kgplatform.plan.table import (
    Aggregate,
    AnyOf,
    Arithmetic,
    Condition,
    Field,
    Join,
    Order,
    Table,
    Without,
)
from kgplatform.plan.tree import (
    All,
    Among,
    Anchor,
    Compare,
    Degree,
    Difference,
    Edges,
    Filter,
    Intersection,
    Path,
    Relation,
    Step,
    Top,
    Union,
    Walk,
)

__all__ = [
    "Aggregate",
    "All",
    "Among",
    "Anchor",
    "AnyOf",
    "Arithmetic",
    "Compare",
    "Condition",
    "Degree",
    "Difference",
    "Edges",
    "Field",
    "Filter",
    "Intersection",
    "Join",
    "Order",
    "Path",
    "Plan",
    "Relation",
    "Step",
    "Table",
    "Top",
    "Union",
    "Walk",
    "Without",
]
