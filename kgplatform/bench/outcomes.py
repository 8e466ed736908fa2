"""What a retriever returned for a case: all that scoring needs, with no server."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from kgplatform.bench.cases import Triple
from kgplatform.plan.evidence import Status

# What a judge grades, which are the keys of an outcome's `grades`.
JUDGE_DIMENSIONS = {
    "accuracy": "it agrees with the key",
    "citation_quality": "its claims cite evidence that supports them",
    "coverage": "it has all that the key has",
    "calibration": "it is as sure as the evidence allows, and no surer",
    "cognitive_load": "it is easy to take in",
    "context_utility": "the evidence would help someone to answer",
}


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A field is None if it was not measured. Recorded prose, for example, has no `nodes`.

    `text` is what token F1 reads. `hubs` are the gold nodes that are hubs of their graph.
    `rows` are kept only if the case expects rows.
    """

    retriever: str
    case: str
    repeat: int = 0
    status: Status
    text: str
    nodes: list[str] | None = None
    edges: list[Triple] | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    value: int | float | bool | str | None = None
    rows: list[list[Any]] | None = None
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
