"""Turns a list of concepts, from a table or from JSON, into a learning graph."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgplatform.core.graph import (
    ALTERNATIVE,
    CATEGORY,
    CATEGORY_NAME,
    CONCEPT,
    COREQUISITE,
    DEPENDS_ON,
    STRICT,
    Value,
)
from kgplatform.core.requirements import (
    NOTHING,
    Requirement,
    all_of,
    named_in,
    places,
    replaced,
    terms,
)
from kgplatform.formats.builder import GraphBuilder
from kgplatform.formats.learning.alternatives import WordingError
from kgplatform.formats.learning.references import AmbiguousReferenceError, References

ID_KEYS = (
    *("conceptid", "id", "nodeid", "topicid", "skillid", "conceptnumber", "conceptno"),
    *("number", "no", "nr"),
)
NAME_KEYS = (
    *("conceptlabel", "conceptname", "label", "name", "concept", "concepts"),
    *("title", "topic", "topicname", "skill", "skillname", "concepttitle", "nodename", "nodelabel"),
    *("coursename", "coursetitle", "course", "coursecode"),
)
DEPENDENCY_KEYS = (
    *("dependencies", "dependencylist", "dependencyids", "dependency", "dependson", "deps"),
    *("prerequisites", "prerequisiteids", "prerequisite", "prereqs", "requires"),
    *("dependenciesids", "prerequisitesids", "prerequisiteid", "dependencyid", "prereq"),
    *("prereqids", "prerequisiteconcepts", "dependsonids", "depends", "needs"),
)
CATEGORY_KEYS = ("taxonomyid", "categoryid", "taxonomy", "category", "taxonomycode", "group")
CATEGORY_NAME_KEYS = ("categoryname", "categorylabel", "taxonomyname", "taxonomylabel")

_NAMESAKES_SHOWN = 5


@dataclass
class ConceptRecord:
    """A concept as its file gives it. What it needs is in unsplit cells, or in lists."""

    line: int | None
    id: str
    name: str
    category: str
    category_name: str
    dependencies: object
    properties: Mapping[str, Any]
    corequisites: object = ""
    strict_corequisites: object = ""


def add_concepts(
    builder: GraphBuilder,
    path: Path,
    concepts: Sequence[ConceptRecord],
    category_names: Mapping[str, str],
) -> None:
    builder.merges_repeats = True
    for concept in concepts:
        if concept.id and not concept.name:
            builder.error(path, concept.line, f"concept {concept.id} has no label. Give it one.")
        category = {
            CATEGORY: concept.category,
            CATEGORY_NAME: concept.category_name or category_names.get(concept.category),
        }
        properties = {**concept.properties, **{k: v for k, v in category.items() if v}}
        builder.add_node(path, concept.line, concept.id, concept.name, [CONCEPT], properties)

    references = References(
        builder.resolve, ((c.id, c.name) for c in concepts), [c.dependencies for c in concepts]
    )
    names = {concept.id: concept.name for concept in concepts}
    for concept in (concept for concept in concepts if concept.id):
        cells = concept.dependencies, concept.corequisites, concept.strict_corequisites
        before, beside, strict = (
            _read(builder, path, concept.line, c, references) if c != "" else [] for c in cells
        )
        for edge_type, target, values in edges_for(
            before, beside, strict, lambda i: names.get(i, i)
        ):
            builder.add_edge(path, concept.line, concept.id, edge_type, target, values)


def edges_for(
    before: Sequence[Requirement],
    beside: Sequence[Requirement],
    strict: Sequence[Requirement],
    name: Callable[[str], str],
) -> Iterator[tuple[str, str, dict[str, Value]]]:
    """The type, target and properties of the edges that say what one concept needs."""
    if not (beside or strict) and all(isinstance(part, str) for part in before):
        yield from ((DEPENDS_ON, str(part), {}) for part in before)
        return
    in_one_term = named_in(all_of(strict))
    for edge_type, parts in ((DEPENDS_ON, before), (COREQUISITE, [*beside, *strict])):
        for target, place in places(all_of(parts), name).items():
            values: dict[str, Value] = {ALTERNATIVE: place} if place else {}
            values |= {STRICT: True} if edge_type == COREQUISITE and target in in_one_term else {}
            yield edge_type, target, values


def _read(
    builder: GraphBuilder, path: Path, line: int | None, cell: object, references: References
) -> list[Requirement]:
    """The parts of a cell, with ids for their concepts. A fault is reported, and left out."""

    def resolved(reference: str) -> Requirement:
        if len(ids := references.ids(reference)) == 1:
            return ids[0]
        if ids:
            message = f"'{reference}' names concepts {' and '.join(ids[:_NAMESAKES_SHOWN])}."
            builder.error(path, line, f"{message} Use the id.")
        else:
            builder.unknown_id(path, line, reference)
        return NOTHING

    try:
        parts, left_out = references.requirements(cell)
    except AmbiguousReferenceError as word:
        message = f"'{word}' could be the concept of that name, or mean no dependencies."
        builder.error(path, line, f"{message} Use its id, or leave the cell empty.")
    except WordingError as error:
        builder.error(path, line, f"in '{cell}', {error}")
    else:
        for words in left_out:
            builder.warn(path, line, f"'{words}' names no course, so it was left out.")
        return [each for part in parts for each in terms(replaced(part, resolved))]
    return []
