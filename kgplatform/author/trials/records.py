"""The parts of a study's record that are used. Any of them but its number may be missing."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from kgplatform.core.phrases import one_line

T = TypeVar("T")

_YEARS = {"year": 1, "month": 1 / 12, "week": 1 / 52, "day": 1 / 365}


@dataclass(frozen=True)
class Fields:
    """A JSON object, in which a value that is absent or of the wrong type reads as empty."""

    value: object

    def at(self, path: str) -> "Fields":
        value = self.value
        for key in path.split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return Fields(value)

    def get(self, path: str, kind: type[T]) -> T | None:
        value = self.at(path).value
        return value if isinstance(value, kind) else None

    def text(self, path: str) -> str:
        return _one_line(self.get(path, str) or "")

    def count(self, path: str) -> int | None:
        """A whole number, even if another program saved it as 12.0 or "12"."""
        match = re.fullmatch(r"([0-9]{1,12})(?:\.0+)?", str(self.at(path).value))
        return int(match[1]) if match else None

    def lines(self, path: str) -> list[str]:
        """The lines of a Markdown field, without its backslash escapes."""
        text = re.sub(r"\\([^\w\s]|_)", r"\1", self.get(path, str) or "")
        return list(filter(None, map(_one_line, text.splitlines())))

    def texts(self, path: str) -> list[str]:
        values = (each.value for each in self.each(path))
        return [text for value in values if isinstance(value, str) and (text := _one_line(value))]

    def each(self, path: str) -> list["Fields"]:
        return list(map(Fields, self.get(path, list) or []))


@dataclass(frozen=True)
class Intervention:
    name: str
    type: str
    other_names: list[str]
    description: list[str]


@dataclass(frozen=True)
class Arm:
    text: str
    type: str
    interventions: list[str]


@dataclass(frozen=True)
class AdverseEvent:
    """An adverse event, with the counts of all the trial's arms added together."""

    term: str
    affected: int
    at_risk: int


@dataclass(frozen=True)
class MeshTerms:
    """The MeSH terms that the registry gave a study by algorithm, and all the terms above them.

    `headings` are those of the terms that have a place in MeSH's tree.
    """

    terms: list[str]
    headings: list[str]
    ancestors: list[str]

    @classmethod
    def of(cls, module: Fields) -> Self:
        meshes = [mesh for mesh in module.each("meshes") if mesh.text("term")]
        return cls(
            [mesh.text("term") for mesh in meshes],
            [mesh.text("term") for mesh in meshes if mesh.text("id").startswith("D")],
            [term for ancestor in module.each("ancestors") if (term := ancestor.text("term"))],
        )


@dataclass(frozen=True)
class Trial:
    id: str
    title: str
    acronym: str
    status: str
    type: str
    phases: list[str]
    sponsor: str
    start: str
    completion: str
    enrollment: int | None
    summary: list[str]
    conditions: list[str]
    interventions: list[Intervention]
    arms: list[Arm]
    outcomes: list[str]
    sex: str
    youngest: str
    oldest: str
    criteria: list[str]
    adverse_events: list[AdverseEvent]
    condition_mesh: MeshTerms
    intervention_mesh: MeshTerms

    @classmethod
    def of(cls, study: Any) -> Self | None:
        """None if it has no NCT number."""
        record = Fields(study)
        protocol = record.at("protocolSection")
        number = protocol.text("identificationModule.nctId").upper()
        if not re.fullmatch("NCT[0-9]{8}", number):
            return None
        outcomes = protocol.each("outcomesModule.primaryOutcomes")
        return cls(
            id=number,
            title=protocol.text("identificationModule.briefTitle")
            or protocol.text("identificationModule.officialTitle"),
            acronym=protocol.text("identificationModule.acronym"),
            status=protocol.text("statusModule.overallStatus"),
            type=protocol.text("designModule.studyType"),
            phases=[phase for phase in protocol.texts("designModule.phases") if phase != "NA"],
            sponsor=protocol.text("sponsorCollaboratorsModule.leadSponsor.name"),
            start=protocol.text("statusModule.startDateStruct.date"),
            completion=protocol.text("statusModule.completionDateStruct.date"),
            enrollment=protocol.count("designModule.enrollmentInfo.count"),
            summary=protocol.lines("descriptionModule.briefSummary"),
            conditions=protocol.texts("conditionsModule.conditions"),
            interventions=_interventions(protocol.at("armsInterventionsModule")),
            arms=list(map(_arm, protocol.each("armsInterventionsModule.armGroups"))),
            outcomes=list(dict.fromkeys(filter(None, (o.text("measure") for o in outcomes)))),
            sex=protocol.text("eligibilityModule.sex"),
            youngest=protocol.text("eligibilityModule.minimumAge"),
            oldest=protocol.text("eligibilityModule.maximumAge"),
            criteria=protocol.lines("eligibilityModule.eligibilityCriteria"),
            adverse_events=_adverse_events(record.at("resultsSection.adverseEventsModule")),
            condition_mesh=MeshTerms.of(record.at("derivedSection.conditionBrowseModule")),
            intervention_mesh=MeshTerms.of(record.at("derivedSection.interventionBrowseModule")),
        )


def years(age: str) -> float | None:
    """
    >>> years("18 Years"), years("6 Months"), years("N/A")
    (18, 0.5, None)
    """
    match = re.match(r"([0-9]{1,4}) (year|month|week|day|hour|minute)", age.lower())
    return int(match[1]) * _YEARS.get(match[2], 0) if match else None


def _interventions(module: Fields) -> list[Intervention]:
    return [
        Intervention(name, each.text("type"), each.texts("otherNames"), each.lines("description"))
        for each in module.each("interventions")
        if (name := each.text("name"))
    ]


def _arm(arm: Fields) -> Arm:
    # An arm names an intervention as "Drug: Aspirin".
    names = [name.partition(": ")[2] or name for name in arm.texts("interventionNames")]
    return Arm(f"{arm.text('label')} {arm.text('description')}", arm.text("type"), names)


def _adverse_events(module: Fields) -> list[AdverseEvent]:
    """The serious and other adverse events, the most frequent first."""
    events = [
        AdverseEvent(
            term,
            sum(arm.count("numAffected") or 0 for arm in event.each("stats")),
            sum(arm.count("numAtRisk") or 0 for arm in event.each("stats")),
        )
        for event in module.each("seriousEvents") + module.each("otherEvents")
        if (term := event.text("term"))
    ]
    counted = (event for event in events if event.affected > 0 and event.at_risk > 0)
    return sorted(counted, key=lambda event: -event.affected / event.at_risk)


def _one_line(text: str) -> str:
    return one_line(unicodedata.normalize("NFC", text))
