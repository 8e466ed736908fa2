"""Finds the agents in what sponsors typed: "Aspirin 81 mg Oral Tablet + Placebo" holds one."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kgplatform.author.trials.drug_classes import drug_class
from kgplatform.author.trials.records import Intervention, Trial
from kgplatform.language.english.spelling import folded

_AGENT_TYPES = {"DRUG", "BIOLOGICAL", "COMBINATION_PRODUCT", "DIETARY_SUPPLEMENT", "GENETIC"}
_CONTROLS = r"placebos?|sham|dummy|(?:usual|standard|routine) (?:of )?(?:care|treatment|therapy)"
_CONTROL = re.compile(
    rf"\b(?:{_CONTROLS})\b"
    r"|^(?:no |(?:normal )?saline(?: solution)?$|vehicle\b|treatment as usual|wait ?-?list)"
    r"|^(?:active |experimental |control |intervention |comparator |treatment |group ?|arm ?)+\w?$"
    r"|^(?:control|comparator|intervention|treatment|none|observation)$",
    re.IGNORECASE,
)
_OR_CONTROL = re.compile(
    rf" (?:\+|plus|and|or|with|vs\.?|versus) (?:matching )?(?:{_CONTROLS})$", re.IGNORECASE
)
_NOT_A_DRUG = re.compile(
    r"exercise|training|educat|counsel|program|intervention|surgery|ectomy|radi(?:ation|otherapy)"
    r"|\bdiet\b|questionnaire|biopsy|imaging|screening",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\])(?![a-z])|[®™]")
_AMOUNT = (
    r"\d+(?:[.,]\d+)?(?: ?[-/] ?\d+(?:[.,]\d+)?)* ?"
    r"(?:(?:[mµμunk]?g|mcg|ml|iu|units?|mmol|(?:milli|micro)?grams?)\b|%)"
    r"(?: ?/ ?(?:kg|m\^?2|m²|ml|l|day|d|week|h|hr|min|dose)\b)*"
)
# The digits of a code such as AB-12 are no amount, whatever follows them.
_DOSE = re.compile(rf"(?<![\w.])(?<![a-z]-){_AMOUNT}(?: ?[-/] ?{_AMOUNT})*", re.IGNORECASE)
_FORM = re.compile(
    r"(?<![\w-])(?:(?:once|twice)(?:[ -]a)?[ -](?:day|week|daily|weekly)|daily|weekly|monthly"
    r"|(?:(?:high|low|single)[ -])?(?:dose|bolus)(?: of| \d\b)?|(?:extended|immediate)[ -]release"
    r"|per os|oral|topical|intravenous|subcutaneous|intranasal|tablets?|capsules?|injections?"
    r"|injectable|infusion|solution|suspension|product|monotherapy|qd|bid|q\dw)(?![\w-])",
    re.IGNORECASE,
)
_SEVERAL = re.compile(
    r" \+ ?|(?<=[a-z]{3})\+ ?(?=\w)|,? (?:plus|and|&|or|(?:in combination|combined) with) ",
    re.IGNORECASE,
)
# These also come before what is no agent: "Insulin, Human" and "Aspirin with food".
_PERHAPS_SEVERAL = re.compile(", | with ", re.IGNORECASE)
_PAIR = re.compile(r"([a-z]{7,}) ?[-/] ?([a-z]{7,})", re.IGNORECASE)
_MOST_WORDS = 3


class AgentNames:
    """Finds the drugs in an intervention's name, using the names known from all the trials."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        interventions = [each for trial in trials for each in trial.interventions]
        self._in_mesh = {folded(t) for trial in trials for t in trial.intervention_mesh.terms}
        self._known = self._in_mesh | {folded(_bare(each.name)) for each in interventions}
        claims = defaultdict(set)
        for intervention in interventions:
            if len(names := self._parts(intervention)) == 1:
                for other in intervention.other_names:
                    if self._is_alias(folded(other), folded(names[0])):
                        claims[folded(other)].add(folded(names[0]))
        self._meant = {alias: names.pop() for alias, names in claims.items() if len(names) == 1}

    def named_by(self, intervention: Intervention) -> dict[str, str]:
        """The identity and spelling of each agent in an intervention. A control has none."""
        names = self._parts(intervention)
        return {self._meant.get(folded(name), folded(name)): name for name in names}

    def _parts(self, intervention: Intervention) -> list[str]:
        whole = _OR_CONTROL.sub("", intervention.name)
        names = self._split(_bare(whole) or whole) if is_agent(intervention) else [whole]
        return [name for name in names if folded(name) and not _CONTROL.search(name)]

    def _split(self, name: str) -> list[str]:
        if re.match(r"(?:matching )?placebos? (?!\+|plus)", name, re.IGNORECASE):
            return []  # What follows is what the placebo mimics.
        parts = [part for each in _SEVERAL.split(name) for part in self._listed(each.strip(" ,"))]
        is_phrase = any(len(p.split()) > _MOST_WORDS or " for " in p.lower() for p in parts)
        if is_phrase or folded(name) in self._in_mesh:
            return [name]
        return [half for part in parts for half in self._halves(part)]

    def _listed(self, name: str) -> list[str]:
        parts = _PERHAPS_SEVERAL.split(name)
        are_agents = all(folded(part) in self._known or drug_class(part) for part in parts[1:])
        return parts if are_agents else [name]

    def _halves(self, name: str) -> Sequence[str]:
        pair = _PAIR.fullmatch(name)
        is_two = pair and any(folded(half) in self._known for half in pair.groups())
        return pair.groups() if pair and is_two else [name]

    def _is_alias(self, other: str, name: str) -> bool:
        """Whether `other` is a brand or code of the drug, and not its class or an ingredient."""
        is_code = bool(re.fullmatch(r"[a-z]+ ?\d{3,}", other)) and not re.search(r"\d", name)
        return is_code or (name in self._in_mesh and other not in self._in_mesh)


def is_agent(intervention: Intervention) -> bool:
    """Whether it is a drug, biologic or supplement: by its type, or else by its name."""
    if intervention.type:
        return intervention.type in _AGENT_TYPES
    return not _NOT_A_DRUG.search(intervention.name)


def is_choice(text: str) -> bool:
    """Whether the text may name alternatives, which are not a combination."""
    return bool(re.search(r"\b(?:or|choice|either|cross-?over|then)\b", text, re.IGNORECASE))


def _bare(name: str) -> str:
    """
    >>> _bare("Valsartan 80 mg Oral Tablet"), _bare("Daily dose of MK-0557 (low), 1.5 mg/kg")
    ('Valsartan', 'MK-0557')
    """
    name = " ".join(_FORM.sub(" ", _DOSE.sub(" ", _ASIDE.sub(" ", name))).split())
    return re.sub(r"^(?:of|for) | (?:of|for|in|at)$", "", name.strip(" ,;:/-"))
