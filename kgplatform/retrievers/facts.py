"""Shows evidence to a model as numbered facts. Every retriever's evidence goes through here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kgplatform.plan import Table
from kgplatform.plan.evidence import Edge, Evidence, Node, Passage

FACT_CHARACTERS = 12_000

# The fields of a described graph, most fitting first: for terse evidence, and for natural.
_NODE_TEXT = {False: ("summary", "natural_language"), True: ("natural_language", "summary")}
_EDGE_TEXT = {False: ("assertion", "description"), True: ("bridge", "assertion", "description")}

Element = Node | Edge | Passage | None


@dataclass(frozen=True)
class FactList:
    """Numbered facts as a model sees them. `elements[0]` is what the text calls [1]."""

    text: str
    elements: list[tuple[Element, str]]


def fact_lines(evidence: Evidence, *, natural: bool = False) -> list[tuple[Element, str]]:
    """Each element, and its line. Natural evidence is fuller, and puts bridge sentences first."""
    names = evidence.names_by_id()
    values = [*evidence.literals, *([] if evidence.value is None else [str(evidence.value)])]
    is_table = evidence.plan is None or isinstance(evidence.plan.select, Table)
    if is_table and len(evidence.columns) > 1:
        cells = (zip(evidence.columns, row, strict=True) for row in evidence.rows)
        values = ["; ".join(f"{column}: {cell}" for column, cell in row) for row in cells]
    nodes = [(n, _node(n, evidence.details.get(n.id, {}), natural)) for n in evidence.nodes]
    edges = [
        (e, _edge(e, names, evidence.edge_details.get(e, {}), natural)) for e in evidence.edges
    ]
    bridges = [e for e in edges if natural and "bridge" in evidence.edge_details.get(e[0], {})]
    others = [each for each in edges if each not in bridges]
    passages = [(passage, passage.text) for passage in evidence.passages]
    return [*((None, value) for value in values), *bridges, *nodes, *others, *passages]


def numbered_facts(evidence: Evidence, *, natural: bool, budget: int = FACT_CHARACTERS) -> FactList:
    """Number the facts that fit `budget` characters. Passages have a budget of their own."""
    everything = fact_lines(evidence, natural=natural)
    lines = [f"These facts are {evidence.plan}."] if evidence.plan else []
    elements: list[tuple[Element, str]] = []
    for element, line in everything:
        if not isinstance(element, Passage) and (budget := budget - len(line) - 8) < 0:
            continue
        elements.append((element, line))
        lines.append(f"[{len(elements)}] {' '.join(line.split())}")
    if len(elements) < len(everything) or evidence.truncated:
        lines.append(f"(Not all are shown: there are {evidence.total or len(everything)}.)")
    return FactList("\n".join(lines), elements)


def _node(node: Node, details: Mapping[str, Any], natural: bool) -> str:
    described = next((details[key] for key in _NODE_TEXT[natural] if key in details), None)
    if described is None:
        return "; ".join([node.name, *(f"{key}: {value}" for key, value in details.items())])
    source = f" (Source: {details['evidence_source']})" if "evidence_source" in details else ""
    return f"{node.name}: {described}{source if natural else ''}"


def _edge(edge: Edge, names: Mapping[str, str], details: Mapping[str, Any], natural: bool) -> str:
    source, target = (names.get(end, end) for end in (edge.source, edge.target))
    verb = edge.type.lower().replace("_", " ") if natural else edge.type
    described = next((details[key] for key in _EDGE_TEXT[natural] if key in details), None)
    return f"{source} {verb} {target}" + (f": {described}" if described else "")
