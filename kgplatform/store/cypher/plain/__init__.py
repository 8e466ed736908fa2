"""Writes a plan as the short query that a person would, to be read and pasted into a console.

The query that runs also collects the edges that prove each row. This one gives only the rows.
"""

from kgplatform.core.schema import Schema
from kgplatform.plan import Plan, Table
from kgplatform.plan.evidence import Evidence
from kgplatform.store.cypher.plain.patterns import Patterns, UnknownPlanError
from kgplatform.store.cypher.plain.selections import PlainSelection
from kgplatform.store.cypher.plain.tables import PlainTable
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.syntax import inline_parameters


def plain_cypher(evidence: Evidence, scope: Scope, schema: Schema) -> str:
    """The query for the evidence's plan, with its values written in. Empty if there is none."""
    plan, patterns = evidence.plan, Patterns(scope, schema)
    if not isinstance(plan, Plan) or evidence.status != "answered":
        return ""
    try:
        if isinstance(plan.select, Table):
            query = PlainTable(patterns, evidence).query(plan.select, plan.returns)
        else:
            query = PlainSelection(patterns, plan, evidence).query()
    except UnknownPlanError:
        return ""
    return inline_parameters(query, {"domain": scope.domain})
