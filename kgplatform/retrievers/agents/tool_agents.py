"""The two tool-using agents. They differ only in their tools and their examples."""

import re

from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.agents import demonstrations, tools
from kgplatform.retrievers.agents.loop import run_agent
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.prompts import schema_text, with_names

SEMANTIC_TOOLS: tuple[tools.GraphTool, ...] = (
    tools.search,
    tools.neighbors,
    tools.submit,
    tools.decline,
)
COT_TOOLS: tuple[tools.GraphTool, ...] = (
    *(tools.neighbors, tools.edges, tools.combine, tools.common, tools.most),
    *(tools.lookup, tools.path, tools.search, tools.submit, tools.decline),
)

_NAMES_EDGES = re.compile(r"\b(edges|links|relations|relationships?|connections?)\b", re.IGNORECASE)


def semantic(question: str, context: Context) -> Evidence:
    turns = [*demonstrations.SEMANTIC, _graph(context), question]
    return run_agent(question, turns, SEMANTIC_TOOLS, context)


def chain_of_thought(question: str, context: Context) -> Evidence:
    prompt = with_names(question, context)
    prompt += "\nFor edges, call edges." if _NAMES_EDGES.search(question) else ""
    turns = [*demonstrations.CHAIN_OF_THOUGHT, _graph(context), prompt]
    return run_agent(question, turns, COT_TOOLS, context)


def _graph(context: Context) -> str:
    return f"Those were examples. Now the real graph:\n{schema_text(context)}"
