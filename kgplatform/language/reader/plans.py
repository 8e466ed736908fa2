"""Turns a sketch into the plainest plan that says it."""

import re
from dataclasses import replace

from kgplatform.language.learning_plans import DEPENDENTS, PREREQUISITES
from kgplatform.language.outcome import Understood
from kgplatform.language.reader.catalog import Catalog
from kgplatform.language.reader.grammar import STUDY_FORMS
from kgplatform.language.reader.links import Linked
from kgplatform.language.reader.node_sets import node_set
from kgplatform.language.reader.sketch import Sketch
from kgplatform.language.reader.stand_ins import with_names
from kgplatform.language.reader.stated_edges import as_stated, direction_of_any_type
from kgplatform.language.reader.study_plans import study_plan
from kgplatform.language.reader.tables import Tables
from kgplatform.language.reader.values import UnreadError, Values
from kgplatform.plan import Plan
from kgplatform.plan.table import Aggregate, Field, Table, is_node
from kgplatform.plan.tree import (
    OPPOSITE,
    All,
    Anchor,
    Edges,
    Intersection,
    NodeSet,
    Path,
    Relation,
    Step,
    Walk,
)

_MOST_TO_EXPLAIN = 2
_LENGTH = re.compile(r"\b(dist(ance)?|length|km|miles)\b")
_BY_LENGTH = re.compile(r"(?!.*\b(hop|stop|step|leg|edge))(?=.*\bshortest\b).*", re.IGNORECASE)


def understood(sketch: Sketch, catalog: Catalog, values: Values) -> Understood:
    """Raises UnreadError if a name is unknown, or if the parts do not fit together."""
    if sketch.form in STUDY_FORMS:
        plan = study_plan(sketch, values)
        return Understood(plan, tuple(dict.fromkeys(values.notes)))
    sketch = with_names(as_stated(sketch, values.linked.question, catalog), values.linked)
    table = Tables(values, catalog.items).table(sketch)
    nodes, otherwise = node_set(table), None
    if sketch.form == "table":
        plan = _listing(sketch, table, nodes, values)
    elif sketch.form == "whether":
        plan = _whether(table, nodes)
    elif nodes is None:
        raise UnreadError("it is too involved")
    elif sketch.form == "describe":
        plan = Plan(values.one(nodes), "details")
    else:
        plan = Plan(_between(sketch, nodes, catalog, values))
        plan = replace(plan, returns="count") if sketch.form.startswith("count") else plan
        if isinstance(path := plan.select, Path) and path.step == DEPENDENTS:
            # A course's path runs from the foundation to the goal, whichever is named first.
            otherwise = replace(plan, select=replace(path, start=path.goal, goal=path.start))
    return Understood(plan, tuple(dict.fromkeys(values.notes)), otherwise)


def _listing(sketch: Sketch, table: Table, nodes: NodeSet | None, values: Values) -> Plan:
    first = sketch.columns[0]
    if nodes is not None and len(table.columns) == 1:
        match table.columns[0]:
            case Aggregate("count", Field(0, None, on_edge=False)):
                return Plan(nodes, "count")
            case Field(0, None):
                return Plan(nodes)
            case Field(0, key, part=None) if not table.distinct:
                is_name = "naming" in first.item.traits and not first.item.holder.values
                return Plan(nodes) if is_name else Plan(nodes, "values", key)
    if any(isinstance(o.by, Aggregate) and not o.descending for o in table.order) and table.joins:
        values.notes.append("Those that have none are left out.")
    return Plan(_explained(sketch, table))


