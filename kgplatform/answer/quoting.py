"""Answers from passages with no model, by quoting them with their sources."""

from kgplatform.answer.wording import describe
from kgplatform.language.english.words import stems
from kgplatform.plan.evidence import Evidence, Passage

_QUOTED_PASSAGES = 5
_DESCRIPTIONS = 2
_EXCERPT_CHARACTERS = 450


def is_text(evidence: Evidence) -> bool:
    """Whether the passages or the descriptions are the answer, and do not merely come with it."""
    is_from_a_query = bool(evidence.columns) and not evidence.plan
    return evidence.status == "answered" and bool(evidence.passages) and not is_from_a_query


def quote(question: str, evidence: Evidence) -> str:
    if evidence.plan:
        lead = [describe(evidence), *_relation_descriptions(evidence)[:_DESCRIPTIONS]]
    else:
        lead = _descriptions(question, evidence)
    if evidence.quotes:
        return "\n\n".join([*lead, *(f"{each.text} ({each.place})" for each in evidence.quotes)])
    # Reports, and the passages of a retriever that picks no sentence, are shown from their start.
    reports = [each for each in evidence.passages if each.chunk is None]
    shown = [] if lead else (reports or evidence.passages[:1])[:_QUOTED_PASSAGES]
    return "\n\n".join([*lead, *map(_start_of, shown)])


def _start_of(passage: Passage) -> str:
    whole = " ".join(passage.text.split())
    text = whole[:_EXCERPT_CHARACTERS] + "..." * (len(whole) > _EXCERPT_CHARACTERS)
    is_its_own_title = not passage.chunk and text.startswith(passage.source.rpartition(": ")[2])
    return text if is_its_own_title else f"{text} ({passage.place})"


def _descriptions(question: str, evidence: Evidence) -> list[str]:
    """The descriptions of entities and relations that have most of the question's words."""
    asked = stems(question)
    entities = [
        f"{node.name}: {text}"
        for node in evidence.nodes
        if (text := evidence.details.get(node.id, {}).get("description"))
    ]
    descriptions = [*entities, *_relation_descriptions(evidence)]
    return sorted(descriptions, key=lambda text: -len(asked & stems(text)))[:_DESCRIPTIONS]


def _relation_descriptions(evidence: Evidence) -> list[str]:
    return [
        str(each["description"]) for each in evidence.edge_details.values() if "description" in each
    ]
