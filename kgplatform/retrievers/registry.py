"""The retrievers by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from kgplatform.core.errors import UsageError
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import (
    auto,
    bm25,
    ckg,
    graphrag,
    graphrag_global,
    graphrag_local,
    hybrid,
    no_retrieval,
    rag,
    random_baseline,
    text2cypher,
)
from kgplatform.retrievers.agents import kg_agent, tool_agents
from kgplatform.retrievers.context import Context

Retrieve: TypeAlias = Callable[[str, Context], Evidence]

AUTO, NONE = "auto", "none"
BASELINES = ("rag", "bm25", "random", NONE)
OF_TEXT = ("rag", "bm25", "hybrid", "graphrag", graphrag.LOCAL, graphrag.GLOBAL)


@dataclass(frozen=True)
class Retriever:
    """A retriever's entry. `model_calls` is its typical number for a question, for estimates.

    A baseline gets no help from the graph: not even the check of a question's premise.
    """

    name: str
    retrieve: Retrieve
    needs_model: bool = False
    model_calls: int = 0
    writes_prose: bool = False
    checks_premise: bool = False


RETRIEVERS = {
    retriever.name: retriever
    for retriever in (
        Retriever(AUTO, auto.retrieve, model_calls=2, checks_premise=True),
        Retriever("ckg", ckg.retrieve, checks_premise=True),
        Retriever("rag", rag.retrieve, model_calls=1, writes_prose=True),
        Retriever("bm25", bm25.retrieve, model_calls=1, writes_prose=True),
        Retriever("hybrid", hybrid.retrieve, False, 1, writes_prose=True, checks_premise=True),
        Retriever("graphrag", graphrag.retrieve, model_calls=2, writes_prose=True),
        Retriever(graphrag.LOCAL, graphrag_local.retrieve, model_calls=1, writes_prose=True),
        Retriever(graphrag.GLOBAL, graphrag_global.retrieve, model_calls=3, writes_prose=True),
        Retriever("text2cypher", text2cypher.retrieve, True, 2, checks_premise=True),
        Retriever("semantic-agent", tool_agents.semantic, True, 4, checks_premise=True),
        Retriever("cot-agent", tool_agents.chain_of_thought, True, 2, checks_premise=True),
        Retriever("kg-agent", kg_agent.retrieve, True, 6, writes_prose=True, checks_premise=True),
        Retriever("random", random_baseline.retrieve),
        Retriever(NONE, no_retrieval.retrieve, True, 1),
    )
}


def retriever_named(name: str) -> Retriever:
    if name not in RETRIEVERS:
        raise UsageError(f"There is no retriever '{name}'. Choose from: {', '.join(RETRIEVERS)}.")
    return RETRIEVERS[name]
