"""Shows a node's name where a sketch has only its id or first name, which nobody asked for."""

from dataclasses import replace

from kgplatform.language.english.words import stems
from kgplatform.language.reader.catalog import Hop
from kgplatform.language.reader.links import Linked
from kgplatform.language.reader.sketch import Sketch, Term, Variable


def with_names(sketch: Sketch, linked: Linked) -> Sketch:
    """The name takes the column's place, and the column stays beside it."""
    for place, term in enumerate(sketch.columns if sketch.form == "table" else ()):
        node = None if term.function or term.part else _stood_for(term, sketch, linked)
        others = [each for each in sketch.columns if each is not term and each.variable == node]
        is_shown = any("naming" in each.item.traits or not each.item.owner for each in others)
        if node and node.label.has_names and not is_shown:
            columns = (
                *sketch.columns[:place],
                Term(node, node.label),
                *sketch.columns[place + 1 :],
            )
            return replace(sketch, columns=columns, extra_columns=(term,))
    return sketch


def _stood_for(term: Term, sketch: Sketch, linked: Linked) -> Variable | None:
    """The node whose part of a name, foreign key or key this is, unless that was asked for."""
    item, variable = term.item, term.variable
    if item.owner is not variable.label:
        return None
    if "naming" in item.traits:
        is_part = "naming" in variable.label.traits
        return variable if is_part and not linked.speaks_of(item) else None
    if stems(f"id {item.words[0].split()[-1]}") & stems(linked.question.text):
        return None
    if item.link and any(each.is_aggregate for each in sketch.terms):
        is_back = variable.hop == Hop(item.link, "in")
        return (
            variable.parent
            if is_back
            else Variable(item.link.ends[1], variable, Hop(item.link, "out"))
        )
    return variable if "key" in item.traits and "unique" in item.traits else None
