"""Holds a sketch to the edges that a question states in the graph's own terms.

"A CITES edge from X" says that X is the source and one step away, whatever the model made of
the verb.
"""

import re
from collections import Counter
from dataclasses import replace

from kgplatform.language.reader.catalog import Catalog, Hop, Item
from kgplatform.language.reader.mentions import Question, Span
from kgplatform.language.reader.sketch import Sketch, Variable
from kgplatform.language.reader.values import UnreadError
from kgplatform.plan.tree import Direction

_EDGE = r"(?:edge|link|relationship|arrow|arc)s?"
_STATED = rf"(?<!\w)({{0}})\W* {_EDGE}\b|\b(?:{_EDGE} of type|through|via|along) \W*({{0}})(?!\w)"
_LIKE_A_TYPE = r"[A-Z]{4,}[A-Z_]*"
_BEFORE_A_NAME = r"(?<!\w)(from|to|into) (?:the |an? )?(?:{} )?(?:node )?(?:named |called )?\W*\Z"
_FAR = re.compile(
    r"\b(chain|path|hop|step|level|depth|indirect|transitiv|recursiv|eventual|ultimate|or more"
    r"|all the way|(?<!directly )reach)"
)


def as_stated(sketch: Sketch, question: Question, catalog: Catalog) -> Sketch:
    """Raises UnreadError if the sketch lacks a stated edge, or no name settles its direction."""
    stated = _stated_types(sketch, question, catalog)
    if not stated or sketch.form.endswith("path"):
        return sketch
    variables = list(dict.fromkeys(v for term in sketch.terms for v in term.variable.lineage))
    hops = {variable: variable.hop for variable in variables if variable.hop}
    along, names = sketch.reach.along, _names(sketch)
    edges = [*(hop.edge for hop in (*hops.values(), along) if hop), *sketch.reach.without]
    if missing := stated - Counter(edge.name for edge in edges):
        raise UnreadError(f"no reading has a place for '{next(iter(missing))}'")
    may_go_far = bool(_FAR.search(question.text))

    def settled(start: Span | None, hop: Hop, end: Span | None) -> Hop:
        source, target = hop.edge.ends
        if source is not target or hop.edge.name not in stated or "symmetric" in hop.edge.traits:
            return hop
        if direction := _direction(start, end, source, question):
            return Hop(hop.edge, direction)
        if re.search(r"\b(from|to)\b", question.text):
            raise UnreadError(f"the direction of {hop.edge.name} is unclear")
        return hop

    def changed(old: Variable) -> Variable:
        if not (old.parent and old.hop):
            return old
        hop = settled(names.get(old.parent), old.hop, names.get(old))
        is_deep = old.is_deep and (may_go_far or hop.edge.name not in stated)
        # One that has changed must not become the same as a sibling.
        copy = old.copy if (hop, is_deep) == (old.hop, old.is_deep) else -variables.index(old)
        return Variable(old.label, changed(old.parent), hop, is_deep, copy)

    along = along and settled(names.get(sketch.columns[0].variable), along, sketch.reach.name)
    return replace(sketch.with_variables(changed), reach=replace(sketch.reach, along=along))


def direction_of_any_type(sketch: Sketch, question: Question, catalog: Catalog) -> Direction:
    """Which way "the edges from X" run.

    Between two labels, or of a mutual relation, people say "from" of either end.
    """
    subject, reach = sketch.columns[0].variable, sketch.reach
    label = subject.label
    is_within = sketch.form.endswith("edges") and reach.label in (None, label)
    if not (is_within and re.search(rf"\b{_EDGE}( \w+){{0,2}} (from|to|into) ", question.text)):
        return "any"
    touching = [edge for edge in catalog.edges if label in edge.ends]
    loops = [edge for edge in touching if edge.ends == (label, label)]
    reaches_other_labels = not reach.label and len(loops) < len(touching)
    if reaches_other_labels or any("symmetric" in edge.traits for edge in loops):
        return "any"
    return _direction(_names(sketch).get(subject), reach.name, label, question) or "any"


def _stated_types(sketch: Sketch, question: Question, catalog: Catalog) -> Counter[str]:
    """How often each type is spelt out as an edge's. The graph may lack one."""
    known = {edge.name for edge in catalog.edges}
    pattern = _STATED.format("|".join([*map(re.escape, known), _LIKE_A_TYPE]))
    values = " ".join(question[span] for span in sketch.spans())
    found = ("".join(match) for match in re.findall(pattern, question.text))
    others = {name.upper() for name in known} - known
    return Counter(name for name in found if name not in values and name not in others)


def _names(sketch: Sketch) -> dict[Variable, Span]:
    return {t.term.variable: t.spans[0] for t in sketch.tests if t.spans and t.operator == "="}


def _direction(
    start: Span | None, end: Span | None, label: Item, question: Question
) -> Direction | None:
    """From the start to the end, as the "from" or "to" before either name has it."""
    pattern = _BEFORE_A_NAME.format(re.escape(label.name))
    for span, outward in ((start, ("from",)), (end, ("to", "into"))):
        if span and (found := re.search(pattern, question.around(span)[0], re.IGNORECASE)):
            return "out" if found[1].lower() in outward else "in"
    return None
