"""The model-free retriever: question, plan, Cypher. It declines rather than guesses.

Set wording with exact names is matched first, which loads nothing. The planner takes the rest.
"""

from dataclasses import replace

from kgplatform.core.graph import DEPENDS_ON
from kgplatform.language import set_wording
from kgplatform.language.linking.linker import Linker
from kgplatform.language.outcome import Understood, unsupported
from kgplatform.plan import Edges
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import pinned
from kgplatform.retrievers.context import Context

_MOST_WORDS = 100
_EXAMPLES = (
    "Try wording such as: What are the prerequisites for X? What depends on X? "
    "What is the prerequisite chain from X to Y? How does X relate to Y?"
)
_MOST_TYPES = 12


def retrieve(question: str, context: Context) -> Evidence:
    if verified := pinned.answer(question, context):
        return verified
    outcome = _read(question, context)
    if isinstance(outcome, Evidence):
        needs_hint = outcome.status == "unsupported" and not outcome.candidates
        return replace(outcome, note=f"{outcome.note} {_hint(context)}") if needs_hint else outcome
    return _run_rivals(outcome, context) if outcome.rivals else _run(outcome, context)


def _run_rivals(outcome: Understood, context: Context) -> Evidence:
    """Run every reading that fits the wording, and answer only if their results agree."""
    readings = (outcome, *outcome.rivals)
    results = [_run(reading, context) for reading in readings]
    found = [result for result in results if result.nodes or result.value]
    if len(set(map(_bare_answer, found))) == 1 and (outcome.alike or len(found) == len(results)):
        return found[0]
    return unsupported("it can be read in several ways", (each.plan for each in readings[:3]))


def _bare_answer(evidence: Evidence) -> object:
    """The value, edges or nodes alone, by which the results of rival readings are compared."""
    if evidence.value is not None:
        return evidence.value
    is_edges = evidence.plan and isinstance(evidence.plan.select, Edges)
    return frozenset(evidence.edges if is_edges else evidence.nodes)


def _run(outcome: Understood, context: Context) -> Evidence:
    evidence = context.run(outcome.plan)
    if outcome.otherwise and not evidence.nodes:
        other = context.run(outcome.otherwise)
        evidence = other if other.nodes else evidence
    return replace(evidence, note=" ".join(outcome.notes))


def _read(question: str, context: Context) -> Understood | Evidence:
    if not 0 < len(question.split()) <= _MOST_WORDS:
        return unsupported()
    linker = context.stored.derived(Linker)
    readings = set_wording.readings(question, linker, _has_prerequisites(context))
    if exact := set_wording.read_exactly(readings):
        return exact
    outcome = _read_everyday(question, context)
    if isinstance(outcome, Understood) or outcome.status == "ambiguous":
        return outcome
    return set_wording.read_loosely(readings, linker) or outcome


def _read_everyday(question: str, context: Context) -> Understood | Evidence:
    from kgplatform.language.planner import course
    from kgplatform.language.planner.graph import GraphReader
    from kgplatform.language.planner.tokens import Sentence

    stored, sentence = context.stored, Sentence.of(question)
    words = context.vocabulary.words.items()
    synonyms = tuple((name, phrase) for name, phrases in words for phrase in phrases)
    if stored.record.learning_graph:
        outcome = course.read(sentence, stored.derived(Linker))
        has_other_edges = any(pattern.type != DEPENDS_ON for pattern in context.schema.patterns)
        if has_other_edges and isinstance(outcome, Evidence) and outcome.status != "ambiguous":
            as_a_graph = stored.derived(GraphReader).read(sentence, synonyms)
            return outcome if isinstance(as_a_graph, Evidence) else as_a_graph
        return outcome
    outcome = stored.derived(GraphReader).read(sentence, synonyms)
    if isinstance(outcome, Evidence) and _has_prerequisites(context):
        as_a_course = course.read(sentence, stored.derived(Linker))
        return as_a_course if isinstance(as_a_course, Understood) else outcome
    return outcome


def _has_prerequisites(context: Context) -> bool:
    return context.stored.record.learning_graph or any(
        pattern.type == DEPENDS_ON for pattern in context.schema.patterns
    )


def _hint(context: Context) -> str:
    if context.stored.record.learning_graph:
        return _EXAMPLES
    types = list(dict.fromkeys(pattern.type for pattern in context.schema.patterns))
    if not types:
        return "On this graph, try: What is X?"
    listed = ", ".join(types[:_MOST_TYPES]) + (", ..." if len(types) > _MOST_TYPES else ".")
    return f"Try the graph's own words for its relationships: {listed}"
