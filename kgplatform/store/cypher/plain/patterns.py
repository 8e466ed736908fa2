"""Writes sets of nodes as MATCH patterns, and as tests of a node that is already matched."""

from collections import defaultdict
from datetime import date, datetime
from functools import partial
from textwrap import indent

from kgplatform import plan
from kgplatform.core.schema import Schema
from kgplatform.plan.tree import NodeSet, label_of
from kgplatform.store.cypher import dates
from kgplatform.store.cypher.compiler import edge_pattern
from kgplatform.store.cypher.plain.clauses import Clause, Clauses, Variables
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.syntax import literal, quoted


class UnknownPlanError(Exception):
    """Part of the plan is not one that Cypher works out."""


class Patterns:
    """`anchors_beside` has, for each variable, the named nodes that lead straight to it."""

    def __init__(self, scope: Scope, schema: Schema) -> None:
        self.scope, self.schema = scope, schema
        self.variables = Variables()
        self.anchors_beside: dict[str, list[str]] = defaultdict(list)

    def match(self, nodes: NodeSet, clauses: Clauses, variable: str | None = None) -> str:
        """Add clauses that yield each node of the set at least once, and return its variable."""
        variable = variable or self.variables.new(_noun(nodes))
        match nodes:
            case plan.Anchor(node_id) if not self.scope.registered:
                pattern = f"({variable}:Kg {{domain: $domain, id: {literal(str(node_id))}}})"
                clauses.append(Clause(f"MATCH {pattern}", lone_node=variable))
            case plan.Anchor() | plan.Among():
                tests = [self.member(variable, nodes, clauses.before)]
                clauses.append(Clause(f"MATCH {self.scope.node(variable)}", tests, variable))
            case plan.All(label):
                clauses.append(Clause(f"MATCH {self.scope.node(variable, label)}", [], variable))
            case plan.Walk():
                self._walk(nodes, clauses, variable, self.scope.node(variable, nodes.step.label))
            case plan.Filter(kept, test):
                self.match(kept, clauses, variable)
                clauses.where(self.passes(variable, test))
            case plan.Intersection(first, second):
                if isinstance(second, plan.Walk) and not isinstance(first, plan.Walk):
                    first, second = second, first
                self.match(first, clauses, variable)
                self.narrow(variable, second, clauses)
            case plan.Difference(first, second):
                self.match(first, clauses, variable)
                clauses.where(self._outside(variable, second, clauses.before))
            case plan.Union():
                sides = [Clauses() for _ in _sides(nodes)]
                for side, inner in zip(_sides(nodes), sides, strict=True):
                    self.match(side, inner, variable)
                    inner.add(f"RETURN {variable}")
                self.anchors_beside[variable].clear()  # They stay inside the subquery.
                body = indent("\nUNION\n".join(map(str, sides)), "  ")
                clauses.add(f"CALL () {{\n{body}\n}}")
            case _:
                raise UnknownPlanError
        return variable

    def narrow(self, variable: str, nodes: NodeSet, clauses: Clauses) -> None:
        """Keep the rows whose node is in the set too."""
        if isinstance(nodes, plan.Walk) and not _goes_far(nodes):
            self._walk(nodes, clauses, variable, _labelled(variable, nodes.step.label))
        else:
            clauses.where(self.member(variable, nodes, clauses.before))

    def member(self, variable: str, nodes: NodeSet, before: list[str]) -> str:
        """A test that the node is in the set. It may add a subquery to `before`."""
        member = partial(self.member, variable, before=before)
        match nodes:
            case plan.Anchor(node_id):
                return f"{self.scope.id(variable)} = {literal(str(node_id))}"
            case plan.Among(ids):
                return f"{self.scope.id(variable)} IN {literal(list(map(str, ids)))}"
            case plan.All(label):
                return f"{variable}:{quoted(label)}" if label else "true"
            case plan.Walk() if _goes_far(nodes):  # Between two given nodes, Neo4j lists all paths.
                inner = Clauses()
                node, reached = self.match(nodes, inner), self.variables.new("reached")
                result = f"RETURN collect(DISTINCT {node}) AS {reached}"
                before.append(f"CALL () {inner.braced(result)}")
                return f"{variable} IN {reached}"
            case plan.Walk():
                inner, beside = Clauses(), list(self.anchors_beside[variable])
                self.narrow(variable, nodes, inner)
                self.anchors_beside[variable] = beside
                return f"EXISTS {inner.braced()}"
            case plan.Filter(kept, test):
                return f"{member(kept)} AND {self.passes(variable, test)}"
            case plan.Intersection(first, second):
                return f"{member(first)} AND {member(second)}"
            case plan.Difference(first, second):
                return f"{member(first)} AND {self._outside(variable, second, before)}"
            case plan.Union(first, second):
                return f"({member(first)} OR {member(second)})"
        raise UnknownPlanError

    def follow(
        self, clauses: Clauses, here: str, step: plan.Step, node: str, edge: str = ""
    ) -> None:
        """One edge from the variable `here` to the pattern `node`.

        Each edge has a MATCH of its own, since within one no edge may be used twice.
        """
        edge = edge or (self.variables.new("edge") if step.where else "")
        _extend(clauses, here, f"{edge_pattern(step, step.direction, edge)}{node}")
        clauses.where(*(self.passes(edge, test, on_edge=True) for test in step.where))

    def reach(
        self, clauses: Clauses, here: str, step: plan.Step, depth: int | None, there: str, node: str
    ) -> None:
        """Up to `depth` edges from the variable `here` to `there`, whose pattern is `node`."""
        length = f"*..{depth}" if depth else "*"
        _extend(clauses, here, f"{edge_pattern(step, step.direction, length=length)}{node}")
        if step.where or self._may_stray(step):
            path = self.variables.new("path")
            clauses[-1].text = clauses[-1].text.replace("MATCH ", f"MATCH {path} = ", 1)
            clauses.where(*self.along(path, step))
        clauses.where(f"{there} <> {here}")

    def along(self, path: str, step: plan.Step) -> list[str]:
        """The tests that every edge and node of a path must pass."""
        tests = [self.passes("r", test, on_edge=True) for test in step.where]
        tests = [f"all(r IN relationships({path}) WHERE {test})" for test in tests]
        if self._may_stray(step):
            tests.append(f"all(m IN nodes({path}) WHERE {self.scope.contains('m')})")
        return tests

    def passes(
        self, variable: str, test: plan.Compare | plan.Degree, *, on_edge: bool = False
    ) -> str:
        if isinstance(test, plan.Degree):
            return f"{self.degree(variable, test.step)} {test.operator} {literal(test.value)}"
        held = f"{variable}.{quoted(test.key)}"
        if not self.compares_directly(plan.Field(0, test.key, on_edge=on_edge), test.value):
            held = dates.comparable(held, test.value)
        return f"{held} {test.operator} {literal(dates.in_utc(test.value))}"

    def degree(self, variable: str, step: plan.Step) -> str:
        inner = Clauses()
        self.follow(inner, variable, step, self.scope.node("m", step.label))
        return f"COUNT {inner.braced('RETURN DISTINCT m')}"

    def stored_types(self, field: plan.Field) -> set[str]:
        """The Cypher types of a property, under any label or relationship type."""
        owners = self.schema.patterns if field.on_edge else self.schema.labels
        held = (names for each in owners for k, names in each.properties.items() if k == field.key)
        return {name for names in held for name in names.split(" | ")}

    def compares_directly(self, field: plan.Field, constant: object) -> bool:
        """Whether the constant is a date of the very kind that the property always holds."""
        if isinstance(constant, datetime):
            return not constant.tzinfo and self.stored_types(field) == {"LOCAL DATETIME"}
        return isinstance(constant, date) and self.stored_types(field) == {"DATE"}

    def _walk(self, walk: plan.Walk, clauses: Clauses, variable: str, node: str) -> None:
        here = self.match(walk.start, clauses)
        if isinstance(walk.start, plan.Anchor):
            self.anchors_beside[variable].append(here)
        if walk.depth == 1:
            self.follow(clauses, here, walk.step, node)
        else:
            self.reach(clauses, here, walk.step, walk.depth, variable, node)

    def _outside(self, variable: str, nodes: NodeSet, before: list[str]) -> str:
        test = self.member(variable, nodes, before)
        if isinstance(nodes, plan.Anchor | plan.Among | plan.All | plan.Walk):
            return f"NOT {test}"
        return f"NOT coalesce({test}, false)"  # A test of a missing property is null.

    def _may_stray(self, step: plan.Step) -> bool:
        """Edges of any type lead to a domain's text, and a user's edges to any of their nodes."""
        return self.scope.registered or not step.types


