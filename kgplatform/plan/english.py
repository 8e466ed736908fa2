"""Words a plan as one English sentence, with one function for each kind of node."""

from kgplatform.plan.phrases import (
    Mention,
    comparison,
    counted,
    linked,
    noun,
    plural,
    reverse,
    words,
)
from kgplatform.plan.plan import Plan
from kgplatform.plan.study import Study
from kgplatform.plan.table import Table, is_node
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
    NodeSet,
    Path,
    Relation,
    Step,
    Top,
    Union,
    Walk,
    describe,
    label_of,
)


@describe.register
def visit_compare(test: Compare) -> str:
    return f"whose {comparison(words(test.key), test.operator, test.value)}"


@describe.register
def visit_degree(test: Degree) -> str:
    return _degree(test, None)


@describe.register
def visit_anchor(anchor: Anchor) -> str:
    return anchor.name or f"#{anchor.id}"


@describe.register
def visit_among(nodes: Among) -> str:
    return nodes.name or "the given nodes"


@describe.register
def visit_all(every: All) -> str:
    return f"the {every.noun or _nodes(every.label)}"


@describe.register
def visit_walk(walk: Walk) -> str:
    step = walk.step
    within = f" within {walk.depth} steps" if walk.depth not in (1, None) else ""
    if step.noun:
        extent = {1: "direct ", None: "direct and indirect "}.get(walk.depth, "")
        return f"the {extent}{step.noun} of {walk.start}{within}"
    return f"the {_nodes(step.label)} {linked(step, _mention(walk.start), walk.depth)}"


@describe.register
def visit_filter(kept: Filter) -> str:
    test = _degree(kept.test, label_of(kept.nodes)) if isinstance(kept.test, Degree) else kept.test
    if isinstance(kept.nodes, Filter) and isinstance(kept.nodes.test, Compare):
        return f"{kept.nodes} and {test}"
    # Without the comma, the test would seem to be about the last name in the sentence.
    return f"{kept.nodes}{'' if isinstance(kept.nodes, All) else ', only those'} {test}"


@describe.register
def visit_intersection(sets: Intersection) -> str:
    match sets.first, sets.second:
        case Walk(Anchor() as a, step, depth), Walk(Anchor() as b) as other:
            if (step, depth) == (other.step, other.depth):
                return str(Walk(Anchor("", f"both {a} and {b}"), step, depth))
        case (Among() as given, other) | (other, Among() as given):
            return f"{other}, only those in {given}"
    return f"{sets.first} that are also among {sets.second}"


@describe.register
def visit_union(sets: Union) -> str:
    return f"{sets.first} and {sets.second}"


@describe.register
def visit_difference(sets: Difference) -> str:
    return f"{sets.first}, except {sets.second}"


@describe.register
def visit_edges(edges: Edges) -> str:
    start, end, way = edges.start, edges.end or All(edges.step.label), edges.step.direction
    ends = {
        "out": f"from {start} to {end}",
        "in": f"from {end} to {start}",
        "any": f"between {start} and {end}",
    }[way]
    if end == All():
        preposition = {"out": "from", "in": "to", "any": "of"}[way]
        ends = "in the graph" if start == end else f"{preposition} {start}"
    but = f", other than {' and '.join(edges.except_types)}" if edges.except_types else ""
    return f"the {_edges(edges.step)} {ends}{but}"


@describe.register
def visit_path(path: Path) -> str:
    best = f"path with the lowest total {words(path.cost)}" if path.cost else "shortest path"
    return f"the {best} from {path.start} to {path.goal}"


@describe.register
def visit_relation(pair: Relation) -> str:
    step = pair.step
    shared = f"{_nodes(step.label)} {linked(step, Mention('both'))}"
    shared = f"{step.noun} they share" if step.noun else shared
    return f"the edges between {pair.first} and {pair.second}, and the {shared}"


@describe.register
def visit_top(top: Top) -> str:
    by, end = top.by, "bottom" if top.lowest else "top"
    if isinstance(by, Step) and by.noun:
        return f"the {end} {top.k} of {top.nodes} by number of {by.noun}"
    if isinstance(by, str):
        best = f"with the {'lowest' if top.lowest else 'highest'} {words(by)}"
    else:
        most = f"the {'fewest' if top.lowest else 'most'} {_nodes(by.label)}"
        best = linked(reverse(by, label_of(top.nodes)), Mention(most, by.label, is_counted=True))
    if isinstance(top.nodes, All):
        return f"the {f'{top.k} ' * (top.k > 1)}{str(top.nodes).removeprefix('the ')} {best}"
    return f"{top.nodes}, only {f'the {top.k}' if top.k > 1 else 'those'} {best}"


@describe.register
def visit_plan(plan: Plan) -> str:
    match plan.returns, plan.select:
        case "count", Path():
            return f"the number of steps on {plan.select}"
        case "count", Table(columns=columns) if not all(map(is_node, columns)):
            return f"the number of rows in {plan.select}"
        case "count", _:
            return f"the number of {str(plan.select).removeprefix('the ')}"
        case "exists", Study():
            return str(plan.select)
        case "exists", Path(start, goal, step) if step.noun:
            return f"whether {goal} is one of {Walk(start, step, None)}"
        case "exists", Path(start, goal, _):
            return f"whether there is a path from {start} to {goal}"
        case "exists", Intersection(Anchor() as node, others):
            return f"whether {node} is one of {others}"
        case "exists", _:
            return f"whether there are any {str(plan.select).removeprefix('the ')}"
        case "details", _:
            return f"the details of {plan.select}"
        case "values", _:
            return f"the {words(str(plan.key))} of {plan.select}"
    return str(plan.select)


def _nodes(label: str | None) -> str:
    return plural(noun(label))


def _mention(nodes: NodeSet) -> Mention:
    return Mention(str(nodes), label_of(nodes), isinstance(nodes, Anchor))


def _edges(step: Step) -> str:
    tests = " and ".join(map(str, step.where))
    return " ".join(filter(None, [" or ".join(step.type_names), "edges", tests]))


def _degree(test: Degree, label: str | None) -> str:
    step = test.step
    if not step.noun:
        return linked(reverse(step, label), counted(test.operator, test.value, step.label))
    if (test.operator, test.value) == ("=", 0):
        return f"with no {step.noun}"
    return f"whose {comparison(f'number of {step.noun}', test.operator, test.value)}"
