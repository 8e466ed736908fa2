"""The links of an agent's query, such as (Farm, GROWS, Rye), as a graph of variables.

A label stands for the same node wherever it occurs, so the links may come in any order. Each name
or handle is a variable of its own, which is known to be among those nodes.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import product

from kgplatform import plan
from kgplatform.core.schema import Pattern
from kgplatform.plan.tree import OPPOSITE, Direction, NodeSet
from kgplatform.retrievers.agents.workspace import BadCallError, Workspace

ANY, ONE_WAY, NOT, OTHER, REPEATED = "*", "->", "not ", "other ", "*"

_LONGEST_JOIN = 4
_MOST_WAYS = 200
_WAYS_SHOWN = 6


@dataclass(eq=False)
class Variable:
    """`word` is how the agent wrote it. `nodes` is None while it may be any node of its labels."""

    word: str
    labels: frozenset[str]
    nodes: NodeSet | None = None
    is_given: bool = False
    left_out: list[NodeSet] = field(default_factory=list)

    @property
    def label(self) -> str | None:
        return min(self.labels) if len(self.labels) == 1 else None

    @property
    def all_nodes(self) -> NodeSet:
        nodes: NodeSet = self.nodes or plan.All(self.label)
        return reduce(plan.Difference, dict.fromkeys(self.left_out), nodes)

    @property
    def is_narrowed(self) -> bool:
        return bool(self.nodes or self.left_out)

    def keep(self, nodes: NodeSet) -> None:
        self.nodes = plan.Intersection(self.nodes, nodes) if self.nodes else nodes

    def leave_out(self, nodes: NodeSet) -> None:
        self.left_out.append(nodes)


@dataclass(eq=False)
class Link:
    """`step` goes from `source` to `target`."""

    source: Variable
    target: Variable
    step: plan.Step
    depth: int | None = 1
    is_negated: bool = False

    def other_than(self, end: Variable) -> Variable:
        return self.target if end is self.source else self.source

    def step_from(self, end: Variable) -> plan.Step:
        way = self.step.direction if end is self.source else OPPOSITE[self.step.direction]
        return replace(self.step, direction=way, label=self.other_than(end).label)

    def reached_at(self, end: Variable) -> NodeSet:
        """The nodes that can be at this end, given those at the other."""
        far = self.other_than(end)
        return plan.Walk(far.all_nodes, self.step_from(far), self.depth)


class Sketch:
    """The links of one query, and the variable of each label in it."""

    def __init__(self, space: Workspace) -> None:
        self.links: list[Link] = []
        self._space, self._patterns = space, space.context.schema.patterns
        self._labelled: dict[str, Variable] = {}
        self._standing_for: dict[str, Variable] = {}

    def link(self, source: str, relation: str, target: str) -> Link:
        """The link that a sentence states. Where the schema has it only one way, it goes that way.

        It is not yet one of `links`.
        """
        verb = relation.removeprefix(NOT)
        is_repeated = verb != ANY and verb.endswith(REPEATED)
        name = verb.removesuffix(REPEATED) if is_repeated else verb
        types = () if name in (ANY, ONE_WAY) else self._space.types(name)
        if source == target and source in self._space.labels:
            target = OTHER + target
        pairs = list(product(self._meanings(source), self._meanings(target)))
        fitting = [(a, b, ways) for a, b in pairs if (ways := self._ways(a, types, b))]
        if not fitting:
            raise BadCallError(f"There is no such link. {self._space.links_of(pairs[0][0].labels)}")
        # Of namesakes that all fit, the one that is spelt exactly so is meant.
        exact = [f for f in fitting if all(_is_spelt_so(end) for end in f[:2])]
        if len(chosen := exact or fitting) > 1:
            raise self._space.namesakes(source if chosen[0][0] is not chosen[1][0] else target)
        first, second, ways = chosen[0]
        is_mutual = name == ANY or (bool(types) and all(map(self._space.is_mutual, types)))
        direction: Direction = ways.pop() if len(ways) == 1 else "any" if is_mutual else "out"
        direction = "out" if name == ONE_WAY else direction
        step = plan.Step(types[0] if len(types) == 1 else types, direction)
        return Link(first, second, step, None if is_repeated else 1, verb != relation)

    def variable(self, word: str, *, may_be_given: bool = False) -> Variable:
        """The variable of a label. With `may_be_given`, a name of that label can stand for it."""
        label = word.removeprefix(OTHER) if word not in self._space.labels else word
        is_new = word not in self._labelled and word not in self._standing_for
        if is_new and (open_ends := self._open_ends(label)):
            # "Farm, where Elm SUPPLIES *": the end that was left open is the one that is wanted.
            self._labelled[word] = wanted = Variable(word, frozenset([label]))
            for link, side in open_ends:
                setattr(link, side, wanted)
        if word in self._standing_for and may_be_given:
            return self._standing_for[word]
        given = [end for end in self._ends() if end.is_given and end.label == label]
        if word not in self._labelled and given:
            if may_be_given and len(given) == 1:
                return self._standing_for.setdefault(word, given[0])
            raise BadCallError(f"No link has {word}. Say how it is linked to the rest.")
        return self._labelled.setdefault(word, Variable(word, frozenset([label])))

    def edge(self, name: str) -> Link:
        """The link of this type. If the agent gave none, it is added."""
        for link in self.links:
            if link.step.types == name:
                return link
        own = [pattern for pattern in self._patterns if pattern.type == name]
        best = max(own, key=lambda p: (len({p.source, p.target} & set(self._labelled)), p.count))
        self.links.append(self.link(best.source, name, best.target))
        return self.links[-1]

    def connect(self, root: Variable, needed: Collection[Variable] = ()) -> None:
        """Add the links that the agent left out. It never guesses between two ways."""
        narrowed = [each for each in self._labelled.values() if each.is_narrowed]
        while apart := {*needed, *narrowed, *self._ends()} - (joined := self._reach(root)):
            ways = self._shortest(joined, apart)
            if not ways:
                lost = min(each.word for each in apart)
                raise BadCallError(f"Nothing links {lost} to {root.word}.")
            most = max(map(self._spoken_of, ways))
            ways = [way for way in ways if self._spoken_of(way) == most]
            if len(ways) > 1:
                listed = " or ".join(", ".join(map(_said, way)) for way in ways[:_WAYS_SHOWN])
                raise BadCallError(f"A link is missing. Add {listed}.")
            # Of several with one label, a joined one comes first, and then the label's own.
            ranked = sorted(joined | apart, key=lambda v: (v in joined, v.word == v.label, v.word))
            ends = {each.label: each for each in ranked}
            for each in ways[0]:
                source, target = (
                    ends.get(e) or self.variable(e) for e in (each.source, each.target)
                )
                self.links.append(Link(source, target, plan.Step(each.type)))

    def _open_ends(self, label: str) -> list[tuple[Link, str]]:
        """The ends written as * that a node of this label could be."""
        probe = Variable(label, frozenset([label]))
        return [
            (link, side)
            for link in self.links
            for side, end in (("source", link.source), ("target", link.target))
            if end.word == ANY and self._ways(link.other_than(end), link.step.type_names, probe)
        ]

    def _spoken_of(self, way: list[Pattern]) -> int:
        """How many of a way's relations the question names, beside those already used."""
        used = {name for link in self.links for name in link.step.type_names}
        named = {item.name for item in self._space.items if item.kind == "edge"}
        return len({pattern.type for pattern in way} & named - used)

    def _meanings(self, word: str) -> list[Variable]:
        if word == ANY:
            return [Variable(word, self._space.labels)]
        if word in self._space.labels or word.removeprefix(OTHER) in self._space.labels:
            label = word if word in self._space.labels else word.removeprefix(OTHER)
            return [self._labelled.setdefault(word, Variable(word, frozenset([label])))]
        meant = self._space.meanings(word)
        if isinstance(whole := meant[0].nodes, plan.All) and whole.label:
            return self._meanings(whole.label)
        return [Variable(word, each.labels, each.nodes, is_given=True) for each in meant]

    def _ways(self, first: Variable, types: tuple[str, ...], second: Variable) -> set[Direction]:
        own = [pattern for pattern in self._patterns if not types or pattern.type in types]
        ends: dict[Direction, tuple[Variable, Variable]] = {
            "out": (first, second),
            "in": (second, first),
        }
        return {
            way
            for way, (source, target) in ends.items()
            if any(p.source in source.labels and p.target in target.labels for p in own)
        }

    def _ends(self) -> Iterator[Variable]:
        return (end for link in self.links for end in (link.source, link.target))

    def _reach(self, root: Variable) -> set[Variable]:
        reached = {root}
        for _ in self.links:
            touching = [k for k in self.links if {k.source, k.target} & reached]
            reached.update(end for link in touching for end in (link.source, link.target))
        return reached

    def _shortest(self, joined: set[Variable], apart: set[Variable]) -> list[list[Pattern]]:
        """The shortest ways in the schema from a joined label to the nearest of the others."""
        seen = {each.label for each in joined if each.label}
        goals = {each.label for each in apart}
        ways: list[tuple[str, list[Pattern]]] = [(label, []) for label in sorted(seen)]
        for _ in range(_LONGEST_JOIN):
            ways = [
                (far, [*way, pattern])
                for end, way in ways[:_MOST_WAYS]
                for pattern in self._patterns
                for near, far in {
                    (pattern.source, pattern.target),
                    (pattern.target, pattern.source),
                }
                if near == end and far not in seen
            ]
            if goal := min((end for end, _ in ways if end in goals), default=None):
                return [way for end, way in ways if end == goal]
            seen |= {end for end, _ in ways}
        return []


def _is_spelt_so(end: Variable) -> bool:
    return not isinstance(end.nodes, plan.Anchor) or end.nodes.name == end.word


def _said(pattern: Pattern) -> str:
    return (
        f"({json.dumps([pattern.source, pattern.type, pattern.target], ensure_ascii=False)[1:-1]})"
    )
