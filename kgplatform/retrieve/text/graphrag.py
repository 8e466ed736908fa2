"""`graphrag`: picks local search for a question about something, and global for one about all."""

import re
from dataclasses import replace

from kgplatform.evidence import Evidence
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.text import graphrag_global, graphrag_local
from kgplatform.retrieve.text.graphrag_local import entities_of
from kgplatform.retrieve.text.mentions import Mentions

LOCAL, GLOBAL = "graphrag-local", "graphrag-global"

_ABOUT_THE_WHOLE = re.compile(
    r"\b(themes?|topics|overall|overview|summar\w+|as a whole|in general|trends|takeaways|list all"
    r"|(main|major|key|top|central|recurring|most important) \w+s)\b"
    r"|\bwhat (is|are) (this|these|it|the)( \w+)? about\b",
    re.IGNORECASE,
)


def is_about_the_whole(question: str) -> bool:
    return bool(_ABOUT_THE_WHOLE.search(question))


def retrieve(question: str, context: Context) -> Evidence:
    names_something = entities_of(context.stored).derived(Mentions).count(question)
    asks_for_themes = re.search(r"\b(themes?|topics)\b", question, re.IGNORECASE)
    if asks_for_themes or (is_about_the_whole(question) and not names_something):
        name, evidence = GLOBAL, graphrag_global.retrieve(question, context)
    else:
        name, evidence = LOCAL, graphrag_local.retrieve(question, context)
    return replace(evidence, steps=(f"Ran {name}.", *evidence.steps))
