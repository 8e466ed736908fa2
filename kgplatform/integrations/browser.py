"""A domain's style sheet and saved scripts for Neo4j Browser."""

import re
from collections.abc import Sequence

from kgplatform.integrations.search_phrases import Phrase
from kgplatform.integrations.style import EDGE_COLOUR, DomainStyle

# GraSS has no way to quote a name. A label that it cannot spell keeps the style of all nodes.
_SPELLABLE = re.compile(r"[\w-]+")
_LONGEST_FILE_NAME = 60


def style_sheet(style: DomainStyle) -> str:
    """Write the GraSS file. It selects by label alone, so categories get no colours here."""
    plain = {"color": EDGE_COLOUR, "caption": '"{name}"'}
    rules = {
        "node": {
            "diameter": "65px",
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
            "caption": '"<type>"',
        },
        "node.Kg": plain,
    }
    for label in style.labels:
        if _SPELLABLE.fullmatch(label.name) and _SPELLABLE.fullmatch(key := style.caption(label)):
            colour = style.label_colours[label.name]
            rules[f"node.{label.name}"] = {"color": colour, "caption": f'"{{{key}}}"'}
    return "".join(
        f"{selector} {{\n" + "".join(f"  {k}: {v};\n" for k, v in settings.items()) + "}\n"
        for selector, settings in rules.items()
    )


def scripts(phrases: Sequence[Phrase]) -> dict[str, str]:
    """Return a runnable script for each phrase, by file name. Its first comment is its title."""
    files = {}
    for number, phrase in enumerate(phrases, start=1):
        title = phrase.text.replace("$", "")
        stem = "-".join(title.split())[:_LONGEST_FILE_NAME]
        files[f"{number:02}-{stem}.cypher"] = f"// {title}\n{phrase.example()}\n"
    return files
