"""Reads the files in phrasings/, whose README has the notation."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import TypeVar

from kgplatform.language.reader.catalog import Catalog, Hop, Item
from kgplatform.language.reader.mentions import Span
from kgplatform.language.reader.sketch import Clause, Reach, Sketch, Term, Test, Variable
from training.pattern import Pattern

T = TypeVar("T")
# Gives the words for a value, from its slot, what it is a value of, and the operator.
Words = Callable[[str, Item | None, str], Span]

_LIST_LENGTHS = {
    "known": (1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 6),
    "missed": (1, 1, 1, 2),
    "goal": (1, 1, 2),
}
_LAST_JOINS = (*[" and "] * 8, ", and ", ", ", ", ", " & ", " plus ")
_VALUE = r'\{\w\}|"[^"]*"'
_TEST = re.compile(
    rf"(.+?)(?: (!=|<=|>=|=|<|>|contains|starts|ends|between) (of )?({_VALUE}|avg|min|max)"
    rf"(?: ({_VALUE}))?| (missing|present|true|false|them))?"
)
_TERM = re.compile(r"(?:(count|sum|avg|min|max|year|month)\((.+)\)|(.+))")
_PATH = re.compile(r"((?:[<>~]\w+\*? \w+'* ?)*)(?:([.@])(\w*))?")
_STEP = re.compile(r"([<>~])(\w+)(\*?) (\w+)('*)")


@dataclass
class PhrasingFile:
    """`graph` has the lines that describe the graph, and `wordings` those of each meaning."""

    name: str
    graph: list[str] = field(default_factory=list)
    wordings: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "PhrasingFile":
        found, meaning = cls(path.stem), ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("= "):
                meaning = line[2:].strip()
            elif line.strip() and not line.startswith("#"):
                found.wordings += [(meaning, line.strip())] if meaning else []
                found.graph += [] if meaning else [line]
        return found


def with_slots(form: str, wording: str, random: Random) -> tuple[str, str]:
    """Spells out a question whose slots name their roles, as a meaning and a wording.

    >>> with_slots("skip", "{goal} without {missed}?", Random(0))
    ('skip Concept; goal {a}; missed {b}', '{a} without {b}?')
    """
    clauses, letters = [f"{form} Concept"], iter("abcdefghijklopqrs")

    def spelt_out(slot: re.Match[str]) -> str:
        role, is_a_list = slot.groups()
        lengths = _LIST_LENGTHS.get(role, (1,)) if is_a_list else (1,)
        slots = [
            f"{{{'n' if role == 'chapter' else next(letters)}}}"
            for _ in range(random.choice(lengths))
        ]
        clauses.extend(f"{role.replace('title', 'chapter')} {each}" for each in slots)
        return random.choice(_LAST_JOINS).join(filter(None, [", ".join(slots[:-1]), slots[-1]]))

    wording = re.sub(r"\{(\w+)(\+?)\}", spelt_out, wording)
    return "; ".join(clauses), wording


class Meaning:
    """Raises ValueError if the text does not fit the notation or the graph."""

    def __init__(self, catalog: Catalog, pattern: Pattern, words: Words) -> None:
        self._catalog, self._pattern, self._words = catalog, pattern, words
        self._reached: dict[tuple[Variable, str], tuple[Variable, Variable]] = {}

    def sketch(self, text: str) -> Sketch:
        head, *rest = (part.strip() for part in text.split(";"))
        if head == "decline":
            return Sketch("decline")
        form, label = head.split()
        self._root = self._pattern.node(self._label(label))
        subject = Term(self._root, self._root.label, "count" if form == "count" else "")
        sketch = Sketch("table" if form in ("list", "count") else form, (subject,))
        for clause in rest:
            word, _, argument = clause.partition(" ")
            sketch = self._with(sketch, word, argument)
        in_order = sorted(sketch.clauses, key=lambda c: next(_spans(c), Span(99, 99)))
        return replace(sketch, clauses=tuple(in_order))

    def _with(self, sketch: Sketch, word: str, argument: str) -> Sketch:
        match word:
            case "show":
                return replace(sketch, columns=tuple(map(self._term, argument.split(", "))))
            case "where":
                return replace(sketch, clauses=(*sketch.clauses, Clause((self._test(argument),))))
            case "or":
                *earlier, last = sketch.clauses
                clause = Clause((*last.tests, self._test(argument)))
                return replace(sketch, clauses=(*earlier, clause))
            case "not":
                outer, self._reached = self._reached, {}
                clause = Clause(tuple(map(self._test, argument.split(" & "))), is_negated=True)
                self._reached = outer
                return replace(sketch, clauses=(*sketch.clauses, clause))
            case "order" | "top":
                by, way, count = _parts(rf"(.+) (asc|desc)(?: ({_VALUE}))?", argument)
                limit = self._words(count, None, "top") if count else 1 if word == "top" else None
                order = (*sketch.order, (self._term(by), way == "desc"))
                return replace(sketch, order=order, limit=limit or sketch.limit)
            case "known" | "missed" | "goal" | "chapter":
                named = (word, self._words(argument, self._root.label, "="))
                return replace(sketch, roles=(*sketch.roles, named))
            case "distinct":
                return replace(sketch, distinct=True)
        return replace(sketch, reach=self._reach(sketch.reach, word, argument))

    def _reach(self, reach: Reach, word: str, argument: str) -> Reach:
        start = self._root.label
        edges = [edge for edge in self._catalog.edges if start in edge.ends]
        edges.sort(key=lambda edge: reach.label not in edge.ends)
        match word:
            case "to":
                label, slot = _parts(rf"(\w+)(?: = ({_VALUE}))?", argument)
                end = self._label(label)
                name = self._words(slot, end, "=") if slot else None
                reach = replace(reach, label=end, name=name)
                if reach.without:
                    return self._reach(reach, "except", ", ".join(e.name for e in reach.without))
                return reach
            case "along":
                hops = (
                    hop
                    for edge in edges
                    for hop in self._hops(start, argument[0], argument[1:].split()[0], edge)
                )
                return replace(reach, along=_first(hops, argument))
            case "except":
                names = argument.split(", ")
                without = (_first((e for e in edges if e.name == name), name) for name in names)
                return replace(reach, without=tuple(without))
            case "by":
                costs = (self._catalog.properties(e).get(argument[1:]) for e in self._catalog.edges)
                return replace(reach, cost=_first(filter(None, costs), argument))
        raise ValueError(f"no clause starts with '{word}'")

    def _test(self, text: str) -> Test:
        left, operator, of, value, second, state = _parts(_TEST, text)
        term = self._term(left)
        if not operator:
            return Test(term, state or "exists")
        operator = operator.replace("!=", "<>")
        if of or value in ("avg", "min", "max"):
            node = self._pattern.node(term.item.holder)
            if node.label.kind == "edge":
                node = self._pattern.extend(
                    self._pattern.node(node.label.ends[0]), Hop(node.label, "out")
                ).name
            clauses = (Clause((self._named(node, value),)),) if of else ()
            column = Term(node, term.item, "" if of else value)
            return Test(term, operator, other=Sketch("table", (column,), clauses))
        if term.item.kind == "label" and not term.function and operator != "them":
            term = self._naming(term.variable)
        item = None if term.function == "count" else term.item
        hint = term.part or operator
        spans = tuple(self._words(each, item, hint) for each in (value, second) if each)
        return Test(replace(term, part=""), operator, spans)

    def _named(self, node: Variable, slot: str) -> Test:
        term = self._naming(node)
        return Test(term, "=", (self._words(slot, term.item, "="),))

    def _naming(self, node: Variable) -> Term:
        """A node is tested by the property that names it, if it has no name of its own."""
        properties = self._catalog.properties(node.label).values()
        naming = (item for item in properties if "naming" in item.traits and not node.label.values)
        return Term(node, next(naming, node.label))

    def _term(self, text: str) -> Term:
        function, inner, bare = _parts(_TERM, text.strip())
        steps, mark, key = _parts(_PATH, inner or bare)
        node = edge = self._root
        for step in _STEP.finditer(steps):
            if (node, step[0]) not in self._reached:
                sign, edge_type, deep, label, _ = step.groups()
                edges = (e for e in self._catalog.edges if self._label(label) in e.ends)
                hops = (h for e in edges for h in self._hops(node.label, sign, edge_type, e))
                hop = _first((h for h in hops if h.arrival.name.replace(" ", "") == label), step[0])
                link = self._pattern.extend(node, hop, bool(deep))
                self._reached[node, step[0]] = (link.end, link.name)
            node, edge = self._reached[node, step[0]]
        variable = edge if mark == "@" else node
        item = self._catalog.properties(variable.label).get(key) if key else variable.label
        if item is None:
            raise ValueError(f"{variable.label} has no '{key}'")
        is_part = function in ("year", "month")
        return Term(variable, item, "" if is_part else function or "", function if is_part else "")

    def _hops(self, start: Item, sign: str, edge_type: str, edge: Item) -> Iterator[Hop]:
        if edge.name == edge_type and edge.ends[sign == "<"] is start:
            yield Hop(edge, "any" if sign == "~" else "out" if sign == ">" else "in")

    def _label(self, name: str) -> Item:
        labels = self._catalog.labels.values()
        return _first((label for label in labels if label.name.replace(" ", "") == name), name)


def _spans(clause: Clause) -> Iterator[Span]:
    return Sketch("table", clauses=(clause,)).spans()


def _parts(pattern: str | re.Pattern[str], text: str) -> tuple[str, ...]:
    if not (match := re.fullmatch(pattern, text)):
        raise ValueError(f"cannot read '{text}'")
    return match.groups()


def _first(found: Iterator[T], text: str) -> T:
    for each in found:
        return each
    raise ValueError(f"the graph has no '{text}'")
