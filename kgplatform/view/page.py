"""The explorer's page, and a picture as one HTML file. They share their stage and its scripts."""

import base64
import hashlib
import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.store.cypher.syntax import pasteable
from kgplatform.view.markup import render

if TYPE_CHECKING:
    from kgplatform.view.picture import Picture

STATIC = Path(__file__).with_name("static")

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def explorer() -> str:
    return render("explorer.html")


def standalone(picture: "Picture") -> str:
    """Its policy lets nothing run or load but the scripts and the style that are in it."""
    library, script = _static("vendor/cytoscape.min.js"), _joined("standalone.js", set())
    style, evidence = _static("page.css"), picture.evidence
    return render(
        "standalone.html",
        picture=picture,
        cypher="\n\n".join(map(pasteable, evidence.cypher)),
        data={
            "drawing": asdict(picture.drawing),
            "properties": {
                node_id: {key: _shown(value) for key, value in found.items()}
                for node_id, found in picture.properties.items()
            },
            "evidence": {
                "nodes": [asdict(node) for node in (*evidence.nodes, *evidence.supporting)],
                "edges": [asdict(edge) for edge in evidence.edges],
                "items": evidence.items,
            },
        },
        library=library,
        script=script,
        style=style,
        policy=(
            f"default-src 'none'; script-src {_digest(library)} {_digest(script)}; "
            f"style-src {_digest(style)}; img-src data:; base-uri 'none'; form-action 'none'"
        ),
    )


def _joined(name: str, seen: set[str]) -> str:
    """A module after those that it imports, since a page on disk cannot import files."""
    if name in seen:
        return ""
    seen.add(name)
    source = _static(name)
    imported = "".join(_joined(other, seen) for other in _IMPORT.findall(source))
    return imported + _EXPORT.sub("", _IMPORT.sub("", source))


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
