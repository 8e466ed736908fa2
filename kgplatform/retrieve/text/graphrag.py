"""`graphrag`: picks local search for a question about something, and global for one about all."""

from dataclasses import replace

from kgplatform.evidence import Evidence
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.text import graphrag_global, graphrag_local
from kgplatform.retrieve.text.graphrag_local import entities_of
from kgplatform.retrieve.text.mentions import Mentions
from kgplatform.retrieve.text.wording import asks_for_themes, is_about_the_whole, subject_of

LOCAL, GLOBAL = "graphrag-local", "graphrag-global"


def retrieve(question: str, context: Context) -> Evidence:
    names_something = entities_of(context.stored).derived(Mentions).count(question)
    is_wide = is_about_the_whole(question) or not subject_of(question)
    if asks_for_themes(question) or (is_wide and not names_something):
        name, evidence = GLOBAL, graphrag_global.retrieve(question, context)
    else:
        name, evidence = LOCAL, graphrag_local.retrieve(question, context)
    return replace(evidence, steps=(f"Ran {name}.", *evidence.steps))
