"""The sketches that a schema allows, as a series of decisions.

`Grammar.sketch` is a generator. It yields each decision, is sent the value of the option that was
chosen, and returns the sketch. Whatever is chosen, the result fits the schema.
"""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias, TypeVar

from kgplatform.language.linking.name_index import LONGEST_MENTION
from kgplatform.language.reader import word_order
from kgplatform.language.reader.catalog import TEACHABLE, Hop, Item
from kgplatform.language.reader.links import Linked
from kgplatform.language.reader.mentions import Span
from kgplatform.language.reader.sketch import Clause, Reach, Sketch, Term, Test, Variable

T = TypeVar("T")


class Option(NamedTuple):
    """The model scores an option by its `tags`, and by two places in its memory."""

    value: Any
    tags: tuple[str, ...]
    first: int = 0
    second: int = 0


@dataclass(frozen=True)
class Decision:
    """`focus` is the place of the item that is being decided on."""

    kind: str
    options: list[Option]
    focus: int = 0


Deciding: TypeAlias = Generator[Decision, Any, T]

FORMS = ("table", "whether", "describe", "edges", "count-edges", "path", "count-path", "relate")
# The forms that only a course has, each with the roles that its names can play.
_POSITION = ("known", "missed", "goal")
STUDY_FORMS = {
    **dict.fromkeys(["left", "count-left", "ready", "skip"], _POSITION),
    **dict.fromkeys(["next", "count-next", "blocked", "count-blocked"], _POSITION[:2]),
    **dict.fromkeys(["covers", "count-covers"], ("chapter",)),
    "taught": ("goal",),
}
AGGREGATES = ("count", "sum", "avg", "min", "max")
_ORDERED = ("=", "<>", "<", "<=", ">", ">=")
_TEXT = ("contains", "starts", "ends")
_STATES = ("missing", "present", "true", "false")
_OPERATORS = {
    "label": ("exists", "them", "=", "<>", *_TEXT),
    "edge": ("exists",),
    "text": (*_ORDERED, "between", *_TEXT, *_STATES),
    "number": (*_ORDERED, "between", *_STATES),
    "date": (*_ORDERED, "between", *_STATES[:2]),
    "time": (*_ORDERED, "between", *_STATES[:2]),
    "flag": _STATES,
    "list": ("=", "contains", *_STATES[:2]),
}
_KINDS_FOR = {
    "all": ("label",),
    "sum": ("number",),
    "avg": ("number",),
    "min": ("number", "date", "time", "text"),
    "max": ("number", "date", "time", "text"),
}
MOST_HOPS = 4
MOST_SORTS = 3
_MOST_PARTS = 8
_MOST_NAMES = 20
_FAR = 99


class Options:
    """What every attempt at one question has in common."""

    def __init__(self, linked: Linked) -> None:
        self.linked, self.places = linked, linked.places
        self.hops: dict[Item, list[Hop]] = {i: [] for i in linked.items if i.kind == "label"}
        for edge in (item for item in linked.items if item.kind == "edge"):
            source, target = edge.ends
            if source is not target or "symmetric" not in edge.traits:
                self.hops[source].append(Hop(edge, "out"))
                self.hops[target].append(Hop(edge, "in"))
            if source is target and not edge.hops:
                self.hops[source].append(Hop(edge, "any"))
        self._distances: dict[Item, dict[Item, int]] = {}

    def items(self, kinds: Iterable[str] | None = None) -> list[Option]:
        items = [item for item in self.linked.items if not item.hops]
        return [Option(i, (), self.places[i]) for i in items if not kinds or i.kind in kinds]

    def distance(self, hop: Hop, goal: Item) -> int:
        """How many hops it takes to reach a label or an edge, if this is the first."""
        if goal not in self._distances:
            found = dict.fromkeys(goal.ends, 1) or {goal: 0}
            for _ in range(MOST_HOPS):
                ends = [(h.arrival, n + 1) for label, n in found.items() for h in self.hops[label]]
                found = dict(sorted(ends, key=lambda pair: -pair[1])) | found
            self._distances[goal] = found
        return 1 if hop.edge is goal else 1 + self._distances[goal].get(hop.arrival, _FAR)

    def words(self, item: Item | None, first: int | None = None) -> list[Option]:
        """Where a value may start or, given its `first` word, end."""
        words = self.linked.question.words
        places = range(len(words))[first or 0 : None if first is None else first + LONGEST_MENTION]
        tags: dict[int, set[str]] = {place: set() for place in places}
        for mention in self.linked.mentions:
            edge = mention.span.first if first is None else mention.span.last
            if first in (None, mention.span.first) and edge in tags:
                whose = "" if not mention.item else "own " if mention.item is item else "other "
                tags[edge].add(whose + mention.kind)
        if first is not None:
            tags[first].add("one word")
        return [Option(p, tuple(sorted(tags[p])), 1 + p) for p in places if words[p][0].isalnum()]


