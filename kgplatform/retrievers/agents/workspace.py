"""An agent's results, each kept as a plan behind a short handle.

The model sees a handle, a count and a few names. So a large result costs no more tokens than a
small one, and what it submits is always something that the graph returned.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from kgplatform import plan
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.plan.evidence import Edge, Evidence, Node
from kgplatform.plan.tree import Direction, NodeSet, Operator, Returns, Selection
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.facts import fact_lines

_PREVIEW = 3
_CHOICES_SHOWN = 30
_LONGEST_VALUE = 200
_CONDITION = re.compile(
    r"\s*(?:\w+\.)?`?(.+?)`?\s*(<=|>=|<>|!=|==|=|<|>| contains )\s*(.+?)\s*", re.I
)
_OPERATORS: dict[str, Operator] = {
    "=": "=",
    "==": "=",
    "<>": "<>",
    "!=": "<>",
    "contains": "CONTAINS",
    "<": "<",
    "<=": "<=",
    ">": ">",
    ">=": ">=",
}


class BadCallError(Exception):
    """The message goes back to the model, and says how to put the call right."""


@dataclass(frozen=True)
class Held:
    """`labels` are those that its nodes can have, which settles the direction of later steps."""

    selection: Selection
    labels: frozenset[str]
    with_details: bool = False

    @property
    def nodes(self) -> NodeSet:
        if not isinstance(self.selection, NodeSet):
            raise BadCallError("That handle can only be submitted. Give a name or a set of nodes.")
        return self.selection


class Workspace:
    def __init__(self, context: Context, *, asks_how_many: bool = False) -> None:
        self.asks_how_many = asks_how_many
        self.context = context
        self.handles: dict[str, Held] = {}
        self.unknown_name = ""
        self._schema = context.schema
        self.labels = frozenset(label.name for label in self._schema.labels)
        self.relations = sorted({pattern.type for pattern in self._schema.patterns})

    def hold(self, held: Held, *, preview: int = _PREVIEW) -> str:
        returns: Returns = "details" if held.with_details else "elements"
        evidence = self.context.stored.run(plan.Plan(held.selection, returns), preview)
        handle = f"h{len(self.handles) + 1}"
        self.handles[handle] = held
        kind = "edges" if isinstance(held.selection, plan.Edges) else "nodes"
        shown = _preview(evidence, kind)[: preview * 3]
        more = ", ..." if (evidence.total or 0) > len(shown) else ""
        return f"{handle}: {evidence.total} {kind}" + (
            f" ({'; '.join(shown)}{more})" if shown else ""
        )

    def resolve(self, reference: str) -> Held:
        """A handle, a node's name, or a label for all its nodes."""
        if held := self.handles.get(reference.lower()):
            return held
        if reference in self.labels:
            return Held(plan.All(reference), frozenset([reference]))
        # Names are shown with their label in brackets, and models copy that.
        bare, _, label = reference.removesuffix(")").rpartition(" (")
        nodes = self.context.find(reference)
        nodes = nodes or [node for node in self.context.find(bare.strip('"')) if node.type == label]
        if len(nodes) == 1:
            return Held(plan.Anchor(nodes[0].id, nodes[0].name), frozenset([nodes[0].type]))
        if nodes:
            choices = "; ".join(
                f"{with_id(node)}, a {node.type}" for node in nodes[:_CHOICES_SHOWN]
            )
            raise BadCallError(f"Several nodes have that name. Use one of: {choices}.")
        if meant := _spelt(reference, self.labels):
            return Held(plan.All(meant), frozenset([meant]))
        if re.fullmatch(r"h\d+", reference.lower()):
            raise BadCallError(
                f"There is no {reference}. Handles: {', '.join(self.handles) or 'none yet'}."
            )
        if relation := _spelt(reference, self.relations):
            raise BadCallError(
                f"{relation} is a relation. To leave it out, call edges with except_relation."
            )
        self.unknown_name = reference
        near = [name for name, _, _ in self.context.stored.derived(Linker).nodes.near(reference, 3)]
        hint = f" Similar: {'; '.join(near)}." if near else ""
        raise BadCallError(
            f"The graph has no '{reference}'.{hint} If it is not there, call decline."
        )

    def label(self, text: str) -> str:
        return _chosen(text, self.labels, "label")

    def types(self, text: str) -> tuple[str, ...]:
        known = self.relations
        parts = [text] if _spelt(text, known) else re.split(r"[|,]", text)
        return tuple(_chosen(part, known, "relation") for part in parts if part.strip())

    def step(
        self, start: Held, types: str, label: str, direction: str, where: str
    ) -> tuple[plan.Step, frozenset[str], list[plan.Compare]]:
        """A step, the labels that it reaches, and the tests that are for the nodes reached.

        Where the schema allows only one direction, it is taken whatever the model said.
        """
        if _spelt(types, self.labels) and not _spelt(types, self.relations):
            types, label = "", label or types  # A label where the relation belongs.
        names, far = self.types(types), self.label(label) if label else None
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
            raise BadCallError(f"No such edges. {self._edges_of(start)}")
        taken: Direction = "any"
        if direction in ("out", "in") and len({way for way, _, _ in ways}) == 2:
            taken = "out" if direction == "out" else "in"
        elif len(directions := {way for way, _, _ in ways}) == 1:
            taken = "out" if directions == {"out"} else "in"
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

    def tests(
        self, where: str, labels: frozenset[str], more_keys: Collection[str] = ()
    ) -> list[plan.Compare]:
        """Reads `born < 1960 and name contains Lee`."""
        kinds = {self.context.stored.scope.name_keys[0]: "STRING"}
        for label in self._schema.labels:
            kinds |= label.properties if label.name in labels else {}
        for pattern in self._schema.patterns:
            kinds |= {key: kind for key, kind in pattern.properties.items() if key in more_keys}
        tests = []
        for condition in filter(
            None, re.split(r"(?i)\s+and\s+(?=\S+\s*(?:[<>=!]|contains))", where)
        ):
            if not (match := _CONDITION.fullmatch(condition)):
                raise BadCallError(
                    "Write where as: property > 5. Leave it out if it is not needed."
                )
            key = _chosen(match[1], kinds, "property")
            operator = _OPERATORS[match[2].strip().lower()]
            tests.append(plan.Compare(key, operator, _typed(match[3].strip("'\""), kinds[key])))
        return tests

    def _edges_of(self, start: Held) -> str:
        patterns = [p for p in self._schema.patterns if {p.source, p.target} & start.labels]
        listed = "; ".join(f"{p.source} {p.type} {p.target}" for p in patterns[:_CHOICES_SHOWN])
        return f"{' or '.join(sorted(start.labels)[:5])} has: {listed or 'no edges'}."


