"""Collects concepts that many trials spell in many ways, and numbers them as a learning graph."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

import networkx as nx

from kgplatform.language.english.spelling import folded

# The categories of Yarmoluk and McCreary's GLP-1 graph: a name, and what one member is called.
CATEGORIES = {
    "FOUND": ("Foundations", "foundation"),
    "SPEC": ("Special Populations", "population"),
    "PATH": ("Mechanisms and Approaches", "approach"),
    "DRUG": ("Drugs", "drug"),
    "COMBO": ("Combinations", "combination"),
    "TRIAL": ("Trials", "trial"),
    "COMPL": ("Adverse Events", "adverse event"),
}


@dataclass(eq=False)
class TrialConcept:
    """A concept with all its spellings. `id` and `label` are set once all concepts are known."""

    category: str
    summary: str
    spellings: Counter[str] = field(default_factory=Counter)
    trials: set[str] = field(default_factory=set)
    id: int = 0
    label: str = ""

    @property
    def name(self) -> str:
        """The commonest spelling, with a capital unless it has one further on, as mRNA does."""
        name = self.spellings.most_common(1)[0][0]
        return name[0].upper() + name[1:] if name.split()[0].islower() else name


class ConceptGraph:
    """The concepts found so far. Edges run from a concept to its prerequisite."""

    def __init__(self) -> None:
        self.graph: nx.DiGraph[TrialConcept] = nx.DiGraph()
        self._by_identity: dict[tuple[str, Hashable], TrialConcept] = {}

    def add(
        self, category: str, spelling: str, summary: str, identity: Hashable = None, weight: int = 1
    ) -> TrialConcept:
        """Count a spelling `weight` times for the concept of that identity, which may be new."""
        key = category, identity or folded(spelling)
        concept = self._by_identity.setdefault(key, TrialConcept(category, summary))
        concept.spellings[spelling] += weight
        self.graph.add_node(concept)
        return concept

    def link(self, concept: TrialConcept, prerequisite: TrialConcept) -> None:
        """Add a dependency, unless it would make a cycle."""
        if not nx.has_path(self.graph, prerequisite, concept):
            self.graph.add_edge(concept, prerequisite)

    def needs(self, concept: TrialConcept) -> list[TrialConcept]:
        return sorted(self.graph.succ[concept], key=lambda needed: needed.id)

    def numbered(self) -> list[TrialConcept]:
        """Number the concepts, prerequisites first, and give each a unique label and its trials."""
        place = {code: index for index, code in enumerate(CATEGORIES)}
        order = list(
            nx.lexicographical_topological_sort(
                self.graph.reverse(), key=lambda c: (place[c.category], c.name.casefold())
            )
        )
        taken: set[str] = set()
        for concept in order:
            concept.id, concept.label = len(taken) + 1, concept.name
            if folded(concept.label) in taken:
                concept.label += f" ({CATEGORIES[concept.category][1]})"
            if folded(concept.label) in taken:
                concept.label += f" {concept.id}"
            taken.add(folded(concept.label))
        for concept in reversed(order):
            for needed in self.graph.succ[concept] if concept.category != "COMPL" else ():
                needed.trials |= concept.trials
        return order
