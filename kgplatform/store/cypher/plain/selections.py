"""The plain query for a plan that selects nodes, edges or a path.

Nodes are returned whole, so that Neo4j Browser draws them.
"""

from kgplatform import plan
from kgplatform.plan.evidence import Evidence
from kgplatform.plan.tree import NodeSet
from kgplatform.store.cypher.compiler import Compiler, edge_pattern
from kgplatform.store.cypher.plain.clauses import Clauses, aliased, ordering
from kgplatform.store.cypher.plain.patterns import Patterns, UnknownPlanError, may_repeat
from kgplatform.store.cypher.syntax import inline_parameters, quoted

_MOST_ANCHORS = 2


class PlainSelection(Compiler):
    def __init__(self, patterns: Patterns, asked: plan.Plan, evidence: Evidence) -> None:
        super().__init__(patterns.scope)
        self._patterns, self._plan, self._evidence = patterns, asked, evidence
        self._is_counted = asked.returns in ("count", "exists")
        self._cut = len(evidence.rows) if evidence.truncated else None
        self._clauses = Clauses()

    def query(self) -> str:
        match selection := self._plan.select:
            case plan.Edges():
                self._list_edges(selection)
            case plan.Path(cost=str(cost)):
                self._cheapest(selection, cost)
            case plan.Path():
                self._shortest(selection)
            case plan.Top():
                self._best(selection)
            case plan.Relation(first, second, step):
                shared = plan.Intersection(plan.Walk(first, step), plan.Walk(second, step))
                self._list_nodes(plan.Union(plan.Among((first.id, second.id)), shared))
            case _ if isinstance(selection, NodeSet):
                self._list_nodes(selection)
            case _:
                raise UnknownPlanError
        return inline_parameters(str(self._clauses), self._parameters)

    def _list_nodes(self, nodes: NodeSet) -> None:
        node = self._patterns.match(nodes, self._clauses)
        distinct = "DISTINCT " * may_repeat(nodes)
        if self._is_counted:
            self._count(f"{distinct}{node}")
            return
        if distinct and self._plan.key:
            self._clauses.add(f"WITH DISTINCT {node}")
            distinct = ""
        items = self._items(node)
        if self._plan.returns == "elements":  # Browser joins these to the nodes that answer.
            items += self._patterns.anchors_beside[node][:_MOST_ANCHORS]
        order = ordering(self._by_names(node), self._cut)
        self._clauses.add(f"RETURN {distinct}{', '.join(items)}{order}")

    def _best(self, top: plan.Top) -> None:
        clauses, patterns = self._clauses, self._patterns
        node = patterns.match(top.nodes, clauses)
        if may_repeat(top.nodes):
            clauses.add(f"WITH DISTINCT {node}")
        if isinstance(top.by, str):
            heading, score = top.by, f"{node}.{quoted(top.by)}"
            clauses.where(f"{score} IS NOT NULL")
        else:
            heading, score = "count", patterns.variables.new(top.by.noun or "neighbours")
            counted = f"WITH {node}, {patterns.degree(node, top.by)} AS {score}"
            clauses.add(counted, [] if top.lowest else [f"{score} > 0"])
        keys = [score if top.lowest else f"{score} DESC", *self._by_names(node)]
        with_ties = max(top.k, self._evidence.total or 0)
        if self._is_counted or self._plan.key:
            clauses.add(f"WITH *{ordering(keys, with_ties)}")
            keys = []
        if self._is_counted:
            self._count(node)
            return
        items = self._items(node, {heading: score})
        limit = self._cut or (with_ties if keys else None)
        clauses.add(f"RETURN {', '.join(items)}{ordering(keys, limit)}")

    def _list_edges(self, edges: plan.Edges) -> None:
        clauses, patterns, step = self._clauses, self._patterns, edges.step
        here = patterns.match(edges.start, clauses)
        named = edges.end.name if isinstance(edges.end, plan.Anchor) else None
        there = patterns.variables.new(named or step.label or "other")
        edge = patterns.variables.new("edge")
        patterns.follow(clauses, here, step, self._scope.node(there, step.label), edge)
        if edges.except_types:
            clauses.where(f"NOT type({edge}) IN {self._bind('types', edges.except_types)}")
        if edges.end:
            patterns.narrow(there, edges.end, clauses)
        if self._is_counted:
            self._count(f"DISTINCT {edge}")
            return
        if step.direction == "any":
            source, target = patterns.variables.new("source"), patterns.variables.new("target")
            items = [f"startNode({edge}) AS {source}", edge, f"endNode({edge}) AS {target}"]
        else:
            source, target = (here, there) if step.direction == "out" else (there, here)
            items = [source, edge, target]
        items += [f"{edge}.{quoted(key)}" for key in self._evidence.columns[3:]]
        scope = self._scope
        keys = [scope.name(source), f"type({edge})", scope.name(target)]
        keys = [*keys, scope.id(source), scope.id(target)] if self._cut else []
        clauses.add(f"RETURN DISTINCT {', '.join(items)}{ordering(keys, self._cut)}")

    def _shortest(self, path: plan.Path) -> None:
        clauses, patterns, step = self._clauses, self._patterns, path.step
        start = patterns.match(path.start, clauses)
        goal = patterns.match(path.goal, clauses, patterns.variables.new(path.goal.name or "goal"))
        way, is_round = patterns.variables.new("path"), path.start.id == path.goal.id
        edges = edge_pattern(step, step.direction, length="*0.." if is_round else "*")
        function = "shortestPath" if self._is_counted else "allShortestPaths"
        clauses.add(
            f"MATCH {way} = {function}(({start}){edges}({goal}))", patterns.along(way, step)
        )
        if self._plan.returns == "count":
            clauses.add(f"RETURN length({way}) AS count")
        elif self._plan.returns == "exists":  # A node alone is not a path to itself.
            found = f"sum(length({way}))" if is_round else f"count({way})"
            clauses.add(f"RETURN {found} > 0 AS answer")
        else:  # Of paths that tie, the answer takes the one with the lowest ids.
            ids = f"[m IN nodes({way}) | [size({self._scope.id('m')}), {self._scope.id('m')}]]"
            stop = patterns.variables.new("stop")
            clauses.add(f"WITH {way} ORDER BY {ids} LIMIT 1")
            clauses.add(f"UNWIND nodes({way}) AS {stop}")
            clauses.add(f"RETURN {', '.join(self._items(stop))}")

    def _cheapest(self, path: plan.Path, cost: str) -> None:
        """Cypher has no short way to find it that ends on a large graph, so this is our search."""
        clauses = self._clauses
        clauses.add(self._select(path))
        if self._plan.returns == "count":
            clauses.add("WITH count(*) - 1 AS count", ["count >= 0"])
            clauses.add("RETURN count")
        elif self._plan.returns == "exists":
            clauses.add("RETURN count(*) > 1 AS answer")
        else:
            items = self._items("n", {f"{cost} so far": aliased("score", quoted(f"{cost} so far"))})
            clauses.add(f"RETURN {', '.join(items)}")

    def _count(self, counted: str) -> None:
        result = "AS count" if self._plan.returns == "count" else "> 0 AS answer"
        self._clauses.add(f"RETURN count({counted}) {result}")

    def _items(self, node: str, scores: dict[str, str] | None = None) -> list[str]:
        """What to return of a node. `scores` has the columns that are not its properties."""
        if key := self._plan.key:
            value = f"{node}.{quoted(key)}"
            self._clauses.where(f"{value} IS NOT NULL")
            return [self._scope.name(node), value]
        keys = self._evidence.columns[1:]
        return [node, *((scores or {}).get(key, f"{node}.{quoted(key)}") for key in keys)]

    def _by_names(self, node: str) -> list[str]:
        if self._cut:
            return [self._scope.name(node), self._scope.id(node)]
        # What names a registered node takes a long expression.
        return [] if self._scope.registered else [self._scope.name(node)]
