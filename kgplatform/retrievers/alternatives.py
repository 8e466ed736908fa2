"""Runs a plan so that, in a catalogue, an alternative does not pass for a requirement."""

from dataclasses import replace

from kgplatform.core.graph import DEPENDS_ON
from kgplatform.plan import Anchor, Intersection, Path, Plan, Step, Walk
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.study import Required, Study
from kgplatform.retrievers.context import Context


def run(plan: Plan, context: Context) -> Evidence:
    if not context.stored.record.is_catalogue or isinstance(plan.select, Study):
        return context.run(plan)
    if required := _required(plan):
        return context.run(Plan(required, "exists"))
    from kgplatform.course.answers import alternatives_among  # networkx is slow to import.

    found = context.run(plan)
    return replace(found, note=alternatives_among(found.edges, context.stored))


def _required(plan: Plan) -> Required | None:
    """The same question, if the plan asks whether one concept is a prerequisite of another."""
    match plan.returns, plan.select:
        case "exists", Path(start, goal, step):
            return _along(step, start, goal, is_direct=False)
        case "exists", Intersection(Anchor() as goal, Walk(Anchor() as start, step, 1)):
            return _along(step, start, goal, is_direct=True)
    return None


def _along(step: Step, start: Anchor, goal: Anchor, *, is_direct: bool) -> Required | None:
    if step.type_names != (DEPENDS_ON,) or step.direction == "any":
        return None
    return Required(*((start, goal) if step.direction == "out" else (goal, start)), is_direct)
