"""The root of a plan's tree."""

from dataclasses import dataclass

from kgplatform.plan.study import Study
from kgplatform.plan.table import Table
from kgplatform.plan.tree import Edges, Returns, Selection, Worded, require, require_one_of


@dataclass(frozen=True)
class Plan(Worded):
    """A selection, and what to say of it.

    `returns` asks for its nodes or edges ("elements"), how many there are ("count"; for a path,
    its edges), whether there are any ("exists"), them with their properties ("details"), or
    what the nodes have for the property `key` ("values"). A table's elements are its rows.
    """

    select: Selection | Table | Study
    returns: Returns = "elements"
    key: str | None = None

    def __post_init__(self) -> None:
        require_one_of(self.returns, Returns)
        is_values = self.returns == "values"
        require(is_values == bool(self.key), "A plan takes a key if it returns 'values', only.")
        require(not (is_values and isinstance(self.select, Edges)), "Only nodes have 'values'.")
        require(
            not (isinstance(self.select, Study) and self.returns in ("details", "values")),
            "A plan about a student or a book has no 'details' or 'values'.",
        )
        require(
            not (isinstance(self.select, Table) and self.returns in ("details", "values")),
            "A table has no 'details' or 'values'. List the properties in its columns.",
        )
