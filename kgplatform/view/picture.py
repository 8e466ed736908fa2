"""A drawing with its caption, for a notebook or a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from kgplatform.core.errors import UsageError
from kgplatform.core.phrases import counted
from kgplatform.files.saving import save
from kgplatform.language.linking.linker import Linker
from kgplatform.plan.evidence import Evidence
from kgplatform.store.read.domain import Domain
from kgplatform.view import page, subgraphs, svg
from kgplatform.view.drawing import Drawing
from kgplatform.view.markup import render
from kgplatform.view.ways import with_every_way


@dataclass(frozen=True, repr=False)
class Picture:
    """`properties` is by node id. `evidence` is highlighted, and `text` is its answer."""

    title: str
    drawing: Drawing
    properties: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    text: str = ""
    evidence: Evidence = field(default_factory=Evidence)

    @property
    def caption(self) -> str:
        nodes, edges = len(self.drawing.nodes), len(self.drawing.edges)
        if self.drawing.shows == "schema":
            return f"The schema: {counted(nodes, 'label')}, {counted(edges, 'pattern')}"
        cut = "; more were left out" if self.drawing.truncated else ""
        return f"{counted(nodes, 'node')}, {counted(edges, 'edge')}{cut}"

    def to_svg(self) -> str:
        return svg.to_svg(self.drawing, self.title, {node.id for node in self.evidence.nodes})

    def to_html(self) -> str:
        """Return a page to zoom, filter and search, which needs no server and no network."""
        return page.standalone(self.title, self.drawing, self.properties, self.text, self.evidence)

    def write(self, path: str | Path, *, overwrite: bool = False) -> Path:
        """Save the picture as HTML or SVG, by the ending of `path`."""
        path = Path(path).expanduser()
        formats = {".html": self.to_html, ".htm": self.to_html, ".svg": self.to_svg}
        if path.suffix.lower() not in formats:
            raise UsageError(f"Name the file .html or .svg, and not '{path.name}'.")
        save({path: formats[path.suffix.lower()]().encode()}, overwrite=overwrite)
        return path

    def _repr_html_(self) -> str:
        caption = self.text or f"{self.title}. {self.caption}."
        return render("figure.html", text=caption, svg=self.to_svg())

    def __repr__(self) -> str:
        return f"<Picture of {self.title}. {self.caption}>"


def picture_of(
    domain: Domain, proof: tuple[str, Evidence] | None, around: Sequence[str], schema: bool
) -> Picture:
    """Draw an answer's evidence, the nodes around some names, the schema or the whole domain."""
    if (proof is not None) + bool(around) + schema > 1:
        raise UsageError("Draw one of an answer, the nodes around a name, or the schema.")
    if proof:
        evidence = with_every_way(domain, proof[1])
        proof, ids = (proof[0], evidence), list(evidence.names_by_id())
        drawing = subgraphs.part(domain, ids, edges=evidence.edges)
        drawing = replace(drawing, truncated=drawing.truncated or evidence.truncated)
    else:
        centres = [domain.derived(Linker).one(name).id for name in around]
        drawing = subgraphs.select(domain, around=centres, schema=schema)
    if drawing.shows == "schema":
        return Picture(domain.name, drawing, subgraphs.property_types(domain))
    properties = subgraphs.shown_properties(domain, (node.id for node in drawing.nodes))
    return Picture(domain.name, drawing, properties, *proof or ())
