"""What the HTTP API returns. Answers, plans and recommendations are as `--json` prints them."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import from_json, to_json

from kgplatform.answer.answer import Usage
from kgplatform.core.schema import Schema
from kgplatform.plan.evidence import Cypher, Edge, Node, Passage, Status
from kgplatform.serve.extras import Extras
from kgplatform.store.read.elements import Relation
from kgplatform.teach.recommendation import Suggestion
from kgplatform.teach.study_step import StudyStep

# JSON has no NaN or infinity, and null would say that there is no value.
_AS_JSON = BeforeValidator(lambda value: from_json(to_json(value, inf_nan_mode="strings")))
Values = Annotated[dict[str, Any], _AS_JSON]


class _Reply(BaseModel):
    """A later release may add keys."""

    model_config = ConfigDict(extra="allow")


class Failure(_Reply):
    detail: str


class DomainSummary(_Reply):
    name: str
    nodes: int
    edges: int
    kind: str
    embedder: str | None


class Domains(_Reply):
    domains: list[DomainSummary]
    model: str | None = Field(description="The language model that this server may call.")


class Category(_Reply):
    category: Any
    name: Any
    nodes: int


class DomainDetails(DomainSummary):
    categories: list[Category]
    shape: Schema = Field(alias="schema")
    properties: dict[str, dict[str, str]] = Field(description="By label, with `id` and `name`.")


class Hit(_Reply):
    id: str
    name: str
    type: str
    score: float
    hint: str = Field(description="What tells it from the other hits of its name, if any.")


class Hits(_Reply):
    nodes: list[Hit]


class NodeDetails(_Reply):
    node: Node
    properties: Values
    relations: list[Relation]
    passages: list[Passage]


class Answer(_Reply):
    question: str
    status: Status
    reading: str
    text: str
    items: list[str]
    ids: list[str]
    value: Annotated[bool | int | float | str | None, _AS_JSON]
    columns: list[str]
    rows: Annotated[list[list[Any]], _AS_JSON]
    nodes: list[Node]
    edges: list[Edge]
    passages: list[Passage]
    cypher: list[Cypher]
    plain_cypher: str
    truncated: bool
    total: int | None
    candidates: list[str]
    citations: list[dict[str, Any]]
    steps: list[str]
    error: str | None
    retriever: str
    usage: Usage
    explained: str | None = None
    extras: Extras | None = None


@dataclass(frozen=True)
class Step(StudyStep):
    __doc__ = StudyStep.__doc__


class StudyPlan(_Reply):
    items: list[str]
    ids: list[str]
    stages: list[list[str]]
    steps: list[Step]
    goals: list[Node]
    edges: list[Edge]
    mastered: list[Node]
    cycles: list[list[str]]
    notes: list[str]


class Recommendation(_Reply):
    items: list[str]
    ids: list[str]
    strategy: str
    suggestions: list[Suggestion]
    nodes: list[Node]
    edges: list[Edge]
    notes: list[str]


class Table(_Reply):
    """`nodes` and `edges` are those in the rows, if the query was for one domain."""

    columns: list[str]
    rows: list[Values]
    truncated: bool
    nodes: list[Node]
    edges: list[Edge]
