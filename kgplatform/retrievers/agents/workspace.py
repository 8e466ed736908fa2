"""An agent's results, each kept as a plan behind a short handle.

The model sees a handle, a count and a few names. So a large result costs no more tokens than a
small one, and what it submits is always something that the graph returned.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import reduce
from typing import cast

from kgplatform import plan
from kgplatform.language.english.spelling import folded
from kgplatform.language.english.words import is_reciprocal
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.reader.catalog import spaced
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.plan.tree import Direction, NodeSet, Operator, Returns, Selection
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.facts import fact_lines
from kgplatform.retrievers.hints import Hints, reference_to

_PREVIEW = 3
_CHOICES_SHOWN = 30
_LONGEST_VALUE = 200
_TEST = re.compile(r"\s*(?:\w+\.)?`?(.+?)`?\s*(<=|>=|<>|!=|==|=|<|>| contains )\s*(.+?)\s*", re.I)
_AND = re.compile(r"\s+and\s+(?=\S+\s*(?:[<>=!]|contains))", re.IGNORECASE)
_OPERATOR_SPELLINGS = {"==": "=", "!=": "<>", "contains": "CONTAINS"}
_RETURNS: dict[str, Returns] = {"list": "elements", "count": "count", "yes_no": "exists"}


class BadCallError(Exception):
    """The message goes back to the model, and says how to put the call right."""


@dataclass(frozen=True)
class ResultSet:
    """What a handle stands for. The `labels` that its nodes can have direct later steps."""

    selection: Selection | plan.Table
    labels: frozenset[str]
    returns: Returns = "elements"

    @property
    def nodes(self) -> NodeSet:
        if not isinstance(self.selection, NodeSet):
            raise BadCallError("That handle can only be submitted. Give a name or a set of nodes.")
        return self.selection

    def both(self, other: "ResultSet") -> "ResultSet":
        return ResultSet(plan.Intersection(self.nodes, other.nodes), self.labels & other.labels)

    def either(self, other: "ResultSet") -> "ResultSet":
        return ResultSet(plan.Union(self.nodes, other.nodes), self.labels | other.labels)

    def minus(self, other: "ResultSet") -> "ResultSet":
        return ResultSet(plan.Difference(self.nodes, other.nodes), self.labels)


class Workspace:
    """`names` are those that an agent may use beside handles and labels, each with its labels.

    `spellings` has the stored form of the question's values, by their words in lower case, and
    `items` the labels, types and properties that it names.
    """

    def __init__(self, context: Context, hints: Hints | None = None) -> None:
        hints = hints or Hints({})
        self.items = list(hints.items.values())
        self.names: dict[str, set[str]] = {}
        self.spellings = hints.spellings
        self.context = context
        self.handles: dict[str, ResultSet] = {}
        self.unknown_name = ""
        self._schema, self.name_key = context.schema, context.stored.scope.name_keys[0]
        self.labels = frozenset(label.name for label in self._schema.labels)
        self.relations = sorted({pattern.type for pattern in self._schema.patterns})
        self.offer(each.node for each in hints.meanings if each.node)

    def hold(self, result: ResultSet, *, preview: int = _PREVIEW) -> str:
        returns: Returns = "details" if result.returns == "details" else "elements"
        evidence = self.context.stored.run(plan.Plan(result.selection, returns), preview)
        handle = f"h{len(self.handles) + 1}"
        self.handles[handle] = result
        is_edges = isinstance(result.selection, plan.Edges)
        kind, shown_type = ("edges", Edge) if is_edges else ("nodes", Node)
        lines = [text for element, text in fact_lines(evidence) if isinstance(element, shown_type)]
        if isinstance(result.selection, plan.Table):
            kind, lines = "rows", [", ".join(map(str, row)) for row in evidence.rows]
        shown = [line[:_LONGEST_VALUE] for line in lines[: preview * 3]]
        more = ", ..." if (evidence.total or 0) > len(shown) else ""
        examples = f" ({'; '.join(shown)}{more})" if shown else ""
        return f"{handle}: {evidence.total} {kind}{examples}"

    def answer(self, result: ResultSet, form: str = "list") -> Evidence:
        is_as_made = form == "list" and result.returns != "details"
        asked = plan.Plan(result.selection, result.returns if is_as_made else _RETURNS[form])
        if result.returns == "details" and form == "list":
            detailed = self.context.run(plan.Plan(result.selection, "details"))
            return replace(detailed, plan=asked, columns=(), rows=())  # Its table has only names.
        return self.context.run(asked)

    def declined(self) -> Evidence:
        absent = f" It has nothing called '{self.unknown_name}'." if self.unknown_name else ""
        return Evidence(status="not_found", note=f"The graph cannot answer that.{absent}")

    def offer(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.names.setdefault(reference_to(node, self.context), set()).add(node.type)

    def as_stored(self, value: str) -> str:
        return (
            value if value in self.spellings.values() else self.spellings.get(value.lower(), value)
        )

    def is_mutual(self, relation: str) -> bool:
        """Whether an edge of this type between two nodes of one label holds both ways."""
        return relation in self.context.vocabulary.symmetric or is_reciprocal(spaced(relation))

    def resolve(self, reference: str, labels: frozenset[str] = frozenset()) -> ResultSet:
        """A handle, a node's name, or a label for all its nodes. It must be of the `labels`."""
        meant = [each for each in self.meanings(reference) if each.labels & labels or not labels]
        if not meant:
            raise BadCallError(f"{reference} is no {' or '.join(sorted(labels))}.")
        if len(meant) > 1:
            raise self.namesakes(reference)
        return meant[0]

    def meanings(self, reference: str) -> list[ResultSet]:
        if result := self.handles.get(reference.lower()):
            return [result]
        if reference in self.labels:
            return [ResultSet(plan.All(reference), frozenset([reference]))]
        if nodes := self._named(reference):
            return [ResultSet(plan.Anchor(n.id, n.name), frozenset([n.type])) for n in nodes]
        if meant := _matching(reference, self.labels):
            return self.meanings(meant)
        if re.fullmatch(r"h\d+", reference.lower()):
            handles = ", ".join(self.handles) or "none yet"
            raise BadCallError(f"There is no {reference}. Handles: {handles}.")
        if relation := _matching(reference, self.relations):
            raise BadCallError(f"{relation} is a relation. Give a name, a label or a handle.")
        self.unknown_name = reference
        near = [name for name, _, _ in self.context.stored.derived(Linker).nodes.near(reference, 3)]
        hint = f" Similar: {'; '.join(near)}." if near else ""
        advice = "If it is not there, call decline."
        raise BadCallError(f"The graph has no '{reference}'.{hint} {advice}")

    def namesakes(self, reference: str) -> BadCallError:
        nodes = self._named(reference)[:_CHOICES_SHOWN]
        self.names |= {with_id(node): {node.type} for node in nodes}
        choices = "; ".join(f"{with_id(node)}, a {node.type}" for node in nodes)
        return BadCallError(f"Several nodes have that name. Use one of: {choices}.")

    def _named(self, reference: str) -> list[Node]:
        # Names are shown with their label in brackets, and models copy that.
        bare, _, label = reference.removesuffix(")").rpartition(" (")
        labelled = (node for node in self.context.find(bare.strip('"')) if node.type == label)
        return self.context.find(self.as_stored(reference)) or list(labelled)

    def types(self, text: str) -> tuple[str, ...]:
        known = self.relations
        parts = [text] if _matching(text, known) else re.split(r"[|,]", text)
        return tuple(required(part, known, "relation") for part in parts if part.strip())

    def walk(
        self, start: ResultSet, types: str, way: str, label: str, where: str, depth: int | None = 1
    ) -> ResultSet:
        step, labels, tests = self.step(start, types, way, label, where)
        nodes: NodeSet = plan.Walk(start.nodes, step, depth)
        return ResultSet(reduce(plan.Filter, tests, nodes), labels)

    def step(
        self, start: ResultSet, types: str, direction: str, label: str = "", where: str = ""
    ) -> tuple[plan.Step, frozenset[str], list[plan.Compare]]:
        """A step, the labels that it reaches, and the tests that are for the nodes reached.

        Where the schema allows only one direction, it is taken whatever the model said. A mutual
        type is followed both ways.
        """
        if _matching(types, self.labels) and not _matching(types, self.relations):
            types, label = "", label or types  # A label where the relation belongs.
        names, far = self.types(types), required(label, self.labels, "label") if label else None
        ways = [
            (way, other, pattern)
            for pattern in self._schema.patterns
            for way, near, other in (
                ("out", pattern.source, pattern.target),
                ("in", pattern.target, pattern.source),
            )
            if near in start.labels
            and (not names or pattern.type in names)
            and far in (None, other)
        ]
        if not ways:
            raise BadCallError(f"No such edges. {self.links_of(start.labels)}")
        allowed = {way for way, _, _ in ways}
        taken = cast(Direction, direction if len(allowed) > 1 else allowed.pop())
        if len(allowed) > 1 and names and all(map(self.is_mutual, names)):
            taken = "any"
        ways = [each for each in ways if taken in ("any", each[0])]
        reached = frozenset(other for _, other, _ in ways)
        edge_keys = {key for _, _, pattern in ways for key in pattern.properties}
        tests = self.tests(where, reached, edge_keys)
        step = plan.Step(
            names,
            taken,
            label=far or (min(reached) if len(reached) == 1 else None),
            where=tuple(test for test in tests if test.key in edge_keys),
        )
        return step, reached, [test for test in tests if test.key not in edge_keys]

    def only_way(self, start: ResultSet, types: str, end: ResultSet) -> Direction | None:
        """The direction of the edges between two sets, if the schema has them only one way."""
        patterns = [p for p in self._schema.patterns if not types or _matching(types, [p.type])]
        goes_out = any(p.source in start.labels and p.target in end.labels for p in patterns)
        comes_in = any(p.target in start.labels and p.source in end.labels for p in patterns)
        return None if goes_out == comes_in else "out" if goes_out else "in"

    def property_types(self, labels: frozenset[str]) -> dict[str, str]:
        kinds = {self.name_key: "STRING"}
        for label in self._schema.labels:
            kinds |= label.properties if label.name in labels else {}
        return kinds

    def tests(
        self, where: str, labels: frozenset[str], more_keys: Collection[str] = ()
    ) -> list[plan.Compare]:
        """Parse a condition such as `born < 1960 and name contains Lee`."""
        kinds = self.property_types(labels)
        for pattern in self._schema.patterns:
            kinds |= {key: kind for key, kind in pattern.properties.items() if key in more_keys}
        tests = []
        for condition in filter(None, _AND.split(where)):
            if not (match := _TEST.fullmatch(condition)):
                message = "Write where as: property > 5. Leave it out if it is not needed."
                raise BadCallError(message)
            key = required(match[1], kinds, "property")
            operator = cast(Operator, _OPERATOR_SPELLINGS.get(match[2].strip().lower(), match[2]))
            tests.append(plan.Compare(key, operator, typed(match[3].strip("'\""), kinds[key])))
        return tests

    def links_of(self, labels: frozenset[str]) -> str:
        patterns = [p for p in self._schema.patterns if {p.source, p.target} & labels]
        listed = "; ".join(f"{p.source} {p.type} {p.target}" for p in patterns[:_CHOICES_SHOWN])
        return f"{' or '.join(sorted(labels)[:5])} has: {listed or 'no edges'}."


