"""Turns a list of concepts, from a table or from JSON, into a learning graph."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgplatform.graph import CATEGORY, CATEGORY_NAME, CONCEPT, DEPENDS_ON
from kgplatform.ingest.builder import GraphBuilder
from kgplatform.ingest.values import as_text

ID_KEYS = ("conceptid", "id", "nodeid", "topicid", "conceptnumber", "conceptno", "number", "no")
NAME_KEYS = (
    *("conceptlabel", "conceptname", "label", "name", "concept", "concepts"),
    *("title", "topic", "topicname", "skill"),
)
DEPENDENCY_KEYS = (
    *("dependencies", "dependencylist", "dependencyids", "dependency", "dependson", "deps"),
    *("prerequisites", "prerequisiteids", "prerequisite", "prereqs", "requires"),
)
CATEGORY_KEYS = ("taxonomyid", "categoryid", "taxonomy", "category", "taxonomycode", "group")
CATEGORY_NAME_KEYS = ("categoryname", "categorylabel", "taxonomyname", "taxonomylabel")

_NO_DEPENDENCIES = {
    *("", "none", "n/a", "#n/a", "na", "nan", "null", "nil", "no", "0", "0.0", "-", "--"),
    *("\N{EN DASH}", "\N{EM DASH}", "[]", "(none)", "no dependencies", "no prerequisites"),
}
_SEPARATORS = (r"[|\n]", r"[|\n;]", r"[|\n;,]", r"[|;,\s]")


@dataclass
class Concept:
    """`dependencies` is one cell still to be split, or a list of references."""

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
    concepts: Sequence[Concept],
    category_names: Mapping[str, str],
) -> None:
    for concept in concepts:
        if concept.id and not concept.name:
            builder.error(path, concept.line, f"concept {concept.id} has no label. Give it one.")
        category = {
            CATEGORY: concept.category,
            CATEGORY_NAME: concept.category_name or category_names.get(concept.category),
        }
        properties = {**concept.properties, **{k: v for k, v in category.items() if v}}
        builder.add_node(path, concept.line, concept.id, concept.name, [CONCEPT], properties)

    references = _References(builder, concepts)
    for concept in concepts:
        for reference in references.split(concept.dependencies) if concept.id else []:
            match references.ids(reference):
                case [prerequisite]:
                    builder.add_edge(path, concept.line, concept.id, DEPENDS_ON, prerequisite, {})
                case []:
                    builder.unknown(path, concept.line, reference)
                case several:
                    message = f"'{reference}' names concepts {' and '.join(several)}. Use the id."
                    builder.error(path, concept.line, message)


class _References:
    """Reads dependencies that are written as ids or as names."""

    def __init__(self, builder: GraphBuilder, concepts: Sequence[Concept]) -> None:
        self._builder = builder
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for concept in concepts:
            # A number is always an id: a slip must not land on a concept that is called "10".
            if concept.id and not concept.name.isdigit():
                self._by_name[concept.name.casefold()].append(concept.id)

    def ids(self, reference: str) -> list[str]:
        by_id = self._builder.resolve(reference)
        return [by_id] if by_id else self._by_name.get(reference.casefold(), [])

    def split(self, dependencies: object) -> list[str]:
        if isinstance(dependencies, list):
            return [as_text(reference) for reference in dependencies]
        cell = as_text(dependencies)
        # "1,0" is two ids if both exist, and only otherwise the number one with a decimal comma.
        if re.fullmatch(r"\d+,0", cell) and all(map(self.ids, cell.split(","))):
            return cell.split(",")
        if cell and self.ids(cell):
            return [cell]
        if cell.casefold() in _NO_DEPENDENCIES:
            return []
        if cell.startswith("[") and cell.endswith("]"):  # A list, as pandas prints one.
            cell = re.sub(r"""^\[['"]?|['"]?\]$|['"]?(,) *['"]?""", r"\1", cell)
        # Names may hold commas and spaces, so take the coarsest split that explains the cell.
        splits = [
            [part.strip() for part in re.split(separators, cell) if part.strip()]
            for separators in _SEPARATORS
        ]
        known = [sum(bool(self.ids(part)) for part in parts) for parts in splits]
        for parts, count in zip(splits, known, strict=True):
            if count == len(parts):
                return parts
        return splits[known.index(max(known[:-1]))]
