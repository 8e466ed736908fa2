"""Checks what a question takes for granted, since models go along with a false premise."""

import re
from dataclasses import replace
from itertools import pairwise

from kgplatform.core.graph import DEPENDS_ON
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.linker import Linker
from kgplatform.plan import Anchor, Edges, Path, Plan, Step
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.retrievers.context import Context

_ASSUMES = re.compile(r"\s*((explain )?why|since|given|because|how come|now that)\b", re.IGNORECASE)
_DENIES = re.compile(
    r"n['\N{RIGHT SINGLE QUOTATION MARK}]t\b|\b(not|never|cannot|false|wrong|untrue)\b"
)
_FILLERS = {"a", "an", "the", "is", "are", "was", "were", "has", "have", "had", "edge", "to", "by"}
# Everyday ways to say DEPENDS_ON, and whether the dependent is named first.
_DEPENDENCY_PHRASES = {
    **dict.fromkeys(["require", "need", "builds on", "relies on", "rely on"], True),
    **dict.fromkeys(["prerequisite of", "prerequisite for", "come before"], False),
}


def contradiction(question: str, context: Context) -> Evidence | None:
    """Evidence against an assumed "A verb B", if the verb is a type and that edge is absent."""
    if not _ASSUMES.match(question) or _DENIES.search(question):
        return None
    for first, second in pairwise(context.stored.derived(Linker).nodes.mentions(question)):
        claim = _claim(question[first.end : second.start], context)
        if claim and len(first.things) == len(second.things) == 1:
            edge_type, forward = claim
            source, target = (first.things + second.things)[:: 1 if forward else -1]
            if not _holds(source, edge_type, target, context):
                return _against(source, edge_type, target, context)
    return None


def _claim(between: str, context: Context) -> tuple[str, bool] | None:
    """The type and direction that the words between two names assert, if they are only a verb."""
    phrases = {pattern.type: (pattern.type, True) for pattern in context.schema.patterns}
    if DEPENDS_ON in phrases:
        phrases |= {words: (DEPENDS_ON, forward) for words, forward in _DEPENDENCY_PHRASES.items()}
    for phrase, (edge_type, forward) in phrases.items():
        if _stems(between) and _stems(between) == _stems(phrase):
            is_turned = ("by" in folded(between).split()) != ("by" in _words(phrase))
            return edge_type, forward != is_turned
    return None


def _words(text: str) -> list[str]:
    return folded(text.replace("_", " ")).split()


def _stems(text: str) -> list[str]:
    return [re.sub(r"(ed|es|e|s)$", "", word) for word in _words(text) if word not in _FILLERS]


def _holds(source: Node, edge_type: str, target: Node, context: Context) -> bool:
    a, b = Anchor(source.id), Anchor(target.id)
    if edge_type == DEPENDS_ON:
        return bool(context.run(Plan(Path(a, b, Step(edge_type)), "exists")).value)
    # A symmetric edge is stored once, so between two nodes of one label either way will do.
    step = Step(edge_type, "any" if source.type == target.type else "out")
    return bool(context.run(Plan(Edges(a, step, b), "exists")).value)


def _against(source: Node, edge_type: str, target: Node, context: Context) -> Evidence:
    actual = context.run(Plan(Edges(Anchor(source.id, source.name), Step(edge_type))))
    verb = edge_type.lower().replace("_", " ")
    note = (
        f"The question assumes that {source.name} {verb} {target.name}. The graph does not say so."
    )
    return replace(actual, value=False, correction=note, steps=("Checked the question's premise.",))
