"""Words a plan as one English sentence, with one function for each kind of node."""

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
    describe,
)

_OPERATOR_WORDS = {
    "=": "is",
    "<>": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "CONTAINS": "contains",
    "STARTS WITH": "starts with",
}


@describe.register
def visit_compare(test: Compare) -> str:
    return f"whose {test.key} {_OPERATOR_WORDS[test.operator]} {test.value}"


@describe.register
def visit_degree(test: Degree) -> str:
    if (test.operator, test.value) == ("=", 0):
        return f"with no {_neighbours(test.step)}"
    return f"whose number of {_neighbours(test.step)} {_OPERATOR_WORDS[test.operator]} {test.value}"


@describe.register
def visit_anchor(anchor: Anchor) -> str:
    return anchor.name or f"#{anchor.id}"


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
    way = {"out": "from", "in": "to", "any": "to or from"}[step.direction]
    link = _edges(step, "edge") if walk.depth == 1 else f"chain of {_edges(step)}"
    article = "an" if link[0].lower() in "aeiou" else "a"
    return f"the {_nodes(step.label)} with {article} {link} {way} {walk.start}{within}"


@describe.register
def visit_filter(kept: Filter) -> str:
    # Without the comma, the test would seem to be about the last name in the sentence.
    return f"{kept.nodes}{'' if isinstance(kept.nodes, All) else ', only those'} {kept.test}"


@describe.register
def visit_intersection(sets: Intersection) -> str:
    match sets.first, sets.second:
        case Walk(Anchor() as a, step, depth), Walk(Anchor() as b) as other:
            if (step, depth) == (other.step, other.depth):
                return str(Walk(Anchor("", f"both {a} and {b}"), step, depth))
    return f"{sets.first} that are also among {sets.second}"


@describe.register
def visit_union(sets: Union) -> str:
    return f"{sets.first} and {sets.second}"


@describe.register
def visit_difference(sets: Difference) -> str:
    return f"{sets.first}, except {sets.second}"


@describe.register
def visit_edges(edges: Edges) -> str:
    start, end = edges.start, edges.end or All(edges.step.label)
    ends = {
        "out": f"from {start} to {end}",
        "in": f"from {end} to {start}",
        "any": f"between {start} and {end}",
    }[edges.step.direction]
    but = f", other than {' and '.join(edges.except_types)}" if edges.except_types else ""
    return f"the {_edges(edges.step)} {ends}{but}"


@describe.register
def visit_path(path: Path) -> str:
    return f"the shortest path from {path.start} to {path.goal}"


@describe.register
def visit_relation(pair: Relation) -> str:
    shared = _neighbours(pair.step)
    return f"the edges between {pair.first} and {pair.second}, and the {shared} they share"


@describe.register
def visit_top(top: Top) -> str:
    measure = top.by if isinstance(top.by, str) else f"number of {_neighbours(top.by)}"
    return f"the {'bottom' if top.lowest else 'top'} {top.k} of {top.nodes} by {measure}"


@describe.register
def visit_plan(plan: Plan) -> str:
    match plan.returns, plan.select:
        case "count", Path():
            return f"the number of steps on {plan.select}"
        case "count", _:
            return f"the number of {str(plan.select).removeprefix('the ')}"
        case "exists", Path(start, goal, step) if step.noun:
            return f"whether {goal} is one of {Walk(start, step, None)}"
        case "exists", Path(start, goal, _):
            return f"whether there is a path from {start} to {goal}"
        case "exists", Intersection(Anchor() as node, others):
            return f"whether {node} is one of {others}"
        case "exists", _:
            return f"whether there are any of {plan.select}"
        case "details", _:
            return f"the details of {plan.select}"
        case "values", _:
            return f"the {plan.key} of {plan.select}"
    return str(plan.select)


def _nodes(label: str | None) -> str:
    return f"{label} nodes" if label else "nodes"


def _edges(step: Step, word: str = "edges") -> str:
    tests = " and ".join(map(str, step.where))
    return " ".join(filter(None, [" or ".join(step.type_names), word, tests]))


def _neighbours(step: Step) -> str:
    way = {"out": "outgoing ", "in": "incoming ", "any": ""}[step.direction]
    return step.noun or f"{_nodes(step.label)} along {way}{_edges(step)}"
