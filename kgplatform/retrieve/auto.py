"""`auto`: the model-free planner when it is sure, the text for explanations, and then a model."""

import re
from dataclasses import replace

from kgplatform.evidence import Evidence
from kgplatform.retrieve import ckg, text2cypher
from kgplatform.retrieve.agents import crawlers
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.linker import Linker
from kgplatform.retrieve.text import graphrag, hybrid
from kgplatform.retrieve.text.words import stems
from kgplatform.store.corpus import Corpus

_SEVERAL_STEPS = re.compile(
    r"n't|\b(not|no|non|except|other than|apart|without|both|also|common|share[ds]?"
    r"|path|route|chain|indirect\w*|\w+ (that|who|whose) )\b",
    re.IGNORECASE,
)
_ASKS_FOR_AN_EXPLANATION = re.compile(
    r"^\W*(why|explain|describe|define|summari[sz]e|how (?!many|much))", re.IGNORECASE
)
# Passages would only look like an answer to these.
_ABOUT_THE_GRAPH = re.compile(
    r"\b(prereq\w*|concepts?|categor(y|ies)|unlocks?|dependents|dependencies"
    r"|(learn|study|know|master)\w* (before|first|after|next))\b",
    re.IGNORECASE,
)
_HINT = "With KG_MODEL set, a language model takes such questions."


def retrieve(question: str, context: Context) -> Evidence:
    planned = ckg.retrieve(question, context)
    if context.stored.record.text and (from_text := _from_text(question, context, planned)):
        return from_text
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


def _from_text(question: str, context: Context, planned: Evidence) -> Evidence | None:
    """None if the question is not one for the text, or the graph has a better reply."""
    corpus, has_own_graph = context.stored.derived(Corpus), not context.stored.record.is_from_text
    explains = bool(_ASKS_FOR_AN_EXPLANATION.match(question))
    if planned.status == "answered":
        if not (planned.plan and planned.plan.returns == "details" and corpus.documents):
            return None
    elif has_own_graph and not explains and _ABOUT_THE_GRAPH.search(question):
        return None
    elif corpus.entities and (graphrag.is_about_the_whole(question) or not corpus.documents):
        return _by(
            "graphrag", "it is for the extracted graph", graphrag.retrieve(question, context)
        )
    found = hybrid.after_planning(question, context, planned)
    if planned.status in ("not_found", "ambiguous"):
        # The graph lacks the name or has it twice, so the text must use every word of the question.
        asked = stems(question)
        is_there = any(asked <= stems(f"{each.heading} {each.text}") for each in found.passages)
        if not is_there and ((has_own_graph and not explains) or found.status != "answered"):
            return None if context.stored.nodes else _by("hybrid", "it has only text", found)
    elif found.status != "answered" and has_own_graph and not explains:
        return None
    return _by("hybrid", "it asks for an explanation, and the domain has text", found)


def _by(retriever: str, reason: str, evidence: Evidence) -> Evidence:
    return replace(
        evidence, retriever=retriever, steps=(f"Ran {retriever}: {reason}.", *evidence.steps)
    )
