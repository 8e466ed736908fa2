"""Turns the structures that RDF and OWL build from blank nodes into plain statements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kgplatform.core.graph import Scalar
from kgplatform.formats.rdf.terms import BLANK, OWL, RDF, RDFS, SKOS, Literal, Term, Triple

TYPE, SUBCLASS = RDF + "type", RDFS + "subClassOf"

_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_QUANTIFIERS = {"someValuesFrom": "some", "allValuesFrom": "only", "hasValue": "value"}
_CARDINALITIES = {
    "minQualifiedCardinality": "min",
    "maxQualifiedCardinality": "max",
    "qualifiedCardinality": "exactly",
}


class Statement(NamedTuple):
    """What is said of a resource. `details` become the properties of an edge."""

    predicate: str
    value: Term
    details: Mapping[str, Scalar] = {}


class Statements:
    """The statements about each resource.

    Attributes:
        about: It leaves out the blank nodes that were only a list, a restriction or a note.
        skipped_notes: How many notes on axioms were left out.
    """

    def __init__(self, triples: Iterable[Triple]) -> None:
        self._values: dict[Term, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in triples:
            self._values[subject][predicate].append(value)
        self._folded: set[Term] = set()
        notes = [node for node in self._values if self._one(node, OWL + "annotatedSource")]
        for note in notes:
            self._fold_with_parts(note)
        self.skipped_notes = len(notes)
        said = {str(subject): list(self._of(subject)) for subject in self._values}
        self.about = {node: each for node, each in said.items() if node not in self._folded}
        waiting = list(self.about)
        for node in waiting:
            for _, value, _ in self.about[node]:  # Another statement may need a folded node.
                if isinstance(value, str) and value in said and value not in self.about:
                    self.about[value] = said[value]
                    waiting.append(value)

    def _of(self, subject: Term) -> Iterator[Statement]:
        for predicate, values in self._values[subject].items():
            for value in values:
                if predicate in (SUBCLASS, OWL + "equivalentClass", TYPE):
                    yield from self._class_statements(predicate, value)
                elif predicate == OWL + "intersectionOf" and not _is_blank(subject):
                    for member in self._members(value) or [value]:
                        yield from self._class_statements(SUBCLASS, member)
                elif predicate.startswith(_SKOS_XL) and (
                    text := self._one(value, _SKOS_XL + "literalForm")
                ):
                    yield Statement(predicate.replace(_SKOS_XL, SKOS), text)
                    if self._values[value].keys() <= {TYPE, _SKOS_XL + "literalForm"}:
                        self._folded.add(value)
                    else:
                        yield Statement(predicate, value)
                elif (members := self._members(value)) is not None:
                    for position, member in enumerate(members, start=1):
                        yield Statement(predicate, member, {"position": position})
                else:
                    yield Statement(predicate, value)

    def _class_statements(self, predicate: str, expression: Term) -> Iterator[Statement]:
        """Whatever is in an intersection of classes is in each of them."""
        parts = _is_blank(expression) and self._one(expression, OWL + "intersectionOf")
        if parts and (members := self._members(parts)):
            self._folded.add(expression)
            predicate = TYPE if predicate == TYPE else SUBCLASS
        else:
            members = [expression]
        for member in members:
            yield self._restriction(member) or Statement(predicate, member)

    def _restriction(self, node: Term) -> Statement | None:
        """Returns `hasTopping some Cheese` as a statement. `max 0 Cheese` is no such link."""
        predicate = self._one(node, OWL + "onProperty")
        if not _is_blank(node) or not isinstance(predicate, str) or _is_blank(predicate):
            return None
        found = [(word, self._one(node, OWL + key)) for key, word in _QUANTIFIERS.items()]
        for key, word in _CARDINALITIES.items():
            count = self._one(node, OWL + key)
            if isinstance(count, Literal) and count.value not in (0, "0"):
                found.append((f"{word} {count.value}", self._one(node, OWL + "onClass")))
        for word, value in found:
            if value is not None:
                self._folded.add(node)
                return Statement(predicate, value, {"restriction": word})
        return None

    def _members(self, node: Term | None) -> list[Term] | None:
        """Returns the items of a list, or None if the node is not a well-formed list."""
        cells: dict[Term, Term] = {}
        while node != RDF + "nil":
            if node is None or node in cells or (first := self._one(node, RDF + "first")) is None:
                return None
            cells[node] = first
            node = self._one(node, RDF + "rest")
        self._folded.update(cells)
        return list(cells.values())

    def _fold_with_parts(self, node: Term) -> None:
        parts = [node]
        for part in parts:
            if _is_blank(part) and part not in self._folded:
                self._folded.add(part)
                for predicate, values in self._values.get(part, {}).items():
                    parts += values if predicate != OWL + "annotatedSource" else []

    def _one(self, node: Term, predicate: str) -> Term | None:
        return next(iter(self._values.get(node, {}).get(predicate, ())), None)


def _is_blank(term: Term) -> bool:
    return isinstance(term, str) and term.startswith(BLANK)
