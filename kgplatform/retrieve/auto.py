"""`auto`: the model-free planner when it is sure, and a model only for what is left."""

import re
from dataclasses import replace

from kgplatform.evidence import Evidence
from kgplatform.retrieve import ckg, text2cypher
from kgplatform.retrieve.agents import crawlers
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.linker import Linker

_SEVERAL_STEPS = re.compile(
    r"n't|\b(not|no|non|except|other than|apart|without|both|also|common|share[ds]?"
    r"|path|route|chain|indirect\w*|\w+ (that|who|whose) )\b",
    re.IGNORECASE,
)
_HINT = "With KG_MODEL set, a language model takes such questions."


def retrieve(question: str, context: Context) -> Evidence:
    planned = ckg.retrieve(question, context)
    if planned.status != "unsupported":
        return _by("ckg", "the planner understood the question", planned)
    if not context.has_model:
        return _by("ckg", "no model is set", replace(planned, note=f"{planned.note} {_HINT}"))
    mentions = context.stored.derived(Linker).nodes.mentions(question)
    if len(mentions) <= 1 and not _SEVERAL_STEPS.search(question):
        why = "the planner did not understand it, and it is a single look-up"
        return _by("text2cypher", why, text2cypher.retrieve(question, context))
    why = "the planner did not understand it, and it takes several steps"
    return _by("cot-agent", why, crawlers.chain_of_thought(question, context))


def _by(retriever: str, reason: str, evidence: Evidence) -> Evidence:
    return replace(
        evidence, retriever=retriever, steps=(f"Ran {retriever}: {reason}.", *evidence.steps)
    )
