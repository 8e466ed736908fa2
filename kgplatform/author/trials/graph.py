"""The rules that turn trials into concepts and dependencies."""

from collections.abc import Iterator, Mapping, Sequence

import networkx as nx

from kgplatform.author.trials import conditions, mesh
from kgplatform.author.trials.concepts import ConceptGraph, TrialConcept
from kgplatform.author.trials.drug_classes import drug_class
from kgplatform.author.trials.interventions import AgentNames, is_agent, is_choice
from kgplatform.author.trials.records import AdverseEvent, Intervention, Trial, years
from kgplatform.language.english.spelling import folded

_KINDS = {
    "DRUG": "Drug Therapy",
    "COMBINATION_PRODUCT": "Drug Therapy",
    "BIOLOGICAL": "Biological Therapy",
    "GENETIC": "Genetic Intervention",
    "DIETARY_SUPPLEMENT": "Dietary Supplementation",
    "BEHAVIORAL": "Behavioral Intervention",
    "DEVICE": "Medical Device",
    "PROCEDURE": "Medical Procedure",
    "RADIATION": "Radiation Therapy",
    "DIAGNOSTIC_TEST": "Diagnostic Testing",
}
_ANY_KIND = "Clinical Intervention"
_LARGEST_COMBINATION = 4
_EVENTS_A_TRIAL = 5
_LEAST_EVENT_RATE = 0.05
_LONGEST_SUBJECT = 40
_ADULT, _OLD = 18, 60


def concepts_of(trials: Sequence[Trial]) -> ConceptGraph:
    builder = _Builder(trials)
    for trial in trials:
        builder.add(trial)
    builder.relate_conditions()
    return builder.concepts


def common_events(trial: Trial) -> list[AdverseEvent]:
    """A trial's commonest adverse events. A list of symptoms entered as one event is left out."""
    common = (e for e in trial.adverse_events if e.affected >= _LEAST_EVENT_RATE * e.at_risk)
    return [event for event in common if event.term.count(",") < 2][:_EVENTS_A_TRIAL]


class _Builder:
    def __init__(self, trials: Sequence[Trial]) -> None:
        self.concepts = ConceptGraph()
        self._agents = AgentNames(trials)
        self._condition_names = conditions.Conditions(trials)
        self._conditions: dict[conditions.Words, TrialConcept] = {}
        self._above_condition = mesh.parents(trial.condition_mesh for trial in trials)
        above = mesh.parents(trial.intervention_mesh for trial in trials)
        self._above_agent = {folded(term): parent for term, parent in above.items()}

    def add(self, trial: Trial) -> None:
        studied = [self._condition(*each) for each in self._condition_names.of(trial)]
        given = {each.name: self._given_by(each) for each in trial.interventions}
        tested = [concept for concepts in given.values() for concept in concepts]
        populations = [self.concepts.add("SPEC", *each) for each in _populations(trial)]
        combinations = list(map(self._combination, _given_together(trial, given)))

        label = _label(trial, [*(each for each in tested if each.category == "DRUG"), *studied])
        concept = self.concepts.add("TRIAL", label, trial.title, trial.id)
        concept.trials.add(trial.id)
        for needed in [*studied, *tested, *populations, *combinations]:
            self.concepts.graph.add_edge(concept, needed)
        for event in common_events(trial):
            reported = self.concepts.add("COMPL", event.term, "An adverse event.")
            reported.trials.add(trial.id)
            self.concepts.graph.add_edge(reported, concept)

    def relate_conditions(self) -> None:
        for term, parent in self._above_condition.items():
            if concept := self._conditions.get(conditions.words(term)):
                self.concepts.link(concept, self._condition(conditions.words(parent), parent, 0))
        for narrow, broad in conditions.broader(list(filter(None, self._conditions))):
            self.concepts.link(self._conditions[narrow], self._conditions[broad])
        tree = self.concepts.graph.subgraph(self._conditions.values()).copy()
        implied = set(tree.edges) - set(nx.transitive_reduction(tree).edges)
        self.concepts.graph.remove_edges_from(implied)

    def _condition(
        self, identity: conditions.Words, spelling: str, weight: int = 1
    ) -> TrialConcept:
        concept = self.concepts.add("FOUND", spelling, "A condition.", identity, weight)
        return self._conditions.setdefault(identity, concept)

    def _given_by(self, intervention: Intervention) -> list[TrialConcept]:
        is_drug = is_agent(intervention)
        category, summary = ("DRUG", "An agent.") if is_drug else ("PATH", "An intervention.")
        concepts = []
        for identity, spelling in self._agents.named_by(intervention).items():
            # A brand or a code does not name the concept, however often it is used.
            weight = int(folded(spelling) == identity)
            concepts.append(self.concepts.add(category, spelling, summary, identity, weight))
            basis = self._kind(_KINDS.get(intervention.type, _ANY_KIND))
            if name := (is_drug and drug_class(identity)) or self._above_agent.get(identity):
                kind, basis = basis, self.concepts.add("PATH", name, "A class or a mechanism.")
                self.concepts.link(basis, kind)
            self.concepts.link(concepts[-1], basis)
        return concepts

    def _kind(self, name: str) -> TrialConcept:
        kind = self.concepts.add("FOUND", name, "A kind of intervention.", conditions.words(name))
        if name != _ANY_KIND:
            self.concepts.link(kind, self._kind(_ANY_KIND))
        return kind

    def _combination(self, agents: frozenset[TrialConcept]) -> TrialConcept:
        name = " + ".join(sorted((agent.name for agent in agents), key=str.casefold))
        concept = self.concepts.add("COMBO", name, "A combination of agents.", agents)
        self.concepts.graph.add_edges_from((concept, agent) for agent in agents)
        return concept


def _label(trial: Trial, subjects: Sequence[TrialConcept]) -> str:
    """A trial's acronym or subject, with its number. Its title is too long to ask about."""
    subject = next((each.name for each in subjects if len(each.name) <= _LONGEST_SUBJECT), "")
    name = f"{subject} {'Study' if trial.type == 'OBSERVATIONAL' else 'Trial'}"
    return f"{trial.acronym or name.strip()} ({trial.id})"


def _given_together(
    trial: Trial, given: Mapping[str, list[TrialConcept]]
) -> Iterator[frozenset[TrialConcept]]:
    """The agents of one intervention, or of one experimental arm."""
    arms = (arm for arm in trial.arms if arm.type == "EXPERIMENTAL" and not is_choice(arm.text))
    for names in [*([name] for name in given), *(arm.interventions for arm in arms)]:
        agents = {c for name in names for c in given.get(name, ()) if c.category == "DRUG"}
        if 2 <= len(agents) <= _LARGEST_COMBINATION and not any(map(is_choice, names)):
            yield frozenset(agents)


def _populations(trial: Trial) -> Iterator[tuple[str, str]]:
    youngest, oldest = years(trial.youngest), years(trial.oldest)
    if (youngest is not None and youngest < _ADULT) or (oldest is not None and oldest <= _ADULT):
        yield "Children and Adolescents", f"A population under {_ADULT}."
    if youngest is not None and youngest >= _OLD:
        yield "Older Adults", f"A population of {_OLD} and over."
    if trial.sex in ("FEMALE", "MALE"):
        yield f"{trial.sex.title()} Participants", "A population of one sex."
