"""A domain's perspective for Neo4j Bloom, in the layout that Bloom 2.7 exports."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from kgplatform.core.graph import CATEGORY
from kgplatform.core.schema import Label, Pattern
from kgplatform.integrations.search_phrases import Phrase
from kgplatform.integrations.style import EDGE_COLOUR, DomainStyle

Json = dict[str, Any]

_LAYOUT_VERSION = "2.7.0"
_DATA_TYPES = {
    "BOOLEAN": "boolean",
    "INTEGER": "bigint",
    "FLOAT": "number",
    "DATE": "Date",
    "ZONED DATETIME": "DateTime",
    "LOCAL DATETIME": "LocalDateTime",
    "LOCAL TIME": "LocalTime",
    "ZONED TIME": "Time",
    "LIST": "array",
}
_HIDDEN = {
    "kg_embedding": "LIST",
    "kg_source": "STRING",
    "kg_loaded": "LIST",
    "kg_digest": "INTEGER",
    "kg_name": "STRING",
}


def perspective(style: DomainStyle, phrases: Sequence[Phrase], created: int) -> Json:
    """Build the perspective. `created` is in milliseconds since 1970."""
    dates = {"createdAt": created, "lastEditedAt": created}
    by_type: dict[str, list[Pattern]] = {}
    for pattern in style.patterns:
        by_type.setdefault(pattern.type, []).append(pattern)
    return {
        "name": style.domain,
        "id": str(uuid.uuid5(uuid.NAMESPACE_URL, f"kgplatform:{style.domain}")),
        "version": _LAYOUT_VERSION,
        **dates,
        # Left to itself, Bloom would make one category of the label that all our nodes share.
        "categories": [
            _category(number, label, style) | dates
            for number, label in enumerate(style.labels, start=1)
        ],
        "labels": {label.name: _keys(label.name, label.properties) for label in style.labels},
        "relationshipTypes": [_relationship(name, each) for name, each in by_type.items()],
        "templates": [_template(created + n, each) for n, each in enumerate(phrases)],
        "palette": {"colors": list(style.label_colours.values()), "currentIndex": 0},
        "hiddenCategories": [],
        "hiddenRelationshipTypes": [],
        "hideUncategorisedData": True,
        "isAuto": False,
        "parentPerspectiveId": False,
        "sceneActions": [],
        "metadata": {
            "pathSegments": [
                {"source": each.source, "relationshipType": each.type, "target": each.target}
                for each in style.patterns
            ],
            "indexes": [],
            "stats": {
                "labels": {},
                "relationshipTypes": {
                    name: sum(pattern.count for pattern in each) for name, each in by_type.items()
                },
            },
        },
    }


def _category(number: int, label: Label, style: DomainStyle) -> Json:
    colours = style.category_colours if CATEGORY in label.properties else {}
    return {
        "id": number,
        "name": label.name,
        "labels": [label.name],
        "properties": [
            {"name": key, "exclude": key in _HIDDEN, "dataType": _data_type(kind)}
            for key, kind in {**label.properties, **_HIDDEN}.items()
        ],
        "color": style.label_colours[label.name],
        "size": 1,
        "icon": "no-icon",
        "captionKeys": [style.caption(label)],
        "styleRules": [
            _colour_rule(f"rule:{number}{index:04}", value, colour)
            for index, (value, colour) in enumerate(colours.items())
        ],
    }


def _colour_rule(rule_id: str, category: str, colour: str) -> Json:
    return {
        "id": rule_id,
        "type": "single",
        "basedOn": f"{CATEGORY}_string",
        "condition": "equals",
        "conditionValue": category,
        "color": colour,
        "applyColor": True,
        "applySize": False,
        "applyCaption": False,
        # The rest is for rules of other types, but an export always has it.
        "captionKeys": [],
        "valuesMapper": [],
        "existingValues": [],
        "rangeValue": None,
        "isTimeZoneConvertEnabled": False,
        "selectedTimeZone": "Z",
        **dict.fromkeys(["size", "minSize", "maxSize"], 1),
        **dict.fromkeys(["minColor", "midColor", "maxColor"], colour),
        **dict.fromkeys(["minPoint", "maxPoint"], "unprocessed"),
    }


def _relationship(name: str, patterns: Sequence[Pattern]) -> Json:
    properties = {key: kind for each in patterns for key, kind in each.properties.items()}
    return {
        "id": name,
        "name": name,
        "properties": _keys(name, properties),
        "color": EDGE_COLOUR,
        "size": 1,
        "captionKeys": ["0_REL_TYPE_CAPTION_KEY"],
    }


def _template(created: int, phrase: Phrase) -> Json:
    return {
        "id": f"tmpl:{created}",
        "createdAt": created,
        "name": phrase.description,
        "text": phrase.text,
        "cypher": phrase.cypher,
        "isUpdateQuery": None,
        "hasCypherErrors": False,
        "params": [
            {
                "name": f"${name}",
                "dataType": "String",
                "collapsed": False,
                # Suggestions by label and key would come from every domain.
                "cypher": parameter.suggestions,
                "suggestionLabel": None,
                "suggestionProp": None,
                "suggestionBoolean": False,
            }
            for name, parameter in phrase.parameters.items()
        ],
    }


def _keys(owner: str, properties: Mapping[str, str]) -> list[Json]:
    return [
        {"propertyKey": key, "type": owner, "dataType": _data_type(kind)}
        for key, kind in properties.items()
    ]


def _data_type(cypher_type: str) -> str:
    return _DATA_TYPES.get(cypher_type.partition("<")[0], "string")