def _explained(sketch: Sketch, table: Table) -> Table:
    """Adds what the rows are ranked by, and whose they are."""
    first, groups = sketch.columns[0], table.groups
    is_named = any(map(is_node, table.columns)) or any(
        "naming" in term.item.traits and term.variable == first.variable for term in sketch.columns
    )
    if table.is_grouped and first.item.is_identity:
        counted = [v.of for v in table.values if isinstance(v, Aggregate)]
        if not first.function and Field(0) not in counted:  # Two of one name are not added up.
            groups = tuple(dict.fromkeys((*groups, Field(0))))
    if table.distinct or (table.is_grouped and not table.keys):
        return table
    ranked_by = [order.by for order in table.order[:1]] + [test.left for test in table.having[:1]]
    ranked_by = [each for each in ranked_by if isinstance(each, Aggregate) or not table.is_grouped]
    whose = [*table.groups] if table.is_grouped else [Field(0)] * (not is_named)
    columns = tuple(dict.fromkeys((*table.columns, *whose, *ranked_by)))
    most = len(table.columns) - len(sketch.extra_columns) + _MOST_TO_EXPLAIN
    return replace(table, columns=columns[:most], groups=groups)


def _whether(table: Table, nodes: NodeSet | None) -> Plan:
    match nodes:
        case Anchor() | All():
            raise UnreadError("it is not clear what it asks to check")
        case Intersection(Anchor() as start, Walk(Anchor() as goal, step, None)) if start != goal:
            # The path is the proof.
            way = Step(step.types, OPPOSITE[step.direction])
            way = {DEPENDENTS: PREREQUISITES, PREREQUISITES: DEPENDENTS}.get(step, way)
            return Plan(Path(start, goal, way), "exists")
    return Plan(nodes or table, "exists")


def _between(
    sketch: Sketch, start: NodeSet, catalog: Catalog, values: Values
) -> Edges | Path | Relation:
    reach = sketch.reach
    end = values.nodes(reach.name, reach.label) if reach.name and reach.label else None
    is_course = catalog.kind == "course"
    step = Step((), direction_of_any_type(sketch, values.linked.question, catalog))
    step = Step(reach.along.edge.name, reach.along.direction) if reach.along else step
    without = tuple(dict.fromkeys(edge.name for edge in reach.without))
    if sketch.form == "relate" and is_course:
        return Relation(values.one(start), values.one(end), PREREQUISITES)
    if sketch.form == "relate" or sketch.form.endswith("edges"):
        if isinstance(start, All) and not (
            reach.label or values.linked.speaks_of(sketch.root.label)
        ):
            # A sketch starts from some label, even if the question is about the whole graph.
            start, step = All(), replace(step, direction="out")
        step = replace(step, label=reach.label.name if reach.label and not end else None)
        return Edges(start, step, end, except_types=without)
    if is_course:
        return Path(values.one(start), values.one(end), DEPENDENTS)
    return _path(sketch, values.one(start), values.one(end), catalog, values.linked)


def _path(sketch: Sketch, start: Anchor, goal: Anchor, catalog: Catalog, linked: Linked) -> Path:
    """A route between two airports keeps to routes, and the shortest goes by their length."""
    reach, label = sketch.reach, sketch.root.label
    loops = [e for e in linked.items if e.ends == (label, reach.label) == (label, label)]
    loops = [edge for edge in loops if not edge.hops]
    named = reach.cost.holder if reach.cost else next(filter(linked.speaks_of, loops), None)
    if reach.along and not reach.cost:
        edge, step = reach.along.edge, Step(reach.along.edge.name, reach.along.direction)
    elif named and not reach.without:
        edge, step = named, Step(named.name, "any" if "symmetric" in named.traits else "out")
    else:
        without = {each.name for each in reach.without}
        types = dict.fromkeys(each.name for each in catalog.edges if each.name not in without)
        step = Step(tuple(types) if without else (), "any")
        return Path(start, goal, step, reach.cost.name if reach.cost else None)
    lengths = [i for i in catalog.properties(edge).values() if _LENGTH.search(i.words[0])]
    is_by_length = _BY_LENGTH.fullmatch(linked.question.text) and sketch.form == "path"
    cost = reach.cost or (lengths[0] if is_by_length and lengths else None)
    return Path(start, goal, step, cost.name if cost else None)
