"""The retriever with no language model: question, plan, Cypher. It declines rather than guesses.

Set wording with exact names is matched first, which loads nothing. The reader takes the rest.
"""

from dataclasses import replace
from functools import partial

from kgplatform.core.graph import DEPENDS_ON
from kgplatform.language import set_wording
from kgplatform.language.linking.linker import Linker
from kgplatform.language.outcome import Understood, unsupported
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers import alternatives, named_things, pinned
from kgplatform.retrievers.context import Context

_MOST_WORDS = 100
_EXAMPLES = (
    "Try wording such as: What are the prerequisites for X? What depends on X? "
    "What is the prerequisite chain from X to Y? How does X relate to Y?"
)
_MOST_TYPES = 12


def retrieve(question: str, context: Context) -> Evidence:
    if named_things.has_some(context.schema):
        return named_things.answer(question, context, partial(_planned, question, context))
    return _planned(question, context)


def _planned(question: str, context: Context) -> Evidence:
    evidence = pinned.answer(question, context) or _read(question, context)
    needs_hint = evidence.status == "unsupported" and not evidence.candidates
    return replace(evidence, note=f"{evidence.note} {_hint(context)}") if needs_hint else evidence


def _read(question: str, context: Context) -> Evidence:
    if not any(map(str.isalnum, question)) or len(question.split()) > _MOST_WORDS:
        return unsupported()
    linker = context.stored.derived(Linker)
    if exact := set_wording.read(question, linker, _has_prerequisites(context)):
        return exact if isinstance(exact, Evidence) else run(context, exact)
    from kgplatform.language.reader.reader import readers

    reader = context.stored.derived(readers)(context.vocabulary)
    return reader.answer(question, context.options.previous, partial(run, context))


def run(context: Context, understood: Understood) -> Evidence:
    evidence = alternatives.run(understood.plan, context)
    if understood.otherwise and not evidence.nodes:
        other = context.run(understood.otherwise)
        evidence = other if other.nodes else evidence
    return replace(evidence, note=" ".join(filter(None, [evidence.note, *understood.notes])))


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
