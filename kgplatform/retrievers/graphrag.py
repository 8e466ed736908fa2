"""`graphrag`: picks local search for a question about something, and global for one about all."""

from dataclasses import replace

from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import graphrag_global, graphrag_local
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.graphrag_local import entities_of
from kgplatform.retrievers.text import question_types

LOCAL, GLOBAL = "graphrag-local", "graphrag-global"


def retrieve(question: str, context: Context) -> Evidence:
    names_something = entities_of(context.stored).derived(Linker).count(question)
    is_wide = question_types.is_about_the_whole(question) or not question_types.subject_of(question)
    if question_types.asks_for_themes(question) or (is_wide and not names_something):
        name, evidence = GLOBAL, graphrag_global.retrieve(question, context)
    else:
        name, evidence = LOCAL, graphrag_local.retrieve(question, context)
    return replace(evidence, steps=(f"Ran {name}.", *evidence.steps))
