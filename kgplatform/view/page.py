"""Builds a picture as one HTML file, from the same scripts and style as the explorer's page."""

import base64
import hashlib
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kgplatform.plan.evidence import Evidence
from kgplatform.store.cypher.syntax import pasteable
from kgplatform.view.drawing import Drawing
from kgplatform.view.markup import render

STATIC = Path(__file__).with_name("static")

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def standalone(
    title: str,
    drawing: Drawing,
    properties: Mapping[str, Any],
    text: str,
    evidence: Evidence,
    template: str = "standalone.html",
    **values: object,
) -> str:
    """Render the page. Its security policy allows only its own inline scripts and style.

    Another `template` extends the usual one, and gets the further `values`.
    """
    library, script = _static("vendor/cytoscape.min.js"), _bundle("standalone.js", set())
    style = _static("page.css")
    return render(
        template,
        **values,
        title=title,
        text=text,
        passages=evidence.passages,
        cypher="\n\n".join(map(pasteable, evidence.cypher)),
        data={
            "drawing": asdict(drawing),
            "properties": {
                node_id: {key: _shown(value) for key, value in found.items()}
                for node_id, found in properties.items()
            },
            "evidence": {
                "nodes": [asdict(node) for node in (*evidence.nodes, *evidence.supporting)],
                "edges": [asdict(edge) for edge in evidence.edges],
                "ids": [node.id for node in evidence.nodes] if evidence.items else [],
                "truncated": evidence.truncated,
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


def _bundle(name: str, seen: set[str]) -> str:
    """Join a JavaScript module to those that it imports, as a page on disk cannot import."""
    if name in seen:
        return ""
    seen.add(name)
    source = _static(name)
    imported = "".join(_bundle(other, seen) for other in _IMPORT.findall(source))
    return imported + _EXPORT.sub("", _IMPORT.sub("", source))


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _shown(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
