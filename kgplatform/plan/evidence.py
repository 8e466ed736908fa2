"""What a retriever returns: the nodes, edges and passages found, with their plan and Cypher."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from kgplatform.core.graph import CATEGORY
from kgplatform.core.text import Chunk
from kgplatform.plan.plan import Plan
from kgplatform.plan.tree import Edges

Status: TypeAlias = Literal["answered", "ambiguous", "not_found", "unsupported", "failed"]


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    type: str


@dataclass(frozen=True)
class Edge:
    """`source` and `target` are node ids, in the stored direction."""

    source: str
    type: str
    target: str


@dataclass(frozen=True)
class Passage:
    """`source` is a document or a community's report. `chunk` is the id of the stored chunk."""

    text: str
    source: str
    heading: str = ""
    page: int | None = None
    chunk: str | None = None

    @property
    def place(self) -> str:
        """Where to look it up."""
        page = f"page {self.page}" if self.page else ""
        return ", ".join(filter(None, [self.source, page, self.heading.rpartition(" > ")[2]]))


def to_passage(chunk: Chunk) -> Passage:
    return Passage(chunk.text, chunk.source, chunk.heading, chunk.page, chunk.id)


@dataclass(frozen=True)
class Cypher:
    query: str
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """`nodes` answer the question, best first. `supporting` holds the other ends of `edges`.

    `details` has properties by node id, and `literals` any results that are not in the graph as
    nodes or edges. `columns` and `rows` are the answer as a table, with dates as ISO text.
    `total` is the size of the result before any cut. `correction` contradicts the
    question's premise. `reasoning` and `prose` are a model's words. `retriever` is the one that
    ran, if that is not the one asked for. `quotes` are the parts of passages that answer.
    `candidates` could replace the question's `unclear` words. Without those, they are readings.
    """

    status: Status = "answered"
    plan: Plan | None = None
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    supporting: tuple[Node, ...] = ()
    passages: tuple[Passage, ...] = ()
    quotes: tuple[Passage, ...] = ()
    value: int | float | bool | str | None = None
    details: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    edge_details: Mapping[Edge, Mapping[str, Any]] = field(default_factory=dict)
    literals: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Any, ...], ...] = ()
    steps: tuple[str, ...] = ()
    cypher: tuple[Cypher, ...] = ()
    truncated: bool = False
    total: int | None = None
    candidates: tuple[str, ...] = ()
    unclear: str = ""
    note: str = ""
    correction: str = ""
    reasoning: str = ""
    prose: str = ""
    retriever: str | None = None

    @property
    def items(self) -> list[str]:
        """The names that answer the question, and no others."""
        plan = self.plan
        if plan and (plan.returns in ("count", "exists") or isinstance(plan.select, Edges)):
            return []
        names = [node.name for node in self.nodes]
        if plan and plan.returns == "details":
            names += [str(self.details.get(n.id, {}).get(CATEGORY, n.type)) for n in self.nodes]
        return [*names, *self.literals]

    def names_by_id(self) -> dict[str, str]:
        return {node.id: node.name for node in (*self.nodes, *self.supporting)}
