"""The bodies that the HTTP API takes. None can name a file, a model or a write."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from kgplatform.core.settings import DEFAULT_RESULT_LIMIT
from kgplatform.plan.evidence import Edge
from kgplatform.retrievers.registry import AUTO
from kgplatform.serve import limits
from kgplatform.view.drawing import MOST_EDGES

Concepts = Annotated[limits.Names, Field(description="Each by its name, or as `#id`.")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    domain: limits.Name | None = Field(None, description="May be left out if only one is loaded.")


class PreviousAnswer(BaseModel):
    """The answer before, for a follow-up. Its other keys are ignored."""

    ids: limits.AnswerIds
    truncated: bool = False


class AskRequest(_Request):
    question: limits.Question
    retriever: limits.Name = AUTO
    limit: limits.Rows = DEFAULT_RESULT_LIMIT
    previous: PreviousAnswer | None = None
    explain: bool = Field(False, description="Add `explained`: the Cypher, ready to paste.")
    extras: bool = Field(False, description="Add `extras`: what a page shows beside the answer.")
    reading: limits.Name | None = Field(None, description="From a choice: how to read it.")


class PlanRequest(_Request):
    goals: Concepts = Field(min_length=1)
    mastered: Concepts = []


class RecommendRequest(_Request):
    mastered: Concepts = []
    question: limits.Question | None = None
    strategy: limits.Name = "hybrid"
    k: limits.Hits = 5


class SubgraphRequest(_Request):
    """With neither `ids` nor `around`: the whole domain, or its schema if that is too large."""

    ids: limits.Ids = []
    around: limits.Centres = Field([], description="Ids of nodes to draw with their neighbours.")
    edges: Annotated[list[Edge], Field(max_length=MOST_EDGES)] | None = Field(
        None, description="Draw only these. By default, all that join the nodes."
    )
    of_schema: bool = Field(False, alias="schema", description="Draw the schema instead.")


class CypherRequest(_Request):
    domain: limits.Name | None = Field(
        None, description="Match only this domain. Without it, the query sees the whole database."
    )
    query: limits.Query
    parameters: dict[str, JsonValue] = {}
    limit: limits.Rows = DEFAULT_RESULT_LIMIT
