"""Questions to a graph that rules found in a text. Its edges say only "named in one sentence"."""

import re
from collections.abc import Callable
from typing import Literal

from kgplatform import plan
from kgplatform.core.schema import Schema
from kgplatform.core.text import BY_RULE, MENTIONED_WITH
from kgplatform.language.english.words import refers_back
from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text import question_types

_DECLINED = Evidence(
    status="unsupported",
    note="This graph knows only which things the text names together. Try: What is related to X?",
)
_FURTHER = re.compile(r"\b(path|reach|hop|step|edge|shortest)", re.IGNORECASE)


def has_some(schema: Schema) -> bool:
    keys = (*(n.properties for n in schema.labels), *(p.properties for p in schema.patterns))
    return any(BY_RULE in each for each in keys)


def answer(question: str, context: Context, planned: Callable[[], Evidence]) -> Evidence:
    """The planner's answer, unless it would take such an edge for who did what."""
    if refers_back(question) or question_types.counts_the_graph(question):
        return planned()
    linker, unnamed = context.stored.derived(Linker), question
    mentions = (
        linker.nodes.mentions(question) if question_types.speaks_of_the_graph(question) else []
    )
    for each in reversed(mentions):
        unnamed = f"{unnamed[: each.start]} {unnamed[each.end :]}"
    if question_types.asks_only_for_links(unnamed):
        if len(mentions) != 1 or len(mentions[0].things) != 1 or _FURTHER.search(unnamed):
            return planned()
        node, words = mentions[0].things[0], unnamed.lower()
        labels = (each.name for each in context.schema.labels if f"{each.name.lower()}s" in words)
        step = plan.Step(direction="any", label=next(labels, None))
        returns: Literal["count", "elements"] = "count" if "many" in words else "elements"
        return context.run(plan.Plan(plan.Walk(plan.Anchor(node.id, node.name), step), returns))
    if all(pattern.type == MENTIONED_WITH for pattern in context.schema.patterns):
        return _DECLINED
    found = planned()
    followed = f"{found.plan!r} {[edge.type for edge in found.edges]}"
    return _DECLINED if repr(MENTIONED_WITH) in followed else found
