"""The baseline `none`: the model answers from what it knows, and sees nothing of the graph."""

import re

from kgplatform.plan.evidence import Evidence, Node
from kgplatform.retrievers.context import Context

_SYSTEM = """\
Answer the question briefly from your own knowledge. End with a line that starts with ANSWER: and \
has just the names (separated by ;), or a number, or yes or no, or UNKNOWN."""


def retrieve(question: str, context: Context) -> Evidence:
    text = context.model.text(_SYSTEM, question)
    *before, verdict = re.split(r"(?i)\banswer\W{0,2}:", text)
    prose, verdict = " ".join(before).strip() or verdict.strip(), verdict.strip(" \n*.")
    if verdict.upper() in ("UNKNOWN", ""):
        return Evidence(status="not_found", note=prose)
    if not before and len(verdict.split()) > 1 and not context.find(verdict.split(";")[0]):
        return Evidence(prose=prose)  # Sentences, with no list that could be scored as names.
    if verdict.lower() in ("yes", "no"):
        return Evidence(value=verdict.lower() == "yes", prose=prose)
    if re.fullmatch(r"[0-9][0-9,]{0,17}", verdict):
        return Evidence(value=int(verdict.replace(",", "")), prose=prose)
    # The names are looked up only to be scored. One that the graph lacks is a hallucination.
    names = filter(None, (name.strip() for name in verdict.split(";")))
    nodes = (next(iter(context.find(name)), Node(name, name, "Unknown")) for name in names)
    return Evidence(nodes=tuple(dict.fromkeys(nodes)), prose=prose)