def _spelt(text: str, choices: Collection[str]) -> str | None:
    def key(name: str) -> str:
        return re.sub(r"[_ ]", "", folded(name)).removesuffix("s")

    return (
        text if text in choices else next((c for c in sorted(choices) if key(c) == key(text)), None)
    )


def _chosen(text: str, choices: Collection[str], what: str) -> str:
    if found := _spelt(text.strip(), choices):
        return found
    listed = ", ".join(sorted(choices)[:_CHOICES_SHOWN])
    raise BadCallError(f"There is no {what} '{text.strip()}'. Use one of {listed}.")


def _typed(text: str, kind: str) -> str | int | float | bool | date:
    try:
        if "INTEGER" in kind or "FLOAT" in kind:
            return int(text) if text.lstrip("-").isdecimal() and len(text) < 19 else float(text)
        if kind == "DATE":
            return date.fromisoformat(text)
    except ValueError:
        raise BadCallError(f"'{text}' is not of that property's type, {kind}.") from None
    return text.lower() == "true" if kind == "BOOLEAN" else text


def _preview(evidence: Evidence, kind: str) -> list[str]:
    shown = Edge if kind == "edges" else Node
    return [
        text[:_LONGEST_VALUE]
        for element, text in fact_lines(evidence)
        if isinstance(element, shown)
    ]
