"""An answer, with the evidence that proves it."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from kgplatform.answer.prose import Citation
from kgplatform.core.rows import Rows
from kgplatform.plan.evidence import Cypher, Edge, Evidence, Node, Passage, Status
from kgplatform.store.cypher.syntax import pasteable

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Usage:
    """`cost_usd` is None if a model was called whose price is not known."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0
    seconds: float = 0.0


@dataclass(frozen=True, repr=False)
class Answer:
    text: str
    evidence: Evidence
    retriever: str
    usage: Usage
    citations: tuple[Citation, ...] = ()
    retrieved: Evidence | None = None  # What there was before a model wrote prose from it.

    @property
    def status(self) -> Status:
        return self.evidence.status

    @property
    def reading(self) -> str:
        """How the question was understood, in one sentence."""
        return str(self.evidence.plan or "")

    @property
    def items(self) -> list[str]:
        return self.evidence.items

    @property
    def value(self) -> int | float | bool | str | None:
        return self.evidence.value

    @property
    def nodes(self) -> list[Node]:
        """The nodes that answer the question, then the other ends of the edges."""
        return [*self.evidence.nodes, *self.evidence.supporting]

    @property
    def edges(self) -> list[Edge]:
        return list(self.evidence.edges)

    @property
    def passages(self) -> list[Passage]:
        return list(self.evidence.passages)

    @property
    def cypher(self) -> list[Cypher]:
        return list(self.evidence.cypher)

    @property
    def candidates(self) -> list[str]:
        return list(self.evidence.candidates)

    @property
    def truncated(self) -> bool:
        return self.evidence.truncated

    @property
    def total(self) -> int | None:
        return self.evidence.total

    @property
    def error(self) -> str | None:
        return self.evidence.note if self.status == "failed" else None

    @property
    def steps(self) -> list[str]:
        """Which retriever ran and why, and what a model did."""
        return list(self.evidence.steps)

    def explain(self) -> str:
        """The Cypher that ran, with its parameters written in, ready to paste."""
        return "\n\n".join(map(pasteable, self.cypher))

    def to_pandas(self) -> "pd.DataFrame":
        """A table of the nodes that answer the question, or of the edges if it is about those."""
        evidence = self.evidence
        if evidence.nodes or not evidence.edges:
            return Rows(map(asdict, evidence.nodes), ["id", "name", "type"]).to_pandas()
        names = evidence.names_by_id()
        rows = (
            asdict(edge) | {"source_name": names[edge.source], "target_name": names[edge.target]}
            for edge in evidence.edges
        )
        return Rows(rows, ["source", "source_name", "type", "target", "target_name"]).to_pandas()

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "reading": self.reading,
            "text": self.text,
            "items": self.items,
            "value": self.value,
            "nodes": [asdict(node) for node in self.nodes],
            "edges": [asdict(edge) for edge in self.edges],
            "passages": [asdict(passage) for passage in self.passages],
            "cypher": [asdict(cypher) for cypher in self.cypher],
            "truncated": self.truncated,
            "total": self.total,
            "candidates": self.candidates,
            "citations": [asdict(citation) for citation in self.citations],
            "steps": self.steps,
            "error": self.error,
            "retriever": self.retriever,
            "usage": asdict(self.usage),
        }

    def _repr_html_(self) -> str:
        from kgplatform.view.notebook import answer_html

        return answer_html(self.text, self.evidence)

    def __repr__(self) -> str:
        return f"<Answer {self.status}: {self.text}>"
