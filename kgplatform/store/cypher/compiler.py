"""Compiles a plan's selection to one Cypher statement, from the parts in cypher/plan/."""

from collections.abc import Iterable
from textwrap import indent
from typing import Any

from kgplatform import plan
from kgplatform.plan.evidence import Cypher
from kgplatform.plan.tree import OPPOSITE, Direction, Selection
from kgplatform.store.cypher import dates
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.cypher.syntax import quoted
from kgplatform.store.cypher.templates import template

_SIDES_KEPT = {
    plan.Intersection: "WHERE size(sides) = 2",
    plan.Difference: "WHERE sides = ['first']",
    plan.Union: "",
}


class Compiler:
    """Writes selections as Cypher, and gathers the parameters that they need."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._parameters: dict[str, Any] = {"domain": scope.domain}

    def _select(self, selection: Selection) -> str:
        scope = self._scope
        match selection:
            case plan.Anchor() | plan.Among():
                return part("match", node=scope.node("n"), test=self._is("n", selection))
            case plan.All(label):
                # Asking for an id lets the (domain, id) index list just this domain.
                test = f"{scope.id('n')} IS NOT NULL"
                return part("match", node=scope.node("n", label), test=test)
            case plan.Walk(start, step, 1):
                where = where_clause(self._edge_tests(step))
                return part("step", input=self._select(start), where=where, **self._hop(step))
            case plan.Walk():
                return self._reach(selection)
            case plan.Filter(nodes, test):
                return part("filter", input=self._select(nodes), test=self._passes("n", test))
            case plan.Intersection() | plan.Union() | plan.Difference():
                return part(
                    "combine",
                    first=self._select(selection.first),
                    second=self._select(selection.second),
                    where=_SIDES_KEPT[type(selection)],
                )
            case plan.Relation(first, second, step):
                shared = plan.Intersection(plan.Walk(first, step), plan.Walk(second, step))
                return self._select(plan.Union(plan.Union(first, second), shared))
            case plan.Edges():
                return self._edges(selection)
            case plan.Path():
                return self._path(selection)
            case plan.Top():
                return self._top(selection)
        raise TypeError(f"A plan cannot select {selection!r}")

    def _reach(self, walk: plan.Walk) -> str:
        before_last = "" if walk.depth is None else walk.depth - 1
        return part(
            "reach",
            input=self._select(walk.start),
            edges=edge_pattern(walk.step, walk.step.direction, length=f"*0..{before_last}"),
            confined=self._confined(walk.step),
            test=" AND ".join(["n <> start", *self._edge_tests(walk.step)]),
            **self._hop(walk.step),
        )

    def _edges(self, edges: plan.Edges) -> str:
        tests = self._edge_tests(edges.step)
        if edges.except_types:
            tests.append(f"NOT type(r) IN {self._bind('types', list(edges.except_types))}")
        start, ends, carried = self._select(edges.start), "", ""
        if edges.end:
            ends = subquery(self._select(edges.end), "collect(n) AS ends")
            start, carried = subquery(start, "n"), ", ends"
            tests.append("n IN ends")
        slots = {"input": start, "ends": ends, "carried": carried, "where": where_clause(tests)}
        return part("edges", **slots, **self._hop(edges.step))

    def _path(self, path: plan.Path) -> str:
        step, scope = path.step, self._scope
        ends = {
            "start_node": scope.node("start"),
            "start_test": self._is("start", path.start),
            "goal_node": scope.node("goal"),
            "goal_test": self._is("goal", path.goal),
        }
        if path.cost:
            cost = f"r.{quoted(path.cost)}"
            return part(
                "cheapest_path",
                **ends,
                **self._hop(step),
                every_node=scope.node("m"),
                every_id=scope.id("m"),
                cost=cost,
                test=" AND ".join([f"{cost} >= 0", *self._edge_tests(step)]),
                id=scope.id("n"),
            )
        return part(
            "path",
            **ends,
            edges_back=edge_pattern(step, OPPOSITE[step.direction], length="*0.."),
            confined=self._confined(step),
            edge=edge_pattern(step, step.direction, variable="r"),
            test=" AND ".join(["n IN layer", *self._edge_tests(step)]),
            id=self._scope.id("n"),
        )

    def _top(self, top: plan.Top) -> str:
        self._parameters["k"] = top.k
        if isinstance(top.by, str):
            score, test = f"n.{quoted(top.by)}", "score IS NOT NULL"
        else:
            score, test = self._degree("n", top.by), "score >= 0" if top.lowest else "score > 0"
        return part(
            "top",
            input=self._select(top.nodes),
            score=score,
            test=test,
            order="ASC" if top.lowest else "DESC",
            tie_break=self._by_name(),
        )

    def _hop(self, step: plan.Step) -> dict[str, str]:
        return {
            "edge": edge_pattern(step, step.direction, variable="r"),
            "node": self._scope.node("n", step.label),
        }

    def _confined(self, step: plan.Step) -> str:
        tests = [f"all(m IN nodes(path) WHERE {self._scope.contains('m')})"]
        tests += [f"all(r IN relationships(path) WHERE {t})" for t in self._edge_tests(step)]
        return " AND ".join(tests)

    def _edge_tests(self, step: plan.Step) -> list[str]:
        return [self._passes("r", test) for test in step.where]

    def _passes(self, variable: str, test: plan.Compare | plan.Degree) -> str:
        if isinstance(test, plan.Degree):
            measured = self._degree(variable, test.step)
        else:
            measured = f"{variable}.{quoted(test.key)}"
        measured, value = dates.comparable(measured, test.value), dates.in_utc(test.value)
        return f"{measured} {test.operator} {self._bind('value', value)}"

    def _degree(self, variable: str, step: plan.Step) -> str:
        edge = edge_pattern(step, step.direction, variable="r")
        match = f"MATCH ({variable}){edge}{self._scope.node('m', step.label)}"
        clauses = filter(None, [match, where_clause(self._edge_tests(step)), "RETURN DISTINCT m"])
        return f"COUNT {{ {' '.join(clauses)} }}"

    def _is(self, variable: str, nodes: plan.Anchor | plan.Among) -> str:
        if isinstance(nodes, plan.Among):
            return self._scope.has_any_id(variable, self._bind("ids", list(map(str, nodes.ids))))
        return self._scope.has_id(variable, self._bind("id", str(nodes.id)))

    def _by_name(self) -> str:
        return f"{self._scope.name('n')}, {self._scope.id('n')}"

    def _bind(self, stem: str, value: object) -> str:
        name, number = stem, 1
        while name in self._parameters:
            number += 1
            name = f"{stem}{number}"
        self._parameters[name] = value
        return f"${name}"


class CompiledSelection(Compiler):
    """A selection in Cypher, ready to be listed or counted."""

    def __init__(self, selection: Selection, scope: Scope) -> None:
        super().__init__(scope)
        self._selection = selection
        self._input = self._select(selection)

    def count(self) -> Cypher:
        return Cypher(template("plan/count").fill(input=self._input), self._parameters)

    def edges(self, limit: int, *, with_details: bool) -> Cypher:
        scope = self._scope
        order = [scope.name("source"), "type", scope.name("target")]
        query = template("plan/list_edges").fill(
            input=self._input,
            order=", ".join([*order, scope.id("source"), scope.id("target")]),
            end=scope.summary("m"),
            details=", properties(r) AS details" if with_details else "",
        )
        return Cypher(query, self._parameters | {"limit": limit})

    def nodes(self, limit: int, *, with_details: bool) -> Cypher:
        details = ", n {.*, kg_embedding: null} AS details" if with_details else ""
        order, parameters = f"ORDER BY {self._by_name()} LIMIT $limit", {"limit": limit}
        match self._selection:
            case plan.Path():  # Part of a path is no path, so it is never cut.
                order, parameters = "", {}
                details += ", score" if self._selection.cost else ""
            case plan.Top():
                order, details = "LIMIT $limit", f"{details}, score"
        query = template("plan/list_nodes").fill(
            input=self._input,
            order=order,
            node=self._scope.summary("n"),
            details=details,
            end=self._scope.summary("m"),
        )
        return Cypher(query, self._parameters | parameters)


def part(name: str, **slots: str) -> str:
    """A part whose last RETURN has become a WITH, so that the next part can follow it."""
    before, _, returned = template(f"plan/{name}").fill(**slots).rpartition("\nRETURN ")
    return f"{before}\nWITH {returned}"


def subquery(body: str, returned: str, imported: str = "") -> str:
    return f"CALL ({imported}) {{\n{indent(body, '  ')}\n  RETURN {returned}\n}}"


def edge_pattern(
    step: plan.Step, direction: Direction, variable: str = "", length: str = ""
) -> str:
    types = "|".join(map(quoted, step.type_names))
    body = f"-[{variable}{':' if types else ''}{types}{length}]-"
    return {"out": f"{body}>", "in": f"<{body}", "any": body}[direction]


def where_clause(tests: Iterable[str]) -> str:
    joined = " AND ".join(tests)
    return joined and f"WHERE {joined}"