def _matching(text: str, choices: Collection[str]) -> str | None:
    def key(name: str) -> str:
        return re.sub(r"[_ ]", "", folded(name)).removesuffix("s")

    alike = (choice for choice in sorted(choices) if key(choice) == key(text))
    return text if text in choices else next(alike, None)


def required(text: str, choices: Collection[str], what: str) -> str:
    if found := _matching(text.strip(), choices):
        return found
    listed = ", ".join(sorted(choices)[:_CHOICES_SHOWN])
    raise BadCallError(
        f"There is no {what} '{text.strip()}'. Use one of {listed}, or call decline."
    )


def typed(text: str, kind: str) -> str | int | float | bool | date | time:
    try:
        if kind == "BOOLEAN":
            return bool(("false", "true").index(text.lower()))
        if "INTEGER" in kind or "FLOAT" in kind:
            return int(text) if text.lstrip("-").isdecimal() and len(text) < 19 else float(text)
        if kind == "DATE":
            return date.fromisoformat(text)
        if kind.endswith("DATETIME"):  # Cypher compares a time with a zone only with another such.
            moment = datetime.fromisoformat(text)
            return moment.replace(tzinfo=(moment.tzinfo or UTC) if "ZONED" in kind else None)
        if kind == "LOCAL TIME":
            return time.fromisoformat(text)
    except ValueError:
        raise BadCallError(f"'{text}' is not of that property's type, {kind}.") from None
    return text
