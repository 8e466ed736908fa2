"""What a retriever returned for a case: all that scoring needs, with no server."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from kgplatform.answer.answer import Answer
from kgplatform.bench.cases import Case, Gold, Triple
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.passages import as_nodes, context_recall
from kgplatform.plan.evidence import Edge, Node, Passage, Status
from kgplatform.retrievers.facts import fact_lines

TokenCounter = Callable[[str], int]


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """None is "not measured": recorded prose has no `nodes`, and a model-free run no model tokens.

    `text` is what token F1 reads. `hubs` are the gold nodes that are hubs of their graph.
    """

    retriever: str
    case: str
    repeat: int = 0
    status: Status
    text: str
    nodes: list[str] | None = None
    edges: list[Triple] | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    value: int | float | bool | None = None
    note: str = ""
    cypher: str = ""
    seconds: float | None = None
    model_tokens: int | None = None
    cost_usd: float | None = None
    question_tokens: int | None = None
    retrieved_tokens: int | None = None
    relevant_tokens: int | None = None
    context_recall: float | None = None
    real_edges: int | None = None
    unknown_nodes: int | None = None
    hubs: list[str] = field(default_factory=list)
    prose: str = ""
    steps: list[str] = field(default_factory=list)
    invented_citations: int | None = None
    grades: Mapping[str, int] | None = None
    judge_error: str | None = None

    @property
    def context_tokens(self) -> int | None:
        if self.question_tokens is None or self.retrieved_tokens is None:
            return None
        return self.question_tokens + self.retrieved_tokens

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Outcome":
        edges = {"edges": [tuple(edge) for edge in data["edges"]]} if "edges" in data else {}
        return cls(**{**data, **edges})


def observe(
    retriever: str,
    case: Case,
    repeat: int,
    answer: Answer,
    oracle: Oracle | None,
    count_tokens: TokenCounter | None,
    natural: bool,
) -> Outcome:
    """Record an answer, and check it against the graph while that is at hand."""
    shown, usage = answer.evidence, answer.usage
    evidence = as_nodes(shown, oracle.domain) if oracle and shown.passages else shown
    edges = [(edge.source, edge.type, edge.target) for edge in evidence.edges]
    measured: dict[str, Any] = {}
    if usage.input_tokens or usage.output_tokens:
        measured |= {
            "model_tokens": usage.input_tokens + usage.output_tokens,
            "cost_usd": usage.cost_usd,
        }
    if oracle:
        hubs = oracle.hub_names if case.gold.by_name else oracle.hubs
        golds = (case.gold, *case.tied)
        measured |= {
            "real_edges": oracle.real_edges(edges),
            "unknown_nodes": sum(
                node not in oracle.domain.nodes for node in evidence.names_by_id()
            ),
            "hubs": sorted({node for gold in golds for node in gold.nodes or () if node in hubs}),
        }
    if count_tokens:
        facts = [
            (element, count_tokens(line)) for element, line in fact_lines(shown, natural=natural)
        ]
        is_relevant = _relevance(case, shown.names_by_id())
        measured |= {
            "question_tokens": count_tokens(case.question),
            "retrieved_tokens": sum(tokens for _, tokens in facts),
            "relevant_tokens": sum(tokens for element, tokens in facts if is_relevant(element)),
        }
    return Outcome(
        retriever=retriever,
        case=case.id,
        repeat=repeat,
        status=answer.status,
        text="\n".join(evidence.items),
        nodes=[node.id for node in evidence.nodes],
        edges=edges,
        names=evidence.names_by_id(),
        value=answer.value,
        note=evidence.note,
        cypher=answer.explain(),
        seconds=usage.seconds,
        context_recall=context_recall(case, evidence) if shown.passages else None,
        prose=evidence.prose,
        steps=answer.steps,
        invented_citations=sum(not c.retrieved for c in answer.citations)
        if answer.citations
        else None,
        **measured,
    )


def _relevance(case: Case, names: Mapping[str, str]) -> Callable[[object], bool]:
    """A fact is relevant if it is gold, or is an edge or a passage that mentions a gold node."""
    golds: tuple[Gold, ...] = (case.gold, *case.tied)
    nodes = {node for gold in golds for node in gold.nodes or ()}
    edges = {edge for gold in golds for edge in gold.edges or ()}

    gold_names = {case.names.get(node, node).casefold() for node in nodes}

    def key(node_id: str) -> str:
        return names.get(node_id, node_id) if case.gold.by_name else node_id

    def is_relevant(element: object) -> bool:
        match element:
            case Node():
                return key(element.id) in nodes or element.name.casefold() in gold_names
            case Edge(source, edge_type, target) if edges:
                return (key(source), edge_type, key(target)) in edges
            case Edge(source, _, target):
                return key(source) in nodes or key(target) in nodes
            case Passage(text):
                return any(name in text.casefold() for name in gold_names)
        return case.gold.value is not None

    return is_relevant
