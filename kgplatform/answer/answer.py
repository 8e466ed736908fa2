"""An answer, with the evidence that proves it."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.answer.prose import Citation
from kgplatform.answer.table import csv_cell, table_of
from kgplatform.answer.wording import cell_text, needs_a_table, summarise
from kgplatform.core.errors import KgError
from kgplatform.core.rows import data_frame
from kgplatform.files.saving import save
from kgplatform.files.spreadsheet import csv_bytes
from kgplatform.plan import Table
from kgplatform.plan.evidence import Cypher, Edge, Evidence, Node, Passage, Status
from kgplatform.store.cypher.syntax import pasteable
from kgplatform.store.record import DomainRecord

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
    question: str = ""
    domain: str | None = None
    record: DomainRecord | None = None  # The domain as it was stored when it answered.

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
    def ids(self) -> list[str]:
        """The ids of the nodes that answer the question, in the order of `items`."""
        return [node.id for node in self.evidence.nodes] if self.items else []

    @property
    def value(self) -> int | float | bool | str | None:
        """A count, a yes or no, or a single sum, average, minimum or maximum."""
        return self.evidence.value

    @property
    def columns(self) -> list[str]:
        return table_of(self.evidence)[0]

    @property
    def rows(self) -> list[list[Any]]:
        """The answer as a table, with dates as ISO text. Empty if it is prose or is declined."""
        return table_of(self.evidence)[1]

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
    def plain_cypher(self) -> str:
        """A short query for the same rows, with its values written in. Empty with no plan."""
        from kgplatform.store.cypher.plain import plain_cypher

        record = self.record
        return plain_cypher(self.evidence, record.scope, record.schema) if record else ""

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
        """The rows. An answer that is nodes or edges has their ids and types as well."""
        evidence = self.evidence
        if not self._is_nodes_or_edges:
            return data_frame(self.rows, self.columns)
        if evidence.nodes or not evidence.edges:
            return data_frame(map(asdict, evidence.nodes), ["id", "name", "type"])
        names = evidence.names_by_id()
        rows = (
            asdict(edge) | {"source_name": names[edge.source], "target_name": names[edge.target]}
            for edge in evidence.edges
        )
        return data_frame(rows, ["source", "source_name", "type", "target", "target_name"])

    def write_csv(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the columns and rows, with no text that a spreadsheet would run as a formula."""
        if not self.columns:
            raise KgError(f"The answer is not a table, so {path} was not written.")
        rows = [self.columns, *(map(csv_cell, row) for row in self.rows)]
        save({Path(path): csv_bytes(rows)}, overwrite=overwrite)

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "status": self.status,
            "reading": self.reading,
            "text": self.text,
            "items": self.items,
            "ids": self.ids,
            "value": self.value,
            "columns": self.columns,
            "rows": self.rows,
            "nodes": [asdict(node) for node in self.nodes],
            "edges": [asdict(edge) for edge in self.edges],
            "passages": [asdict(passage) for passage in self.passages],
            "cypher": [asdict(cypher) for cypher in self.cypher],
            "plain_cypher": self.plain_cypher,
            "truncated": self.truncated,
            "total": self.total,
            "candidates": self.candidates,
            "citations": [asdict(citation) for citation in self.citations],
            "steps": self.steps,
            "error": self.error,
            "retriever": self.retriever,
            "usage": asdict(self.usage),
        }

    @property
    def _is_nodes_or_edges(self) -> bool:
        evidence, plan = self.evidence, self.evidence.plan
        if plan and isinstance(plan.select, Table):
            return bool(self.ids) and len(self.columns) <= 1
        if plan:
            return plan.returns != "values"
        return bool(evidence.nodes or evidence.edges) or not self.columns

    def _repr_html_(self) -> str:
        from kgplatform.view.notebook import answer_html

        if self._is_nodes_or_edges:
            return answer_html(self.text, self.evidence)
        text = summarise(self.evidence) if needs_a_table(self.evidence) else self.text
        rows = [list(map(cell_text, row)) for row in self.rows]
        return answer_html(text, self.evidence, self.columns, rows)

    def __repr__(self) -> str:
        return f"<Answer {self.status}: {self.text}>"