def may_repeat(nodes: NodeSet) -> bool:
    """Whether `Patterns.match` can yield a node twice."""
    match nodes:
        case plan.Filter(kept) | plan.Difference(kept):
            return may_repeat(kept)
        case plan.Intersection(first, second):
            return may_repeat(first) or may_repeat(second)
    return isinstance(nodes, plan.Walk)


def _goes_far(nodes: NodeSet) -> bool:
    return isinstance(nodes, plan.Walk) and (nodes.depth != 1 or _goes_far(nodes.start))


def _extend(clauses: Clauses, here: str, rest: str) -> None:
    if clauses and clauses[-1].lone_node == here:
        clauses[-1].text += rest
        clauses[-1].lone_node = None
    else:
        clauses.add(f"MATCH ({here}){rest}")


def _labelled(variable: str, label: str | None) -> str:
    return f"({variable}:{quoted(label)})" if label else f"({variable})"


def _sides(nodes: NodeSet) -> list[NodeSet]:
    if isinstance(nodes, plan.Union):
        return _sides(nodes.first) + _sides(nodes.second)
    return [nodes]


def _noun(nodes: NodeSet) -> str | None:
    match nodes:
        case plan.Anchor(_, name):
            return name or "start"
        case plan.Walk(step=step):
            return step.label or step.noun
        case plan.Filter(kept) | plan.Difference(kept):
            return _noun(kept)
    return label_of(nodes)
