"""Builds the catalog of a graph that a file of phrasings describes."""

import re
from collections.abc import Sequence
from random import Random
from typing import Any

from kgplatform.core.schema import Label, Pattern, Schema
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.language.reader.catalog import Catalog, Item

_TYPES = {"text": "STRING", "number": "FLOAT", "date": "DATE", "time": "LOCAL TIME"}
_TYPES |= {"flag": "BOOLEAN", "list": "LIST<STRING>"}
_FLAGS_AS_STORED: list[tuple[str, list[Any]]] = [
    ("BOOLEAN", []),
    ("INTEGER", [0, 1]),
    ("STRING", ["Y", "N"]),
]
_MANY = 100


def catalog_of(lines: Sequence[str], random: Random) -> Catalog:
    labels: list[Label] = []
    patterns: list[Pattern] = []
    values: dict[tuple[object, str], list[Any]] = {}
    place: object = None
    properties: dict[str, str] = {}
    for line in lines:
        head, _, tail = line.partition(":")
        words, listed = head.split(), [each.strip() for each in tail.split("|") if each.strip()]
        if line.startswith("label "):
            place, properties = words[1], {}
            labels.append(Label(words[1], _MANY, properties))
            values[place, ""] = listed
        elif line.startswith("edge "):
            place, properties = tuple(words[1:]), {}
            patterns.append(Pattern(words[1], words[2], words[3], _MANY, properties))
        else:
            key, kind = " ".join(words[:-1]), words[-1]
            stored = [float(each) for each in listed] if kind == "number" else listed
            stored_as = (_TYPES[kind], stored)
            properties[key], values[place, key] = (
                random.choice(_FLAGS_AS_STORED) if kind == "flag" else stored_as
            )
    catalog = Catalog(Schema(0, 0, tuple(labels), tuple(patterns)), values, Vocabulary())
    for label in catalog.labels.values():
        _guess_traits(label, catalog, random)
    return catalog


def _guess_traits(label: Item, catalog: Catalog, random: Random) -> None:
    """A few example values say nothing of how a real table's values repeat, so names must."""
    label.traits.add("unique")
    has_key, has_name = False, bool(label.values)
    refers = any(edge.ends[0] is label for edge in catalog.edges)
    for place, item in enumerate(catalog.properties(label).values()):
        item.traits = {"few values"} if item.kind == "text" and random.random() < 0.2 else set()
        is_id = re.search(r"(id|\b(no|num|nr|key|code|cd))$", item.words[0])
        if is_id and place == 0:
            item.traits, has_key = {"key", "unique"}, True
        elif is_id and has_key and refers and item.kind == "number":
            item.traits = {"foreign key"}
        elif not has_name and item.kind == "text" and re.search("name|title|nm$", item.words[0]):
            item.traits, has_name = {"naming", "unique"}, True
        elif item.kind != "flag" and random.random() < 0.3:
            item.traits = {"unique"}