class Grammar:
    def __init__(self, options: Options) -> None:
        self._options, self._places = options, options.places
        self._variables: list[Variable] = []
        self._closed: list[Variable] = []
        self._tested: set[Variable] = set()

    def sketch(self) -> Deciding[Sketch]:
        concept = next((each for each in self._options.hops if TEACHABLE in each.traits), None)
        form = yield from _one_of("form", (*FORMS, *(STUDY_FORMS if concept else ()), "decline"))
        if form == "decline":
            return Sketch(form)
        if concept and form in STUDY_FORMS:
            return (yield from self._study(form, concept))
        if form == "table":
            return (yield from self._table())
        label = yield Decision("subject", self._options.items(["label"]))
        subject = yield from self._route(label, "subject")
        sketch = Sketch(form, (Term(subject, label),), (yield from self._clauses()))
        if form in ("whether", "describe"):
            return sketch
        return replace(sketch, reach=(yield from self._reach(form, label)))

    def _study(self, form: str, concept: Item) -> Deciding[Sketch]:
        """The names come from left to right, and each is followed by what it is."""
        roles: list[tuple[str, Span]] = []
        while len(roles) < _MOST_NAMES:
            if (yield from _one_of("names", ("stop", "more"))) == "stop":
                break
            item = None if "chapter" in STUDY_FORMS[form] else concept
            span = yield from self._span(item, after=roles[-1][1].last if roles else -1)
            roles.append(((yield from _one_of("role", STUDY_FORMS[form], 1 + span.first)), span))
        return Sketch(form, (Term(Variable(concept), concept),), roles=tuple(roles))

    def _table(self) -> Deciding[Sketch]:
        columns: list[Term] = []
        while len(columns) < _MOST_PARTS:
            functions = ("", *AGGREGATES, "all", *(["stop"] if columns else []))
            if (function := (yield from _one_of("column", functions))) == "stop":
                break
            columns.append((yield from self._term("column", function)))
        sketch = Sketch("table", tuple(columns), (yield from self._clauses()))
        sketch = yield from self._order(sketch)
        plain = [term for term in columns if not term.is_aggregate]
        if any(term.is_aggregate for term in sketch.terms):
            if (yield from _one_of("group", ("by columns", "by another"))) == "by another":
                return replace(sketch, group=(yield from self._term("group", "")))
        elif all(term.item.owner for term in plain):
            return replace(sketch, distinct=(yield from _one_of("rows", ("all", "once"))) == "once")
        return sketch

    def _clauses(self, *, nested: bool = False) -> Deciding[tuple[Clause, ...]]:
        clauses: list[Clause] = []
        visible = len(self._variables)
        for _ in range(_MOST_PARTS):
            was_negated = bool(clauses) and clauses[-1].is_negated
            more = ["with" if was_negated else "or"] if clauses else []
            word = yield from _one_of(
                "inner" if nested else "clause", ("stop", "and", "not", *more)
            )
            if word != "with":
                # The nodes of a negated clause are its own.
                self._closed += self._variables[visible:] if was_negated else []
                visible = len(self._variables)
            if word == "stop":
                break
            test = yield from self._test(nested, may_aggregate=word == "and")
            if word in more:
                clauses[-1] = replace(clauses[-1], tests=(*clauses[-1].tests, test))
            else:
                clauses.append(Clause((test,), word == "not"))
        return tuple(clauses)

    def _test(self, nested: bool, may_aggregate: bool) -> Deciding[Test]:
        """The value comes before the route, whose direction turns on the words around it."""
        function = yield from _one_of("test", ("", *(AGGREGATES if may_aggregate else ())))
        item = yield from self._item("test", function)
        focus, source = self._places[item], "words"
        operators = _OPERATORS["time" if function else item.kind]
        operator = yield from _one_of("operator", operators, focus)
        if takes_another(item, function, operator) and not nested:
            source = yield from _one_of("operand", ("words", "", "avg", "min", "max"), focus)
        spans, other = [], None
        if source != "words":
            other = yield from Grammar(self._options)._inner(item, source)
        elif operator not in ("exists", "them", *_STATES):
            for _ in range(2 if operator == "between" else 1):
                spans.append((yield from self._span(None if function else item)))
            focus = 1 + spans[0].first
        variable = yield from self._route(item.holder, "test", focus)
        self._tested.add(variable)
        return Test(Term(variable, item, function), operator, tuple(spans), other)

    def _inner(self, item: Item, function: str) -> Deciding[Sketch]:
        """The value to compare with: the same property, of other nodes."""
        column = Term((yield from self._route(item.holder, "column")), item, function)
        sketch = Sketch("table", (column,), (yield from self._clauses(nested=True)))
        return sketch if function else (yield from self._order(sketch))

    def _order(self, sketch: Sketch) -> Deciding[Sketch]:
        kind = yield from _one_of("order", ("none", "sort", "top one", "top few"))
        order: list[tuple[Term, bool]] = []
        while kind != "none" and len(order) < (MOST_SORTS if kind == "sort" else 1):
            functions = ("", *AGGREGATES, *(["stop"] if order else []))
            if (function := (yield from _one_of("sort", functions))) == "stop":
                break
            term = yield from self._term("sort", function)
            way = yield from _one_of("way", ("up", "down"), self._places[term.item])
            order.append((term, way == "down"))
        limit = (yield from self._span(None)) if kind == "top few" else None
        return replace(sketch, order=tuple(order), limit=1 if kind == "top one" else limit)

    def _reach(self, form: str, start: Item) -> Deciding[Reach]:
        reach, places = Reach(), self._places
        hops = [hop for hop in self._options.hops[start] if not hop.edge.hops]
        kinds = ("any", "along", "except") if hops and form != "relate" else ("any",)
        kind = yield from _one_of("types", kinds)
        if kind == "along":
            options = [Option(h, (h.direction,), places[h.edge], places[h.arrival]) for h in hops]
            reach = Reach(along=(yield Decision("along", options, places[start])))
        while kind == "except":
            edges = dict.fromkeys(hop.edge for hop in hops if hop.edge not in reach.without)
            edge = yield Decision("except", [Option(e, (), places[e]) for e in edges])
            reach = Reach(without=(*reach.without, edge))
            kind = yield from _one_of("more types", ("any", "except"))
        ends = ("named", "label", "anywhere") if form.endswith("edges") else ("named",)
        if (end := (yield from _one_of("end", ends))) != "anywhere":
            label = yield Decision("end label", self._options.items(["label"]))
            name = (yield from self._span(label)) if end == "named" else None
            reach = replace(reach, label=label, name=name)
        if form.endswith("path"):
            costs = [o for o in self._options.items(["number"]) if o.value.holder.kind == "edge"]
            cost = yield Decision("cost", [Option(None, ("no cost",)), *costs])
            reach = replace(reach, cost=cost)
        return reach

    def _item(self, role: str, function: str) -> Deciding[Item]:
        options = self._options.items(_KINDS_FOR.get(function))
        if function != "count" and role != "test":
            options = [option for option in options if option.value.kind != "edge"]
        item: Item = yield Decision(f"{role} item", options)
        return item

    def _term(self, role: str, function: str) -> Deciding[Term]:
        item = yield from self._item(role, function)
        variable = yield from self._route(item.holder, role, self._places[item])
        part = ""
        if item.kind == "date" and not function:
            part = yield from _one_of("part", ("", "year", "month"), self._places[item])
        return Term(variable, item, function, part)

    def _route(self, goal: Item, role: str, focus: int = 0) -> Deciding[Variable]:
        """Picks a variable that is at the goal, or one from which to walk there."""
        if not self._variables:
            self._variables.append(root := Variable(goal.ends[0] if goal.ends else goal))
            return self._extend(root, Hop(goal, "out"), False) if goal.ends else root
        options = []
        for variable in (each for each in self._variables if each not in self._closed):
            tags = self._history(variable)
            arrived_by = self._places.get(variable.hop.edge, 0) if variable.hop else 0
            places = (self._places.get(variable.label, 0), arrived_by)
            if _is_at(variable, goal):
                options.append(Option((variable, False), (f"{role} is", *tags), *places))
            if distances := self._distances(variable, goal, MOST_HOPS).values():
                walk = "on" if _is_at(variable, goal) else min(distances)
                options.append(Option((variable, True), (f"from {walk}", *tags), *places))
        variable, walks = yield Decision("variable", options, focus)
        for left in range(MOST_HOPS if walks else 0, 0, -1):
            may_stop = left < MOST_HOPS and _is_at(variable, goal)
            options = [Option(None, ("arrived",))] if may_stop else []
            hop = yield Decision("hop", options + self._hops(variable, goal, left, focus), focus)
            if hop is None:
                break
            is_loop = hop.edge.ends[0] is hop.edge.ends[1] and not hop.edge.hops
            depths = ("one", "any") if is_loop else ("one",)
            depth = yield from _one_of("depth", depths, self._places[hop.edge])
            variable = self._extend(variable, hop, depth == "any")
        return variable

    def _distances(self, variable: Variable, goal: Item, left: int) -> dict[Hop, int]:
        hops = self._options.hops.get(variable.label, [])
        return {hop: n for hop in hops if (n := self._options.distance(hop, goal)) <= left}

    def _hops(self, variable: Variable, goal: Item, left: int, focus: int) -> list[Option]:
        distances, options = self._distances(variable, goal, left), []
        linked = self._options.linked
        taken = [each.hop for each in self._variables if each.parent == variable]
        for hop, distance in distances.items():
            is_loop = hop.edge.ends[0] is hop.edge.ends[1]
            is_to_a_name = 0 < focus <= len(linked.question.words) and hop.direction != "any"
            tags = [
                f"{'loop ' if is_loop else ''}{hop.direction}",
                f"detour {min(2, distance - min(distances.values()))}",
                *(word_order.hint(linked, hop, focus - 1) if is_loop and is_to_a_name else ()),
                *(["back"] if variable.hop and variable.hop.edge is hop.edge else []),
                *(["again"] if hop in taken else []),
            ]
            places = (self._places[hop.edge], self._places[hop.arrival])
            options.append(Option(hop, tuple(tags), *places))
        return options

    def _history(self, variable: Variable) -> tuple[str, ...]:
        age = min(2, len(self._variables) - 1 - self._variables.index(variable))
        state = "tested" if variable in self._tested else "untested"
        return f"age {age}", f"{state} {'branch' if variable.parent else 'root'}"

    def _extend(self, parent: Variable, hop: Hop, is_deep: bool) -> Variable:
        for each in hop.spelt_out:
            child = Variable(each.arrival, parent, each, is_deep)
            while child in self._variables:
                child = replace(child, copy=child.copy + 1)
            self._variables.append(parent := child)
        return parent

    def _span(self, item: Item | None, after: int = -1) -> Deciding[Span]:
        focus = self._places[item] if item else 0
        starts = [option for option in self._options.words(item) if option.value > after]
        first = yield Decision("first word", starts, focus)
        return Span(first, (yield Decision("last word", self._options.words(item, first), focus)))


def _one_of(kind: str, values: Iterable[str], focus: int = 0) -> Deciding[str]:
    chosen: str = yield Decision(kind, [Option(v, (f"{kind}: {v}",)) for v in values], focus)
    return chosen


def _is_at(variable: Variable, goal: Item) -> bool:
    return variable.label is goal or (variable.hop is not None and variable.hop.edge is goal)


def takes_another(item: Item, function: str, operator: str) -> bool:
    """Whether a test may compare with other nodes, as in "older than the average"."""
    return operator in _ORDERED and item.owner is not None and not function
