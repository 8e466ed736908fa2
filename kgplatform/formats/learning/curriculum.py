"""Turns a list of concepts, from a table or from JSON, into a learning graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, CONCEPT, DEPENDS_ON
from kgplatform.formats.builder import GraphBuilder
from kgplatform.formats.learning.references import AmbiguousReferenceError, References

ID_KEYS = (
    *("conceptid", "id", "nodeid", "topicid", "skillid", "conceptnumber", "conceptno"),
    *("number", "no", "nr"),
)
NAME_KEYS = (
    *("conceptlabel", "conceptname", "label", "name", "concept", "concepts"),
    *("title", "topic", "topicname", "skill", "skillname", "concepttitle", "nodename", "nodelabel"),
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
    """A concept as its file gives it. `dependencies` is an unsplit cell, or a list."""

    line: int | None
    id: str
    name: str
    category: str
    category_name: str
    dependencies: object
    properties: Mapping[str, Any]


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
    for concept in (concept for concept in concepts if concept.id):
        try:
            for reference in references.in_cell(concept.dependencies):
                _add_dependency(builder, path, concept, reference, references.ids(reference))
        except AmbiguousReferenceError as word:
            message = f"'{word}' could be the concept of that name, or mean no dependencies."
            builder.error(path, concept.line, f"{message} Use its id, or leave the cell empty.")


def _add_dependency(
    builder: GraphBuilder, path: Path, concept: ConceptRecord, reference: str, ids: list[str]
) -> None:
    if len(ids) == 1:
        builder.add_edge(path, concept.line, concept.id, DEPENDS_ON, ids[0], {})
    elif ids:
        message = f"'{reference}' names concepts {' and '.join(ids[:_NAMESAKES_SHOWN])}."
        builder.error(path, concept.line, f"{message} Use the id.")
    else:
        builder.unknown_id(path, concept.line, reference)
