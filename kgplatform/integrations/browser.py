"""A domain's style sheet and saved scripts for Neo4j Browser."""

import json
import re
from collections.abc import Sequence

from kgplatform.integrations.search_phrases import Phrase
from kgplatform.integrations.style import EDGE_COLOUR, DomainStyle

# GraSS has no way to quote a name. A label that it cannot spell keeps the style of all nodes.
_SPELLABLE = re.compile(r"[\w-]+")
_LONGEST_FILE_NAME = 60
_COMMON_RULES = {
    "node": {
        "diameter": "80px",
        "border-color": EDGE_COLOUR,
        "border-width": "1px",
        "text-color-internal": "#FFFFFF",
        "font-size": "10px",
    },
    "relationship": {
        "color": EDGE_COLOUR,
        "shaft-width": "1px",
        "font-size": "8px",
        "padding": "3px",
        "text-color-external": "#000000",
        "text-color-internal": "#FFFFFF",
        "caption": "<type>",
    },
}


def style_sheet(style: DomainStyle) -> str:
    """Write the GraSS file. It selects by label alone, so categories get no colours here."""
    labels = {
        selector: settings
        for selector, settings in _label_rules(style).items()
        if _SPELLABLE.fullmatch(selector.removeprefix("node."))
        and _SPELLABLE.fullmatch(settings["caption"][1:-1])
    }
    return "".join(
        f"{selector} {{\n"
        + "".join(
            f'  {k}: "{v}";\n' if k == "caption" else f"  {k}: {v};\n" for k, v in rule.items()
        )
        + "}\n"
        for selector, rule in (_first_rules([style]) | labels).items()
    )


def style_as_json(styles: Sequence[DomainStyle]) -> str:
    """The same rules in the other form that Browser reads, where a label may have a space."""
    rules = _first_rules(styles)
    for style in styles:
        rules |= _label_rules(style)
    return json.dumps(rules)


def _first_rules(styles: Sequence[DomainStyle]) -> dict[str, dict[str, str]]:
    """Browser colours a label that has no rule, and the last rule wins, so ours must have one."""
    ours = ["Kg", *(style.copy_label for style in styles)]
    plain = {"color": EDGE_COLOUR, "caption": "{name}"}
    return _COMMON_RULES | {f"node.{label}": plain for label in ours}


def _label_rules(style: DomainStyle) -> dict[str, dict[str, str]]:
    return {
        "node." + label.name.replace(".", "\\."): {
            "color": style.label_colours[label.name],
            "caption": f"{{{style.caption(label)}}}",
            "border-color": style.label_colours[label.name],
        }
        for label in style.labels
    }


def scripts(phrases: Sequence[Phrase]) -> dict[str, str]:
    """Return a runnable script for each phrase, by file name. Its first comment is its title."""
    files = {}
    for number, phrase in enumerate(phrases, start=1):
        title = phrase.text.replace("$", "")
        stem = "-".join(title.split())[:_LONGEST_FILE_NAME]
        files[f"{number:02}-{stem}.cypher"] = f"// {title}\n{phrase.example()}\n"
    return files
