"""`auto`: the model-free planner when it is sure, the text for explanations, and then a model."""

from dataclasses import replace

from kgplatform.core.graph import DEFAULT_TYPE
from kgplatform.core.text import BY_RULE
from kgplatform.language.english.words import refers_back, stems
from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import ckg, graphrag, hybrid, text2cypher
from kgplatform.retrievers.agents import tool_agents
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text import question_types
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import Corpus

_HINT = "With KG_MODEL set, a language model takes such questions."


def retrieve(question: str, context: Context) -> Evidence:
    planned = ckg.retrieve(question, context)
    if planned.status != "answered" and refers_back(question):
        return _by("ckg", "only the planner sees the answer before", planned)
    if context.stored.record.text and (from_text := _from_text(question, context, planned)):
        return from_text
    if planned.status != "unsupported":
        return _by("ckg", "the planner understood the question", planned)
    if not context.has_model:
        return _by("ckg", "no model is set", replace(planned, note=f"{planned.note} {_HINT}"))
    mentions = context.stored.derived(Linker).nodes.mentions(question)
    if len(mentions) <= 1:
        why = "the planner did not understand it, and it names at most one thing"
        return _by_model("text2cypher", why, text2cypher.retrieve(question, context))
    why = "the planner did not understand it, and it names several things"
    return _by_model("cot-agent", why, tool_agents.chain_of_thought(question, context))


def _from_text(question: str, context: Context, planned: Evidence) -> Evidence | None:
    """Answer from the text. None if it does not suit the question, or the graph does better."""
    stored = context.stored
    corpus, has_own_graph = stored.derived(Corpus), not stored.record.is_from_text
    if _guesses_at_a_relationship(question, planned, context):
        planned = Evidence(status="unsupported")
    if planned.status == "answered":
        if not _gains_from_text(planned, stored):
            return None
        found = hybrid.after_planning(question, context, planned)
        return _by("hybrid", "the planner understood the question, and the text adds to it", found)
    if has_own_graph and question_types.asks_for_structure(question):
        return None
    if stored.nodes and question_types.counts_the_graph(question):
        return None
    if corpus.entities and _is_for_the_entities(question, stored):
        found = graphrag.retrieve(question, context)
        if found.status == "answered" or not corpus.documents:
            return _by("graphrag", "it is for the extracted graph", found)
    found = hybrid.after_planning(question, context, planned)
    is_missed_by_name = planned.status != "unsupported" and bool(stored.nodes)
    if found.status != "answered":
        is_for_the_graph = has_own_graph and not question_types.asks_for_an_explanation(question)
        if is_missed_by_name or (is_for_the_graph and not found.passages):
            return None
    elif is_missed_by_name and has_own_graph and not _has_the_name(question, found):
        return None
    return _by("hybrid", "the graph has no exact answer, and the domain has text", found)


def _guesses_at_a_relationship(question: str, planned: Evidence, context: Context) -> bool:
    """Whether the planner took a verb for an imported graph's one type, which has no meaning."""
    is_guessable = (
        context.stored.record.is_imported and DEFAULT_TYPE not in context.vocabulary.words
    )
    follows_edges = repr(DEFAULT_TYPE) in repr(planned.plan)
    return is_guessable and follows_edges and not question_types.speaks_of_links(question)


def _gains_from_text(planned: Evidence, domain: Domain) -> bool:
    if planned.plan and planned.plan.returns == "details":
        return domain.record.is_imported or bool(domain.derived(Corpus).documents)
    return domain.record.is_from_text and hybrid.is_about_a_pair(planned)


def _is_for_the_entities(question: str, domain: Domain) -> bool:
    """Whether the extracted graph suits the question better than the chunks do."""
    corpus = domain.derived(Corpus)
    if not corpus.documents:
        return True
    if question_types.is_about_the_whole(question):
        # Themes that rules found are only lists of names, and say nothing about a subject.
        has_reports = any(each.written_by != BY_RULE for each in corpus.communities.values())
        return has_reports or question_types.asks_what_the_text_is_about(question)
    is_a_look_up = domain.record.is_imported and not question_types.asks_for_an_explanation(
        question
    )
    return is_a_look_up and bool(domain.derived(Linker).count(question))


def _has_the_name(question: str, found: Evidence) -> bool:
    """Whether one passage has every word of the name that the graph could not link."""
    name = question_types.name_asked_for(question)
    return any(name <= stems(f"{each.heading} {each.text}") for each in found.passages)


def _by_model(retriever: str, reason: str, evidence: Evidence) -> Evidence:
    """A model is wrong more often than the planner, so the answer's own text says who gave it."""
    note = f"The planner was not sure, so a language model took this question ({retriever})."
    return _by(retriever, reason, replace(evidence, note=f"{evidence.note} {note}".lstrip()))


def _by(retriever: str, reason: str, evidence: Evidence) -> Evidence:
    step = f"Ran {retriever}: {reason}."
    return replace(evidence, retriever=retriever, steps=(step, *evidence.steps))
