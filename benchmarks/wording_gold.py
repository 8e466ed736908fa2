"""The question sets in wording_sets/, with their answers worked out from the graph's files.

A set is a text file. `@ name` chooses the graph. `kind: recipe` starts a group, and each
indented `style: question` below it is one wording of that group. A recipe is a list of steps
on a stack, separated by ` | `; it shares no code with the planner or the Cypher compiler.

    Name, :Label, :     push a node, a label's nodes, or every node
    >T  <T  ~T          follow edges of type T out, in or either way; >T* at any depth
    &  -  +             intersect, subtract or join the top two sets
    key>5  key=word     keep the nodes that pass; after "where", the edges of that step
    get key             the node's value
    roots               keep the nodes with no edge out
    top >T, top key     keep the nodes with the most neighbours, or the highest value
    edges [T|!T]        the edges between the top two sets
    path                every shortest chain of dependents from one node to another
    ready               the other nodes whose edges all lead into the set
    not                 the opposite of a yes or no
    count, has          the size of the set; whether the top two sets meet
    decline             the right reply is no answer
"""

import csv
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import networkx as nx

from kgplatform.core.graph import Graph

SETS = Path(__file__).with_name("wording_sets")
INVENTED = tomllib.loads((SETS / "graphs.toml").read_text(encoding="utf-8"))
_TEST = re.compile(r"(\w+)([<=>])(\w+)")


