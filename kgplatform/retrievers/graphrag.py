"""`graphrag`: picks local search for a question about something, and global for one about all."""

from dataclasses import replace

from kgplatform.language.linking.mentions import Mentions
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import graphrag_global, graphrag_local
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.graphrag_local import entities_of
from kgplatform.retrievers.text.question_types import (
    asks_for_themes,
    is_about_the_whole,
    subject_of,
)

LOCAL, GLOBAL = "graphrag-local", "graphrag-global"


def retrieve(question: str, context: Context) -> Evidence:
    names_something = entities_of(context.stored).derived(Mentions).count(question)
    is_wide = is_about_the_whole(question) or not subject_of(question)
    if asks_for_themes(question) or (is_wide and not names_something):
        name, evidence = GLOBAL, graphrag_global.retrieve(question, context)
    else:
        name, evidence = LOCAL, graphrag_local.retrieve(question, context)
    return replace(evidence, steps=(f"Ran {name}.", *evidence.steps))