def write_invented(name: str, folder: Path) -> Path:
    spec, draw = INVENTED[name], random.Random(name)
    names = {label: text.split(", ") for label, text in spec["nodes"].items()}

    def properties(owner: str) -> dict[str, Any]:
        return {
            key: draw.randint(*values) if isinstance(values[0], int) else draw.choice(values)
            for key, values in spec.get("properties", {}).get(owner, {}).items()
        }

    nodes = [
        {"id": node, "name": node, "kind": label} | properties(label)
        for label in names
        for node in names[label]
    ]
    edges = [
        {"source": node, "type": edge_type, "target": other} | properties(edge_type)
        for source, edge_type, target, most in spec["edges"]
        for node in names[source]
        for other in draw.sample(
            [each for each in names[target] if each != node], draw.randint((most + 1) // 2, most)
        )
    ]
    (folder / name).mkdir()
    for file, rows in (("nodes.csv", nodes), ("edges.csv", edges)):
        with (folder / name / file).open("w", encoding="utf-8", newline="") as out:
            writer = csv.DictWriter(out, list({key: None for row in rows for key in row}))
            writer.writeheader()
            writer.writerows(rows)
    return folder / name


class Oracle:
    def __init__(self, graph: Graph) -> None:
        self._nodes = {node[0]: node for node in graph.nodes}
        self._edges: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        self._properties: dict[tuple[str, ...], dict[str, Any]] = {}
        for source, edge_type, target, properties in graph.edges:
            if properties:
                self._properties[source, edge_type, target] = properties
            self._edges[source, ">"].append((edge_type, target))
            self._edges[target, "<"].append((edge_type, source))

    def answers(self, recipe: str) -> list[Any]:
        """Every right answer: there are several only where shortest paths tie."""
        stack: list[Any] = []
        for step in recipe.split(" | "):
            if step == "decline":
                return [None]
            if step == "path":
                return self._paths(*stack)
            if step.startswith("get "):
                return [self._nodes[node][3][step[4:]] for node in stack.pop()]
            stack.append(self._apply(step, stack))
        (result,) = stack
        if isinstance(result, int):
            return [result]
        return [[self._named(each) for each in sorted(result)]]

    def _apply(self, step: str, stack: list[Any]) -> Any:
        step, _, where = step.partition(" where ")
        word, _, argument = step.partition(" ")
        if step in ("&", "-", "+", "has") or word == "edges":
            second, first = stack.pop(), stack.pop()
            if word == "edges":
                found = self._between(first, second, argument)
                return {edge for edge in found if self._edge_passes(edge, where)}
            both = first & second
            return {"&": both, "-": first - second, "+": first | second, "has": bool(both)}[step]
        if step == "count":
            return len(stack.pop())
        if step == "not":
            return not stack.pop()
        if step == "ready":
            known = stack.pop()
            others = self._nodes.keys() - known
            return {node for node in others if all(n in known for _, n in self._edges[node, ">"])}
        if step == "roots":
            return {node for node in stack.pop() if not self._edges[node, ">"]}
        if word == "top":
            scores = {node: self._score(node, argument) for node in stack.pop()}
            return {node for node in scores if scores[node] == max(scores.values())}
        if step[0] in "<>~":
            return self._follow(stack.pop(), step, where)
        if _TEST.fullmatch(step):
            return {node for node in stack.pop() if _passes(self._nodes[node][3], step)}
        if step[0] == ":":
            return {i for i, _, labels, _ in self._nodes.values() if step[1:] in ("", *labels)}
        if named := {i for i, name, _, _ in self._nodes.values() if name == step}:
            return named
        raise ValueError(f"No node is called '{step}'.")

    def _follow(self, nodes: set[str], step: str, where: str = "") -> set[str]:
        found: set[str] = set()
        frontier = nodes
        while frontier:
            reached = {
                other
                for node in frontier
                for way in step[0].replace("~", "<>")
                for edge_type, other in self._edges[node, way]
                if edge_type == step[1:].rstrip("*")
                if self._edge_passes((node, edge_type, other)[:: 1 if way == ">" else -1], where)
            }
            frontier = reached - found if step.endswith("*") else set()
            found |= reached
        return found - nodes if step.endswith("*") else found

    def _score(self, node: str, measure: str) -> Any:
        if measure[0] in "<>~":
            return len(self._follow({node}, measure))
        return self._nodes[node][3].get(measure, 0)

    def _edge_passes(self, edge: tuple[str, ...], test: str) -> bool:
        return not test or _passes(self._properties.get(edge, {}), test)

    def _between(self, first: set[str], second: set[str], wanted: str) -> set[tuple[str, ...]]:
        return {
            (node, edge_type, other) if way == ">" else (other, edge_type, node)
            for node in first
            for way in "<>"
            for edge_type, other in self._edges[node, way]
            if other in second
            and (wanted[1:] != edge_type if wanted[:1] in ("", "!") else wanted == edge_type)
        }

    def _paths(self, starts: set[str], goals: set[str]) -> list[Any]:
        forward: nx.DiGraph[str] = nx.DiGraph()
        forward.add_edges_from((n, m) for n in self._nodes for _, m in self._edges[n, "<"])
        paths = nx.all_shortest_paths(forward, min(starts), min(goals))
        return [[self._named(node) for node in path] for path in paths]

    def _named(self, element: Any) -> Any:
        if isinstance(element, tuple):
            return [self._named(element[0]), element[1], self._named(element[2])]
        return self._nodes[element][1]


def _passes(properties: dict[str, Any], test: str) -> bool:
    key, operator, text = _TEST.findall(test)[0]
    value = properties.get(key)
    if value is None or operator == "=":
        return bool(str(value) == text)
    return bool(value < int(text) if operator == "<" else value > int(text))


def read_set(name: str, oracle_of: Callable[[str], Oracle]) -> Iterator[dict[str, Any]]:
    domain = ""
    group: dict[str, Any] = {}
    for number, line in enumerate((SETS / f"{name}.txt").read_text("utf-8").splitlines()):
        head, _, text = line.partition(": ")
        if line.startswith("@ "):
            domain = line[2:]
        elif line.startswith(" "):
            yield group | {"style": head.strip(), "question": text}
        else:
            expect, *tied = oracle_of(domain).answers(text)
            group = {"domain": domain, "kind": head, "group": f"{name}:{number}"}
            group |= {"expect": expect, "tied": tied}
